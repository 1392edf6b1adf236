"""The first release's outputs, made with its default --memory 3G, go on under the same command."""
import shutil

import pytest

import hard
import results
from program import ROOT

pytestmark = pytest.mark.slow
FIXTURES = ROOT / "tests" / "fixtures" / "format-1" / "memory-3G"
SOLVE = ("solve", "boards.txt")


@pytest.fixture(autouse=True)
def old_outputs(tmp_path):
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)


def answers(tilestar, path):
    """With the counts and times, which tell a stored answer from one that was found again."""
    return tilestar("export", path).rows


def complete_iterations(path, board):
    found = results.arrays(path)
    rows = range(*found["iterations/offsets"][board:board + 2])
    return [(found["iterations/bound"][row], found["iterations/generated"][row])
            for row in rows if found["iterations/complete"][row]]


@pytest.mark.parametrize("command, name", [
    (("generate", "--count", 8), "counted.h5"),
    (("generate", "--count", 8, "--shard", "0/2"), "shard0.h5"),
    ((*SOLVE, "--board-time", "0.2s"), "limited.h5")])
def test_a_finished_run_needs_no_table(tilestar, tmp_path, command, name):
    assert "finished already" in tilestar(*command, "--tables", "cache", "-o", name).err
    assert (tmp_path / name).read_bytes() == (FIXTURES / name).read_bytes()
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize("options", [(), ("--memory", "3G")])
@pytest.mark.parametrize("name", ["stopped.h5", "limited.h5"])
def test_a_run_resumes_or_reopens_with_what_it_had_proved(tilestar, tmp_path, name, options):
    tilestar(*SOLVE, *options, "-o", name)
    found = answers(tilestar, name)
    assert found[:2] == answers(tilestar, FIXTURES / name)[:2]
    assert (found[2]["tiles"], found[2]["length"]) == (hard.SEVENTY, "70")
    proved = complete_iterations(FIXTURES / "limited.h5", 2)
    iterations = complete_iterations(tmp_path / name, 2)
    assert iterations[:len(proved)] == proved
    assert [bound for bound, _ in iterations] == list(range(52, 70, 2))
    assert ": sound;" in tilestar("verify", name).out


def test_a_dataset_grows(tilestar):
    tilestar("generate", "--count", 20, "-o", "counted.h5")
    found, fresh = answers(tilestar, "counted.h5"), tilestar("generate", "--count", 20).rows
    assert found[:8] == answers(tilestar, FIXTURES / "counted.h5")
    assert [(row["tiles"], row["length"]) for row in found] == [(row["tiles"], row["length"])
                                                                for row in fresh]


@pytest.mark.parametrize("shards", [("shard0.h5", "shard1.h5"), ("shard1.h5", "shard0.h5")])
def test_old_and_new_shards_merge(tilestar, shards):
    tilestar("generate", "--count", 8, "--shard", "1/2", "-o", "shard1.h5")
    tilestar("merge", *shards, "-o", "all.h5")
    assert answers(tilestar, "all.h5") == (answers(tilestar, "shard0.h5") +
                                           answers(tilestar, "shard1.h5"))
    assert "finished already" in tilestar("generate", "--count", 8, "-o", "all.h5").err
