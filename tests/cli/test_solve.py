"""The main job: optimal lengths, paths that replay, and the results format."""
import os
import random
import resource
import shutil
import subprocess
from collections import Counter

import numpy
import pytest

import hard
import published
import puzzle
import results
from hard import FIFTEEN, TEXTBOOK
from program import LARGE, LARGE_TABLES, SMALL_TABLES

FIRST = puzzle.blank_first(FIFTEEN)
EIGHT = (3, 3)


@pytest.fixture(scope="module")
def kernels(module_tilestar):
    """Those that this processor can run."""
    command = ("solve", "--board", "1 2 0 3", "--kernel")
    return [kernel for kernel in ("avx512", "avx2", "portable")
            if "cannot run" not in module_tilestar(*command, kernel, status=None).err]


def solve_on_each(kernels, tilestar, *arguments):
    """Returns one kernel's result, once the others have given the same answers."""
    first, *others = (tilestar("solve", *arguments, "--kernel", kernel) for kernel in kernels)
    for other in others:
        for column in set(first.rows[0]) - {"expanded", "generated", "seconds"}:
            assert other.column(column) == first.column(column)
    return first


@pytest.mark.parametrize("name, tables", [
    ("korf100", SMALL_TABLES),
    pytest.param("random15", SMALL_TABLES, marks=pytest.mark.slow),
    pytest.param("random15", (), marks=pytest.mark.slow),
    pytest.param("random15", ("--memory", "3G"), marks=pytest.mark.slow),
    pytest.param("random15", LARGE_TABLES, marks=[pytest.mark.slow, LARGE]),
])
def test_published_lengths_on_two_ranks_into_hdf5(tilestar, tmp_path, name, tables):
    expected = published.rows(f"data/{name}.tsv")
    tilestar("solve", published.path(f"data/{name}.tsv"), "--goal", "blank-first", *tables, "-o",
             "out.h5", ranks=2)
    found = results.arrays(tmp_path / "out.h5")
    assert found["length"].tolist() == [int(row["length"]) for row in expected]
    assert [id.decode() for id in found["id"]] == [row["id"] for row in expected]
    for row, board, moves in zip(expected, found["boards"], results.move_strings(found)):
        assert puzzle.spell(board) == row["tiles"] and len(moves) == int(row["length"])
        assert puzzle.replay(board, FIFTEEN, moves) == FIRST


@pytest.mark.slow
@pytest.mark.parametrize("name, goal", [("korf100", FIRST), ("random15", FIRST),
                                        ("fifteen_80_moves", hard.GOAL)])
@pytest.mark.parametrize("tables", [(), pytest.param(LARGE_TABLES, marks=LARGE)])
def test_published_lengths_on_each_kernel(tilestar, kernels, name, goal, tables):
    expected = published.rows(f"data/{name}.tsv")
    rows = solve_on_each(kernels, tilestar, published.path(f"data/{name}.tsv"), "--goal",
                         puzzle.spell(goal), *tables).rows
    assert [(row["status"], row["length"]) for row in rows] == [("solved", row["length"])
                                                                for row in expected]
    results.assert_paths_reach(rows, [puzzle.parse(row["tiles"]) for row in expected], goal,
                               FIFTEEN)


@pytest.mark.parametrize("tables", [SMALL_TABLES, pytest.param((), marks=pytest.mark.slow),
                                    pytest.param(LARGE_TABLES, marks=[pytest.mark.slow, LARGE])])
def test_every_board_within_twelve_moves_has_its_breadth_first_length(tilestar, kernels, tables):
    lengths = puzzle.distances(hard.GOAL, FIFTEEN, 12)
    boards = sorted(lengths)
    rows = solve_on_each(kernels, tilestar, tilestar.write_boards(boards), *tables).rows
    assert [int(row["length"]) for row in rows] == [lengths[board] for board in boards]
    results.assert_paths_reach(rows, boards, hard.GOAL, FIFTEEN)


@pytest.mark.slow
def test_a_board_that_is_split_keeps_to_a_threads_memory(tilestar):
    def cap_memory():  # 64 MB, and 16 for the program; the table is a mapped file
        resource.setrlimit(resource.RLIMIT_DATA, (80 << 20, 80 << 20))

    tilestar("tables", "build")
    (row, ) = tilestar("solve", "--board", hard.SEVENTY, "--threads", 1,
                       preexec_fn=cap_memory).rows
    assert row["length"] == "70" and int(row["generated"]) > 10**6


@pytest.mark.slow
@LARGE
def test_a_large_budget_saves_nodes_on_a_hard_board(tilestar):
    usual, large = (tilestar("solve", "--board", hard.SEVENTY, "--threads", 1, *options).rows[0]
                    for options in ((), LARGE_TABLES))
    assert large["length"] == "70" and int(large["generated"]) < 0.5 * int(usual["generated"])


@pytest.mark.slow
@pytest.mark.parametrize("blank", [12, 7, 9], ids=["corner", "edge", "inside"])
def test_partial_expansion_agrees_with_the_small_tables(tilestar, tmp_path, kernels, blank):
    chance = random.Random(blank)
    tiles = chance.sample(range(1, 16), 15)
    goal = (*tiles[:blank], 0, *tiles[blank:])
    boards = [puzzle.random_board(goal, FIFTEEN, chance) for _ in range(1500)]
    boards += puzzle.distances(goal, FIFTEEN, 7)
    options = (tilestar.write_boards(boards), "--goal", puzzle.spell(goal), "--labels",
               "first-moves")
    cache = () if blank == 12 else ("--tables", "cache")  # too large to keep
    try:
        found = solve_on_each(kernels, tilestar, *options, *cache)
    finally:
        shutil.rmtree(tmp_path / "cache", ignore_errors=True)
    expected = tilestar("solve", *options, *SMALL_TABLES)
    for column in ("length", "first_moves"):
        assert found.column(column) == expected.column(column)
    assert sum(found.column("generated", int)) < sum(expected.column("generated", int)) / 3
    results.assert_paths_reach(found.rows, boards, goal, FIFTEEN)


@pytest.mark.parametrize("options", [(), TEXTBOOK])
@pytest.mark.slow
def test_every_8_puzzle_has_its_breadth_first_length(tilestar, options):
    lengths = puzzle.distances(puzzle.blank_last(EIGHT), EIGHT)
    assert len(lengths) == 181440
    found = tilestar("solve", tilestar.write_boards(lengths), *options).column("length", int)
    assert found == list(lengths.values())
    assert Counter(found) == {
        int(row["depth"]): int(row["boards"])
        for row in published.rows("data/depth_counts.tsv") if row["size"] == "3x3"
    }


@pytest.mark.parametrize(
    "blank", [3, 12, *(pytest.param(cell, marks=pytest.mark.slow) for cell in (7, 13, 6, 10))])
def test_random_goals_agree_with_textbook_search(tilestar, blank):
    chance = random.Random(blank)
    tiles = chance.sample(range(1, 16), 15)
    goal = (*tiles[:blank], 0, *tiles[blank:])
    boards = [puzzle.scramble(goal, FIFTEEN, chance.randrange(56), chance) for _ in range(60)]
    command = ("solve", tilestar.write_boards(boards), "--goal", puzzle.spell(goal))
    wide = tilestar(*command, *SMALL_TABLES)
    assert wide.column("length") == tilestar(*command, *TEXTBOOK).column("length")
    results.assert_paths_reach(wide.rows, boards, goal, FIFTEEN)


@pytest.mark.parametrize("shape", [(2, 2), (2, 3), (3, 2), (4, 4), (5, 4), (10, 10)])
def test_unsolvable_boards_are_found_by_parity(tilestar, shape):
    chance = random.Random(1)
    goal = tuple(chance.sample(range(shape[0] * shape[1]), shape[0] * shape[1]))
    boards = [puzzle.scramble(goal, shape, steps, chance) for steps in range(12)]
    swapped = [tuple({1: 2, 2: 1}.get(tile, tile) for tile in board) for board in boards]
    rows = tilestar("solve", tilestar.write_boards(boards + swapped), "--size", "%dx%d" % shape,
                    "--goal", puzzle.spell(goal), *TEXTBOOK).rows
    assert [row["status"] for row in rows] == ["solved"] * 12 + ["unsolvable"] * 12
    assert {(row["length"], row["cost"], row["generated"]) for row in rows[12:]} == {("", "", "0")}


def test_the_table_has_its_promised_columns(tilestar):
    result = tilestar("solve", "--board", "1 2 3 4 5 6 0 7 8")
    assert result.out.split("\n")[0].split("\t") == (
        "id status length cost moves lower_bound estimate expanded generated seconds".split())
    assert list(result.rows[0].values())[:7] == ["1", "solved", "2", "2", "RR", "2", "2"]


def test_moves_are_named_and_numbered_as_asked(tilestar, tmp_path):
    options = ("solve", "--board", "1 2 3 4 0 5 7 8 6", "--moves-of", "tile", "--move-letters",
               "DRUL")
    assert tilestar(*options).column("moves") == ["LU"]
    tilestar(*options, "-o", "out.h5")
    assert results.arrays(tmp_path / "out.h5")["moves"].tolist() == [[3, 2]]


def test_a_results_file_has_format_1(tilestar, tmp_path):
    boards = [*hard.random_boards(3), hard.GOAL, (2, 1, *hard.GOAL[2:])]
    tilestar("solve", tilestar.write_boards(boards), *SMALL_TABLES, "-o", "out.h5")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["boards.txt", "out.h5"]
    found, facts = results.arrays(tmp_path / "out.h5"), results.attributes(tmp_path / "out.h5")
    types = {
        "boards": "uint8",
        "length": "int16",
        "cost": "float64",
        "lower_bound": "float64",
        "estimate": "float64",
        "moves": "uint8",
        "iterations/offsets": "int64",
        "iterations/bound": "float64",
        "iterations/expanded": "int64",
        "iterations/generated": "int64",
        "iterations/seconds": "float32",
        "iterations/complete": "uint8"
    }
    assert {name: str(found[name].dtype) for name in types} == types and "id" not in found
    assert found["status"].tolist() == [0, 0, 0, 0, 2] and found["length"].tolist()[3:] == [0, -1]
    assert numpy.isnan(found["cost"][4]) and set(found["moves"][3:].flat) == {255}
    offsets = found["iterations/offsets"]
    for board in range(3):
        rows = slice(offsets[board], offsets[board + 1])
        bounds = range(int(found["estimate"][board]), found["length"][board] + 1, 2)
        assert found["iterations/bound"][rows].tolist() == list(bounds)
        assert found["iterations/complete"][rows].tolist() == [1] * (len(bounds) - 1) + [0]
    assert (facts["format"], facts["format_version"]) == ("tilestar", 1)
    assert (facts["rows"], facts["memory"]) == (4, "500M")
    assert tuple(facts["goal"]) == hard.GOAL and "7-8-bits" in facts["tables"]
    assert set("fingerprint move_letters moves_of kernel cpu ranks threads".split()) <= set(facts)
    subprocess.run(["h5dump", tmp_path / "out.h5"], check=True, capture_output=True)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="only one core is available")
def test_a_launcher_that_binds_threads_to_one_core_is_named(tilestar):
    bound = {
        "OMPI_MCA_hwloc_base_binding_policy": "hwthread",
        "HYDRA_BINDING": "hwthread",
        "PRTE_MCA_hwloc_default_binding_policy": "core",
        "PRTE_MCA_rmaps_default_mapping_policy": "core"  # Open MPI 5 does not bind without it
    }
    command = ("solve", "--board", "1 2 3 0", "--threads", 2)
    assert "bind-to none" in tilestar(*command, ranks=1, env=bound).err
    assert "bind-to none" not in tilestar(*command, ranks=1).err


def test_results_that_cannot_be_written_are_a_failure(tilestar):
    with open("/dev/full", "w") as full:
        result = tilestar("generate", "--size", "2x3", "--count", 5000, stdout=full, status=1)
    assert "No space left" in result.err
