"""Files for the tests of slices and projections."""
import h5py
import numpy as np

from samples import dataset, write

TURN = np.array([[0.6, -0.8, 0], [0.8, 0.6, 0], [0, 0, 1]])
STORAGES = {}, dict(chunks=True), dict(chunks=True, compression="gzip")


def noise(*shape, seed=1):
    return np.random.default_rng(seed).normal(size=shape)


def image_file(path, points, cells={}, origin=(0, 0, 0), spacing=(1, 1, 1), direction=np.eye(3),
               **storage):
    size = next(iter(points.values())).shape[2::-1]
    return write(path, {
        "VTKHDF@Version": [1, 0], "VTKHDF@Type": np.bytes_("ImageData"), "VTKHDF@Origin": origin,
        "VTKHDF@WholeExtent": np.ravel([[0, n - 1] for n in size]), "VTKHDF@Spacing": spacing,
        "VTKHDF@Direction": direction.ravel(),
        **{f"VTKHDF/{group}/{name}": dataset(values, **storage)
           for group, arrays in (("PointData", points), ("CellData", cells))
           for name, values in arrays.items()}})


def linear(at):
    """It is so along each axis, so interpolation and the trapezoid rule are exact."""
    x, y, z = np.moveaxis(at, -1, 0)
    return 1 + x + 10 * y + 100 * z + x * y - x * y * z


def lattice(*axes):
    return np.stack(np.meshgrid(*axes[::-1], indexing="ij")[::-1], -1)


def levels_of_points(path, boxes, formula):
    """Carpet's layout. A box has its level, origin and points; level 0 has a spacing of 2."""
    with h5py.File(path, "w") as file:
        file.create_group("Parameters and Global Attributes").attrs["nioprocs"] = 1
        for level, origin, counts in boxes:
            spacing = 2 / 2 ** level
            at = lattice(*(low + spacing * np.arange(n) for low, n in zip(origin, counts)))
            box = file.create_dataset(f"HYDRO::rho it=0 tl=0 rl={level} c=0", data=formula(at))
            box.attrs.update(origin=np.float64(origin), delta=[spacing] * 3, time=0.0)
    return path
