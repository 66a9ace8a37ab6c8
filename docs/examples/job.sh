#!/usr/bin/env bash
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=00:20:00
# sbatch job.sh SCRIPT [ARGUMENT...]: runs a ParaView script on all tasks of the job.
set -euo pipefail

# Debian's ParaView needs an X server on each node to draw, so each rank starts its own.
with_display() {
    exec xvfb-run -n $((100 + 10 * OMPI_COMM_WORLD_LOCAL_RANK)) -a \
        -s "-screen 0 1280x1024x24 -noreset" "$@"
}

# Bound to one core, a rank could not read on threads. Unbound, ranks share out their node's cores.
mpirun -n "$SLURM_NTASKS" --bind-to none \
    bash -c "$(declare -f with_display); with_display \"\$@\"" rank pvbatch "$@"
