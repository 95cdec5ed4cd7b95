#!/bin/sh
# A study on a Slurm cluster, with one rank a node that uses all its cores:
#
#     sbatch deploy/study.sbatch tower/scenario.yaml --runs 500 --out tower/study
#
# The scenario must lie where every node sees it. After a time limit or a requeue, the same
# command resumes the study.
#SBATCH --job-name=muster-study
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=02:00:00
#SBATCH --requeue

exec srun --mpi=pmi2 --cpus-per-task="$SLURM_CPUS_ON_NODE" muster study "$@"
