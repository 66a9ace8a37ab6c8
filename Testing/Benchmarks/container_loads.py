"""pvbatch --symmetric container_loads.py CASES: times opening and loading, each case in turn.

For each it prints the median seconds, the bytes that all ranks read, and the greatest value.
"""
import json
import pathlib
import sys
import time

import numpy as np
from mpi4py import MPI
from paraview import simple

import machine

WORLD = MPI.COMM_WORLD
READERS = dict(
    haloblock=lambda path, name: simple.HaloBlockReader(FileName=path, Arrays=[name]),
    legacy=lambda path, _: simple.LegacyVTKReader(FileNames=[path]),
    amrex=lambda path, name: simple.AMReXBoxLibGridReader(FileNames=[path], Level=2,
                                                          CellArrayStatus=[name]))


def bytes_read():
    return int(pathlib.Path("/proc/self/io").read_text().split()[1])


def load(reader, path, name):
    machine.touch_free_memory(1 << 28, WORLD.size)
    WORLD.Barrier()
    started, before = time.perf_counter(), bytes_read()
    source = READERS[reader](path, name)
    source.UpdatePipeline()
    taken = WORLD.allreduce(time.perf_counter() - started, MPI.MAX)
    total = WORLD.allreduce(bytes_read() - before)
    shown = source.CellData.GetArray(name) or source.PointData.GetArray(name)
    most = WORLD.allreduce(shown.GetRange()[1] if shown else -np.inf, MPI.MAX)
    simple.Delete(source)
    return taken, total, most


repeats, cases = json.loads(sys.argv[1])
results = np.median([[load(*case) for case in cases] for _ in range(repeats)], 0)
if WORLD.rank == 0:
    print("\n" + json.dumps(results.tolist()))
