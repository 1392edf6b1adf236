"""The store: growing, merging, a hopeless board, damage, and two jobs on one output."""
import os
import shutil
import signal

import pytest

import hard
import puzzle
import results
import side_files
from program import wait_until
from side_files import ANSWER_LOGS, ANSWERS, DRAFT, SEGMENT, SEGMENT_BOARDS, SEGMENT_LOGS

COUNT = 14000
RUN = ("generate", "--size", "3x3", "--count")
OUT = ("-o", "out.h5")
KILLED = -signal.SIGKILL


@pytest.fixture(scope="module")
def faults(module_tilestar):
    return side_files.Faults(module_tilestar, "local_locks")


@pytest.fixture(scope="module")
def whole(module_tilestar):
    module_tilestar(*RUN, COUNT, "-o", "whole.h5")
    return results.one_answer(module_tilestar.folder / "whole.h5")


def solved_last(path):
    """How many boards the last attempt solved."""
    found = results.arrays(path)
    return found["ranks/boards"][found["ranks/attempt"] == found["ranks/attempt"][-1]].sum()


def boards_kept(tilestar):
    return len(tilestar("export", "out.h5").rows)


@pytest.mark.parametrize("options", [(), ("--labels", "first-moves,path", "--split", "80,10,10"),
                                     ("--omit", "moves", "--tile-costs", "heavy")])
def test_a_dataset_grows_to_equal_one_made_in_one_go(tilestar, tmp_path, options):
    counts = [100, 2 * SEGMENT_BOARDS, 9000]
    for before, count in zip([0, *counts], counts):
        tilestar("generate", "--size", "2x3", "--count", count, *options, *OUT)
        assert solved_last(tmp_path / "out.h5") == count - before
    tilestar("generate", "--size", "2x3", "--count", counts[-1], *options, "-o", "once.h5")
    assert results.one_answer(tmp_path / "out.h5") == results.one_answer(tmp_path / "once.h5")
    assert (results.attributes(tmp_path / "out.h5")["fingerprint"]
            == results.attributes(tmp_path / "once.h5")["fingerprint"])
    assert ": sound;" in tilestar("verify", "out.h5").out


def test_an_unfinished_dataset_grows_beside_the_old_file(tilestar, tmp_path, faults, whole):
    tilestar(*RUN, 5000, *OUT)
    old = (tmp_path / "out.h5").read_bytes()
    tilestar(*RUN, 9000, *OUT, env=faults.at("rename", "out.h5"), status=KILLED)
    assert (tmp_path / "out.h5").read_bytes() == old and boards_kept(tilestar) == 9000
    assert "--count 9000, not 5000" in tilestar(*RUN, 5000, *OUT, status=2).err
    tilestar(*RUN, COUNT, *OUT, ranks=2)
    assert solved_last(tmp_path / "out.h5") == COUNT - 9000
    assert results.one_answer(tmp_path / "out.h5") == whole


def test_a_merged_dataset_grows_but_a_shard_does_not(tilestar, tmp_path, whole):
    for shard in range(2):
        tilestar(*RUN, 9001, "--shard", f"{shard}/2", "-o", f"{shard}.h5")
    assert "a shard cannot grow" in tilestar(*RUN, COUNT, "--shard", "0/2", "-o", "0.h5",
                                             status=2).err
    tilestar("merge", "0.h5", "1.h5", *OUT)
    assert "--seed 0, not 1" in tilestar(*RUN, COUNT, "--seed", 1, *OUT, status=2).err
    tilestar(*RUN, COUNT, *OUT)
    assert solved_last(tmp_path / "out.h5") == COUNT - 9001
    assert results.one_answer(tmp_path / "out.h5") == whole
    assert "another run" in tilestar("merge", "0.h5", "1.h5", *OUT, status=2).err


def test_a_merge_stops_on_a_signal_and_goes_on(tilestar, tmp_path, faults, whole):
    for shard in range(5):
        tilestar(*RUN, COUNT, "--shard", f"{shard}/5", "-o", f"{shard}.h5")
    merge = ("merge", *(f"{shard}.h5" for shard in range(5)), *OUT)
    assert "progress was saved" not in tilestar(*merge, "--time", "0.001ms", status=75).err
    stopped = tilestar(*merge, "--threads", 1, status=75,
                       env=faults.at("write", SEGMENT_LOGS, 3, fate=signal.SIGUSR1))
    assert f"{SEGMENT_BOARDS} boards done; progress was saved" in stopped.err
    assert "unfinished merge" in tilestar(*RUN, COUNT, *OUT, status=2).err
    tilestar(*merge, ranks=2, env=faults.at("rename", "out.h5"), status=None)
    packed = [kind for log in side_files.logs(tmp_path / "out.h5", SEGMENT_LOGS)
              for _, kind, _ in side_files.frames(log)]
    assert packed.count(SEGMENT) == -(-COUNT // SEGMENT_BOARDS)
    assert "going on from" in tilestar(*merge).err
    assert results.one_answer(tmp_path / "out.h5") == whole


def test_a_merge_does_not_go_on_from_shards_that_have_changed(tilestar, faults):
    path = tilestar.write_boards([hard.GOAL, puzzle.parse(hard.MIDDLING)])
    solve, merge = ("solve", path, *hard.TEXTBOOK), ("merge", "0.h5", "1.h5", *OUT)
    for shard in range(2):
        tilestar(*solve, "--board-time", "1ms", "--shard", f"{shard}/2", "-o", f"{shard}.h5")
    tilestar(*merge, env=faults.at("rename", "out.h5"), status=KILLED)
    tilestar(*solve, "--shard", "1/2", "-o", "1.h5")
    tilestar(*merge)
    assert tilestar("export", "out.h5").column("status") == ["solved", "solved"]


def test_solutions_wider_than_a_chunk_survive_packing_and_merging(tilestar, tmp_path):
    goal = puzzle.blank_last((2, 6))
    far = puzzle.parse("6 5 4 3 2 1 0 11 10 9 7 8")
    boards = [goal] * 9000
    boards[10] = boards[8500] = far
    solve = ("solve", tilestar.write_boards(boards), "--size", "2x6")
    tilestar(*solve, *OUT)
    for shard in range(2):
        tilestar(*solve, "--shard", f"{shard}/2", "-o", f"{shard}.h5")
    tilestar("merge", "0.h5", "1.h5", "-o", "all.h5")
    found = results.arrays(tmp_path / "all.h5")
    assert found["moves"].shape[1] > 5 * 12
    for board, moves in zip(boards, results.move_strings(found), strict=True):
        assert puzzle.replay(board, (2, 6), moves) == goal
    assert results.one_answer(tmp_path / "out.h5") == results.one_answer(tmp_path / "all.h5")


def read_until(process, words):
    while words not in (line := process.stderr.readline().decode()):
        assert line
    return line


@pytest.mark.parametrize("output, done", [(OUT, 70001), ((), 65535)])
def test_a_hopeless_board_is_named_and_with_an_output_holds_up_no_others(tilestar, output, done):
    boards = [puzzle.parse(hard.ENDLESS), *[hard.GOAL] * 70000, puzzle.parse(hard.MIDDLING)]
    process = tilestar.start("solve", tilestar.write_boards(boards), *hard.TEXTBOOK, *output,
                             "--threads", 1 if output else 2)
    line = read_until(process, f"{done}/70002 boards")
    process.terminate()
    tilestar.finish(process, 75)
    assert "board 1: bound " in line and "--board-time" in line and " left" not in line
    assert not output or boards_kept(tilestar) == done


def test_a_rank_that_cannot_see_the_folder_says_so(tilestar, tmp_path, faults, whole):
    refusal = tilestar(*RUN, COUNT, *OUT, ranks=2, env={**faults.env, "HIDDEN": f"{tmp_path}/*"},
                       status=2)
    assert refusal.err.count("rank 1, on ") == 1 and "all nodes share" in refusal.err
    tilestar(*RUN, COUNT, *OUT)
    assert results.one_answer(tmp_path / "out.h5") == whole


def test_answers_go_once_they_are_packed(tilestar, tmp_path, faults):
    tilestar("generate", "--size", "2x3", "--count", 400000, *OUT,
             env=faults.at("rename", "out.h5"), status=KILLED)
    kept = side_files.logs(tmp_path / "out.h5", ANSWER_LOGS)
    assert not any(log.name.endswith("-1.log") for log in kept)
    assert "400000 boards so far" in tilestar("verify", "out.h5").out


@pytest.fixture(scope="module")
def stores(module_tilestar, faults):
    """A run with all its answers in logs, one with all of them packed, and one of format 1."""
    run, folder = module_tilestar, module_tilestar.folder
    for name in "packed", "logged", "old":
        (folder / name).mkdir()
    run(*RUN, COUNT, "-o", "packed/out.h5", env=faults.at("rename", "*out.h5"), status=KILLED)
    (folder / "old/out.h5.journal").write_bytes(side_files.as_format_1(folder / "packed/out.h5"))
    shutil.copy(folder / "old/out.h5.journal", folder / "logged")
    run(*RUN, COUNT, "-o", "logged/out.h5", env=faults.at("renamed", "*.journal"), status=KILLED)
    return folder


def largest_log(folder, pattern):
    return max(side_files.logs(folder / "out.h5", pattern), key=lambda log: log.stat().st_size)


def resume_damaged(tilestar, whole, lost):
    """`lost` is the range that the number of boards lost must lie in."""
    kept = boards_kept(tilestar)
    assert COUNT - kept in lost
    verdict = tilestar("verify", "out.h5", status=1)
    assert "damaged" in verdict.err + verdict.out and "sound" not in verdict.out
    assert "damaged" in tilestar(*RUN, COUNT, *OUT).err
    assert solved_last(tilestar.folder / "out.h5") == COUNT - kept
    assert results.one_answer(tilestar.folder / "out.h5") == whole
    assert os.listdir(tilestar.folder) == ["out.h5"]


@pytest.mark.parametrize("store, pattern, kind, most", [("logged", ANSWER_LOGS, ANSWERS, 2000),
                                                        ("packed", SEGMENT_LOGS, SEGMENT, 4096)])
@pytest.mark.parametrize("damage", ["flip", "cut", "removed"])
def test_damage_to_a_log_costs_only_its_frames(tilestar, tmp_path, stores, whole, store, pattern,
                                               kind, most, damage):
    shutil.copytree(stores / store, tmp_path, dirs_exist_ok=True)
    log = largest_log(tmp_path, pattern)
    if store == "packed":
        largest_log(tmp_path, ANSWER_LOGS).unlink()
    offsets = [offset for offset, found, _ in side_files.frames(log) if found == kind]
    if damage == "flip":
        side_files.flip(log, offsets[1] + 100)
    elif damage == "cut":
        os.truncate(log, offsets[-1] + 100)
    else:
        log.unlink()
    resume_damaged(tilestar, whole, range(1, 1 + (COUNT if damage == "removed" else most)))


@pytest.mark.parametrize("share", [0, 0.5])
def test_segments_that_died_with_their_node_cost_no_answers(tilestar, tmp_path, stores, whole,
                                                            share):
    shutil.copytree(stores / "packed", tmp_path, dirs_exist_ok=True)
    log = largest_log(tmp_path, SEGMENT_LOGS)
    os.truncate(log, int(share * log.stat().st_size))
    resume_damaged(tilestar, whole, [0])


def test_an_answer_that_died_with_its_node_costs_no_checkpoint(tilestar, tmp_path, faults):
    solve = ("solve", "--board", hard.ENDLESS, *hard.TEXTBOOK, *OUT)
    while "progress was saved" not in tilestar(*solve, "--time", "0.3s", status=75).err:
        pass
    tilestar(*solve, "--board-time", "1ms", env=faults.at("rename", "out.h5"), status=KILLED)
    for log in side_files.logs(tmp_path / "out.h5", "*.log"):
        os.truncate(log, 0)
    tilestar(*solve, env=faults.at("renamed", "*.journal"), status=KILLED)
    assert side_files.CHECKPOINT in [kind for _, kind, _ in
                                     side_files.frames(tmp_path / "out.h5.journal")]


@pytest.mark.parametrize("call", ["stat", "read"])
def test_a_log_that_fails_to_be_read_once_is_kept(tilestar, tmp_path, stores, faults, whole, call):
    shutil.copytree(stores / "logged/out.h5.store", tmp_path / "out.h5.store")
    failure = tilestar(*RUN, COUNT, *OUT, env=faults.at(call, "*.log"), status=1)
    assert ".log: Input/output error" in failure.err
    tilestar(*RUN, COUNT, *OUT)
    assert solved_last(tmp_path / "out.h5") == 0
    assert results.one_answer(tmp_path / "out.h5") == whole


@pytest.mark.parametrize("store", ["logged", "packed"])
@pytest.mark.parametrize("damage", ["entries", "all"])
def test_damage_to_the_journal_costs_no_board(tilestar, tmp_path, stores, whole, store, damage):
    shutil.copytree(stores / store, tmp_path, dirs_exist_ok=True)
    journal = tmp_path / "out.h5.journal"
    if damage == "all":
        journal.write_bytes(bytes(journal.stat().st_size))
    else:
        side_files.flip(journal, 20 + next(offset for offset, kind, _ in side_files.frames(journal)
                                           if kind == side_files.ENTRIES))
    resume_damaged(tilestar, whole, [0])


@pytest.mark.parametrize("store", ["old", "packed"])
@pytest.mark.parametrize("offset", [19, 23, 26, 27, 45, 200])
def test_a_bad_byte_in_the_first_frame_costs_nothing(tilestar, tmp_path, stores, whole, store,
                                                     offset):
    shutil.copytree(stores / store, tmp_path, dirs_exist_ok=True)
    side_files.flip(tmp_path / "out.h5.journal", offset)
    resume_damaged(tilestar, whole, [0])


def test_a_hole_in_a_journal_of_format_1_spares_what_follows(tilestar, tmp_path, stores, whole):
    data = (stores / "old/out.h5.journal").read_bytes()
    (tmp_path / "out.h5.journal").write_bytes(data[:200000] + bytes(3 << 20) + data[201000:])
    resume_damaged(tilestar, whole, range(1, 2049))


def test_a_torn_last_frame_is_no_damage(tilestar, tmp_path, faults):
    tilestar(*RUN, COUNT, *OUT, env=faults.at("write", ANSWER_LOGS, 21), status=KILLED)
    assert ": sound;" in tilestar("verify", "out.h5").out and boards_kept(tilestar) > 0


MOMENTS = [("write", ANSWER_LOGS, 21), ("write", SEGMENT_LOGS, 5), ("write", DRAFT, 20),
           ("rename", "out.h5", 1), ("renamed", "out.h5", 1)]


def frozen(tilestar, faults, moment, *command):
    return side_files.await_freeze(
        tilestar.start(*command, *OUT, env=faults.at(*moment, fate=signal.SIGSTOP)))


def thaw(tilestar, process):
    process.send_signal(signal.SIGCONT)
    return tilestar.finish(process, None)


@pytest.mark.parametrize("moment", MOMENTS)
@pytest.mark.parametrize("first_ends_first", [True, False])
def test_where_locks_fail_a_second_job_takes_over_all_the_work(tilestar, tmp_path, faults, whole,
                                                               moment, first_ends_first):
    first = frozen(tilestar, faults, moment, *RUN, COUNT)
    done = boards_kept(tilestar)
    second = frozen(tilestar, faults, ("write", DRAFT, 5), *RUN, COUNT)
    ends = {}
    for process in (first, second) if first_ends_first else (second, first):
        ends[process] = thaw(tilestar, process)
        if (tmp_path / "out.h5").exists() or ends[process].status == 0:
            assert results.one_answer(tmp_path / "out.h5") == whole
    assert ends[second].status == 0 and solved_last(tmp_path / "out.h5") == COUNT - done
    assert (ends[first].status == 0 if moment[0] == "renamed" else
            ends[first].status == 2 and "another job has taken over" in ends[first].err)
    assert os.listdir(tmp_path) == ["out.h5"]


def test_where_locks_fail_work_done_during_a_takeover_is_kept(tilestar, tmp_path, faults, whole):
    first = frozen(tilestar, faults, ("write", ANSWER_LOGS, 21), *RUN, COUNT)
    second = frozen(tilestar, faults, ("rename", "*.journal"), *RUN, COUNT)
    (tmp_path / "out.h5").mkdir()  # keeps the first from finishing
    assert "cannot rename" in thaw(tilestar, first).err
    (tmp_path / "out.h5").rmdir()
    assert thaw(tilestar, second).status == 0 and solved_last(tmp_path / "out.h5") == 0
    assert results.one_answer(tmp_path / "out.h5") == whole


@pytest.mark.parametrize("command", [(*RUN, 5000), ("merge", "small.h5")])
def test_where_locks_fail_a_finished_command_spares_a_growing_run(tilestar, faults, command):
    tilestar(*RUN, 5000, "-o", "small.h5")
    tilestar(*command, *OUT)
    finished = frozen(tilestar, faults, ("list", "*.store"), *command)
    tilestar(*RUN, COUNT, *OUT, env=faults.at("rename", "out.h5"), status=KILLED)
    assert "finished already" in thaw(tilestar, finished).err
    assert boards_kept(tilestar) == COUNT


def test_where_locks_fail_a_slow_start_spares_a_finished_file(tilestar, tmp_path, faults):
    os.mkfifo(tmp_path / "boards")
    late = tilestar.start("solve", "boards", *OUT, env=faults.env)
    with open(tmp_path / "boards", "w") as pipe:
        tilestar("solve", "--board", "1 2 0 3", *OUT, env=faults.env)
        pipe.write("1 2 3 0\n")
    assert "another job" in tilestar.finish(late, 2).err
    assert results.arrays(tmp_path / "out.h5")["length"].tolist() == [1]


def test_where_locks_fail_the_trials_are_taken_over_too(tilestar, tmp_path, faults):
    command = ("generate", "--size", "3x4", "--lengths", "24-30", "--per-length", 50)
    first = frozen(tilestar, faults, ("write", "*.trials", 10), *command)
    wait_until((tmp_path / "out.h5.trials").exists)
    tilestar(*command, *OUT, env=faults.env)
    finished = (tmp_path / "out.h5").read_bytes()
    assert "another job" in thaw(tilestar, first).err
    assert (tmp_path / "out.h5").read_bytes() == finished
    assert len(results.arrays(tmp_path / "out.h5")["length"]) == 7 * 50
