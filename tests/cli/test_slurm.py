"""The program and the scripts in jobs/, under a real Slurm of the test's own."""
import shutil
import subprocess

import pytest

import hard
import puzzle
import results
from program import LAUNCHER, PATIENCE, PROGRAM, ROOT

pytestmark = pytest.mark.slow

PREAMBLE = """
set -eu
await() { for _ in {1..1200}; do "$@" && return; sleep 0.1; done; exit 1; }
queue_is_empty() { [[ -z $(squeue -h) ]]; }
status_of() { timeout --kill-after=5 100 "$@" >&2 && echo 0 || echo $?; }
"""
CANNOT_START = 125


@pytest.fixture
def cluster(tilestar, tmp_path):
    """Runs a shell script, with `tilestar` on its PATH, and returns what it and its jobs said."""
    is_mpich = b"HYDRA" in subprocess.check_output([LAUNCHER, "--version"])
    environment = tilestar.environment(ranks=2)
    environment["PATH"] = f"{PROGRAM.parent}:{environment['PATH']}"
    plugin = f"SLURM_MPI_TYPE={'pmi2' if is_mpich else 'pmix'}"
    # As a user would whose jobs inherit nothing, set these in the scripts.
    settings = " ".join([plugin, f"TILESTAR={PROGRAM}", *(
        f"{name}={value}" for name, value in environment.items()
        if name.startswith(("TILESTAR_TABLES", "OMPI_", "LD_LIBRARY_PATH")))])
    shutil.copytree(ROOT / "jobs", tmp_path / "jobs")
    for script in (tmp_path / "jobs").glob("*.sbatch"):
        head, tail = script.read_text().rsplit("#SBATCH", 1)
        tail = tail.replace("\n", f"\nexport {settings}\n", 1)
        script.write_text(head.replace("partition=CHANGE_ME", "partition=main") + "#SBATCH" + tail)

    def run(script, *arguments):
        done = subprocess.run(
            [ROOT / "tests" / "with-slurm", "env", plugin, "bash", "-c", PREAMBLE + script, "run",
             *arguments], cwd=tmp_path, env=environment, text=True, errors="replace",
            stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE)
        if done.returncode == CANNOT_START:
            pytest.skip(done.stderr)
        said = done.stdout + done.stderr
        said += "".join(log.read_text() for log in sorted(tmp_path.glob("slurm-*.out")))
        assert done.returncode == 0, said
        return said

    return run


def ranks_of(path):
    return results.arrays(path)["ranks/rank"].tolist()


# The signal comes 60 s before the limit on a cluster. Here the test sends it, to jobs that never
# finish. They must come back after it, and stay away once they are cancelled.
REQUEUE = """
says() { grep -qs "$1" "$2"; }

sbatch jobs/tables.sbatch --memory 10M
sbatch --export=NONE jobs/solve.sbatch boards.txt set.h5 --memory 10M
jobs/submit-array 3 array.h5 solve boards.txt --memory 10M
await queue_is_empty

board=$(sbatch --parsable --cpus-per-task=1 --mem=1G jobs/hard-board.sbatch "$1" board.h5 "${@:2}")
sed -i 's/--cpus-per-task=4/--cpus-per-task=1/' jobs/shard.sbatch
jobs/submit-array 1 task.h5 solve --board "$@"
task=$(squeue -h -n tilestar-shard -o %F)
for log in "slurm-$board.out" "slurm-${task}_0.out"; do await says bound "$log"; done
scancel --signal=USR1 "$board" "$task"
for log in "slurm-$board.out" "slurm-${task}_0.out"; do await says 'going on from' "$log"; done
[[ $(squeue -h -n tilestar-merge -o %T) == PENDING ]]
scancel "$board" "$task"
await queue_is_empty
"""


def test_the_scripts_run_requeue_and_merge(tilestar, tmp_path, cluster):
    path = tilestar.write_boards([*hard.random_boards(30), puzzle.parse(hard.MIDDLING)])
    endless = hard.ENDLESS, *hard.TEXTBOOK
    said = cluster(REQUEUE, *endless)

    tilestar("solve", path, "--memory", "10M", "-o", "alone.h5")
    expected = results.one_answer(tmp_path / "alone.h5")
    for name in "set.h5", "array.h5":
        assert results.one_answer(tmp_path / name) == expected, said
    assert ranks_of(tmp_path / "set.h5") == [0, 1]
    for name, ranks in ("board.h5", 2), ("task.h5.shard0.h5", 1):
        tilestar("solve", "--board", *endless, "--board-time", "1ms", "-o", name)
        assert results.arrays(tmp_path / name)["ranks/attempt"].tolist().count(0) == ranks


def test_a_job_that_saves_no_progress_is_not_requeued(cluster):
    # RBFS begins a board again after a stop.
    said = cluster("""
        sbatch jobs/hard-board.sbatch "$1" board.h5 "${@:2}"
        jobs/submit-array 1 task.h5 solve --board "$@"
        await queue_is_empty
        """, hard.ENDLESS, "--algorithm", "rbfs", "--heuristic", "manhattan", "--time", "0.5s")
    assert said.count("Not requeued") == said.count("stopped early") == 2


def test_what_is_started_from_an_interactive_shell_is_no_task_of_its_step(tmp_path, cluster):
    (tmp_path / "typed").write_text("""
        solve="tilestar solve boards.txt"
        $solve -o typed.h5
        answer=$($solve -o substituted.h5)
        sbatch -n 1 --wrap "$solve -o batch.h5; true"
        sbatch -n 4 --wrap "exec $solve -o exec.h5"
        sbatch jobs/tables.sbatch --memory 1M --tables cache
        srun --overlap -n 2 bash -c "$solve -o step.h5; true"
        exit
        """)
    (tmp_path / "boards.txt").write_text("1 2 0 3\n")
    cluster("""
        keys() { while sleep 1; do echo 'source typed'; done; }
        on_terminal() { status_of script -qec "srun -n 4 --pty $1" /dev/null < <(keys); }
        [[ $(on_terminal "env HISTFILE= bash --norc") == 0 ]]
        await queue_is_empty
        [[ $(on_terminal "bash -c 'tilestar solve boards.txt -o all.h5; true'") == 0 ]]
        """)
    ranks = {path.stem: len(ranks_of(path)) for path in tmp_path.glob("*.h5")}
    assert ranks == {"typed": 1, "substituted": 1, "batch": 1, "exec": 1, "step": 2, "all": 4}
    assert list(tmp_path.glob("cache/*.table"))


def test_tasks_of_srun_neither_hang_nor_drop_their_work(tmp_path, cluster):
    (tmp_path / "big.txt").write_text("1 2 3 4 5 6 7 0 8\n" * 200000)
    said = cluster("""
        each() { status_of srun -n 2 "${@:2}" bash -c "$1"; }
        TILESTAR_PATIENCE=1 each '((SLURM_PROCID)) || tilestar solve big.txt' < /dev/null > lone &
        [[ $(status_of srun -n 2 tilestar solve - -o piped.h5 < big.txt) == 0 ]]

        shard='tilestar generate --size 3x3 --count 9 --shard $SLURM_PROCID/2 -o $SLURM_PROCID.h5'
        [[ $(each "$shard") == 2 && ! -e 0.h5 ]]
        [[ $(each "$shard --alone") == 0 ]]
        export='tilestar export $SLURM_PROCID.h5 -o $SLURM_PROCID.csv'
        [[ $(each "$export") == 2 && $(each "$export" --mpi=none) == 2 && ! -e 1.csv ]]
        [[ $(each "$export --alone --force" --mpi=none) == 0 && -e 1.csv ]]
        wait
        [[ $(< lone) == 1 ]]
        """)
    assert "the other tasks have not joined" in said
    assert len(results.arrays(tmp_path / "piped.h5")["length"]) == 200000
