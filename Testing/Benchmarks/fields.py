"""The benchmark's files. They have XDMF sidecars, so all readers get the same bytes."""
import functools
import json
import pathlib
import zlib
from concurrent.futures import ThreadPoolExecutor

import h5py
import numpy as np

import adios


@functools.lru_cache(1)
def field(edge):
    """Smooth, plus 1% noise."""
    wave = np.sin(np.linspace(0, 9, edge, dtype="f4"))
    smooth = wave[:, None, None] + wave[None, :, None] * wave[None, None, :]
    return smooth + np.random.default_rng(0).standard_normal(smooth.shape, "f4") * np.float32(0.01)


def store(group, name, values, chunk=None, gzip=False, copies=1):
    """`copies` of the values, one after the other along z."""
    edge, components = len(values), values.shape[3:]
    made = group.create_dataset(name, (edge * copies, edge, edge, *components), values.dtype,
                                shuffle=gzip, chunks=chunk and (chunk,) * 3 + components,
                                compression=4 if gzip else None)
    if not chunk:
        for copy in range(copies):
            made[copy * edge:(copy + 1) * edge] = values
        return made

    def encode(corner):
        part = np.ascontiguousarray(values[tuple(slice(at, at + chunk) for at in corner)])
        return zlib.compress(part.view("u1").reshape(-1, part.itemsize).T.tobytes(),
                             4) if gzip else part
    corners = [tuple(chunk * at for at in index) for index in np.ndindex((edge // chunk,) * 3)]
    with ThreadPoolExecutor() as pool:
        encoded = list(pool.map(encode, corners) if gzip else map(encode, corners))
    for copy in range(copies):
        for (z, y, x), part in zip(corners, encoded):
            made.id.write_direct_chunk((z + copy * edge, y, x, 0)[:made.ndim], part)
    return made


def data_item(made):
    return (f'<DataItem Format="HDF" NumberType="Float" Precision="{made.dtype.itemsize}" '
            f'Dimensions="{" ".join(map(str, made.shape))}">'
            f'{pathlib.Path(made.file.filename).name}:{made.name}</DataItem>')


def xdmf_grid(shape, item, kind="Scalar", time="", center="Node"):
    return (f'<Grid GridType="Uniform">{time}<Topology TopologyType="3DCoRectMesh" '
            f'Dimensions="{" ".join(map(str, shape))}"/><Geometry GeometryType="ORIGIN_DXDYDZ">'
            '<DataItem Format="XML" Dimensions="3">0 0 0</DataItem>'
            '<DataItem Format="XML" Dimensions="3">1 1 1</DataItem></Geometry>'
            f'<Attribute Name="f" AttributeType="{kind}" Center="{center}">{item}</Attribute>'
            '</Grid>')


def write_sidecar(path, grid):
    path.with_suffix(".xmf").write_text(f'<Xdmf Version="2.0"><Domain>{grid}</Domain></Xdmf>')


def scalar(path, edge, dtype="f4", **storage):
    with h5py.File(path, "w") as file:
        made = store(file, "VTKHDF/PointData/f", field(edge).astype(dtype, copy=False), **storage)
        file["VTKHDF"].attrs.update(
            Version=[1, 0], Type=np.bytes_("ImageData"), Origin=[0.0] * 3, Spacing=[1.0] * 3,
            WholeExtent=[end for size in made.shape[::-1] for end in (0, size - 1)],
            Direction=np.eye(3).ravel())
        write_sidecar(path, xdmf_grid(made.shape, data_item(made)))
        if storage.get("gzip") and "copies" not in storage:
            chunks = map(made.id.get_chunk_info, range(made.id.get_num_chunks()))
            path.with_suffix(".json").write_text(json.dumps(dict(
                bytes=storage["chunk"] ** 3 * 4,
                chunks=sorted((c.byte_offset, c.size) for c in chunks))))


def vector(path, edge):
    with h5py.File(path, "w") as file:
        items = [data_item(store(file, f"Step#0/Block/f/{c}", field(edge) + c)) for c in range(3)]
    write_sidecar(path, xdmf_grid((edge,) * 3, (
        f'<DataItem ItemType="Function" Function="JOIN($0, $1, $2)" '
        f'Dimensions="{edge} {edge} {edge} 3">{"".join(items)}</DataItem>'), "Vector"))


def ten_steps(path, edge):
    with h5py.File(path, "w") as file:
        grids = [xdmf_grid((edge,) * 3,
                           data_item(store(file, f"Step#{n}/Block/f/0", field(edge) + n)),
                           time=f'<Time Value="{n}"/>') for n in range(10)]
    write_sidecar(path,
                  f'<Grid GridType="Collection" CollectionType="Temporal">{"".join(grids)}</Grid>')


def two_steps(path, edge, cells=False, components=1, **storage):
    grids = []
    with h5py.File(path, "w") as file:
        for n in range(2):
            values = field(edge) * (1 - 2 * n) + 3
            if components > 1:
                values = values[..., None] + np.arange(components, dtype="f4")
            made = store(file, f"step_{n}/f", values, **storage)
            made.attrs["centering"] = "cells" if cells else "points"
            grids.append(xdmf_grid((edge + cells,) * 3, data_item(made),
                                   "Vector" if components > 1 else "Scalar",
                                   f'<Time Value="{n}"/>', "Cell" if cells else "Node"))
    write_sidecar(path,
                  f'<Grid GridType="Collection" CollectionType="Temporal">{"".join(grids)}</Grid>')


def blob(path, edge, times=1, chunk=None, gzip=False):
    """Two steps of a Gaussian near one corner, in noise. The box is `times` as wide."""
    grids, noise = [], np.random.default_rng(0).standard_normal((chunk,) * 3, "f4") / 100
    with h5py.File(path, "w") as file:
        for n in range(2):
            made = file.create_dataset(f"step_{n}/f", (edge * times,) * 3, "f4", shuffle=gzip,
                                       chunks=(chunk,) * 3, compression=4 if gzip else None)
            bell = np.exp(-((np.arange(edge * times, dtype="f4") / edge - 0.3 - n / 50) * 11) ** 2)
            made[-chunk:, -chunk:, -chunk:] = noise
            _, far = made.id.read_direct_chunk((edge * times - chunk,) * 3)
            for corner in chunk * np.array(list(np.ndindex((edge * times // chunk,) * 3))):
                z, y, x = (bell[at:at + chunk] for at in corner)
                if z.max() * y.max() * x.max() < 1e-3:
                    made.id.write_direct_chunk(tuple(corner), far)
                else:
                    made[tuple(slice(at, at + chunk) for at in corner)] = (
                        noise + z[:, None, None] * y[:, None] * x)
            grids.append(xdmf_grid(made.shape, data_item(made), time=f'<Time Value="{n}"/>'))
    write_sidecar(path,
                  f'<Grid GridType="Collection" CollectionType="Temporal">{"".join(grids)}</Grid>')


def x_slowest(path, edge):
    with h5py.File(path, "w") as file:
        store(file, "f", np.ascontiguousarray(field(edge).T)).attrs["axes"] = "xyz"


CROWDS = {"H5Block steps": "Step#{}/Block/f/0", "numbered groups": "step_{}/f",
          "datasets": "f{}_{}"}


def crowd(path, _, kind, count):
    with h5py.File(path, "w") as file:
        for n in range(count):
            name = CROWDS[kind].format(n, n % 7)
            file[name] = np.full((4, 4, 4), n, "f4")
            file[name.split("/")[0]].attrs["time" if "/" in name else "unit"] = n / 10


def series(folder, count):
    folder.mkdir()
    for n in range(count):
        with h5py.File(folder / f"step_{n:05}.h5", "w") as file:
            file.create_dataset("f", data=np.full((32, 32, 32), n, "f4"), chunks=(16, 16, 16))
            file.update(time=[n / 10], **{axis: np.arange(32.0) for axis in "xyz"})


def tiles(folder, values, width):
    """Gives the pattern of their names."""
    folder.mkdir()
    for n, index in enumerate(np.ndindex(*(size // width for size in values.shape))):
        with h5py.File(folder / f"tile_{n:05}.h5", "w") as file:
            file["f"] = values[tuple(slice(at * width, (at + 1) * width) for at in index)]
            file.attrs.update(origin=[width * at for at in index[::-1]], time=0)
    return str(folder / "tile_*.h5")


def corner(path, edge):
    """Zero, but for ripples in one octant."""
    half = edge // 2
    wave = np.sin(np.linspace(0, half / 3, half, dtype="f4"))
    values = np.zeros((edge,) * 3, "f4")
    values[:half, :half, :half] = wave[:, None, None] + wave[None, :, None] + wave[None, None, :]
    with h5py.File(path, "w") as file:
        store(file, "f", values, chunk=edge // 8)


def bp(path, edge, block):
    adios.write(path, {"f": adios.in_blocks(field(edge), *block)})


def blocks(path, edge, width=16):
    """The field as Athena++ stores it: blocks of level 1, in Z order."""
    count = edge // width
    places = np.indices((count,) * 3).reshape(3, -1)[::-1].T
    bits = np.arange(20)
    places = places[np.argsort(((places[:, :, None] >> bits & 1)
                                << 3 * bits + np.arange(3)[:, None]).sum((1, 2)))]
    cubes = field(edge).reshape((count, width) * 3).transpose(0, 2, 4, 1, 3, 5)
    with h5py.File(path, "w") as file:
        file.update(prim=cubes[tuple(places.T[::-1])][None], LogicalLocations=places,
                    Levels=np.ones(len(places), "i4"))
        for a in range(3):
            faces = file[f"x{a + 1}f"] = width * places[:, a, None] + np.arange(width + 1.0)
            file[f"x{a + 1}v"] = faces[:, 1:] - 0.5
            file.attrs[f"RootGridX{a + 1}"] = [0.0, edge, 1]
        file.attrs.update(MeshBlockSize=[width] * 3, RootGridSize=[edge // 2] * 3, Time=0.0,
                          NumMeshBlocks=len(places), DatasetNames=np.array([b"prim"]), MaxLevel=1,
                          VariableNames=np.array([b"f"]), NumVariables=[1],
                          Coordinates=np.bytes_("cartesian"))
