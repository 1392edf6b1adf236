"""Tasks that a launcher starts: they are one job with one command, or each is alone."""
import subprocess

import pytest

import results
from program import LAUNCHER, PATIENCE, PROGRAM

GENERATE = "generate --size 3x3 --count 30"
PREAMBLE = 'task=${OMPI_COMM_WORLD_RANK-$PMI_RANK} tilestar=$0; '


def in_tasks(tilestar, script, tasks=2):
    """Runs a line of shell, which knows $task and $tilestar, in each task."""
    return subprocess.run([LAUNCHER, "-n", str(tasks), "bash", "-c", PREAMBLE + script, PROGRAM],
                          cwd=tilestar.folder, env=tilestar.environment(ranks=tasks), text=True,
                          stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE)


@pytest.fixture
def parts(tilestar):
    for task in 0, 1:
        tilestar(*GENERATE.split(), "--shard", f"{task}/2", "-o", f"in{task}.h5")
        tilestar.write_boards([(1, 2, 0, 3)] * (task + 1), f"in{task}.txt")
        (tilestar.folder / f"folder{task}").mkdir()


@pytest.mark.parametrize("script, cause", [
    (f"$tilestar {GENERATE} --shard $task/2 -o out$task.h5", "command"),
    (f"$tilestar {GENERATE} --seed $task -o out.h5", "command"),
    (f"$tilestar {GENERATE} --threads $((1 - task)) -o out.h5", "command"),  # rank 1's is invalid
    ("$tilestar solve in$task.txt -o out.h5", "command"),
    ("exec $tilestar export in$task.h5 -o out$task.csv", "command"),
    (f"cd folder$task; $tilestar {GENERATE} -o out.h5", "working folder"),
    ("$tilestar solve - -o out.h5 < in$task.txt", "standard input"),
    ("echo $((task + 1)) $((2 - task)) 0 3 | $tilestar solve - > /dev/null", "standard input"),
])
def test_ranks_with_different_work_are_refused(tilestar, tmp_path, parts, script, cause):
    result = in_tasks(tilestar, script)
    assert result.returncode == 2, result.stderr
    assert result.stderr.count(f"rank 1 has another {cause}") == 1 and "--alone" in result.stderr
    assert not list(tmp_path.rglob("out*"))


def test_ranks_may_differ_in_how_they_run(tilestar, tmp_path, parts):
    result = in_tasks(tilestar, "$tilestar solve - -o out.h5 --threads $((task + 1)) "
                      "--tables tables$task --time $((task + 1))h < in1.txt")
    assert result.returncode == 0, result.stderr
    assert results.arrays(tmp_path / "out.h5")["ranks/rank"].tolist() == [0, 1]


def test_alone_makes_each_task_a_job(tilestar, tmp_path):
    result = in_tasks(tilestar, f"$tilestar {GENERATE} --shard $task/3 -o part$task.h5 --alone && "
                      "$tilestar export part$task.h5 -o part$task.tsv --alone", tasks=3)
    assert result.returncode == 0, result.stderr
    rows = [row for task in range(3)
            for row in (tmp_path / f"part{task}.tsv").read_text().splitlines()[1:]]
    assert [row.split("\t")[0] for row in rows] == tilestar(*GENERATE.split()).column("id")


def test_one_export_for_all_tasks_is_done_once(tilestar, parts):
    assert tilestar("export", "in0.h5", ranks=3).out == tilestar("export", "in0.h5").out


def test_a_script_may_export_in_its_first_task_only(tilestar, tmp_path, parts):
    script = "((task != {})) || $tilestar export in0.h5 -o out$task.csv; exit"
    assert in_tasks(tilestar, script.format(0)).returncode == 0
    refused = in_tasks(tilestar, script.format(1))
    assert refused.returncode == 2 and "--alone" in refused.stderr
    assert [path.name for path in tmp_path.glob("out*")] == ["out0.csv"]


@pytest.mark.parametrize("variables", [
    {"PALS_RANKID": "0", "PALS_LOCAL_SIZE": "2"},
    {"PALS_RANKID": "1", "PALS_LOCAL_SIZE": "1"},
    {"MV2_COMM_WORLD_RANK": "0", "MV2_COMM_WORLD_SIZE": "2"},
])
def test_the_launcher_of_another_mpi_is_refused(tilestar, variables):
    # So that Open MPI starts as a single process without ssh.
    env = {**tilestar.environment(ranks=2), "OMPI_MCA_ess_singleton_isolated": "1", **variables}
    assert "MPI joins only 1" in tilestar(*GENERATE.split(), env=env, status=2).err
    assert len(tilestar(*GENERATE.split(), "--alone", env=env).rows) == 30
