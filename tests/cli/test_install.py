"""What is installed, and the examples, which use only that."""
import os
import re
import runpy
import shutil
import subprocess
import sys
import tarfile
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

import hard
import puzzle
import results
from program import PROGRAM, ROOT, TABLES, code_blocks

BUILD, EXAMPLES = PROGRAM.parent, ROOT / "docs" / "examples"


def run(*command, cwd=None, **settings):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True,
                          env={**os.environ, "TILESTAR_TABLES": str(TABLES), **settings})
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed in one place, and then moved."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def check_solved_boards(text):
    short, long, unsolvable = (line.split() for line in text.splitlines())
    assert short == ["2", "RR"] and unsolvable == ["unsolvable"]
    assert long[0] == "62" == str(len(long[1]))
    assert puzzle.replay(puzzle.parse(hard.SPLITTING), hard.FIFTEEN, long[1]) == hard.GOAL


def test_the_examples_run():
    check_solved_boards(run(BUILD / "examples" / "solve_boards"))
    assert "cost 28," in run(BUILD / "examples" / "grid_route")
    *board, verdict = run(BUILD / "examples" / "connect_four").splitlines()
    assert int(verdict.split()[-2]) == 42 - "".join(board).count(".") >= 7


def configure_user_project(prefix, folder, language, components, target="tilestar"):
    source = {"C": "user.c", "CXX": "user.cpp"}[language]
    shutil.copy(EXAMPLES / "solve_boards.c", folder / source)
    (folder / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.16)\nproject(user {language})\n"
        f"find_package(tilestar 1 REQUIRED {components})\n"
        f"add_executable(user {source})\ntarget_link_libraries(user tilestar::{target})\n")
    compiler = re.search(r"CMAKE_C_COMPILER:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text())[1]
    run("cmake", "-S", folder, "-B", folder / "build", f"-DCMAKE_PREFIX_PATH={prefix}",
        CC=compiler, CXX="clang++" if "clang" in compiler else "g++")


@pytest.mark.slow
@pytest.mark.parametrize("language, components, target", [
    ("C", "OPTIONAL_COMPONENTS nonsense", "tilestar"),
    ("C", "COMPONENTS static", "static"),
    ("CXX", "COMPONENTS static", "static"),
])
def test_another_cmake_project_links_the_library(prefix, tmp_path, language, components, target):
    configure_user_project(prefix, tmp_path, language, components, target)
    run("cmake", "--build", tmp_path / "build")
    check_solved_boards(run(tmp_path / "build" / "user"))


def test_cmake_refuses_an_unknown_component(prefix, tmp_path):
    with pytest.raises(AssertionError, match="There is no component nonsense"):
        configure_user_project(prefix, tmp_path, "C", "COMPONENTS nonsense")


def test_the_spack_recipe_takes_its_build_system_from_where_spack_1_has_it(monkeypatch):
    directives = SimpleNamespace(depends_on=Mock(), variant=Mock(), version=Mock())
    monkeypatch.setitem(sys.modules, "spack.package", directives)
    monkeypatch.setitem(sys.modules, "spack_repo.builtin.build_systems.cmake",
                        SimpleNamespace(CMakePackage=object))
    runpy.run_path(str(ROOT / "cmake/packaging/spack/package.py"))
    directives.version.assert_called_once_with(run(PROGRAM, "--version").split()[1])


@pytest.mark.slow
def test_pkg_config_finds_the_library(prefix, tmp_path):
    (folder, ) = prefix.glob("lib*/**/pkgconfig")
    flags = run("pkg-config", "--cflags", "--libs", "tilestar", PKG_CONFIG_PATH=str(folder)).split()
    run("cc", "-std=c99", "-Wall", "-Werror", "-pedantic", EXAMPLES / "grid_route.c", *flags, "-o",
        tmp_path / "user")
    assert "cost 28," in run(tmp_path / "user", LD_LIBRARY_PATH=str(folder.parent))


@pytest.mark.slow
def test_the_libraries_export_their_headers_names_and_need_no_mpi(prefix):
    declared = {
        name
        for header in prefix.glob("include/tilestar/*.h")
        for name in re.findall(r"^TILESTAR_API[^(]*?(\w+)\(", header.read_text(), re.M)
    }
    for name, scope in ("libtilestar.so", "--dynamic"), ("libtilestar.a", "--extern-only"):
        (library, ) = prefix.glob("lib*/**/" + name)
        assert set(re.findall(r"^\w+ \w (\S+)", run("nm", scope, "--defined-only", library),
                              re.M)) == declared
        assert not re.search(r"\b(MPI_|H5|json_|exit|abort|printf|puts|std(out|err))",
                             run("nm", scope, "--undefined-only", library))


def test_the_manual_page_and_the_completion_know_every_option(prefix, tilestar):
    options = set(
        re.findall(r"--[a-z-]+",
                   tilestar("solve", "--help").out.split("Boards:")[1].split("Examples:")[0]))
    page = run("groff", "-man", "-Tascii", "-ww", "-P-cbou", prefix / "share/man/man1/tilestar.1")
    assert "warning" not in page and all(option in page for option in options)

    def complete(*words):
        return run(
            "bash", "-c", 'source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); '
            '_tilestar tilestar "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"',
            prefix / "share/bash-completion/completions/tilestar", "tilestar", *words).split()

    assert complete("ge") == ["generate"] and complete("solve", "--kernel", "p") == ["portable"]
    assert set(complete("solve", "--")) >= options and complete("solve", "boa") == []


def test_the_program_and_its_job_scripts_are_installed(prefix):
    assert run(prefix / "bin/tilestar", "--version").startswith("tilestar 1.")
    assert (prefix / "share/tilestar/jobs/solve.sbatch").exists()
    assert os.access(prefix / "share/tilestar/jobs/submit-array", os.X_OK)


@pytest.mark.slow
@pytest.mark.skipif(BUILD != ROOT / "build" or not shutil.which("dpkg-shlibdeps"),
                    reason="the manual's commands make only the usual build, on Debian")
def test_the_manuals_commands_install_and_package(tilestar, tmp_path):
    """From the source archive, so that a file which it lacks is missed."""
    run("cpack", "--config", BUILD / "CPackSourceConfig.cmake", "-B", tmp_path)
    (archive, ) = tmp_path.glob("tilestar-*.tar.gz")
    run("tar", "-xf", archive, cwd=tmp_path)
    source = tmp_path / archive.name.removesuffix(".tar.gz")
    for _, code in code_blocks(ROOT / "docs" / "installing.md", "console"):
        if not code.startswith("pip"):  # it would use the network; tests/matrix installs with pip
            run("bash", "-ec", code, cwd=source, HOME=str(tmp_path))
    assert not re.search("cmocka|python", (source / "build/CMakeCache.txt").read_text(), re.I)

    with tarfile.open(source / "build" / archive.name) as packed:
        assert not [name for name in packed.getnames() if re.search(r"/(build|\.git)(/|$)", name)]
    (package, ) = source.glob("build/*.deb")
    needs = run("dpkg-deb", "--field", package, "Depends")
    assert all(library in needs for library in ("libhdf5", "mpi", "libjansson"))
    run("dpkg-deb", "--extract", package, tmp_path / "deb")
    shutil.rmtree(source)

    for prefix in tmp_path / ".local", tmp_path / "deb" / "usr":
        boards, output = prefix / "share/tilestar/data/graded-3x3.tsv", prefix / "out.h5"
        run("mpirun", "-np", 2, prefix / "bin/tilestar", "solve", boards, "-o", output,
            **tilestar.environment())
        found = results.arrays(output)
        assert found["ranks/rank"].tolist() == [0, 1]
        assert found["length"].tolist() == sorted(2 * list(range(1, 32)))
