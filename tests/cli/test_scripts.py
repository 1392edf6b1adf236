"""The scripts that install packages, check the rooms and submit arrays."""
import shutil
import subprocess

import pytest

from program import PROGRAM, ROOT

# Stand-ins for the system's commands. Only `present` is installed.
DPKG_QUERY = 'case $3 in present) printf "installed ";; purged) printf "not-installed ";; esac'
APT_GET = 'echo "apt-get $*" >> "$0.log"'
SUDO = 'echo "$*" >> "$0.log"; "$@"'


def install(folder, packages, **commands):
    """Runs install_packages with no other commands than the given ones."""
    for name, body in commands.items():
        path = folder / name.replace("_", "-")
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
    for name in "env", "true":
        (folder / name).symlink_to(shutil.which(name))
    script = f"set -euo pipefail; source cmake/prepare.sh; install_packages {packages}"
    return subprocess.run([shutil.which("bash"), "-c", script], cwd=ROOT, text=True,
                          env={"PATH": str(folder)}, capture_output=True)


def test_root_installs_only_what_is_missing(tmp_path):
    result = install(tmp_path, "absent present purged", dpkg_query=DPKG_QUERY, apt_get=APT_GET,
                     id="echo 0")
    assert result.returncode == 0
    assert (tmp_path / "apt-get.log").read_text().endswith("-recommends absent purged\n")


def test_nothing_runs_when_nothing_is_missing(tmp_path):
    result = install(tmp_path, "present", dpkg_query=DPKG_QUERY, apt_get=APT_GET, sudo=SUDO)
    assert (result.returncode, result.stderr, list(tmp_path.glob("*.log"))) == (0, "", [])


def test_a_user_installs_through_sudo(tmp_path):
    result = install(tmp_path, "absent", dpkg_query=DPKG_QUERY, apt_get=APT_GET, sudo=SUDO,
                     id="echo 1000")
    assert result.returncode == 0
    assert "apt-get install" in (tmp_path / "sudo.log").read_text()


@pytest.mark.parametrize("sudo", [{}, {"sudo": "exit 1"}])
def test_without_rights_the_packages_are_named(tmp_path, sudo):
    result = install(tmp_path, "absent present", dpkg_query=DPKG_QUERY, apt_get=APT_GET,
                     id="echo 1000", **sudo)
    assert result.returncode == 1
    assert "apt-get install absent\n" in result.stderr
    assert not (tmp_path / "apt-get.log").exists()


def test_another_system_is_told_what_it_needs_and_goes_on(tmp_path):
    result = install(tmp_path, "absent present")
    assert result.returncode == 0 and "absent present" in result.stderr


@pytest.mark.parametrize("room, code, fault", [
    ("solver", '#include "puzzle/board.h"\n#include <stdio.h>', None),
    ("solver", '// exit(1)\n/* to\nstdout */ snprintf(text, 9, "stderr");', None),
    ("cli", 'puts("done"); exit(0);', None),
    ("puzzle", '\n#include "solver/answer.h"', "file.c:2: puzzle may not include solver"),
    ("scheduler", '#include "../mpi/world.h"', "scheduler may not include mpi"),
    ("job", "#include <mpi.h>", "only mpi may include mpi.h"),
    ("store", "#include <hdf5.h>", "only results may include hdf5.h"),
    ("tables", 'fputs("done", stderr);', "only cli may print"),
    ("job", "exit(1);", "only cli may exit"),
    ("attic", "", "attic is not a known room"),
])
def test_the_room_check_finds_what_is_out_of_place(tmp_path, room, code, fault):
    (tmp_path / room).mkdir()
    (tmp_path / room / "file.c").write_text(code)
    result = subprocess.run([ROOT / ".ci" / "check-rooms", tmp_path], text=True,
                            capture_output=True)
    assert result.returncode == bool(fault), result.stdout + result.stderr
    assert (fault or "") in result.stdout


@pytest.mark.parametrize("words, cause", [
    ("4 out.h5 generate --count 9", None),
    ("4 out.h5 generate --size 3x3 --count 100000 --time 1ms", None),
    ("4 out.h5 solve boards.txt --goal spiral --tile-costs 1,2,3", None),
    ("4 out.h5 generate --cuont 9", "--cuont"),
    ("4 out.h5 generate --count 9 --tile-costs hevy", "hevy"),
    ("4 out.h5 solve boards.txt --goal sprial", "sprial"),
    ("4 out.h5 solve baords.txt", "baords.txt"),
    ("4 out.csv solve boards.txt", "out.csv"),
    ("4 out.h5 report boards.txt", "report does not take"),
    ("0 out.h5 solve boards.txt", "Usage"),
])
def test_submit_array_submits_only_a_valid_command(tilestar, tmp_path, words, cause):
    (tmp_path / "sbatch").write_text('#!/bin/sh\necho "$*" >> submitted; echo 7\n')
    (tmp_path / "sbatch").chmod(0o755)
    tilestar.write_boards([(1, 2, 0, 3)])
    env = {**tilestar.environment(), "TILESTAR": PROGRAM, "PATH": f"{tmp_path}:/usr/bin:/bin"}
    result = subprocess.run([ROOT / "jobs" / "submit-array", *words.split()], cwd=tmp_path, env=env,
                            text=True, capture_output=True)
    assert result.returncode == (2 if cause else 0) and (cause or "") in result.stderr
    assert (tmp_path / "submitted").exists() == (not cause) and not list(tmp_path.glob("out*"))
