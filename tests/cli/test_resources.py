"""Cores, quotas and disks: what the program takes of them, and what it says."""
import os
import re
import subprocess
from pathlib import Path

import pytest

import hard
import results
from program import LAUNCHER, PROGRAM, SMALL_TABLES, wait_until

CORES = os.sched_getaffinity(0)
needs_two_cores = pytest.mark.skipif(len(CORES) < 2, reason="only one core is available")


@pytest.fixture(scope="module")
def fake_system(module_tilestar):
    return module_tilestar.preload("fake_system")


@needs_two_cores
@pytest.mark.parametrize("membership, files, threads", [
    ("0::/pod/task", {"pod/cpu.max": "100000 100000", "pod/task/cpu.max": "max 100000"}, 1),
    ("0::/", {"cpu.max": "150000 100000"}, 2),
    ("0::/", {"cpu.max": "max 100000"}, len(CORES)),
    ("4:cpuset:/\n3:cpu,cpuacct:/job",
     {"cpu/job/cpu.cfs_quota_us": 50000, "cpu/job/cpu.cfs_period_us": 100000}, 1),
    ("3:cpu:/", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}, len(CORES)),
])
def test_a_cpu_quota_limits_the_default_threads(tilestar, tmp_path, fake_system, monkeypatch,
                                                membership, files, threads):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in {"proc/self/cgroup": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    for name, options, expected in ("default.h5", (), threads), ("asked.h5", ("--threads", 3), 3):
        tilestar("solve", "--board", "1 2 0 3", "-o", name, *options,
                 env={**fake_system, "FAKE_ROOT": str(tmp_path)})
        assert results.attributes(tmp_path / name)["threads"] == expected


@needs_two_cores
@pytest.mark.parametrize("setting", ["OMP_PROC_BIND=true", "OMP_PLACES=threads"])
def test_openmp_does_not_pin_all_ranks_to_one_core(tilestar, tmp_path, setting):
    log = tmp_path / "log"
    with open(log, "w") as errors:
        launcher = subprocess.Popen(
            [LAUNCHER, "-n", "2", "sh", "-c", 'echo $$ >> pids; exec env "$@"', "sh", setting,
             PROGRAM, "solve", "--board", hard.ENDLESS, *hard.TEXTBOOK, "--threads", "2"],
            cwd=tmp_path, env=tilestar.environment(ranks=2), stdin=subprocess.DEVNULL,
            stdout=errors, stderr=errors, start_new_session=True)
    tilestar.started.append(launcher)
    wait_until(lambda: "bound" in log.read_text() or launcher.poll() is not None)
    for rank in (tmp_path / "pids").read_text().split():
        # MPI's own threads inherit the first thread's place, and hardly run.
        threads = [int(task.name) for task in Path(f"/proc/{rank}/task").iterdir()]
        assert os.sched_getaffinity(int(rank)) == CORES
        assert sum(os.sched_getaffinity(thread) == CORES for thread in threads) >= 2
    assert log.read_text().count("are not pinned") == 1


def test_a_file_system_without_a_size_is_not_called_full(tilestar, tmp_path, fake_system):
    tilestar("tables", "build", "--memory", "1M", "--tables", "cache", env=fake_system)
    assert list(tmp_path.glob("cache/*.table"))


@pytest.mark.slow
def test_a_large_build_says_what_it_takes(tilestar):
    said = tilestar("solve", "--board", hard.SPLITTING, *SMALL_TABLES, "--tables", "cache",
                    "--time", "0.5s", status=None).err
    disk, memory = re.search(r"takes (\S+) GB there, and (\S+) GB of memory", said).groups()
    assert 0.01 < float(disk) <= 0.53 and float(disk) <= float(memory)


def test_a_table_folder_that_cannot_be_made_names_the_option(tilestar, tmp_path):
    (tmp_path / "file").touch()
    result = tilestar("tables", "build", "--memory", "1M", status=2,
                      env={"TILESTAR_TABLES": "file/cache"})
    assert "file/cache" in result.err and "--tables" in result.err
