"""Writes the files that the recipes read. Run it with pvpython."""
import h5py
import numpy as np


def turbulence() -> None:
    """Taylor-Green vortices in a periodic box."""
    z, y, x = np.indices((32, 32, 32)) * np.pi / 16
    with h5py.File("box.h5", "w") as file:
        file.update(u=np.sin(x) * np.cos(y) * np.cos(z), v=-np.cos(x) * np.sin(y) * np.cos(z),
                    w=0 * z)
        file.attrs["spacing"] = [np.pi / 16] * 3


def huge() -> None:
    """4 TiB of floats, of which only a small ball is written."""
    with h5py.File("huge.h5", "w") as file:
        field = file.create_dataset("f", (16384, 8192, 8192), "f4", chunks=(16, 64, 64))
        field[:64, :64, :64] = np.maximum(
            30 - np.linalg.norm(np.indices((64, 64, 64)) - 32, axis=0), 0)


def refined() -> None:
    """Athena++'s layout, with one of eight blocks refined."""
    corners = list(np.ndindex(2, 2, 2))
    levels, places = np.array([0] * 7 + [1] * 8), np.array(corners[1:] + corners)
    centres = (np.indices((8, 8, 8))[::-1] + 0.5 + 8 * places[..., None, None, None]) / 16
    radii = np.linalg.norm(centres, axis=1) / 2 ** levels[:, None, None, None]
    with h5py.File("blast.athdf", "w") as file:
        file.update(prim=np.cos(20 * radii)[None], Levels=levels, LogicalLocations=places)
        file.attrs.update({f"RootGridX{axis}": [0, 1, 1] for axis in (1, 2, 3)})
        file.attrs.update(MeshBlockSize=[8] * 3, RootGridSize=[16] * 3, DatasetNames=["prim"],
                          VariableNames=["rho"], NumVariables=[1])


def climate() -> None:
    """A file for each day, each with its own epoch."""
    lat, lon = np.arange(-90.0, 91, 5), np.arange(0.0, 360, 5)
    for day in range(1, 32):
        wave = np.sin(np.radians(4 * lon - 12 * day))
        with h5py.File(f"tas_{day:02}.nc", "w") as file:
            file["tas"] = [240 + np.cos(np.radians(lat))[:, None] * (55 + 8 * wave)]
            for axis, (name, values, units) in zip(file["tas"].dims, (
                    ("time", np.array([12.0]), f"hours since 2020-01-{day:02}"),
                    ("lat", lat, "degrees_north"), ("lon", lon, "degrees_east"))):
                file[name] = values
                file[name].attrs["units"] = units
                file[name].make_scale(name)
                axis.attach_scale(file[name])


for write in turbulence, huge, refined, climate:
    write()
