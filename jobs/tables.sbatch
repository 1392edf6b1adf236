#!/bin/bash
# Builds the tables once, so that larger jobs do not wait for them.
#   sbatch tables.sbatch [--goal ... --size ... --memory ...]
#SBATCH --account=CHANGE_ME
#SBATCH --partition=CHANGE_ME
#SBATCH --job-name=tilestar-tables
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=4
#SBATCH --mem=8G
#SBATCH --time=0:20:00
exec "${TILESTAR:-tilestar}" tables build --alone --threads "$SLURM_CPUS_PER_TASK" "$@"
