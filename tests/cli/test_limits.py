"""Time limits, signals and progress."""
import os
import signal
import subprocess

import pytest

import hard
import puzzle
import results
from program import PATIENCE, wait_until

ENDLESS = ("solve", "--board", hard.ENDLESS, *hard.TEXTBOOK)
MERGE = ("merge", "0.h5", "1.h5", "-o", "all.h5")


def assert_only_complete_iterations_are_trusted(found):
    complete = found["iterations/complete"] == 1
    assert results.STATUSES[found["status"][0]] == "limit" and found["length"][0] == -1
    assert found["lower_bound"][0] == found["iterations/bound"][complete].max() + 2


def test_a_board_at_its_limit_keeps_its_bound_and_can_be_reopened(tilestar, tmp_path):
    path = tmp_path / "out.h5"
    tilestar(*ENDLESS, "--board-time", "50ms", "-o", path)
    before = results.arrays(path)
    assert_only_complete_iterations_are_trusted(before)
    assert "finished already" in tilestar(*ENDLESS, "--board-time", "50ms", "-o", path).err
    tilestar(*ENDLESS, "--board-time", "1.5s", "-o", path, ranks=2)
    after = results.arrays(path)
    assert_only_complete_iterations_are_trusted(after)
    kept = before["iterations/complete"].sum()
    assert after["lower_bound"][0] >= before["lower_bound"][0]
    assert after["ranks/attempt"].tolist() == [0, 1, 1]
    assert (after["iterations/generated"][:kept].tolist()
            == before["iterations/generated"][:kept].tolist())


@pytest.mark.parametrize("engine", ["wide", "textbook"])
def test_reopened_boards_end_as_if_never_limited(tilestar, tmp_path, engine):
    boards, options = hard.mixed_batch(engine)
    command = ("solve", tilestar.write_boards(boards), *options, "--labels", "first-moves,path")
    tilestar(*command, "--board-time", "1ms", "-o", "out.h5")
    assert set(results.arrays(tmp_path / "out.h5")["status"]) == {0, 3}
    tilestar(*command, "-o", "out.h5")
    tilestar(*command, "-o", "whole.h5")
    assert results.one_answer(tmp_path / "out.h5") == results.one_answer(tmp_path / "whole.h5")


@pytest.mark.parametrize("algorithm", ["idastar-cr", "rbfs", "astar", "iddfs"])
def test_every_algorithm_heeds_both_limits(tilestar, algorithm):
    command = ("solve", "--board", hard.ENDLESS, "--algorithm", algorithm, "--heuristic", "none")
    row = tilestar(*command, "--board-time", "100ms").rows[0]
    assert row["status"] == "limit" and 3 < int(row["lower_bound"]) < 40
    tilestar(*command, "--time", "100ms", status=75)


@pytest.mark.parametrize("number, ranks", [(signal.SIGUSR1, None), (signal.SIGTERM, None),
                                           (signal.SIGINT, None), (signal.SIGUSR1, 2)])
def test_a_signal_stops_a_run_with_its_journal(tilestar, tmp_path, number, ranks):
    process = tilestar.start(*ENDLESS, "-o", "out.h5", ranks=ranks)
    wait_until((tmp_path / "out.h5.journal").exists)
    process.send_signal(number)
    assert "run the same command" in tilestar.finish(process, 75).err
    assert sorted(os.listdir(tmp_path)) == ["out.h5.journal", "out.h5.store"]
    assert not list(tmp_path.rglob("*.part"))


def test_the_time_limit_ends_a_wait_for_input(tilestar):
    process = tilestar.start("solve", "-", "--time", "200ms", stdin=subprocess.PIPE)
    process.wait(PATIENCE)  # with its input still open
    tilestar.finish(process, 75)


def test_a_log_tells_slow_from_stuck(tilestar):
    path = tilestar.write_boards([*hard.scrambles(3, 10), puzzle.parse(hard.ENDLESS)])
    process = tilestar.start("solve", path, *hard.TEXTBOOK)
    assert b"read 4 boards" in process.stderr.readline()
    line = process.stderr.readline().decode()
    process.terminate()
    assert line.startswith("tilestar: 3/4 boards, ")
    assert "/s; board 4: bound " in line and "% done" in line
    assert process.stdout.read().count(b"\tsolved\t") == 3
    tilestar.finish(process, 75)


@pytest.fixture
def sharded(tilestar):
    """Two shards and their merge, each with one board at the limit, and the command of the run."""
    boards = [puzzle.parse(hard.MIDDLING)] * 2
    command = ("solve", tilestar.write_boards(boards), *hard.TEXTBOOK)
    for shard in range(2):
        tilestar(*command, "--board-time", "1ms", "--shard", f"{shard}/2", "-o", f"{shard}.h5")
    tilestar(*MERGE)
    assert tilestar("export", "all.h5").column("status") == ["limit", "limit"]
    return command


def test_merging_again_takes_in_each_reopened_shard(tilestar, sharded):
    assert "finished already" in tilestar(*MERGE).err
    for shard, statuses in enumerate([["solved", "limit"], ["solved", "solved"]]):
        tilestar(*sharded, "--shard", f"{shard}/2", "-o", f"{shard}.h5")
        assert "made again" in tilestar(*MERGE).err
        assert tilestar("export", "all.h5").column("status") == statuses


def test_merging_again_discards_no_result_unasked(tilestar, tmp_path, sharded):
    first = (tmp_path / "0.h5").read_bytes()
    tilestar(*sharded, "--shard", "0/2", "-o", "0.h5")
    tilestar(*MERGE)
    (tmp_path / "0.h5").write_bytes(first)
    tilestar(*sharded, "--shard", "1/2", "-o", "1.h5")
    assert "results that the other lacks" in tilestar(*MERGE, status=2).err
    assert tilestar("export", "all.h5").column("status") == ["solved", "limit"]
    tilestar(*MERGE, "--force")
    assert tilestar("export", "all.h5").column("status") == ["limit", "solved"]


def test_a_merge_keeps_the_limit_of_the_shards_that_met_it(tilestar):
    path = tilestar.write_boards([hard.GOAL, puzzle.parse(hard.ENDLESS)])
    command = ("solve", path, *hard.TEXTBOOK, "--board-time")
    for shard, limit in enumerate(["50ms", "100ms"]):
        tilestar(*command, limit, "--shard", f"{shard}/2", "-o", f"{shard}.h5")
    tilestar(*MERGE)
    assert "finished already" in tilestar(*command, "100ms", "-o", "all.h5").err


def test_merging_again_records_a_larger_limit_that_proved_nothing_more(tilestar, tmp_path):
    path = tilestar.write_boards([hard.GOAL, puzzle.parse(hard.ENDLESS)])
    command = ("solve", path, *hard.TEXTBOOK, "--board-time")
    for shard in range(2):
        tilestar(*command, "50ms", "--shard", f"{shard}/2", "-o", f"{shard}.h5")
    tilestar(*MERGE)
    results.claim_board_time(tmp_path / "1.h5", 60)
    assert "made again" in tilestar(*MERGE).err
    assert "finished already" in tilestar(*MERGE).err
    assert "finished already" in tilestar(*command, "60s", "-o", "all.h5").err
