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
output=${1:?name the output}
# To submit only some tasks again, set SHARDS to the size of the whole array.
shard=$SLURM_ARRAY_TASK_ID shards=${SHARDS:-$SLURM_ARRAY_TASK_COUNT}

srun --mpi="${SLURM_MPI_TYPE:-pmix}" --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK" \
    "${TILESTAR:-tilestar}" "${@:2}" --shard "$shard/$shards" -o "$output.shard$shard.h5" --threads "$SLURM_CPUS_PER_TASK"
status=$?

# 75 means that it stopped early, and that the same command goes on.
((status != 75)) || scontrol requeue "${SLURM_ARRAY_JOB_ID}_$shard"
exit "$status"
