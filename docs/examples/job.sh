#!/usr/bin/env bash
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=00:20:00
# sbatch job.sh SCRIPT [ARGUMENT...]: runs a ParaView script on all tasks of the job.
set -euo pipefail

# Bound to one core, a rank could not read on threads. Unbound, ranks share out their node's cores.
# Debian's ParaView needs an X server on each node to draw, so each rank starts its own.
mpirun -n "$SLURM_NTASKS" --bind-to none bash -c '
    exec xvfb-run -a -n $((100 + 10 * OMPI_COMM_WORLD_LOCAL_RANK)) -s "-screen 0 1280x1024x24 -noreset" \
        pvbatch "$@"' rank "$@"
