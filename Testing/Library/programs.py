"""What the tests that start our programs share."""
import os
import shutil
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


def corpus(name):
    if "HALOBLOCK_CORPUS" not in os.environ:
        print("HALOBLOCK_CORPUS is not set")
        raise unittest.SkipTest("no corpus")
    return os.path.join(os.environ["HALOBLOCK_CORPUS"], name)


def formula(edge, step):
    k, j, i = np.indices((edge,) * 3)
    return 1.0 + i + 100 * j + 10000 * k + 1000000 * step


class Case(unittest.TestCase):
    def setUp(self):
        assert os.path.basename(os.path.dirname(os.getcwd())) == "Output", "run this through ctest"
        for name in os.listdir():
            is_folder = os.path.isdir(name) and not os.path.islink(name)
            shutil.rmtree(name) if is_folder else os.remove(name)

    def same(self, got, wanted):
        self.assertEqual(np.shape(got), np.shape(wanted))
        np.testing.assert_array_equal(got, wanted)
