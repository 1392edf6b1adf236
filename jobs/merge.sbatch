#!/bin/bash
# Joins what shard.sbatch has made. The shards stay.
#   sbatch merge.sbatch OUT.h5 SHARDS
#SBATCH --account=CHANGE_ME
#SBATCH --partition=CHANGE_ME
#SBATCH --job-name=tilestar-merge
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
#SBATCH --mem=1G
#SBATCH --time=1:00:00
#SBATCH --signal=USR1@60
#SBATCH --requeue
#SBATCH --open-mode=append
set -u
shopt -s lastpipe
output=${1:?name the output} shards=${2:?give the number of shards}
files=()
for ((shard = 0; shard < shards; shard++)); do
    files+=("$output.shard$shard.h5")
done

saved=no
srun --mpi="${SLURM_MPI_TYPE:-pmix}" --export=ALL --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK" \
    "${TILESTAR:-tilestar}" merge "${files[@]}" -o "$output" --threads "$SLURM_CPUS_PER_TASK" 2>&1 |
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
