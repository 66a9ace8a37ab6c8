"""pvbatch --symmetric load.py PIPES LIMIT_LIBRARY: times the readers in turn.

Each line of the pipe PIPES.<rank> is a list of cases. A line of results is printed for each.
"""
import ctypes
import functools
import json
import os
import pathlib
import statistics
import sys
import time

import numpy as np
from mpi4py import MPI
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy

import adios
import machine

WORLD = MPI.COMM_WORLD
READERS = {"haloblock": "HaloBlockReader", "xdmf": "XdmfReader", "vtkhdf": "HDFReader"}


def timed(action):
    WORLD.Barrier()
    started = time.perf_counter()
    result = action()
    return WORLD.allreduce(time.perf_counter() - started, MPI.MAX), result


def fingerprint(extent, values):
    """Of every 13th owned point on each axis, weighted by its place, whatever the cuts."""
    whole = WORLD.allgather(extent)
    values = values.reshape(*np.diff(extent)[::-2] + 1, -1)
    sampled = np.zeros([max(e[2 * a + 1] for e in whole) // 13 + 1
                        for a in (2, 1, 0)] + [values.shape[3]])
    part = values[tuple(slice(-extent[2 * a] % 13, None, 13) for a in (2, 1, 0))]
    sampled[tuple(slice(-(-extent[2 * a] // 13), extent[2 * a + 1] // 13 + 1)
                  for a in (2, 1, 0))] = part + 100
    return np.max(WORLD.allgather(sampled), axis=0)


def load(name, case):
    """Seconds, the values' fingerprint, and the peak memory against what was delivered."""
    path = pathlib.Path(case["path"])
    proxy = servermanager.ProxyManager().NewProxy("sources", READERS[name])
    if name == "xdmf":
        proxy.GetProperty("FileNames").SetElement(0, str(path.with_suffix(".xmf")))
    else:
        proxy.GetProperty("FileName").SetElement(0, str(path))
    if "level" in case:
        proxy.GetProperty("Level").SetElement(0, case["level"])
    proxy.UpdateVTKObjects()
    algorithm = proxy.GetClientSideObject()
    if case.get("is_open"):
        algorithm.UpdateInformation()

    def update():
        if not case.get("steps"):
            algorithm.UpdatePiece(WORLD.rank, WORLD.size, case["ghosts"])
        for step in range(case.get("steps", 0)):
            algorithm.UpdateTimeStep(step, WORLD.rank, WORLD.size, case["ghosts"])
    pathlib.Path("/proc/self/clear_refs").write_text("5")
    before = machine.memory_in_use("VmRSS")
    seconds, _ = timed(update)
    image = algorithm.GetOutputDataObject(0)
    peak = WORLD.allreduce(machine.memory_in_use("VmHWM") - before)
    if image.IsA("vtkPartitionedDataSet"):
        return seconds, image.GetNumberOfPartitions(), 0
    on_cells = image.GetCellData().HasArray("f")
    case["extent"] = tuple(np.subtract(image.GetExtent(), (0, on_cells) * 3))
    values = vtk_to_numpy(image.GetAttributes(on_cells).GetArray("f"))
    return seconds, fingerprint(case["extent"], values), peak / WORLD.allreduce(values.nbytes)


def bare_read(case):
    library, number = ctypes.CDLL(sys.argv[2]), ctypes.c_int64
    library.bare_read.restype = ctypes.c_void_p
    path = pathlib.Path(case["path"])
    size, chunks, chunk_bytes = path.stat().st_size // WORLD.size, np.zeros((0, 2), "i8"), 0
    start = size * WORLD.rank
    if path.with_suffix(".json").exists():
        listed = json.loads(path.with_suffix(".json").read_text())
        chunks, chunk_bytes = np.array_split(listed["chunks"],
                                             WORLD.size)[WORLD.rank], listed["bytes"]
        start = chunks[0, 0]
        chunks = chunks - [start, 0]
        size = chunks[-1].sum()
    seconds, mapping = timed(lambda: library.bare_read(
        bytes(path), number(start), number(size), ctypes.c_void_p(chunks.ctypes.data),
        number(len(chunks)),
        number(chunk_bytes), len(os.sched_getaffinity(0)) if WORLD.size == 1 else 1))
    assert mapping, "the bare read failed"
    library.bare_free(ctypes.c_void_p(mapping), number(size))
    return seconds


def bare_adios2(_, case):
    """As `load`. The boxes are those that the reader last delivered; the memory is fresh."""
    start, count = case["extent"][4::-2], np.diff(case["extent"])[::-2] + 1
    seconds, values = timed(lambda: adios.read(case["path"], "f", start, count, "f4"))
    return seconds, fingerprint(case["extent"], values), 0


def scan(case):
    reader = functools.partial(simple.HaloBlockReader, FileName=case["path"])
    return timed(lambda: reader().UpdatePipelineInformation())[0]


def later_step(case, step):
    """The pause stands for drawing the first step and looking at it."""
    reader = simple.HaloBlockReader(FileName=case["path"])
    algorithm = reader.GetClientSideObject()
    algorithm.UpdateTimeStep(0, WORLD.rank, WORLD.size, 0)
    time.sleep(1)
    seconds, _ = timed(lambda: algorithm.UpdateTimeStep(step, WORLD.rank, WORLD.size, 0))
    simple.Delete(reader)
    return seconds


UNCHECKED = dict(limit=bare_read, open=scan, next=functools.partial(later_step, step=1),
                 jump=functools.partial(later_step, step=5))


def set_cache(path, cold):
    if WORLD.rank == 0:
        machine.set_cache(path, cold)
    WORLD.Barrier()


def measure(case):
    seconds, memory, wanted = {name: [] for name in case["readers"]}, 0, None
    stored = case.get("stored", case["path"] + "/data.0" * os.path.isdir(case["path"]))
    set_cache(stored, False)
    for name in case["readers"] * case["repeats"]:
        if case.get("cold"):
            set_cache(stored, True)
        machine.touch_free_memory(os.path.getsize(stored), WORLD.size)
        if name in UNCHECKED:
            seconds[name].append(UNCHECKED[name](case))
            continue
        taken, values, peak = (load if name in READERS else bare_adios2)(name, case)
        seconds[name].append(taken)
        wanted = values if wanted is None else wanted
        assert np.array_equal(values, wanted), f"{name} gives other values for {case['path']}"
        memory = max(memory, peak) if name == "haloblock" else memory
    return {"memory": memory, **{name: statistics.median(all) for name, all in seconds.items()}}


with open(f"{sys.argv[1]}.{WORLD.rank}") as requests:
    for line in requests:
        results = [measure(case) for case in json.loads(line)]
        if WORLD.rank == 0:
            os.write(1, f"\nResults: {json.dumps(results)}\n".encode())
