#!/usr/bin/env bash
# Runs mpi_chemistry with one rank for each GPU. Usage: sbatch mpi_chemistry.slurm PROGRAM [CELLS]
# On nodes without GPUs, drop the --gpus-per-node line and give each rank a socket's cores.
#SBATCH --job-name=botrys
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=00:05:00
set -euo pipefail

export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK OMP_PROC_BIND=spread OMP_PLACES=threads
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" "$1" "${2:-100000}"
