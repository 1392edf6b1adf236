"""Outputs of `generate --lengths` that the first release made or began, with its other sampler.

The fixtures' journals hold all their answers, so the tests cut them short, as a kill would have.
"""
import shutil

import h5py
import pytest

import results
import side_files
from program import ROOT

FIXTURES = ROOT / "tests" / "fixtures" / "first-sampler"
WHOLE = ("generate", "--size", "3x4", "--lengths", "21-47", "--per-length", 3, "--omit",
         "iterations")
SHARDED = ("generate", "--size", "6x6", "--lengths", "20-24", "--per-length", 20, "--omit",
           "iterations")
OUT, SHARD = ("-o", "unfinished.h5"), ("--shard", "1/2", "-o", "shard1.h5")


@pytest.fixture(autouse=True)
def fixtures(tmp_path):
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)


def keep_frames(path, count):
    path.write_bytes(path.read_bytes()[:list(side_files.frames(path))[count][0]])


def stored(tilestar, name):
    """Row number -> tiles."""
    return {row["id"]: row["tiles"] for row in tilestar("export", name).rows}


def assert_is_graded(tilestar, name, lengths, wanted):
    found = results.arrays(tilestar.folder / name)
    assert found["length"].tolist() == [length for length in lengths for _ in range(wanted)]
    assert len(set(map(bytes, found["boards"]))) == len(found["boards"])
    assert ": sound;" in tilestar("verify", name).out


def test_a_finished_output_stays_finished(tilestar, tmp_path):
    for force in (), ("--force", ):
        assert "finished already" in tilestar(*WHOLE, "-o", "finished.h5", *force).err
    assert (tmp_path / "finished.h5").read_bytes() == (FIXTURES / "finished.h5").read_bytes()
    assert "--seed 0, not 1" in tilestar(*WHOLE, "-o", "finished.h5", "--seed", 1, status=2).err


def test_its_trials_give_the_boards_that_it_was_to_have(tilestar, tmp_path):
    keep_frames(tmp_path / "unfinished.h5.journal", 6)
    assert 0 < len(stored(tilestar, "unfinished.h5")) < 81
    assert "new ones" not in tilestar(*WHOLE, *OUT).err
    assert stored(tilestar, "unfinished.h5") == stored(tilestar, "finished.h5")
    assert not list(tmp_path.glob("unfinished.h5.*"))


@pytest.mark.parametrize("trial_frames", [None, 19])
def test_without_all_its_trials_it_keeps_its_rows_and_is_topped_up(tilestar, tmp_path,
                                                                   trial_frames):
    keep_frames(tmp_path / "unfinished.h5.journal", 6)
    trials = tmp_path / "unfinished.h5.trials"
    keep_frames(trials, trial_frames) if trial_frames else trials.unlink()
    before = stored(tilestar, "unfinished.h5")
    assert "gets new ones" in tilestar(*WHOLE, *OUT).err
    assert before.items() < stored(tilestar, "unfinished.h5").items()
    assert_is_graded(tilestar, "unfinished.h5", range(21, 48), 3)


def test_trials_alone_are_kept_through_another_kill(tilestar, tmp_path):
    (tmp_path / "unfinished.h5.journal").unlink()
    keep_frames(tmp_path / "unfinished.h5.trials", 19)
    shutil.copy(tmp_path / "unfinished.h5.trials", tmp_path / "twin.h5.trials")
    tilestar(*WHOLE, "-o", "twin.h5")
    faults = side_files.Faults(tilestar)
    for fault in ("write", "*.trials", 8), ("rename", "unfinished.h5"):
        tilestar(*WHOLE, *OUT, env=faults.at(*fault), status=-9)
    assert "keeps the boards that the first release had found" in tilestar(*WHOLE, *OUT).err
    found, old = stored(tilestar, "unfinished.h5"), stored(tilestar, "finished.h5")
    assert found == stored(tilestar, "twin.h5")
    assert results.attributes(tmp_path / "unfinished.h5")["sampler"] == "1,2"
    assert "finished already" in tilestar(*WHOLE, *OUT).err
    assert 50 < len(found.items() & old.items()) < 81
    assert_is_graded(tilestar, "unfinished.h5", range(21, 48), 3)


@pytest.mark.parametrize("has_trials", [True, False])
def test_its_shards_are_finished_and_merge(tilestar, tmp_path, has_trials):
    whole = stored(tilestar, "shard1.h5")
    keep_frames(tmp_path / "shard1.h5.journal", 3)
    if not has_trials:
        (tmp_path / "shard1.h5.trials").unlink()
    tilestar(*SHARDED, *SHARD)
    assert (stored(tilestar, "shard1.h5") == whole) == has_trials
    tilestar("merge", "shard0.h5", "shard1.h5", "-o", "all.h5")
    assert_is_graded(tilestar, "all.h5", range(20, 25), 20)


def test_merge_refuses_shards_that_share_a_board(tilestar, tmp_path):
    tilestar(*SHARDED, *SHARD)
    with h5py.File(tmp_path / "shard1.h5", "r+") as file:
        file["boards"][0] = results.arrays(tmp_path / "shard0.h5")["boards"][-1]
    assert "repeats a board" in tilestar("merge", "shard0.h5", "shard1.h5", "-o", "all.h5",
                                         status=2).err


def test_merge_refuses_a_mix_of_samplers(tilestar, tmp_path):
    (tmp_path / "shard1.h5.journal").unlink()  # a shard drops trials that have stored no row
    tilestar(*SHARDED, *SHARD)
    for order in ("shard0.h5", "shard1.h5"), ("shard1.h5", "shard0.h5"):
        refusal = tilestar("merge", *order, "-o", "all.h5", status=2).err
        assert "shard0.h5 was begun by the first release, whose --lengths chose other" in refusal
    (tmp_path / "shard0.h5").unlink()
    tilestar(*SHARDED, "--shard", "0/2", "-o", "shard0.h5")
    tilestar("merge", "shard0.h5", "shard1.h5", "-o", "all.h5")
    assert_is_graded(tilestar, "all.h5", range(20, 25), 20)
