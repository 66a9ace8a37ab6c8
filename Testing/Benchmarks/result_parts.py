"""The benchmark's parts for Save Data and xarray."""
import importlib.util
import json
import pathlib
import statistics
import timeit

import netCDF4
import numpy as np

import fields
import report
from netcdf import write_netcdf

HERE = pathlib.Path(__file__).parent


def saving(bench):
    ours, theirs = json.loads(bench.launch(
        2, "pvbatch", "--dr", "--symmetric", HERE / "saves.py", bench.layout_file("contiguous"),
        1 if bench.is_check else 3 * bench.repeats).splitlines()[-1])
    report.table("Saving a field and syncing it, on 2 ranks", [".h5, s", ".pvti, s", "Speed-up"],
                 [[ours, theirs, theirs / ours]])


def compressed(path, edge):
    with netCDF4.Dataset(path, "w") as file:
        for axis in "zyx":
            file.createDimension(axis, edge)
        file.createVariable("f", "f4", tuple("zyx"), zlib=True,
                            chunksizes=(edge // 6,) * 3)[...] = fields.field(edge)
    return str(path)


def tiles(folder, rows, columns, width=16):
    """As an FMS model's ranks write them. Gives the pattern of their names."""
    def axis(index, count):
        return index * width + np.arange(float(width)), dict(domain_decomposition=np.int32(
            [1, count * width, index * width + 1, (index + 1) * width]))
    folder.mkdir()
    for n, (row, column) in enumerate(np.ndindex(rows, columns)):
        write_netcdf(folder / f"sea.nc.{n:04}", {
            "y(y)": axis(row, rows), "x(x)": axis(column, columns),
            "f(z y x)": np.full((4, width, width), n, "f4")}, NumFilesInSet=rows * columns)
    return str(folder / "sea.nc.*")


def beside_xarray(bench):
    """The wheel must be on the path."""
    if not importlib.util.find_spec("xarray"):
        return print("\nThere is no xarray to measure.")
    import xarray
    shape = (2, 2) if bench.is_check else (20, 25)
    one = compressed(bench.folder / "f.nc", bench.edge * 3 // 4)
    many = tiles(bench.folder / "sea", *shape)
    pairs = {"Opening and loading a field in gzip": (
                 lambda: xarray.open_dataset(one, engine="haloblock").load(),
                 lambda: xarray.open_dataset(one, engine="netcdf4").load()),
             f"Opening {np.prod(shape)} tiles": (
                 lambda: xarray.open_dataset([many], engine="haloblock", chunks={}),
                 lambda: xarray.open_mfdataset(many, engine="netcdf4"))}
    rows = []
    for name, pair in pairs.items():
        np.testing.assert_array_equal(*(call()["f"] for call in pair))
        ours, theirs = (statistics.median(timeit.repeat(call, number=1, repeat=bench.repeats))
                        for call in pair)
        rows.append([name, ours, theirs, theirs / ours])
    report.table("xarray", ["Work", "Our engine, s", "xarray's own, s", "Speed-up"], rows)
