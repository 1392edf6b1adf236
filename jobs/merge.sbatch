#!/bin/bash
# Joins what shard.sbatch has made. The shards stay.
#   sbatch merge.sbatch OUT.h5
#SBATCH --account=CHANGE_ME
#SBATCH --partition=CHANGE_ME
#SBATCH --job-name=tilestar-merge
#SBATCH --ntasks=1
#SBATCH --mem=1G
#SBATCH --time=1:00:00
output=${1:?name the output}
exec "${TILESTAR:-tilestar}" merge "$output".shard*.h5 -o "$output"
