"""Two jobs on one table cache or one export, where locks do not keep them apart."""
import os
import signal

import numpy
import pytest

import hard
from program import ROOT
from side_files import await_freeze

TINY = ("--memory", "10M", "--tables", "cache")
FIXTURES = ROOT / "tests" / "fixtures" / "format-1"


@pytest.fixture(scope="module")
def local_locks(module_tilestar):
    return module_tilestar.preload("local_locks")


def stopped_at(tilestar, env, path, *command):
    return await_freeze(tilestar.start(*command, env={**env, "STOP_AT": path}))


def go_on(tilestar, process, status=0):
    process.send_signal(signal.SIGCONT)
    return tilestar.finish(process, status)


def tables_in(folder):
    return {path.name: path.stat().st_ino for path in (folder / "cache").iterdir()}


@pytest.fixture
def solve(tilestar):
    return "solve", tilestar.write_boards(hard.scrambles(1, 8)), *TINY


@pytest.mark.parametrize("is_damaged", [False, True])
def test_the_first_table_to_be_published_stays(tilestar, tmp_path, local_locks, solve, is_damaged):
    if is_damaged:
        tilestar(*solve)
        os.truncate(next(tmp_path.glob("cache/*-bits-*")), 5000)
    slow = stopped_at(tilestar, local_locks, ".table.part", *solve)
    tilestar(*solve, env=local_locks)
    published = tables_in(tmp_path)
    assert go_on(tilestar, slow).column("length") == ["8"]
    assert tables_in(tmp_path) == published and len(published) == 2
    assert tilestar("tables", "verify", "--tables", "cache").out.count("\tsound\n") == 2


def test_a_build_survives_being_taken_for_a_leftover(tilestar, tmp_path, local_locks, solve):
    first = stopped_at(tilestar, local_locks, ".table.part", *solve)
    second = stopped_at(tilestar, local_locks, ".table.part", *solve)
    for job in first, second:
        assert go_on(tilestar, job).column("length") == ["8"]
    assert tilestar("tables", "verify", "--tables", "cache").out.count("\tsound\n") == 2
    assert len(tables_in(tmp_path)) == 2


def test_a_killed_build_leaves_nothing_for_long(tilestar, tmp_path, local_locks, solve):
    job = stopped_at(tilestar, local_locks, ".table.part", *solve)
    job.kill()
    tilestar.finish(job, None)
    tilestar(*solve)
    assert all(name.endswith(".table") for name in tables_in(tmp_path))


def test_two_exports_do_not_mix_in_one_file(tilestar, tmp_path, local_locks):
    (tmp_path / "out.tsv.part-00001").write_text("the user's")
    first, second = (stopped_at(tilestar, local_locks, "out.tsv.part", "export", FIXTURES / name,
                                "-o", "out.tsv") for name in ("graded.h5", "costs.h5"))
    assert "another job has taken over" in go_on(tilestar, first, 1).err
    go_on(tilestar, second)
    assert (tmp_path / "out.tsv").read_text() == tilestar("export", FIXTURES / "costs.h5").out
    assert sorted(os.listdir(tmp_path)) == ["out.tsv", "out.tsv.part-00001"]


def test_two_exports_do_not_mix_in_one_folder(tilestar, tmp_path, local_locks):
    words = ("--format", "npy", "-o", "arrays")
    first = stopped_at(tilestar, local_locks, "moves.npy.part", "export", FIXTURES / "graded.h5",
                       *words)
    tilestar("export", FIXTURES / "costs.h5", *words, env=local_locks)
    published = {path: numpy.load(path).tobytes() for path in tmp_path.glob("arrays/*.npy")}
    assert "another job has taken over" in go_on(tilestar, first, 1).err
    assert {path: numpy.load(path).tobytes() for path in tmp_path.glob("arrays/*")} == published
