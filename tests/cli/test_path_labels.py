"""--labels path-first-moves: every optimal move of each path row."""
import json
import shutil
import signal

import h5py
import numpy
import pytest

import hard
import puzzle
import results
import side_files
from program import SMALL_TABLES
from test_costs import dijkstra

EIGHT, SIX = (3, 3), (2, 3)
LABELS = ("--labels", "path-first-moves")
OUT = ("-o", "out.h5")


def path_boards(found):
    return list(map(tuple, found["path/boards"].tolist()))


def optimal_masks(boards, shape, best, letters="ULRD", costs=None):
    """From the optimal cost of every board. `letters` are the blank's moves, by their bits."""
    return [sum(1 << letters.index(letter)
                for letter, after in puzzle.neighbours(board, shape).items()
                if best[after] + (costs[after[board.index(0)]] if costs else 1) == best[board])
            for board in boards]


@pytest.mark.parametrize("count, options, letters", [
    (500, (), "ULRD"),
    (200, ("--moves-of", "tile", "--move-letters", "RDLU", "--omit", "moves"), "LURD"),
    (50, hard.TEXTBOOK, "ULRD"),
    (20, ("--algorithm", "astar"), "ULRD"),
    (20, ("--algorithm", "rbfs"), "ULRD"),
])
def test_masks_equal_breadth_first_search_on_3x3(tilestar, tmp_path, count, options, letters):
    tilestar("generate", "--size", "3x3", "--count", count, *options, *LABELS, *OUT)
    found = results.arrays(tmp_path / "out.h5")
    best = puzzle.distances(puzzle.blank_last(EIGHT), EIGHT)
    assert found["path/first_moves"].dtype == numpy.uint8 and "labels/first_moves" not in found
    assert len(found["path/first_moves"]) == found["length"].sum()
    assert (found["path/first_moves"].tolist()
            == optimal_masks(path_boards(found), EIGHT, best, letters))
    assert ": sound;" in tilestar("verify", "out.h5").out


@pytest.mark.parametrize("options", [(), ("--algorithm", "idastar-cr")])
def test_masks_equal_dijkstra_under_tile_costs(tilestar, tmp_path, options):
    shape, costs = (2, 4), [0, 1, 2, 1, 3, 2, 1, 2]
    tilestar("generate", "--size", "2x4", "--count", 60, "--tile-costs", puzzle.spell(costs[1:]),
             *options, *LABELS, *OUT)
    found = results.arrays(tmp_path / "out.h5")
    best = dijkstra(puzzle.blank_last(shape), shape, costs)
    expected = optimal_masks(path_boards(found), shape, best, costs=costs)
    assert found["path/first_moves"].tolist() == expected
    assert any(mask.bit_count() > 1 for mask in expected)


def test_masks_of_a_split_board_equal_the_first_moves_of_its_rows(tilestar, tmp_path):
    boards = [*hard.random_boards(10), puzzle.parse(hard.SPLITTING), hard.GOAL]
    command = ("solve", tilestar.write_boards(boards), *SMALL_TABLES, *LABELS)
    tilestar(*command, "--threads", 1, "-o", "alone.h5")
    tilestar(*command, "--threads", 2, *OUT, ranks=2)
    assert results.one_answer(tmp_path / "out.h5") == results.one_answer(tmp_path / "alone.h5")
    found = results.arrays(tmp_path / "out.h5")
    assert found["ranks/subtrees"].sum() > 0
    tilestar("solve", tilestar.write_boards(path_boards(found)), *SMALL_TABLES, "--labels",
             "first-moves", "-o", "rows.h5")
    assert (found["path/first_moves"].tolist()
            == results.arrays(tmp_path / "rows.h5")["labels/first_moves"].tolist())


def test_masks_outlast_shards_a_kill_and_growth(tilestar, tmp_path):
    command = ("generate", "--size", "2x3", "--labels", "first-moves,path-first-moves", "--count")
    for shard in range(2):
        tilestar(*command, 101, "--shard", f"{shard}/2", "-o", f"{shard}.h5")
    tilestar("merge", "0.h5", "1.h5", *OUT)
    tilestar(*command, 4500, *OUT, status=-signal.SIGKILL,
             env=side_files.Faults(tilestar).at("rename", "out.h5"))
    assert ": sound; 4500 boards so far" in tilestar("verify", "out.h5").out
    tilestar(*command, 4600, *OUT)
    found = results.arrays(tmp_path / "out.h5")
    best = puzzle.distances(puzzle.blank_last(SIX), SIX)
    assert found["path/first_moves"].tolist() == optimal_masks(path_boards(found), SIX, best)
    assert (found["labels/first_moves"].tolist()
            == optimal_masks(map(tuple, found["boards"].tolist()), SIX, best))
    assert "--labels first-moves,path-first-moves, not first-moves,path" in tilestar(
        "generate", "--size", "2x3", "--labels", "first-moves,path", "--count", 4600, *OUT,
        status=2).err


def test_a_board_at_its_limit_has_no_rows_until_it_is_reopened(tilestar, tmp_path):
    command = ("generate", "--size", "3x3", "--count", 20, *hard.TEXTBOOK, *LABELS, *OUT)
    best = puzzle.distances(puzzle.blank_last(EIGHT), EIGHT)
    for limit, statuses in (("--board-nodes", 500), {"solved", "limit"}), ((), {"solved"}):
        tilestar(*command, *limit)
        found = results.arrays(tmp_path / "out.h5")
        assert {results.STATUSES[status] for status in found["status"]} == statuses
        assert set(found["path/source"]) == set(numpy.flatnonzero(found["status"] == 0))
        assert found["path/first_moves"].tolist() == optimal_masks(path_boards(found), EIGHT, best)


@pytest.fixture(scope="module")
def labelled(module_tilestar):
    module_tilestar("generate", "--size", "3x3", "--count", 30, "--labels",
                    "first-moves,path-first-moves", *OUT)
    return module_tilestar.folder / "out.h5"


def changed(labelled, folder, row, mask):
    """Writes out.h5 with that one mask, and returns the name of its board in a fault."""
    shutil.copy(labelled, folder / "out.h5")
    with h5py.File(folder / "out.h5", "r+") as file:
        file["path/first_moves"][row] = mask
        return f"board {file['path/source'][row] + 1}: "


def test_verify_catches_masks_that_contradict_their_rows(tilestar, tmp_path, labelled):
    found = results.arrays(labelled)
    masks, moves = found["path/first_moves"].tolist(), found["path/move"].tolist()
    on_top = next(row for row, board in enumerate(path_boards(found)) if board.index(0) < 3)
    first = next(row for row in numpy.unique(found["path/source"], return_index=True)[1]
                 if masks[row].bit_count() > 1)
    for row, mask, words in [(3, 0, "a move of its path is not among"),
                             (3, masks[3] | 1 << 3 - moves[2], "a row of its path has"),
                             (on_top, masks[on_top] | 1, "a row of its path has"),
                             (first, 1 << moves[first], "its first moves are not those of")]:
        name = changed(labelled, tmp_path, row, mask)
        assert name + words in tilestar("verify", "out.h5", status=1).err
    changed(labelled, tmp_path, 3, masks[3] | 16)
    assert "/path/first_moves has an impossible" in tilestar("verify", "out.h5", status=1).err


def test_solving_again_catches_a_missing_move_whatever_path_it_finds(tilestar, tmp_path, labelled):
    again = ("--resolve", "--algorithm", "astar")
    assert "solved again, 0 faults" in tilestar("verify", labelled, *again).out
    assert "unsettled" in tilestar("verify", labelled, "--resolve", "--algorithm", "beam",
                                   "--beam-width", 1).out
    found = results.arrays(labelled)
    is_later = found["path/length"] < found["length"][found["path/source"]]
    row = numpy.flatnonzero(is_later & (found["path/first_moves"] != 1 << found["path/move"]))[-1]
    name = changed(labelled, tmp_path, row, 1 << found["path/move"][row])
    assert ": sound;" in tilestar("verify", "out.h5").out
    result = tilestar("verify", "out.h5", *again, status=1)
    assert name + "the first moves of a row" in result.err and " 1 faults" in result.out


def test_only_a_run_with_masks_says_so_in_its_description(tilestar, tmp_path, labelled):
    tilestar("generate", "--size", "3x3", "--count", 30, "--labels", "first-moves,path", *OUT)
    plain, masked = results.attributes(tmp_path / "out.h5"), results.attributes(labelled)
    assert plain["fingerprint"] != masked["fingerprint"]
    assert (json.loads(masked["description"]).keys() - json.loads(plain["description"]).keys()
            == {"path_first_moves"})


@pytest.mark.parametrize("options, cause", [
    ((), "--labels path-first-moves shapes a results file"),
    (("--algorithm", "beam", *OUT), "cannot go with --algorithm beam"),
    (("--epsilon", 0.1, *OUT), "cannot go with --epsilon"),
])
def test_contradictions_are_refused(tilestar, options, cause):
    assert cause in tilestar("generate", "--count", 1, *LABELS, *options, status=2).err
