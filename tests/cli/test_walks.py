"""generate --walk: ends of random walks, with the walk's length beside the distance."""
import json
import signal
from collections import Counter

import h5py
import numpy
import pytest

import puzzle
import results
import side_files

SHAPE = (2, 3)
GOAL = puzzle.blank_last(SHAPE)
COUNT, SHORTEST, LONGEST = 9000, 3, 12
RUN = ("generate", "--size", "2x3", "--seed", 2**64 - 1, "--walk", f"{SHORTEST}-{LONGEST}")


@pytest.fixture(scope="module")
def whole(module_tilestar):
    module_tilestar(*RUN, "--count", COUNT, "--threads", 1, "-o", "whole.h5")
    return module_tilestar.folder / "whole.h5"


def chances_of_ends():
    """(length, board) -> probability, if the length and each legal move are equally likely."""
    chances, layer = {}, {GOAL: 1 / (LONGEST - SHORTEST + 1)}
    for length in range(1, LONGEST + 1):
        before, layer = layer, Counter()
        for board, chance in before.items():
            choices = puzzle.neighbours(board, SHAPE).values()
            layer.update({after: chance / len(choices) for after in choices})
        if length >= SHORTEST:
            chances.update({(length, board): chance for board, chance in layer.items()})
    return chances


def test_lengths_and_boards_are_those_of_random_walks(whole):
    found, chances = results.arrays(whole), chances_of_ends()
    boards = list(map(tuple, found["boards"].tolist()))
    assert found["walk_length"].dtype == numpy.int16
    assert results.attributes(whole)["walk"] == "3-12"
    assert found["length"].tolist() == [puzzle.distances(GOAL, SHAPE)[board] for board in boards]
    seen = Counter(zip(found["walk_length"].tolist(), boards))
    assert seen.keys() <= chances.keys()
    common = {end: COUNT * chance for end, chance in chances.items() if COUNT * chance >= 5}
    chi_square = sum((seen[end] - expected)**2 / expected for end, expected in common.items())
    assert chi_square < len(common) + 5 * (2 * len(common))**0.5


def test_every_output_has_the_walks_length(tilestar, tmp_path, whole):
    expected = results.arrays(whole)["walk_length"].tolist()
    printed, exported = tilestar(*RUN, "--count", 50), tilestar("export", whole)
    assert printed.column("walk_length", int) == expected[:50]
    assert printed.column("tiles") == exported.column("tiles")[:50]
    assert exported.column("walk_length", int) == expected
    lines = tilestar("export", whole, "--format", "jsonl").out.splitlines()
    assert [json.loads(line)["walk_length"] for line in lines] == expected
    tilestar("export", whole, "--format", "npy", "-o", "arrays")
    assert numpy.load(tmp_path / "arrays" / "walk_length.npy").tolist() == expected
    assert set(tilestar("verify", "-", stdin=printed.out).column("verdict")) == {"optimal"}


def test_an_export_of_several_runs_gives_each_its_own_walks(tilestar, tmp_path):
    tilestar("generate", "--size", "2x3", "--count", 2, "-o", "uniform.h5")
    assert "walk_length" not in results.arrays(tmp_path / "uniform.h5")
    assert "walk" not in results.attributes(tmp_path / "uniform.h5")
    for length in 0, 30000:
        tilestar("generate", "--size", "2x3", "--count", 2, "--walk", length, "-o", f"{length}.h5")
    files = "uniform.h5", "0.h5", "30000.h5"
    assert tilestar("export", *files).column("walk_length") == ["", "", "0", "0", "30000", "30000"]
    tilestar("export", *files, "--format", "npy", "-o", "all")
    assert numpy.load(tmp_path / "all" / "walk_length.npy").tolist() == [-1, -1, 0, 0, 30000, 30000]


def test_shards_ranks_a_kill_and_growth_give_one_dataset(tilestar, tmp_path, whole):
    for shard in range(2):
        tilestar(*RUN, "--count", 4501, "--shard", f"{shard}/2", "-o", f"{shard}.h5")
    tilestar("merge", "0.h5", "1.h5", "-o", "out.h5")
    tilestar(*RUN, "--count", 8500, "-o", "out.h5", status=-signal.SIGKILL,
             env=side_files.Faults(tilestar).at("rename", "out.h5"))
    assert (tilestar("export", "out.h5").column("walk_length", int)
            == results.arrays(whole)["walk_length"][:8500].tolist())
    tilestar(*RUN, "--count", COUNT, "-o", "out.h5", ranks=2)
    assert results.one_answer(tmp_path / "out.h5") == results.one_answer(whole)
    assert "--walk 3-12, not 3-13" in tilestar(*RUN, "--count", COUNT, "--walk", "3-13", "-o",
                                               "out.h5", status=2).err


def test_beams_solve_walks_of_a_large_board(tilestar):
    shape = (10, 10)
    rows = tilestar("generate", "--size", "10x10", "--count", 4, "--walk", "100-300", "--algorithm",
                    "beam", "--beam-width", 4).rows
    results.assert_paths_reach(rows, [puzzle.parse(row["tiles"]) for row in rows],
                               puzzle.blank_last(shape), shape)
    for row in rows:
        assert int(row["lower_bound"]) <= int(row["walk_length"])
        assert int(row["length"]) % 2 == int(row["walk_length"]) % 2


def test_verify_checks_the_walks(tilestar, tmp_path):
    tilestar(*RUN, "--count", 5, "-o", "out.h5")
    assert ": sound;" in tilestar("verify", "out.h5").out
    with h5py.File(tmp_path / "out.h5", "r+") as file:
        file["walk_length"][1] += 2
        file["boards"][3] = puzzle.move(tuple(file["boards"][3]), SHAPE, "U") or GOAL
    faults = tilestar("verify", "out.h5", status=1).err
    assert "board 2: its walk length is not" in faults and "board 4: its board is not" in faults


@pytest.mark.parametrize("line, cause", [
    ("generate --walk 5", "--walk needs --count"),
    ("generate --walk 5 --lengths 1-5 --per-length 1", "not with --lengths"),
    ("generate --count 1 --walk 9-5", "a rising range"),
    ("generate --count 1 --walk 30001", "up to 30000"),
    ("solve in --walk 5", "solve does not take --walk"),
])
def test_contradictions_are_refused(tilestar, line, cause):
    assert cause in tilestar(*line.split(), status=2).err
