#!/bin/bash
# Solves one hard board with every core of the job, over as many time limits as it takes.
#   sbatch hard-board.sbatch "TILES" OUT.h5 [OPTION...]
#SBATCH --account=CHANGE_ME
#SBATCH --partition=CHANGE_ME
#SBATCH --job-name=tilestar-board
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=4
#SBATCH --mem=8G
#SBATCH --time=24:00:00
#SBATCH --signal=USR1@60
#SBATCH --requeue
#SBATCH --open-mode=append
set -u
board=${1:?give the board} output=${2:?name the output}

srun --mpi="${SLURM_MPI_TYPE:-pmix}" --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK" \
    "${TILESTAR:-tilestar}" solve --board "$board" -o "$output" "${@:3}" --threads "$SLURM_CPUS_PER_TASK"
status=$?

# 75 means that it stopped early, and that the same command goes on.
((status != 75)) || scontrol requeue "$SLURM_JOB_ID"
exit "$status"
