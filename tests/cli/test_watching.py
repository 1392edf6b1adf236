"""`report` on runs that are under way."""
import re
import shutil
import signal

import pytest

import hard
import results
from program import ROOT, wait_until
from side_files import ANSWER_LOGS, Faults

FIXTURES = ROOT / "tests" / "fixtures" / "format-1"
ARRAY = ("generate", "--size", "2x3", "--count", 6 * 9000)


def iterations_of(report):
    """(bound, generated) of each complete iteration of the open board."""
    table = report.split(" proved, ")[1].split("\n\n")[0].splitlines()[2:]
    return [(int(row.split()[1]), int(row.split()[3])) for row in table if "so far" not in row]


def test_a_running_board_shows_its_bound_and_iterations(tilestar, tmp_path):
    command = ("solve", "--board", hard.ENDLESS, *hard.TEXTBOOK, "--threads", 1, "-o", "out.h5")
    process = tilestar.start(*command)
    wait_until(lambda: "proved" in tilestar("report", "out.h5", status=None).out)
    report = tilestar("report", "out.h5").out
    process.send_signal(signal.SIGUSR1)
    tilestar.finish(process, 75)
    tilestar(*command, "--board-time", "1ms")
    found, shown = results.arrays(tmp_path / "out.h5"), iterations_of(report)
    assert len(shown) > 2 and shown == list(
        zip(found["iterations/bound"], found["iterations/generated"]))[:len(shown)]
    assert f"lower bound {shown[-1][0] + 2} proved, from an estimate of {shown[0][0]}" in report
    assert re.search(rf" {shown[-1][0] + 2} .* so far\n", report)
    assert "proved" not in tilestar("report", "out.h5").out


def test_so_does_one_of_the_first_release(tilestar):
    report = tilestar("report", FIXTURES / "unfinished.h5").out
    assert "Board hard, after 0.0 s: lower bound 49 proved" in report
    assert [bound for bound, _ in iterations_of(report)] == [39, 41, 43, 45, 47]


@pytest.fixture(scope="module")
def array(module_tilestar):
    """Shards 0 and 5 are finished, 1 and 2 were killed, 3 is starting and 4 has not. Also gives
    the boards that each has."""
    faults, done = Faults(module_tilestar), {}
    (module_tilestar.folder / "run[1]").mkdir()
    for shard in 0, 1, 2, 5:
        name = f"run[1]/all.h5.shard{shard}.h5"
        module_tilestar(*ARRAY, "--shard", f"{shard}/6", "--threads", 1, "-o", name, status=None,
                        env=faults.at("write", ANSWER_LOGS, 4 + shard) if shard in (1, 2) else {})
        done[shard] = len(module_tilestar("export", name).rows)
    (module_tilestar.folder / "run[1]" / "all.h5.shard3.h5.lock").touch()
    assert 0 < done[1] < 9000 and 0 < done[2] < 9000
    return module_tilestar.folder / "run[1]", done


@pytest.mark.parametrize("pattern, by_shell, named", [
    ("all.h5", False, [0, 1, 2, 5]), ("all.h5*", True, [0, 1, 2, 5]),
    ("all.h5.shard*.h5", False, [0, 1, 2, 5]), ("all.h5.shard*.h5", True, [0, 5]),
    ("*.journal", True, [1, 2]), ("all.h5.shard5.h5", False, [5]),
])
def test_any_name_of_an_array_shows_all_its_progress(tilestar, array, pattern, by_shell, named):
    folder, done = array
    operands = sorted(folder.glob(pattern)) if by_shell else [pattern]
    report = tilestar("report", *operands, cwd=folder).out
    assert re.match(rf"Job array +{sum(done.values())} of 54000 boards \(\S+%\); 2 of 6 shards "
                    rf"finished\n  shard 1: {done[1]} of 9000 .*\n  shard 2: {done[2]} of 9000 .*\n"
                    r"  not found: 3-4\n", report)
    assert re.search(rf"^Boards +{sum(done[shard] for shard in named)}\b", report, re.M)
    assert ("named" in report) == (len(named) < 4)


def test_shards_of_another_run_do_not_count(tilestar, tmp_path, array):
    shutil.copy(array[0] / "all.h5.shard0.h5", tmp_path / "part00.h5")
    shutil.copy(array[0] / "all.h5.shard5.h5", tmp_path / "part05.h5")
    tilestar(*ARRAY, "--seed", 1, "--shard", "1/6", "-o", "part01.h5")
    assert "2 of 6 shards finished\n  not found: 1-4\n" in tilestar("report", "part00.h5").out
    assert "Job array" not in tilestar("report", "part00.h5", "part01.h5").out


def test_a_name_without_boards_is_refused(tilestar, array):
    assert "no boards yet" in tilestar("report", array[0] / "all.h5.shard3.h5.lock", status=2).err
    assert "cannot open other.h5" in tilestar("report", "other.h5", status=2).err


@pytest.mark.parametrize("side_file", ["out.h5.lock", "out.h5.trials", "out.h5.shard2.h5.trials"])
def test_a_run_that_is_starting_is_not_taken_for_a_missing_file(tilestar, tmp_path, side_file):
    (tmp_path / side_file).touch()
    assert "no boards yet" in tilestar("report", "out.h5", status=2).err


def test_a_glob_counts_no_board_twice_after_the_merge(tilestar, tmp_path):
    shards = [f"all.h5.shard{shard}.h5" for shard in range(2)]
    for shard, name in enumerate(shards):
        tilestar("generate", "--size", "2x3", "--count", 10, "--shard", f"{shard}/2", "-o", name)
    tilestar("merge", *shards, "-o", "all.h5")
    for operands in ["all.h5*"], ["all.h5", *shards]:
        report = tilestar("report", *operands).out
        assert report.startswith("Job array   10 of 10 ") and "\nBoards      10\n" in report
