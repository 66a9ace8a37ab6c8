"""One file for each way through the reading code. Each has the same field, f, in the same place."""
import gzip
import os
import pathlib
import shutil
import tarfile

import h5py
import numpy as np

import adios
import plotfiles
import refined
from cases import DATA
from netcdf import write_netcdf

F = np.fromfunction(lambda k, j, i: i + 10 * j + 100 * k, (5, 5, 5))
PAIR = np.stack([F, F + 1000], axis=-1)
ORIGIN, SPACING = [1.0, 2.0, 3.0], [0.5, 0.25, 2.0]
AXES = {name: ORIGIN[a] + SPACING[a] * np.arange(5) for a, name in enumerate("xyz")}


def plain(name, data=F, libver=None, **storage):
    with h5py.File(name + ".h5", "w", libver=libver) as file:
        file.create_dataset("f", data=data, **storage)
        file.attrs.update(origin=ORIGIN, spacing=SPACING)


plain("contiguous", F.astype(">i4"))
plain("chunked", chunks=(3, 5, 5))
plain("gzip", chunks=(3, 3, 5), shuffle=True, compression="gzip", fletcher32=True)
plain("fetched", libver="latest", chunks=(3, 5, 5), maxshape=(5, None, 5), compression="lzf",
      fillvalue=7)
plain("chunked_latest", libver="latest", chunks=(3, 5, 5))
plain("other_filter", F.astype("i4"), chunks=(3, 5, 5), scaleoffset=0)
plain("half", F.astype("f2"))
plain("enum", F.astype(h5py.enum_dtype({"first": 0}, "i2")))
plain("complex", PAIR[..., ::-1].copy().view([("imag", "f8"), ("real", "f8")])[..., 0])
plain("padded", np.rec.fromarrays([F, F + 1000], dtype=dict(
    names=["u", "v"], formats=["f8", "f8"], offsets=[8, 0])))

with h5py.File("array.h5", "w") as file:
    file.create_dataset("f", F.shape, np.dtype(("f4", (2,))))[...] = PAIR
    file.attrs.update(origin="1 2 3", spacing=np.bytes_("0.5, 0.25, 2"))

with h5py.File("virtual.h5", "w") as file:
    layout = h5py.VirtualLayout(F.shape, F.dtype)
    layout[...] = h5py.VirtualSource("chunked.h5", "f", F.shape)
    file.create_virtual_dataset("f", layout)
    file.update(origin=ORIGIN, spacing=SPACING)

with h5py.File("siblings.h5", "w") as file:
    file.update({"f/x": h5py.ExternalLink("chunked.h5", "f"), "f/y": F + 1000})
    file.update({"grid/" + name: values for name, values in AXES.items()})

with h5py.File("scales.h5", "w") as file:
    file["f"] = (2 * F.T).astype("i2")
    file["f"].attrs["scale_factor"] = 0.5
    for axis, (name, values) in zip(file["f"].dims, AXES.items()):
        file[name] = values
        file[name].make_scale(name)
        axis.attach_scale(file[name])

with h5py.File("h5block.h5", "w") as file:
    file.update({"Step#0/Block/f/0": F, "Step#0/Block/f/1": F + 1000})
    file["Step#0/Block/f"].attrs.update(__Origin__=ORIGIN, __Spacing__=SPACING)

F.tofile("values.raw")
plain("external", None, shape=F.shape, dtype=F.dtype, external=[("values.raw", 0, F.nbytes)])

with h5py.File("far_scales.h5", "w") as file:
    file["f"] = h5py.ExternalLink("scales.h5", "f")

write_netcdf("classic.nc", {"f(time z y x)": [F], **{f"{a}({a})": AXES[a] for a in "xyz"}},
             "NETCDF3_CLASSIC")

for number, rows in enumerate((slice(0, 2), slice(2, 5))):
    write_netcdf(f"tile.nc.{number:04}", {
        "f(z y x)": F[:, rows], "x(x)": AXES["x"], "z(z)": AXES["z"],
        "y(y)": (AXES["y"][rows], dict(domain_decomposition=[1, 5, rows.start + 1, rows.stop]))},
        "NETCDF3_CLASSIC", NumFilesInSet=2)

for name, item in ("hdf", 'Format="HDF">chunked.h5:/f'), ("binary", 'Format="Binary">values.raw'):
    with open(name + ".xmf", "w") as file:
        file.write(
            '<Xdmf><Domain><Grid><Topology TopologyType="3DCoRectMesh" Dimensions="5 5 5"/>'
            '<Geometry GeometryType="ORIGIN_DXDYDZ"><DataItem Dimensions="3">3 2 1</DataItem>'
            '<DataItem Dimensions="3">2 0.25 0.5</DataItem></Geometry><Attribute Name="f">'
            f'<DataItem Dimensions="5 5 5" Precision="8" {item}</DataItem></Attribute></Grid>'
            '</Domain></Xdmf>')

tree = refined.Tree((2, 1, 1), (2, 2, 2), (0, 0, 0), (4, 2, 2),
                    lambda level, low, high: level == 0 and low[0] < 1)
tree.formula = lambda x, y, z: 7
refined.athena("refined.h5", tree)
refined.chombo("boxes.h5", tree)
shutil.rmtree("plt", ignore_errors=True)
plotfiles.of_tree("plt", tree)

with tarfile.open(DATA + "/zarr.tar.xz") as archive:
    archive.extractall(members=[own for own in archive if own.name.startswith("./f.zarr")])
pathlib.Path("values.gz").write_bytes(gzip.compress(F.tobytes()))
pathlib.Path("f.bov").write_text("DATA_FILE: values.gz\nDATA_SIZE: 5 5 5\nDATA_FORMAT: DOUBLE\n"
                                 "BRICK_ORIGIN: 1 2 3\nBRICK_SIZE: 2 1 8\n")
pathlib.Path("text.vtk").write_text(
    "# vtk DataFile Version 2.0\n\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 5 5 5\n"
    "ORIGIN 1 2 3\nSPACING 0.5 0.25 2\nPOINT_DATA 125\nSCALARS f int\n"
    + " ".join(map(str, F.ravel())))

with h5py.File("curved.h5", "w") as file:
    k, j, i = np.indices((4, 4, 4), float)
    file.update(dens=7 + 0 * k[1:, 1:, 1:], x=i + np.sin(j), y=j, z=k)

with h5py.File("five.h5", "w") as file:
    for name in "abcde":
        file.create_dataset(name, data=F, chunks=(3, 3, 3), compression="gzip")

for name, storage in ("ten", {}), ("ten_gzip", dict(chunks=(3, 3, 3), compression="gzip")):
    with h5py.File(name + ".h5", "w") as file:
        for letter in "abcdefghij":
            file.create_dataset(letter, data=F, **storage)

WIDE = np.fromfunction(lambda k, j, i: i + 10 * j + 100 * k, (16, 256, 4096), dtype="f4")
plain("wide", WIDE)
plain("small_chunks", WIDE[:, :64, :256], chunks=(4, 4, 4))
plain("small_gzip", WIDE[:, :64, :256], chunks=(4, 4, 4), compression="gzip")

for number in range(6):
    with h5py.File(f"series_{number}.h5", "w") as file:
        file.update(f=F, time=[number / 2], **AXES)

if "ADIOS2_LIBRARY" in os.environ:
    adios.write("five.bp", {name: adios.in_blocks(F, 3, 5, 5) for name in "abcde"})
    adios.write("blocks.bp", {"f": adios.in_blocks(F, 3, 5, 5), "@Fides_Origin": ORIGIN,
                              "@Fides_Spacing": SPACING})

# A file that has only just changed is scanned again before each read, which would spoil the counts.
for folder, _, names in os.walk("."):
    for name in names:
        os.utime(os.path.join(folder, name), (1e9, 1e9))
