"""pvbatch --symmetric saves.py FILE REPEATS: the median seconds to save it as .h5 and as .pvti.

Both are on the disk before the clock stops.
"""
import json
import os
import pathlib
import shutil
import sys
import time

import numpy as np
from mpi4py import MPI
from paraview import simple

import machine

WORLD = MPI.COMM_WORLD
FOLDER = pathlib.Path(sys.argv[1]).with_name("saved")
RAW_XML = dict(CompressorType="None", DataMode="Appended", EncodeAppendedData=0)


def save(source, name, **properties):
    if WORLD.rank == 0:
        shutil.rmtree(FOLDER, ignore_errors=True)
        FOLDER.mkdir()
        os.sync()
    machine.touch_free_memory(1 << 29, WORLD.size)
    WORLD.Barrier()
    started = time.perf_counter()
    simple.SaveData(str(FOLDER / name), source, **properties)
    for path in [*FOLDER.rglob(f"*_{WORLD.rank}.vti"), *FOLDER.glob("*.pvti")]:
        with open(path, "rb") as file:
            os.fsync(file.fileno())
    return WORLD.allreduce(time.perf_counter() - started, MPI.MAX)


reader = simple.HaloBlockReader(FileName=sys.argv[1])
reader.UpdatePipeline()
results = np.median([[save(reader, "f.h5"), save(reader, "f.pvti", **RAW_XML)]
                     for _ in range(int(sys.argv[2]))], 0)
if WORLD.rank == 0:
    print("\n" + json.dumps(results.tolist()))
