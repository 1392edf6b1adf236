"""A job that is killed, stopped or short of disk loses nothing. test_kills.py kills many more."""
import os
import random
import resource
import signal
import subprocess
import time

import pytest

import hard
import puzzle
import results
from program import LAUNCHER, SMALL_TABLES, wait_until

COUNTED = ("generate", "--count", 20000, "--size", "3x3")
ENDLESS = ("solve", "--board", hard.ENDLESS, *hard.TEXTBOOK)


def family(process):
    """The launcher's descendants, which need not share its process group."""
    found = [process.pid]
    for parent in found:
        listed = subprocess.run(["pgrep", "-P", str(parent)], capture_output=True, text=True)
        found += map(int, listed.stdout.split())
    return found


def kill_all(tilestar, process):
    for pid in family(process) if process.args[0] == LAUNCHER else [process.pid]:
        try:
            os.kill(pid, signal.SIGKILL)
        except ProcessLookupError:
            pass
    return tilestar.finish(process, None).status != 0


def test_kills_among_tables_and_split_boards_lose_nothing(tilestar, tmp_path):
    chance = random.Random(1)
    path = tilestar.write_boards(hard.random_boards(50) + hard.scrambles(300, 30))
    command = ("solve", path, "--memory", "10M", "--threads", 2)
    tilestar(*command, "-o", "whole.h5")
    killed = set()
    for trial in range(20):
        folder = tmp_path / str(trial)
        run = (*command, "--tables", folder / "tables", "-o", folder / "out.h5")
        folder.mkdir()
        for sign, seconds in ("tables/*.lock", 0.1), ("out.h5.journal", 0.3):
            process = tilestar.start(*run, ranks=2 if trial % 2 else None)
            wait_until(lambda: process.poll() is not None or any(folder.glob(sign)))
            time.sleep(seconds * chance.random())
            killed |= {sign} if kill_all(tilestar, process) else set()
        tilestar(*run, ranks=None if trial % 2 else 3)
        assert results.one_answer(folder / "out.h5") == results.one_answer(tmp_path / "whole.h5")
        assert {path.name for path in folder.iterdir()} == {"out.h5", "tables"}
        if trial > 0 and len(killed) == 2:
            return
    pytest.fail("the runs ended before the kills")


@pytest.mark.parametrize("options", [("--algorithm", "idastar"), ()])
@pytest.mark.slow
def test_one_iteration_is_done_over_many_short_jobs(tilestar, tmp_path, options):
    command = ("solve", "--board", hard.SPLITTING, "--memory", "10M", *options)
    tilestar(*command, "--threads", 1, "-o", "whole.h5")
    whole = results.arrays(tmp_path / "whole.h5")
    seconds, jobs = max(0.15, whole["iterations/seconds"].max() / 8), 1
    while tilestar(*command, "--threads", 1 + jobs % 3, "--time", seconds, "-o", "out.h5",
                   status=None).status:
        jobs += 1
        assert jobs < 500
    assert results.one_answer(tmp_path / "out.h5") == results.one_answer(tmp_path / "whole.h5")
    assert len(results.arrays(tmp_path / "out.h5")["ranks/attempt"]) > 1


def limited_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.fixture
def interrupted(tilestar, tmp_path):
    """The journal of a run that ran out of room, and the answer that it should come to."""
    tilestar(*COUNTED, "-o", "whole.h5")
    failure = tilestar(*COUNTED, "-o", "out.h5", preexec_fn=limited_to(300000), status=1)
    assert "cannot write out.h5" in failure.err and "File too large" in failure.err
    assert not (tmp_path / "out.h5").exists()
    return tmp_path / "out.h5.journal", results.one_answer(tmp_path / "whole.h5")


def test_a_full_disk_loses_nothing(tilestar, tmp_path, interrupted):
    _, expected = interrupted
    kept = len(tilestar("export", "out.h5").rows)
    assert 1000 < kept < 20000 and "(unfinished)" in tilestar("report", "out.h5").out
    tilestar(*COUNTED, "-o", "out.h5")
    assert results.one_answer(tmp_path / "out.h5") == expected
    found = results.arrays(tmp_path / "out.h5")
    assert found["ranks/boards"][-1] == 20000 - kept


def test_another_run_never_takes_an_output_silently(tilestar, tmp_path, interrupted):
    journal, _ = interrupted
    (tmp_path / "notes.h5").write_text("my notes")
    before = journal.read_bytes(), (tmp_path / "whole.h5").read_bytes()
    for output in "out.h5", "whole.h5":
        for change, cause in [(("--seed", 1), "--seed 0, not 1"),
                              (("--goal", "spiral"), "--goal blank-last, not spiral"),
                              (("--shard", "0/2"), "--shard 0/1, not 0/2"),
                              (SMALL_TABLES, "--memory 5G, not 500M")]:
            assert cause in tilestar(*COUNTED, *change, "-o", output, status=2).err
    assert "--force" in tilestar(*COUNTED, "-o", "notes.h5", status=2).err
    assert before == (journal.read_bytes(), (tmp_path / "whole.h5").read_bytes())
    for output in "out.h5", "whole.h5", "notes.h5":
        tilestar("solve", "--board", "1 2 0 3", "-o", output, "--force")
        assert results.arrays(tmp_path / output)["length"].tolist() == [1]
    assert "other boards" in tilestar("solve", "--board", "1 0 3 2", "-o", "out.h5", status=2).err


def test_a_second_job_on_one_output_is_refused(tilestar, tmp_path):
    first = tilestar.start(*ENDLESS, "-o", "out.h5")
    wait_until((tmp_path / "out.h5.journal").exists)
    assert "another job is writing out.h5" in tilestar(*ENDLESS, "-o", "out.h5", "--force",
                                                       status=2).err
    first.terminate()
    tilestar.finish(first, 75)


@pytest.mark.parametrize("output, cause", [("absent/out.h5", "folder does not exist"),
                                           (".", "plain file"),
                                           ("/proc/self/out.h5", "cannot write")])
def test_an_unwritable_output_is_refused_before_any_search(tilestar, output, cause):
    assert cause in tilestar(*ENDLESS, "-o", output, status=2).err


def test_bad_input_ends_every_rank_with_one_message(tilestar):
    assert tilestar("solve", "--board", "1 1 2 0", ranks=3, status=2).err.count("is repeated") == 1


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP])
def test_the_job_ends_when_a_rank_dies_or_freezes(tilestar, tmp_path, fate):
    path = tilestar.write_boards([*hard.scrambles(20, 10), puzzle.parse(hard.ENDLESS)])
    process = tilestar.start("solve", path, *hard.TEXTBOOK, "-o", "out.h5", ranks=3,
                             env={"TILESTAR_PATIENCE": "3"})
    wait_until(lambda: tilestar("export", "out.h5", status=None).out.count("solved") == 20)
    os.kill(family(process)[-1], fate)
    result = tilestar.finish(process, None)
    assert result.status != 0 and (fate == signal.SIGKILL or "has been silent" in result.err)
    assert len(tilestar("export", "out.h5").rows) == 20


def test_reopened_work_outranks_what_it_began_from(tilestar):
    path = tilestar.write_boards(map(puzzle.parse, [hard.MIDDLING, hard.ENDLESS]))
    command = ("solve", path, *hard.TEXTBOOK, "-o")
    tilestar(*command, "shard.h5", "--board-time", "1ms")
    tilestar("merge", "shard.h5", "-o", "all.h5")
    process = tilestar.start(*command, "all.h5")
    wait_until(lambda: tilestar("export", "all.h5").column("status")[:1] == ["solved"])
    process.terminate()
    tilestar.finish(process, 75)
    assert "unfinished" in tilestar("merge", "all.h5", "-o", "again.h5", status=2).err
    tilestar(*command, "all.h5", "--board-time", "10ms")
    assert "finished already" in tilestar("merge", "shard.h5", "-o", "all.h5").err
    assert tilestar("export", "all.h5").column("status") == ["solved", "limit"]


def test_an_output_replaces_no_link_and_no_input(tilestar, tmp_path):
    (tmp_path / "link.h5").symlink_to("elsewhere.h5")
    assert "link" in tilestar(*COUNTED, "-o", "link.h5", status=2).err
    tilestar.write_boards([hard.GOAL], "out.h5.part")
    assert "also an input" in tilestar("solve", "out.h5.part", "-o", "out.h5", status=2).err
