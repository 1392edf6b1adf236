#!/bin/bash
# One shard for each task of an array; submit-array adds the merge.
#   sbatch --array=0-7 shard.sbatch OUT.h5 solve|generate [ARGUMENT...]
#SBATCH --account=CHANGE_ME
#SBATCH --partition=CHANGE_ME
#SBATCH --job-name=tilestar-shard
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
#SBATCH --mem=8G
#SBATCH --time=1:00:00
#SBATCH --signal=USR1@60
#SBATCH --requeue
#SBATCH --open-mode=append
set -u
shopt -s lastpipe
output=${1:?name the output}
# To submit only some tasks again, set SHARDS to the size of the whole array.
shard=$SLURM_ARRAY_TASK_ID shards=${SHARDS:-$SLURM_ARRAY_TASK_COUNT}

saved=no
srun --mpi="${SLURM_MPI_TYPE:-pmix}" --export=ALL --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK" \
    "${TILESTAR:-tilestar}" "${@:2}" --shard "$shard/$shards" -o "$output.shard$shard.h5" --threads "$SLURM_CPUS_PER_TASK" 2>&1 |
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
((status != 75)) || scontrol requeue "${SLURM_ARRAY_JOB_ID}_$shard"
exit "$status"
