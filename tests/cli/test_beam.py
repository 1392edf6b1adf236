"""--algorithm beam and its results, and the hint that names it."""
import random
import re
import shutil
import signal

import h5py
import numpy
import pytest

import hard
import puzzle
import results
from program import wait_until

SHAPE = (5, 5)
GOAL = puzzle.blank_last(SHAPE)
BOARDS = [GOAL, puzzle.replay(GOAL, SHAPE, "UL"), (2, 1, *GOAL[2:]),
          *(puzzle.random_board(GOAL, SHAPE, random.Random(seed)) for seed in range(3))]
HARD = [0, 0, 0, 1, 1, 1]
WIDTH = 1000
BEAM = ("--algorithm", "beam")
OPTIONS = ("--goal", "blank-last", *BEAM, "--beam-width", "1e3")
HINT = "--algorithm beam"


def command(tilestar):
    return "solve", tilestar.write_boards(BOARDS), *OPTIONS


def answers(path):
    return {name: repr(array.tolist()) for name, array in results.arrays(path).items()
            if not name.startswith("ranks/") and not name.endswith("seconds")}


def cut_short(path):
    return results.arrays(path)["cut_short"].tolist()


@pytest.fixture(scope="module")
def whole(module_tilestar):
    """A run on one thread that nothing has limited."""
    module_tilestar(*command(module_tilestar), "--threads", 1, "-o", "whole.h5")
    return module_tilestar.folder / "whole.h5"


def test_a_file_holds_solutions_and_their_beams(tilestar, whole):
    found, attributes = results.arrays(whole), results.attributes(whole)
    assert [results.STATUSES[status] for status in found["status"]] == [
        "solved", "solved", "unsolvable", "bounded", "bounded", "bounded"]
    assert not found["cut_short"].any() and "guarantee" not in attributes
    assert (attributes["beam_width"], attributes["search_memory"]) == (str(WIDTH), "1G")
    offsets = found["iterations/offsets"]
    for row in numpy.flatnonzero(HARD):
        moves = results.move_strings(found)[row]
        assert puzzle.replay(BOARDS[row], SHAPE, moves) == GOAL
        widths, costs = (found[f"iterations/{name}"][offsets[row]:offsets[row + 1]].tolist()
                         for name in ("width", "bound"))
        assert widths == sorted(set(widths)) and widths[-1] == WIDTH
        assert costs == sorted(costs, reverse=True) and costs[-1] == len(moves)
    report = tilestar("report", whole).out
    assert f"up to width {WIDTH}" in report and "Complete beams" in report
    assert "branching factor" not in report and "Guarantee" not in report
    assert ": sound;" in tilestar("verify", whole, "--resolve", *BEAM, "--beam-width", 8).out


@pytest.mark.parametrize("costs", [[1] * 8, list(range(1, 9))], ids=["unit", "heavy"])
def test_the_bounds_hold_the_optimum(tilestar, costs):
    shape = (3, 3)
    goal = puzzle.blank_last(shape)
    boards = [puzzle.random_board(goal, shape, random.Random(seed)) for seed in range(10)]
    solve = ("solve", tilestar.write_boards(boards), "--tile-costs", ",".join(map(str, costs)))
    optima = tilestar(*solve, *hard.TEXTBOOK).column("cost", int)
    rows = tilestar(*solve, *BEAM, "--beam-width", 16).rows
    results.assert_paths_reach(rows, boards, goal, shape)
    for row, board, optimum in zip(rows, boards, optima):
        paid = 0
        for letter in row["moves"]:
            after = puzzle.move(board, shape, letter)
            paid, board = paid + costs[after[board.index(0)] - 1], after
        assert int(row["lower_bound"]) <= optimum <= paid == int(row["cost"])
        assert row["status"] == ("solved" if row["lower_bound"] == row["cost"] else "bounded")


@pytest.mark.parametrize("threads, ranks", [(2, None), (1, 2)])
def test_threads_and_ranks_change_nothing(tilestar, tmp_path, whole, threads, ranks):
    tilestar(*command(tilestar), "--threads", threads, "-o", "out.h5", ranks=ranks)
    assert answers(tmp_path / "out.h5") == answers(whole)


def test_a_stopped_run_goes_on_to_the_same_answer(tilestar, tmp_path):
    solve = ("generate", "--size", "8x8", "--count", 1, *BEAM, "--beam-width", "1e8",
             "--search-memory", "500M")

    def saved_nodes():
        """Of each complete beam in the checkpoint."""
        report = tilestar("report", "out.h5", status=None).out.partition("under way")[0]
        return [int(nodes) for nodes in re.findall(r"^(?: +\d+){3} +(\d+) +[\d.]+$", report, re.M)]

    process = tilestar.start(*solve, "--threads", 1, "-o", "out.h5",
                             env={**tilestar.preload("fast_clock"), "FAST_CLOCK": "50"})
    wait_until(lambda: saved_nodes() or process.poll() is not None)
    process.send_signal(signal.SIGTERM)
    tilestar.finish(process, status=75)
    limit = sum(saved_nodes()) + 1  # ends it after the beam that was stopped
    for name in "out.h5", "whole.h5":
        tilestar(*solve, "--board-nodes", limit, "-o", name)
    assert answers(tmp_path / "out.h5") == answers(tmp_path / "whole.h5")


@pytest.mark.parametrize("omit", [(), ("--omit", "moves"), ("--omit", "iterations")], ids=" ".join)
def test_a_larger_limit_reopens_the_rows_that_were_cut_short(tilestar, tmp_path, whole, omit):
    solve = (*command(tilestar), *omit, "-o", "out.h5")
    assert "3 bounded (3 cut short)" in tilestar(*solve, "--board-nodes", 1000).err
    assert cut_short(tmp_path / "out.h5") == HARD
    assert "finished already" in tilestar(*solve, "--board-nodes", 1000).err
    tilestar(*solve, "--board-nodes", "3e4")
    assert cut_short(tmp_path / "out.h5") == HARD
    tilestar(*solve, "--board-nodes", "1e9")
    assert answers(tmp_path / "out.h5").items() <= answers(whole).items()
    assert results.arrays(tmp_path / "out.h5")["ranks/boards"].tolist() == [6, 3, 3]
    assert "finished already" in tilestar(*solve).err


def test_the_least_time_still_gives_solutions(tilestar, tmp_path, whole):
    tilestar(*command(tilestar), "--board-time", "0.000001s", "-o", "out.h5")
    rows = tilestar("export", "out.h5").rows[3:]
    assert [row["cut_short"] for row in rows] == ["1"] * 3
    results.assert_paths_reach(rows, BOARDS[3:], GOAL, SHAPE)
    tilestar(*command(tilestar), "-o", "out.h5")
    assert answers(tmp_path / "out.h5") == answers(whole)


def test_rows_are_reopened_in_an_unfinished_run(tilestar, tmp_path):
    """Its boards fill more than one segment."""
    generate = ("generate", "--size", "3x3", "--count", 4200, *BEAM, "--beam-width", 16)
    tilestar(*generate, "-o", "whole.h5")
    tilestar(*generate, "--board-nodes", 1, "-o", "out.h5", status=-signal.SIGKILL,
             env={**tilestar.preload("file_faults"),
                  "FAULT": f"{signal.SIGKILL:d} 0 1 rename *out.h5"})
    assert "cut short" in tilestar("report", "out.h5").out
    tilestar(*generate, "-o", "out.h5")
    assert answers(tmp_path / "out.h5") == answers(tmp_path / "whole.h5")


def test_a_merge_keeps_the_marks_and_takes_the_better_rows(tilestar, tmp_path, whole):
    def merge_shards(*limit):
        for shard in range(2):
            tilestar(*command(tilestar), *limit, "--shard", f"{shard}/2", "-o", f"{shard}.h5")
        return tilestar("merge", "0.h5", "1.h5", "-o", "all.h5").err

    merge_shards("--board-nodes", 1)
    assert cut_short(tmp_path / "all.h5") == HARD
    shutil.copy(tmp_path / "all.h5", tmp_path / "reopened.h5")
    tilestar(*command(tilestar), "-o", "reopened.h5")
    assert "finished already" in tilestar("merge", "0.h5", "1.h5", "-o", "reopened.h5").err
    assert "made again" in merge_shards("--board-nodes", "3e4")
    assert "made again" in merge_shards()
    assert answers(tmp_path / "all.h5") == answers(tmp_path / "reopened.h5") == answers(whole)


def test_export_has_the_widths_of_any_file(tilestar, tmp_path, whole):
    widths = results.arrays(whole)["iterations/width"].tolist()
    tilestar("solve", tilestar.write_boards(BOARDS[1:2]), "--goal", "blank-last", *hard.TEXTBOOK,
             "-o", "exact.h5")
    assert not {"cut_short", "iterations/width"} & results.arrays(tmp_path / "exact.h5").keys()
    assert "width" not in tilestar("export", "exact.h5", "--iterations").out
    both = tilestar("export", "exact.h5", whole, "--iterations")
    assert both.column("width", int) == [0, *widths]
    tilestar("export", whole, "--format", "npy", "-o", "arrays")
    assert numpy.load(tmp_path / "arrays" / "iterations_width.npy").tolist() == widths
    assert numpy.load(tmp_path / "arrays" / "cut_short.npy").tolist() == [0] * len(BOARDS)


@pytest.mark.parametrize("array, row, value, words", [
    ("iterations/width", -1, 1, "its beams contradict"),
    ("iterations/bound", -1, 1, "its beams contradict"),
    ("iterations/width", -1, -1, "/iterations/width has an impossible value"),
    ("cut_short", 0, 1, "/cut_short has an impossible value")])
def test_verify_finds_impossible_rows(tilestar, tmp_path, whole, array, row, value, words):
    with h5py.File(shutil.copy(whole, tmp_path / "bad.h5"), "r+") as file:
        file[array][row] = value
    assert words in tilestar("verify", "bad.h5", status=1).err


def test_verify_with_a_beam_leaves_labels_unsettled(tilestar):
    tilestar("solve", "--board", "1 2 3 4 0 5 7 8 6", "--labels", "first-moves", *hard.TEXTBOOK,
             "-o", "out.h5")
    assert "1 unsettled, 0 faults" in tilestar("verify", "out.h5", "--resolve", *BEAM).out


def test_a_beam_judges_claims(tilestar, whole):
    board, moves = puzzle.spell(BOARDS[-1]), results.move_strings(results.arrays(whole))[-1]
    detour = moves + "UD"
    found = tilestar("verify", "-", *OPTIONS, status=1,
                     stdin=f"board,moves\n{board},{moves}\n{board},{detour}\n")
    assert found.column("verdict") == ["valid", "longer"]
    assert found.column("upper_bound", int) == [len(moves)] * 2


@pytest.mark.parametrize("options, words", [
    (("--beam-width", 999), "made with --beam-width 1000, not 999"),
    (("--search-memory", "2G"), "made with --search-memory 1G, not 2G"),
    (("--labels", "path"), "cannot go with --algorithm beam"),
    (("--labels", "first-moves"), "cannot go with --algorithm beam"),
    (("--algorithm", "auto"), "--beam-width goes with --algorithm beam")])
def test_refusals(tilestar, whole, options, words):
    assert words in tilestar(*command(tilestar), *options, "-o", whole, status=2).err


def test_lengths_are_refused(tilestar):
    assert "cannot go with --algorithm beam" in tilestar(
        "generate", "--lengths", "1-2", "--per-length", 1, *BEAM, status=2).err


def test_memory_caps_the_width_and_says_so_once(tilestar, tmp_path):
    solve = (*command(tilestar), "--search-memory", "100K", "-o", "out.h5")
    assert "lowers the widest beam" in tilestar(*solve, "--dry-run").err
    said = tilestar(*solve).err
    widest = results.arrays(tmp_path / "out.h5")["iterations/width"].max()
    assert widest < WIDTH and said.count(f"widest beam from {WIDTH} to {widest}\n") == 1


@pytest.mark.parametrize("options, words", [
    (("--size", "6x6"), "has stalled"),
    (("--size", "6x6", "--board-time", "48h", "-o", "out.h5"), "has stalled"),
    (("--size", "5x5", "--memory", "1M", "--seed", 1), "over a day")])
def test_a_hopeless_search_names_the_beam_once(tilestar, tmp_path, options, words):
    speed = 200 if "stalled" in words else 10**6
    log = tmp_path / "log"
    with log.open("w") as stream:
        process = tilestar.start("generate", "--count", 1, "--threads", 1, *options, stderr=stream,
                                 env={**tilestar.preload("fast_clock"), "FAST_CLOCK": str(speed)})
    wait_until(lambda: HINT in log.read_text() or process.poll() is not None)
    process.send_signal(signal.SIGTERM)
    tilestar.finish(process, status=75)
    assert log.read_text().count(HINT) == 1 and words in log.read_text()


def test_a_limited_search_has_no_hint(tilestar):
    run = tilestar("generate", "--count", 1, "--size", "6x6", "--board-time", "60s",
                   env={**tilestar.preload("fast_clock"), "FAST_CLOCK": "200"})
    assert run.column("status") == ["limit"] and HINT not in run.err
