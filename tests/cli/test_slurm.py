"""The scripts in jobs/, under a real Slurm of the test's own."""
import shutil
import subprocess

import pytest

import hard
import published
import puzzle
import results
from program import LAUNCHER, PATIENCE, PROGRAM, ROOT

# The signal comes 60 s before the limit on a cluster. Here the test sends it, to jobs that never
# finish. They must come back after it, and stay away once they are cancelled.
SCRIPT = """
set -eu
await() { for _ in {1..1200}; do "$@" && return; sleep 0.1; done; tail slurm-*.out; exit 1; }
queue_is_empty() { [[ -z $(squeue -h) ]]; }
went_on() { grep -q 'going on from' "$1"; }

sbatch jobs/tables.sbatch --memory 10M
sbatch jobs/solve.sbatch boards.txt set.h5 --memory 10M
jobs/submit-array 3 array.h5 solve boards.txt --memory 10M
await queue_is_empty

board=$(sbatch --parsable jobs/hard-board.sbatch "$1" board.h5 "${@:2}")
await test -e board.h5.journal
scancel --signal=USR1 "$board"
await went_on "slurm-$board.out"
scancel "$board"
await queue_is_empty

jobs/submit-array 1 task.h5 solve --board "$@"
task=$(squeue -h -n tilestar-shard -o %F)
await test -e task.h5.shard0.h5.journal
scancel --signal=USR1 "$task"
await went_on "slurm-${task}_0.out"
[[ $(squeue -h -n tilestar-merge -o %T) == PENDING ]]
scancel "$task"
await queue_is_empty
"""


@pytest.mark.slow
def test_the_scripts_run_requeue_and_merge(tilestar, tmp_path):
    with_slurm = published.path("tools/with-slurm")
    shutil.copytree(ROOT / "jobs", tmp_path / "jobs")
    for script in (tmp_path / "jobs").glob("*.sbatch"):
        script.write_text(script.read_text().replace("partition=CHANGE_ME", "partition=main"))
    path = tilestar.write_boards([*hard.random_boards(30), puzzle.parse(hard.MIDDLING)])
    endless = hard.ENDLESS, *hard.TEXTBOOK
    settings = [f"TILESTAR={PROGRAM}"]
    if b"HYDRA" in subprocess.check_output([LAUNCHER, "--version"]):  # MPICH's launcher
        settings.append("SLURM_MPI_TYPE=pmi2")
    run = subprocess.run([with_slurm, "env", *settings, "bash", "-c", SCRIPT, "run", *endless],
                         cwd=tmp_path, env=tilestar.environment(), text=True, capture_output=True,
                         timeout=PATIENCE)
    if run.returncode == 125:
        pytest.skip(run.stderr)
    logs = "".join(log.read_text() for log in sorted(tmp_path.glob("slurm-*.out")))
    assert run.returncode == 0, run.stdout + run.stderr + logs

    tilestar("solve", path, "--memory", "10M", "-o", "alone.h5")
    expected = results.one_answer(tmp_path / "alone.h5")
    for name in "set.h5", "array.h5":
        assert results.one_answer(tmp_path / name) == expected, logs
    assert results.arrays(tmp_path / "set.h5")["ranks/rank"].tolist() == [0, 1]
    for name, ranks in ("board.h5", 2), ("task.h5.shard0.h5", 1):
        tilestar("solve", "--board", *endless, "--board-time", "1ms", "-o", name)
        assert results.arrays(tmp_path / name)["ranks/attempt"].tolist().count(0) == ranks
