"""What the tests that start our programs share."""
import os
import subprocess
import unittest

import numpy as np

MPIEXEC = os.environ.get("MPIEXEC")
needs_mpi = unittest.skipUnless(MPIEXEC, "built without MPI")


def command_line(program, *words, ranks=1):
    launcher = [MPIEXEC, "-n", str(ranks)] if MPIEXEC and ranks > 1 else []
    return [*launcher, os.path.join(os.environ["PROGRAMS"], program), *map(str, words)]


def run(program, *words, ranks=1, status=0, **options):
    done = subprocess.run(command_line(program, *words, ranks=ranks), capture_output=True,
                          text=True, timeout=60, **options)
    assert done.returncode == status, (done.returncode, done.stderr)
    return done


def formula(edge, step):
    k, j, i = np.indices((edge,) * 3)
    return 1.0 + i + 100 * j + 10000 * k + 1000000 * step
