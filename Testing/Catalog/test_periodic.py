"""Periodic boxes: the mesh closes, and ghosts wrap."""
import itertools

import numpy as np

from harness import Case, Whole, main, read
from samples import dataset, formula, write

F = formula(8, 6, 5)


def picked(values, *indices):
    """The samples at these indices on x, y and z, counted round the box."""
    return values[np.ix_(*(np.asarray(along) % size
                           for along, size in zip(indices[::-1], values.shape)))]


class Periodic(Case):
    def test_points_gain_the_repeated_plane(self):
        for storage, exchanges, distribution in itertools.product(
                ({}, dict(chunks=(2, 4, 3), compression="gzip")), (True, False),
                ("Block", "Cyclic")):
            reader = read(write(f"f{len(storage)}.h5", {"f": dataset(F, **storage)}),
                          Periodic=[1, 0, 1], ExchangeGhosts=exchanges, Distribution=distribution)
            for n in 0, 1, 3:
                reader.GhostLevels = n
                whole = Whole(reader)
                self.assertEqual(whole.dimensions, (9, 6, 6))
                self.same(whole.padded["f"],
                          picked(F, range(-n, 9 + n), range(6), range(-n, 6 + n)))
                self.same(whole.axes[0], np.arange(9))

    def test_cells(self):
        whole = Whole(read(write("f.h5", {"f": F}), Periodic=[1, 1, 1], Centering="Cells"))
        self.assertEqual(whole.dimensions, (9, 7, 6))
        self.same(whole.padded["f"], np.pad(F, 1, "wrap"))

    def test_a_stored_repeat_is_not_doubled(self):
        path = write("f.h5", {"f": np.pad(F, (0, 1), "wrap")})
        self.same(Whole(read(path, Periodic=[2, 2, 2])).padded["f"], np.pad(F, (1, 2), "wrap"))
        self.same(Whole(read(path, Periodic=[2, 2, 2], Centering="Cells")).padded["f"],
                  np.pad(F, 1, "wrap"))

    def test_a_region_may_cross_the_seam(self):
        reader = read(write("f.h5", {"f": F}), Periodic=[1, 1, 0])
        for reader.Region, first in (([6, 1, 0, 2, 0, -1], 6), ([6, 9, 0, 2, 0, -1], 6),
                                     ([-2, 1, 0, 2, 0, -1], -2)):
            whole = Whole(reader)
            self.same(whole.padded["f"], picked(F, range(6, 10), range(3), range(5)))
            self.same(whole.axes[0], np.arange(first, first + 4))

    def test_uneven_and_falling_axes(self):
        x = np.array([0, 1, 3, 4, 7, 8, 10, 12.0])
        whole = Whole(read(write("f.h5", {"f": F, "x": x, "y": -np.arange(6.0)}),
                           Periodic=[1, 1, 0],
                           Region=[-2, 6, 0, -1, 0, -1]))
        self.same(whole.axes[0], [-4, -2, 0, 1, 3, 4, 7, 8, 10])
        self.same(whole.axes[1], np.arange(-6, 1))
        self.same(whole.padded["f"], picked(F, range(-3, 8), range(7, -2, -1), range(5)))

    def test_stride(self):
        whole = Whole(read(write("f.h5", {"f": F}), Periodic=[1, 1, 0], Stride=[2, 4, 1]))
        self.same(whole.padded["f"], picked(F, range(-2, 11, 2), (0, 4), range(5)))

    def test_ghosts_reach_one_period_at_most(self):
        whole = Whole(read(write("f.h5", {"f": F}), Periodic=[0, 0, 1], GhostLevels=2 ** 31 - 1))
        self.same(whole.padded["f"], picked(F, range(8), range(6), range(-5, 11)))

    def test_collocation_wraps(self):
        mesh = "data/0/meshes/"
        contents = {"@openPMD": "1.1.0", "@basePath": "/data/%T/", "@meshesPath": "meshes/"}
        for name, position in ("u", [0, 0, 0.5]), ("p", [0, 0, 0]):
            contents.update({mesh + name: F, f"{mesh}{name}@position": position,
                             f"{mesh}{name}@axisLabels": ["z", "y", "x"],
                             f"{mesh}{name}@gridSpacing": [1] * 3,
                             f"{mesh}{name}@gridGlobalOffset": [0] * 3})
        whole = Whole(read(write("f.h5", contents), Periodic=[1, 0, 0], Collocate=True))
        self.same(whole.points["u"][..., :8], (F + np.roll(F, 1, 2)) / 2)

    def test_bad_settings(self):
        path = write("f.h5", {"f": F})
        self.refused(read(path, Periodic=[3, 0, 0]), "Periodic cannot be 3")
        self.refused(read(path, Periodic=[1, 0, 0], Region=[0, -1, -1, 2, 0, -1]),
                     "on y, Region is -1 to 2")


main()
