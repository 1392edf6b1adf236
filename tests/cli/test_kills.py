"""Kills at random moments of every phase, with other ranks on each resume, lose nothing.

TILESTAR_KILLS sets how many there are in all; 24 by default. `pytest -s` shows where they landed.
"""
import collections
import os
import random
import shutil
import signal

import numpy
import pytest

import results
import side_files
from side_files import ANSWER_LOGS, DRAFT, SEGMENT_LOGS

KILLS = int(os.environ.get("TILESTAR_KILLS", 24))
COUNT = 30000
RUN = ("generate", "--size", "3x3", "--labels", "path", "--count")

# A call, the paths that count, and about how many such calls a run makes at the least.
MOMENTS = {
    "solving": ("write", ANSWER_LOGS, 30),
    "packing": ("write", SEGMENT_LOGS, 6),
    "copying": ("write", DRAFT, 150),
    "indexing": ("write", "*.journal*", 6),
    "taking over": ("rename", "*.journal", 1),
    "taken over": ("renamed", "*.journal", 1),
    "removing": ("unlink", "*.h5.*", 4),
    "before the rename": ("rename", "*out.h5", 1),
    "after the rename": ("renamed", "*out.h5", 1),
}


@pytest.fixture(scope="module")
def faults(module_tilestar):
    return side_files.Faults(module_tilestar)


@pytest.fixture(scope="module")
def prepared(module_tilestar, faults):
    """A folder with the unbroken result, and what the other phases start from."""
    run, folder = module_tilestar, module_tilestar.folder
    run(*RUN, COUNT, "-o", "whole.h5")
    run(*RUN, COUNT // 3, "-o", "small.h5")
    for shard in range(3):
        run(*RUN, COUNT, "--shard", f"{shard}/3", "-o", f"{shard}.h5")
    run(*RUN, COUNT, "-o", "old.h5", env=faults.at("write", SEGMENT_LOGS, 5),
        status=-signal.SIGKILL)
    (folder / "old.journal").write_bytes(side_files.as_format_1(folder / "old.h5"))
    return folder


def begin(phase, prepared, folder):
    """Returns the command."""
    folder.mkdir()
    if phase == "extending":
        shutil.copy(prepared / "small.h5", folder / "out.h5")
    if phase == "upgrading":
        shutil.copy(prepared / "old.journal", folder / "out.h5.journal")
    words = ("merge", *prepared.glob("?.h5")) if phase == "merging" else (*RUN, COUNT)
    return *words, "-o", folder / "out.h5"


def assert_same(path, expected):
    found = results.arrays(path)
    complete = expected["iterations/complete"] == 1
    assert found.keys() == expected.keys()
    for name, array in expected.items():
        if not name.startswith("ranks/") and not name.endswith("seconds"):
            rows = complete if name.endswith(("expanded", "generated")) else slice(None)
            assert numpy.array_equal(found[name][rows], array[rows]), name


@pytest.mark.parametrize("phase", ["generating", "merging", "extending", "upgrading"])
def test_kills_give_the_unbroken_result(tilestar, tmp_path, faults, prepared, phase):
    chance = random.Random(f"{phase} {KILLS}")
    expected, small = results.arrays(prepared / "whole.h5"), (prepared / "small.h5").read_bytes()
    moments = [name for name in MOMENTS if (name, phase) != ("solving", "merging")]
    killed, ranks, folder = collections.Counter(), 2, tmp_path / "run"
    while killed.total() < KILLS / 4:
        command, is_finished = begin(phase, prepared, folder), False
        while not is_finished:
            ranks = None if ranks else chance.choice([2, 3])
            moment = chance.choice(moments) if killed.total() < KILLS / 4 else None
            env = None
            if moment:
                call, pattern, calls = MOMENTS[moment]
                rank = chance.randrange(ranks or 1) if pattern.endswith(".log") else 0
                env = faults.at(call, pattern, chance.randint(1, calls), rank)
            result = tilestar(*command, "--threads", chance.randint(1, 2), ranks=ranks, env=env,
                              status=None)
            is_finished = result.status == 0
            # A launcher gives the signal's number, or 128 more.
            assert is_finished or abs(result.status) % 128 == signal.SIGKILL, result.err
            assert "damaged" not in result.err
            killed[moment] += not is_finished
            output = folder / "out.h5"
            if (output.exists() or phase == "extending") and output.read_bytes() != small:
                assert_same(output, expected)
        assert_same(folder / "out.h5", expected)
        assert os.listdir(folder) == ["out.h5"]
        shutil.rmtree(folder)
    print(f"\n{phase}: {killed.total()} kills: {dict(+killed)}")


@pytest.mark.parametrize("call", ["rename", "renamed"])
def test_a_kill_at_the_rename_costs_no_solving_and_no_packing(tilestar, tmp_path, faults, prepared,
                                                              call):
    output, command = tmp_path / "out.h5", (*RUN, COUNT, "-o", "out.h5")
    tilestar(*command, env=faults.at(call, "out.h5"), status=-signal.SIGKILL)
    assert output.exists() == (call == "renamed") and (tmp_path / "out.h5.journal").exists()
    tilestar(*command, env=faults.at("write", SEGMENT_LOGS))
    assert_same(output, results.arrays(prepared / "whole.h5"))
    assert results.arrays(output)["ranks/boards"].tolist() == [COUNT, 0]
    assert os.listdir(tmp_path) == ["out.h5"]
