"""Writes vortex.h5, the demo's sample: a twisted ring, from formulas, in the H5Block layout."""
import pathlib

import h5py
import numpy as np

ORIGIN, SPACING, SHAPE = (-1.5, -1.5, -1.0), 1 / 16, (33, 49, 49)


def fields(time: float) -> dict[str, np.ndarray]:
    z, y, x = (index * SPACING + start for index, start in zip(np.indices(SHAPE), ORIGIN[::-1]))
    angle = np.arctan2(y, x)
    offset = np.hypot(x, y) - 0.9 + 1j * z
    strand = 0.3 * np.exp(1j * (1.5 * angle + 2 * time))
    density = sum(np.exp(-(np.abs(offset - sign * strand) / 0.2) ** 2) for sign in (1, -1))
    temperature = 0.5 + 0.3 * np.sin(2 * x + y + 3 * time) + 0.2 * z
    return {"density": np.asarray(density), "temperature": temperature}


def main() -> None:
    with h5py.File(pathlib.Path(__file__).with_name("vortex.h5"), "w") as file:
        for number, time in enumerate((0.0, 0.5)):
            file.create_group(f"Step#{number}").attrs["TIME"] = [time]
            for name, values in fields(time).items():
                group = file.create_group(f"Step#{number}/Block/{name}")
                group.attrs["__Origin__"], group.attrs["__Spacing__"] = ORIGIN, [SPACING] * 3
                rounded = (np.round(values * 4096) / 4096).astype("f4")  # It compresses better.
                group.create_dataset("0", data=rounded, chunks=(16, 24, 24), shuffle=True,
                                     compression="gzip")


if __name__ == "__main__":
    main()
