"""Times the Python package beside h5py."""
import importlib
import os
import statistics
import time

import h5py
import numpy as np

import machine


def with_h5py(path):
    with h5py.File(path) as file:
        return file["VTKHDF/PointData/f"][...]


def measure(path, repeats):
    """The median seconds of haloblock and of h5py."""
    haloblock = importlib.import_module("haloblock")
    seconds = {lambda path: haloblock.open(path)["f"][...]: [], with_h5py: []}
    machine.set_cache(path, cold=False)
    wanted = with_h5py(path)
    for read in list(seconds) * repeats:
        machine.touch_free_memory(wanted.nbytes + os.path.getsize(path))
        started = time.perf_counter()
        values = read(path)
        seconds[read].append(time.perf_counter() - started)
        assert np.array_equal(values, wanted), f"the two give other values for {path}"
        del values
    return map(statistics.median, seconds.values())
