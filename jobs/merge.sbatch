#!/bin/bash
# Joins what shard.sbatch has made. The shards stay.
#   sbatch merge.sbatch OUT.h5 SHARDS
#SBATCH --account=CHANGE_ME
#SBATCH --partition=CHANGE_ME
#SBATCH --job-name=tilestar-merge
#SBATCH --ntasks=1
#SBATCH --mem=1G
#SBATCH --time=1:00:00
output=${1:?name the output} shards=${2:?give the number of shards}
files=()
for ((shard = 0; shard < shards; shard++)); do
    files+=("$output.shard$shard.h5")
done
exec "${TILESTAR:-tilestar}" merge "${files[@]}" -o "$output"
