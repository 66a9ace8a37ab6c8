"""One box as each kind of mesh, with what numpy knows about it."""
import functools
import re

import numpy as np
from paraview import simple

import refined
from harness import IS_PORTABLE, Case, read, write

SIZE = np.array([12, 10, 8])
VOLUME, AREA = SIZE.prod(), 2 * SIZE @ np.roll(SIZE, 1)


def waves(x, y, z):
    """It is periodic on the box, and has no symmetry about its cuts."""
    a, b, c = (2 * np.pi * at / size for at, size in zip((x, y, z), SIZE))
    return 3 + np.sin(a + 1) * np.cos(b + 0.4) + np.sin(c + 2.1) / 2


class Mesh:
    """`values` has each sample once. The field is "dens", and there are two equal steps."""

    def __init__(self, name):
        self.name, self.on_cells = name, "cells" in name
        self.where = "CELLS" if self.on_cells else "POINTS"
        self.association = "Cell Data" if self.on_cells else "Point Data"
        self.array = [self.where, "dens"]
        self.has_partitions = "refined" in name or "cyclic" in name
        self.settings = {}
        if "refined" in name:
            tree = refined.Tree((3, 2, 2), (2, 2, 2), (0, 0, 0), SIZE,
                                lambda level, low, high: level < 1 and low.sum() < 7)
            tree.formula = waves
            self.files = [refined.athena("box.athdf", tree)]
            self.values = np.ravel([tree.values(block) for block in tree.leaves])
            return
        z, y, x = np.indices(SIZE[::-1] + (not self.on_cells)) + 0.5 * self.on_cells
        self.values = waves(x, y, z)
        stored = self.values[:8, :10, :12] if "periodic" in name else self.values
        x[1:-1, 1:-1, 1:-1] += 1e-7  # Or the reader would see that the mesh is straight.
        contents = dict(dens=stored, x=x, y=y, z=z) if "curved" in name else dict(dens=stored)
        self.contents = contents
        self.files = [write(f"{name} {n}.h5", {**contents, "@time": float(n)}) for n in (0, 1)]
        self.settings["Centering"] = "Cells" if self.on_cells else "Points"
        if "periodic" in name:
            self.settings["Periodic"] = [1, 1, 1]
        if "cyclic" in name:
            self.settings.update(Distribution="Cyclic", BlockSize=[6, 5, 3])

    def read(self, **settings):
        reader = read(self.files, **self.settings, **settings)
        reader.UpdatePipeline()
        return reader

    def read_growing(self):
        """Three steps, with the values times 1, 2 and 3."""
        return read([write(f"growing {self.name} {n}.h5", {
            **self.contents, "dens": self.contents["dens"] * (n + 1), "@time": float(n)})
            for n in range(3)], **self.settings)


NAMES = ["points", "cells", "periodic points", "periodic cells", "curved points", "cyclic points",
         "cyclic cells", "refined cells"]
mesh_named = functools.lru_cache(Mesh)


def on(pattern=""):
    """Runs the test on a new reader of each mesh whose name matches."""
    def decorate(test):
        def run(self):
            # The library works out each guard, so half the meshes serve for the portable glue.
            for name in list(filter(re.compile(pattern).search, NAMES))[::1 + IS_PORTABLE]:
                with self.subTest(name):
                    test(self, mesh_named(name), mesh_named(name).read())
        return run
    return decorate


class MeshCase(Case):
    def tearDown(self):
        for _, source in sorted(simple.GetSources().items(), key=lambda item: -int(item[0][1])):
            simple.Delete(source)
