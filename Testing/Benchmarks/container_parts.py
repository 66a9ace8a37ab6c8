"""The benchmark's part for plotfiles, legacy VTK and Zarr."""
import importlib.util
import json
import pathlib
import statistics
import timeit

import h5py
import numpy as np

import fields
import plotfiles
import refined
import report

HERE = pathlib.Path(__file__).parent


def plotfile(path, width, roots):
    """With 8 roots on each axis, its levels have 512, 1,792 and 1,792 boxes."""
    tree = refined.Tree((roots,) * 3, (width,) * 3, (0, 0, 0), (8, 8, 8), lambda level, low, _: (
        level < 2 and (low * 2 ** level < (8, 7, 4)).all()))
    return plotfiles.of_tree(str(path), tree, files=8), len(tree.blocks)


def legacy(path, edge):
    path.write_bytes(
        f"# vtk DataFile Version 2.0\n\nBINARY\nDATASET STRUCTURED_POINTS\n"
        f"DIMENSIONS {edge} {edge} {edge}\nORIGIN 0 0 0\nSPACING 1 1 1\nPOINT_DATA {edge ** 3}\n"
        "SCALARS f float\nLOOKUP_TABLE default\n".encode()
        + fields.field(edge).astype(">f4").tobytes())
    return str(path)


def as_zarr(path, source):
    """It has the very chunks of that HDF5 file."""
    path.mkdir()
    with h5py.File(source) as file:
        stored = file["VTKHDF/PointData/f"]
        (path / ".zarray").write_text(json.dumps(dict(
            zarr_format=2, shape=stored.shape, chunks=stored.chunks, dtype="<f4", order="C",
            fill_value=0, filters=[dict(id="shuffle", elementsize=4)],
            compressor=dict(id="zlib", level=4))))
        for index in np.ndindex(*np.floor_divide(stored.shape, stored.chunks)):
            (path / ".".join(map(str, index))).write_bytes(
                stored.id.read_direct_chunk(tuple(np.multiply(index, stored.chunks)))[1])
    return str(path)


def by_zarr_python(bench, path):
    if bench.is_check or not importlib.util.find_spec("zarr"):
        return float("nan")
    import zarr
    return statistics.median(timeit.repeat(lambda: zarr.open(path, mode="r")[...], number=1,
                                           repeat=bench.repeats))


def containers(bench):
    boxes, count = plotfile(bench.folder / "plt00000", bench.edge // 16, 2 if bench.is_check else 8)
    old, chunked = legacy(bench.folder / "f.vtk", bench.edge * 3 // 4), bench.layout_file("gzip")
    store = as_zarr(bench.folder / "f.zarr", chunked)
    pairs = {f"A plotfile with {count:,} boxes": [("haloblock", boxes, "dens"),
                                                  ("amrex", boxes, "dens")],
             "Binary legacy VTK": [("haloblock", old, "f"), ("legacy", old, "f")],
             "Zarr, beside its chunks in HDF5": [("haloblock", store, "f"),
                                                 ("haloblock", chunked, "f")]}
    results = np.reshape(json.loads(bench.launch(
        2, "pvbatch", "--dr", "--symmetric", HERE / "container_loads.py",
        json.dumps([bench.repeats, sum(pairs.values(), [])])).splitlines()[-1]), (-1, 2, 3))
    np.testing.assert_allclose(results[:, 0, 2], results[:, 1, 2], 1e-6)
    rows = [[name, ours[0], theirs[0], theirs[0] / ours[0], ours[1] / 1e6, theirs[1] / 1e6]
            for name, (ours, theirs) in zip(pairs, results)]
    seconds = by_zarr_python(bench, store)
    report.table("Opening and loading other containers, on 2 ranks",
                 ["Input", "HaloBlock, s", "Peer, s", "Speed-up", "MB read", "By the peer"],
                 [*rows, ["Zarr, beside zarr-python", rows[2][1], seconds, seconds / rows[2][1],
                          "", ""]])
