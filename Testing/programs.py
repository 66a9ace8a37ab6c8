"""What the tests that start our programs share."""
import os
import pathlib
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


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def commit_all(source):
    """Makes a git repository of the library as it is now, and gives its URL."""
    shutil.copytree(source / "Library", "repository/Library")
    shutil.copy(source / "CMakeLists.txt", "repository")
    git = "git", "-C", "repository", "-c", "user.name=test", "-c", "user.email=test@localhost"
    for command in "init -b main", "add .", "commit -m all":
        call(*git, *command.split())
    return pathlib.Path("repository").resolve().as_uri()


def formula(edge, step):
    k, j, i = np.indices((edge,) * 3)
    return 1.0 + i + 100 * j + 10000 * k + 1000000 * step
