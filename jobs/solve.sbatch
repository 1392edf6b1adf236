#!/bin/bash
# Solves a set on several nodes, and requeues itself until that is done.
#   sbatch solve.sbatch BOARDS OUT.h5 [OPTION...]
#SBATCH --account=CHANGE_ME
#SBATCH --partition=CHANGE_ME
#SBATCH --job-name=tilestar-solve
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=4
#SBATCH --mem=8G
#SBATCH --time=1:00:00
#SBATCH --signal=USR1@60
#SBATCH --requeue
#SBATCH --open-mode=append
set -u
shopt -s lastpipe
boards=${1:?name the boards} output=${2:?name the output}

saved=no
srun --mpi="${SLURM_MPI_TYPE:-pmix}" --export=ALL --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK" \
    "${TILESTAR:-tilestar}" solve "$boards" -o "$output" "${@:3}" --threads "$SLURM_CPUS_PER_TASK" 2>&1 |
    while IFS= read -r line; do
        printf '%s\n' "$line"
        [[ $line != *"progress was saved"* ]] || saved=yes
    done
status=${PIPESTATUS[0]}

# 75 means that it stopped early. A run that saved nothing would only be repeated, without end.
if ((status == 75)) && [[ $saved == no ]]; then
    echo "Not requeued, since this run saved no progress. Give it more time, and submit it again." >&2
    exit 1
fi
((status != 75)) || scontrol requeue "$SLURM_JOB_ID"
exit "$status"
