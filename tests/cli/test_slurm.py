"""The scripts in jobs/, under a real Slurm of the test's own."""
import shutil
import subprocess

import pytest

import hard
import published
import puzzle
import results
from program import PATIENCE, PROGRAM, ROOT

# The signal comes 60 s before the limit on a cluster. Here the test sends it.
SCRIPT = """
set -eu
await() { for _ in {1..1200}; do "$@" && return; sleep 0.1; done; tail slurm-*.out; exit 1; }
queue_is_empty() { [[ -z $(squeue -h) ]]; }
went_on() { grep -q 'going on from' "slurm-$1.out"; }

sbatch jobs/tables.sbatch --memory 10M
sbatch jobs/solve.sbatch boards.txt set.h5 --memory 10M
jobs/submit-array 3 array.h5 solve boards.txt --memory 10M
await queue_is_empty

job=$(sbatch --parsable jobs/hard-board.sbatch "$1" board.h5 --heuristic manhattan --board-time 8s)
await test -e board.h5.part
scancel --signal=USR1 "$job"
await went_on "$job"
await queue_is_empty

job=$(sbatch --parsable --array=0-0 jobs/shard.sbatch task.h5 \\
    solve --board "$1" --heuristic manhattan --board-time 3s)
await test -e task.h5.shard0.h5.part
scancel --signal=USR1 "$job"
await test -e task.h5.shard0.h5
"""


@pytest.mark.slow
def test_the_scripts_run_requeue_and_merge(tilestar, tmp_path):
    with_slurm = published.path("tools/with-slurm")
    if b"libmpi.so.40" not in PROGRAM.read_bytes() or "conda" in str(PROGRAM):
        pytest.skip("this build's MPI is not the one that the system's Slurm launches")
    shutil.copytree(ROOT / "jobs", tmp_path / "jobs")
    for script in (tmp_path / "jobs").glob("*.sbatch"):
        script.write_text(script.read_text().replace("partition=CHANGE_ME", "partition=main"))
    path = tilestar.write_boards([*hard.random_boards(30), puzzle.parse(hard.MIDDLING)])
    run = subprocess.run([with_slurm, "bash", "-c", SCRIPT, "run", hard.ENDLESS], cwd=tmp_path,
                         text=True, env={
                             **tilestar.environment(), "TILESTAR": str(PROGRAM)
                         }, capture_output=True, timeout=PATIENCE)
    if run.returncode == 125:
        pytest.skip(run.stderr)
    logs = "".join(log.read_text() for log in sorted(tmp_path.glob("slurm-*.out")))
    assert run.returncode == 0, run.stdout + run.stderr + logs

    tilestar("solve", path, "--memory", "10M", "-o", "alone.h5")
    for name in "set.h5", "array.h5":
        assert results.one_answer(tmp_path / name) == results.one_answer(tmp_path /
                                                                         "alone.h5"), logs
    assert results.arrays(tmp_path / "set.h5")["ranks/rank"].tolist() == [0, 1]
    assert results.arrays(tmp_path / "board.h5")["ranks/attempt"].tolist() == [0, 0, 1, 1]
    assert results.arrays(tmp_path / "task.h5.shard0.h5")["ranks/attempt"].tolist() == [0, 1]
