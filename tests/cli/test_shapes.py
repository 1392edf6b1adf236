"""Every rectangle, with every heuristic."""
import itertools
import random
from collections import Counter

import numpy
import pytest

import published
import puzzle
import results
from hard import TEXTBOOK


def size(shape):
    return "--size", "%dx%d" % shape


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    "shape", [(2, 2), (2, 3), (3, 2), slow((2, 4)), slow((4, 2)), slow((3, 3)), slow((2, 5))])
def test_all_boards_of_a_small_size_give_the_published_counts(tilestar, tmp_path, shape):
    name, cells = "%dx%d" % tuple(sorted(shape)), shape[0] * shape[1]
    expected = {
        int(row["depth"]): int(row["boards"])
        for row in published.rows("data/depth_counts.tsv") if row["size"] == name
    }
    boards = numpy.fromiter(itertools.chain.from_iterable(itertools.permutations(range(cells))),
                            numpy.uint8)
    numpy.save(tmp_path / "all.npy", boards.reshape(-1, *shape))
    tilestar("solve", "all.npy", "--omit", "moves,iterations", "-o", "out.h5")
    found = results.arrays(tmp_path / "out.h5")
    solved = found["length"] >= 0
    assert Counter(found["length"][solved].tolist()) == expected
    assert (found["estimate"][solved] == found["length"][solved]).all()


@pytest.mark.parametrize("shape, memory", [
    ((2, 3), "3G"), ((5, 2), "3G"), ((3, 4), "3G"), ((6, 2), "3G"), ((2, 8), "20M"),
    ((3, 5), "20M"), ((4, 4), "100K"), ((4, 5), "10M"), ((6, 6), "3G"), ((3, 10), "3G"),
    ((10, 10), "3G"), slow((2, 7), "3G"), slow((5, 3), "3G"), slow((2, 10), "50M"),
    slow((3, 6), "3G"), slow((7, 3), "50M"), slow((5, 5), "5M")
])
def test_random_goals_agree_with_manhattan_search(tilestar, shape, memory):
    chance, cells = random.Random(repr(shape)), shape[0] * shape[1]
    for _ in range(2):
        goal = tuple(chance.sample(range(cells), cells))
        boards = [puzzle.scramble(goal, shape, chance.randrange(36), chance) for _ in range(30)]
        command = ("solve", tilestar.write_boards(boards), *size(shape), "--goal",
                   puzzle.spell(goal), "--memory", memory)
        expected = tilestar(*command, *TEXTBOOK).column("length")
        for options in (), ("--algorithm", "idastar"), ("--heuristic", "linear-conflict"):
            found = tilestar(*command, *options)
            assert found.column("length") == expected
            results.assert_paths_reach(found.rows, boards, goal, shape)


@pytest.mark.slow
def test_the_24_puzzle_agrees_with_linear_conflicts_and_a_published_length(tilestar):
    shape, chance = (5, 5), random.Random(24)
    boards = [puzzle.scramble(puzzle.blank_last(shape), shape, 50, chance) for _ in range(20)]
    command = ("solve", tilestar.write_boards(boards), "--goal", "blank-last", "--memory", "100M")
    expected = tilestar(*command, "--heuristic", "linear-conflict").column("length")
    assert tilestar(*command).column("length") == expected
    (row, ) = (row for row in published.rows("data/korf_felner_24.tsv") if row["id"] == "40")
    found = tilestar("solve", "--board", row["tiles"], "--goal", "blank-first", "--memory", "100M",
                     ranks=2)
    assert found.column("length") == [row["length"]]
    results.assert_paths_reach(found.rows, [puzzle.parse(row["tiles"])], puzzle.blank_first(shape),
                               shape)


@pytest.mark.slow
def test_linear_conflict_never_overestimates_on_3x3(tilestar):
    lengths = puzzle.distances(puzzle.blank_last((3, 3)), (3, 3))
    found = tilestar("solve", tilestar.write_boards(lengths), "--heuristic", "linear-conflict")
    assert found.column("length", int) == list(lengths.values())
    assert all(estimate <= length
               for estimate, length in zip(found.column("estimate", int), lengths.values()))


def test_stronger_heuristics_estimate_more_and_agree(tilestar):
    rows = [
        tilestar("solve", "--board", "0 8 7 6 5 4 3 2 1", "--algorithm",
                 "idastar", "--heuristic", name).rows[0]
        for name in ("none", "manhattan", "linear-conflict", "tables")
    ]
    assert {row["length"] for row in rows} == {"28"} and len({row["moves"] for row in rows}) == 1
    estimates = [int(row["estimate"]) for row in rows]
    assert estimates == [0, 20, 28, 28]  # 2 for each reversed pair would make the third 32


def test_tables_are_refused_where_there_are_none(tilestar):
    result = tilestar("generate", "--size", "6x6", "--count", 1, "--heuristic", "tables", status=2)
    assert "up to 25 cells" in result.err
