"""--dry-run, and the refusal of a run that cannot fit its disk."""
import os
import re
import signal

import pytest

import hard
import results
from program import SMALL_TABLES, TABLES
from side_files import Faults, await_freeze

RUN = ("generate", "--size", "2x3", "--count")
OUT = ("-o", "out.h5")
UNITS = {"bytes": 1, "kB": 1e3, "MB": 1e6, "GB": 1e9, "TB": 1e12, "PB": 1e15}


def size_after(words, text):
    number, unit = re.search(rf"{words} +(\S+) ({'|'.join(UNITS)})", text).groups()
    return float(number) * UNITS[unit]


@pytest.fixture(scope="module")
def faults(module_tilestar):
    return Faults(module_tilestar)


@pytest.fixture(scope="module")
def room(module_tilestar):
    """The settings under which a disk has so many bytes free."""
    env = module_tilestar.preload("fake_system")
    return lambda size: {**env, "FAKE_FREE_BYTES": str(int(size))}


def bytes_in(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("command", [
    (*RUN, 60000), (*RUN, 60000, "--shard", "1/2", "--labels", "path", "--tile-costs", "heavy"),
    ("generate", "--size", "3x3", "--lengths", "10-28", "--per-length", 2000),
], ids=["plain", "a labelled shard", "by length"])
def test_the_forecast_of_disk_is_that_of_the_run(tilestar, tmp_path, faults, command):
    forecast = tilestar(*command, *OUT, "--dry-run").out
    assert not list(tmp_path.iterdir())
    process = await_freeze(
        tilestar.start(*command, *OUT, env=faults.at("rename", "out.h5", fate=signal.SIGSTOP)))
    peak = bytes_in(tmp_path)
    process.send_signal(signal.SIGCONT)
    tilestar.finish(process)
    boards = len(results.arrays(tmp_path / "out.h5")["status"])
    assert re.match(rf"Boards +{boards}\b", forecast)
    assert size_after("Final size", forecast) == pytest.approx(bytes_in(tmp_path), rel=0.15)
    # When logs of answers go depends on timing, and in so small a run they count for much.
    assert 0.5 < size_after("Peak disk", forecast) / peak < 2


def test_a_sample_is_spread_over_the_input(tilestar, tmp_path):
    """More boards than a sample holds, of which only the last third has moves."""
    tiles = tilestar(*RUN, 1000).column("tiles")
    (tmp_path / "boards").write_text("1 2 3 4 5 0\n" * 200000 + "\n".join(tiles * 100))
    command = ("solve", "boards", "--size", "2x3", "--labels", "path", *OUT)
    forecast = tilestar(*command, "--dry-run").out
    tilestar(*command)
    assert size_after("Final size", forecast) == pytest.approx(
        (tmp_path / "out.h5").stat().st_size, rel=0.2)


def test_the_forecast_of_memory_holds_the_tables_and_the_threads(tilestar):
    tilestar("tables", "build", *SMALL_TABLES)
    command = ("generate", "--count", 20, *SMALL_TABLES, "--dry-run", "--threads")
    one, four = (tilestar(*command, threads).out for threads in (1, 4))
    table = next(TABLES.glob("4x4-blank0-7-8-bits-*.table")).stat().st_size
    assert size_after("tables", one) == pytest.approx(table, rel=0.03)
    assert size_after("at most", four) - size_after("at most", one) == pytest.approx(
        3 * size_after("up to", one), rel=0.02)


def test_hopeless_boards_give_a_lower_bound(tilestar):
    command = ("solve", tilestar.write_boards([hard.ENDLESS.split()] * 1000), *hard.TEXTBOOK)
    assert "Core-hours  at least" in tilestar(*command, "--dry-run").out
    assert "at least" not in tilestar(*command[:1], "--board", hard.ENDLESS, *hard.TEXTBOOK,
                                      "--board-time", "20ms", "--dry-run").out


def test_a_dry_run_builds_no_large_table(tilestar, tmp_path):
    result = tilestar("generate", "--count", 9, "--tables", "cache", "--dry-run")
    assert "tilestar tables build" in result.err and bytes_in(tmp_path) < 16 << 20


def test_a_dry_run_refuses_what_the_run_would(tilestar, tmp_path):
    tilestar(*RUN, 9, *OUT)
    assert "finished already" in tilestar(*RUN, 9, *OUT, "--dry-run").err
    assert "--force" in tilestar(*RUN, 9, "--seed", 1, *OUT, "--dry-run", status=2).err
    assert "does not exist" in tilestar(*RUN, 9, "-o", "no/out.h5", "--dry-run", status=2).err
    tilestar(*RUN, 9, "--seed", 1, *OUT, "--dry-run", "--force")
    assert "; 9 are done already" in tilestar(*RUN, 20, *OUT, "--dry-run").out
    assert results.attributes(tmp_path / "out.h5")["seed"] == "0"


def test_a_dry_run_leaves_a_running_job_alone(tilestar, faults):
    process = await_freeze(
        tilestar.start(*RUN, 9000, *OUT, env=faults.at("rename", "out.h5", fate=signal.SIGSTOP)))
    forecast = tilestar(*RUN, 9000, *OUT, "--dry-run").out
    assert "9000 are done already" in forecast and "Core-hours  0 " in forecast
    process.send_signal(signal.SIGCONT)
    tilestar.finish(process)


@pytest.mark.parametrize("options, ranks", [((), None), ((), 2), (("--dry-run", ), None)])
def test_a_run_that_cannot_fit_is_refused_with_the_figures(tilestar, tmp_path, room, options,
                                                           ranks):
    refusal = tilestar(*RUN, 10**9, *OUT, *options, "--time", "1m", env=room(2e9), ranks=ranks,
                       status=2).err
    assert size_after("room for", refusal) == 2e9 and not list(tmp_path.iterdir())
    assert 5e9 < size_after("take about", refusal) < size_after("and", refusal) / 2 < 5e10


def test_a_run_that_fits_is_not_refused_nor_changed(tilestar, tmp_path, faults, room):
    tilestar(*RUN, 60000, "-o", "roomy.h5")
    size = (tmp_path / "roomy.h5").stat().st_size
    tilestar(*RUN, 60000, *OUT, env=room(1.5 * size), status=2)
    tilestar(*RUN, 60000, *OUT, env=room(4 * size))
    assert results.one_answer(tmp_path / "out.h5") == results.one_answer(tmp_path / "roomy.h5")
    assert results.arrays(tmp_path / "out.h5")["ranks/boards"].sum() == 60000

    before = (tmp_path / "out.h5").read_bytes()
    tilestar(*RUN, 10**7, "--seed", 1, *OUT, "--force", env=room(1.5 * size), status=2)
    assert (tmp_path / "out.h5").read_bytes() == before

    os.remove(tmp_path / "out.h5")
    tilestar(*RUN, 60000, *OUT, env=faults.at("rename", "out.h5"), status=-signal.SIGKILL)
    tilestar(*RUN, 60000, *OUT, env=room(1.5 * size))  # its side files count as room


def alike_in_stretches(tilestar):
    tiles = tilestar("generate", "--size", "3x3", "--count", 1000).column("tiles")
    return [board for board in tiles for _ in range(50)], ()


def hard_where_a_sample_begins(tilestar):
    boards = ["1 2 3 4 5 6 7 0 8"] * 40000
    boards[9999] = boards[29999] = "8 6 7 2 5 4 3 0 1"
    return boards, ("--algorithm", "iddfs", "--board-time", "0.3s")


@pytest.mark.parametrize("make", [alike_in_stretches, hard_where_a_sample_begins])
def test_a_misleading_sample_refuses_no_run_that_fits(tilestar, tmp_path, room, make):
    boards, options = make(tilestar)
    (tmp_path / "boards").write_text("\n".join(boards))
    command = ("solve", "boards", "--labels", "path", *options)
    tilestar(*command, "-o", "roomy.h5")
    tilestar(*command, *OUT, env=room(2 * (tmp_path / "roomy.h5").stat().st_size))
