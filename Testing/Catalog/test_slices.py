"""Slices that are made while a field is read."""
import itertools

import numpy as np

import refined
from extracts import SLICE, Image
from flat_images import STORAGES, TURN, image_file, lattice, levels_of_points, linear, noise
from harness import Case, Refusal, main, read
from samples import write

NORMALS = (1, 2, 3), (-5, 1, 0.3), (0, 1, -1), (1, 0, 0), (0, -2, 0), (0, 0, 1)


def cut(reader, origin, normal, **more):
    return Image(reader, SLICE, **{"Origin": origin, "Normal": normal, "Resolution": 0, **more})


def indices(at, axes):
    """Fractional indices on z, y and x, and whether each position is inside."""
    inside = np.all([(at[..., a] > axis[0] - 1e-10) & (at[..., a] < axis[-1] + 1e-10)
                     for a, axis in enumerate(axes)], 0)
    return [np.interp(at[..., a], axes[a], np.arange(len(axes[a]))).round(11)
            for a in (2, 1, 0)], inside


def interpolated(values, at, axes):
    places, inside = indices(at, axes)
    total = 0
    for corner in itertools.product((0, 1), repeat=3):
        weight = np.prod([t % 1 if up else 1 - t % 1 for t, up in zip(places, corner)], 0)
        picked = values[tuple(np.int64(np.ceil(t) if up else t) for t, up in zip(places, corner))]
        total = total + weight * np.where(weight > 0, picked, 0)
    return np.where(inside, total, np.nan)


def containing(values, at, axes):
    places, inside = indices(at, axes)
    return np.where(inside, values[tuple(np.minimum(np.int64(t), n - 1)
                                         for t, n in zip(places, values.shape))], np.nan)


def counted(values):
    return [np.arange(n) for n in values.shape[2::-1]]


class Uniform(Case):
    def test_points_and_cells_across_bricks(self):
        p, c = noise(70, 90, 100).astype("f4"), noise(69, 89, 99)
        p[30:33, 40:45, 50] = np.nan
        for n, storage in enumerate(STORAGES):
            reader = read(image_file(f"{n}.hdf", {"p": p}, {"c": c}, **storage), Threads=1 + n)
            for normal in NORMALS[n::3] + NORMALS[:1]:
                got = cut(reader, (50.3, 44.5, 31), normal, Fields=["p", "c"])
                self.assertLess(np.abs((got.positions - (50.3, 44.5, 31)) @ normal).max(), 1e-9)
                self.assertEqual((got.points["p"].dtype, got.cells["c"].dtype), ("f4", "f8"))
                self.close(got.points["p"], interpolated(p, got.positions, counted(p)))
                self.same(got.cells["c"], containing(c, got.centres, counted(p)))

    def test_it_covers_the_cut(self):
        reader = read(image_file("f.hdf", {"p": noise(41, 41, 41)}, {"c": noise(40, 40, 40)}))
        got = cut(reader, (20, 20, 20), (1, 1, 1), Fields="c")
        u, v = (got.positions[0, j, i] - got.positions[0, 0, 0] for j, i in ((0, 1), (1, 0)))
        self.close(np.linalg.norm([u, v], axis=1), [1, 1], 0.03)
        self.close(np.isfinite(got.cells["c"]).sum() * np.linalg.norm(np.cross(u, v)),
                   0.75 * 3 ** 0.5 * 40 ** 2, 0.01)
        for normal in (1, 1, 1), (0, 0, 1):
            got = cut(reader, (20, 20, 20), normal, Fields="c", Resolution=9)
            self.assertEqual((got.positions.shape[:3], len(got.notes)), ((1, 9, 9), 1))

    def test_planes_along_the_axes_keep_the_samples(self):
        p = noise(4, 5, 6)
        p[1, 2, 3], p[2, 2, 2] = np.nan, -np.inf
        reader = read(image_file("f.hdf", {"p": p}, origin=(0.1,) * 3, spacing=(0.1,) * 3))
        for a in range(3):
            for i in range(p.shape[2 - a]):
                got = cut(reader, [round(0.1 + 0.1 * i, 1)] * 3, np.eye(3)[a])
                self.same(got.points["p"], p.take([i], 2 - a))

    def test_a_direction_a_region_vectors_and_integers(self):
        v, small = noise(6, 7, 8, 3).astype("f4"), np.int16(1000 * noise(6, 7, 8))
        wide = 2 ** 30 + np.int32(small)
        reader = read(image_file("f.hdf", {"v": v, "small": small, "wide": wide}, origin=(1, 2, 3),
                                 spacing=(0.5, -1, 2), direction=TURN), Region=[1, 6, 0, 5, 2, 5])
        axes = [0.5 * np.arange(1, 7), np.arange(-5, 1), 2 * np.arange(2, 6)]
        for normal in (1, 2, 3), TURN[:, 0]:
            got = cut(reader, (3.5, 2, 9), normal, Fields=["v", "small", "wide"])
            self.assertLess(np.abs((got.positions - (3.5, 2, 9)) @ normal).max(), 1e-9)
            for values, wanted in ((got.points["v"][..., 2], v[..., 2]),
                                   (got.points["small"], small), (got.points["wide"], wide)):
                self.assertEqual(values.dtype, "f8" if wanted is wide else "f4")
                self.close(values, interpolated(wanted[2:, 5::-1, 1:7],
                                                (got.positions - (1, 2, 3)) @ TURN, axes))
        self.assertEqual(got.positions.shape[:3], (4, 6, 1))

    def test_uneven_axes(self):
        axes = [np.arange(8.0) ** 1.5, np.arange(6.0), -np.arange(5.0) ** 2]
        reader = read(write("f.h5", {"f": linear(lattice(*axes)), **dict(zip("xyz", axes))}))
        for normal in NORMALS:
            got = cut(reader, (5, 2.5, -3), normal)
            inside = indices(got.positions, [np.sort(axis) for axis in axes])[1]
            self.assertEqual(got.is_rectilinear, normal.count(0) == 2)
            self.close(got.points["f"], np.where(inside, linear(got.positions), np.nan), 1e-12)

    def test_periodic(self):
        p = noise(4, 5, 6)
        got = cut(read(write("f.h5", {"f": p}), Periodic=[1, 0, 1]), (5, 2, 3), (1, 2, 3))
        closed = np.pad(p, [(0, 1), (0, 0), (0, 1)], "wrap")
        self.close(got.points["f"], interpolated(closed, got.positions, counted(closed)))

    def test_a_flat_mesh(self):
        p = noise(1, 7, 9)
        reader = read(write("f.h5", {"f": p[0]}))
        self.same(cut(reader, (0, 0, 0), (0, 0, 1)).points["f"], p)
        for normal in (1, 2, 3), (1, 1, 0), (1, 0, 1), (1, 0, 0):
            got = cut(reader, (4.2, 3, 0), normal)
            self.assertEqual((got.points["f"].squeeze().ndim, np.isnan(got.points["f"]).any()),
                             (1, False))
            self.close(got.points["f"], interpolated(p, got.positions, counted(p)))

    def test_hidden_cells(self):
        c, marks = noise(2, 3, 4), np.uint8(32 * (noise(2, 3, 4, seed=2) > 0))
        reader = read(image_file("f.hdf", {"p": noise(3, 4, 5)}, {"c": c, "vtkGhostType": marks}))
        self.same(cut(reader, (0, 0, 2), (0, 0, 1), Fields="c").cells["c"],
                  np.where(marks, np.nan, c)[1:])

    def test_it_reads_what_it_meets(self):
        p = np.zeros((128,) * 3, "f4")
        packed = read(image_file("z.hdf", {"p": p}, chunks=(64,) * 3, compression="gzip"))
        self.assertEqual(cut(packed, (30, 30, 30), (1, 1, 1)).chunks_decoded, 4)
        raw = read(image_file("raw.hdf", {"p": p}, chunks=(64,) * 3))
        self.assertEqual(cut(raw, (0, 0, 70), (0, 0, 1)).bytes_read, p[0].nbytes)
        self.assertLess(cut(raw, (64, 64, 64), (1, 2, 3)).bytes_read, p.nbytes / 3)

    def test_misses_and_refusals(self):
        path = write("f.h5", {"f": noise(4, 5, 6)})
        for normal in (1, 2, 3), (0, 0, 1):
            got = cut(read(path), (9, 9, 9), normal)
            self.assertTrue(np.isnan(got.points["f"]).all())
            self.assertIn("misses", got.warnings[0])
        self.assertRaisesRegex(Refusal, "Normal", cut, read(path), (0, 0, 0), (0, 0, 0))
        self.assertRaisesRegex(Refusal, "curved.*Slice", cut,
                               read(path, CoordinateSystem="Cylindrical"), (0, 0, 0), (0, 0, 1))


class Refined(Case):
    def test_cells(self):
        tree = refined.Tree()
        finest = tree.uniform(2)
        axes = [np.linspace(*ends, n + 1) for *ends, n in zip(tree.low, tree.high, tree.size(2))]
        for writer in refined.flash, refined.amrex:
            reader = read(writer(writer.__name__, tree))
            for normal in NORMALS:
                got = cut(reader, (-0.4, 0.25, 0.9), normal, Fields="dens")
                self.same(got.cells["dens"], containing(finest, got.centres, axes))
        self.assertEqual(got.cells["dens"].shape, (1, *finest.shape[1:]))

    def test_points(self):
        def formula(at):
            return np.sin(at @ (1, 2, 3))

        reader = read(levels_of_points("rho.h5", [(0, (0, 0, 0), (7, 7, 7)),
                                                  (1, (4, 4, 4), (5, 5, 5))], formula))
        coarse, fine = [np.arange(0, 13, 2)] * 3, [np.arange(4, 9)] * 3
        for origin, normal in itertools.product([(6.3, 5.5, 7), (8, 4, 8)], NORMALS):
            got = cut(reader, origin, normal)
            wanted = [interpolated(formula(lattice(*axes)), got.positions, axes)
                      for axes in (coarse, fine)]
            self.close(got.points["rho"], np.where(np.isnan(wanted[1]), *wanted), 1e-9)

    def test_a_deep_mesh_is_capped(self):
        tree = refined.Tree(roots=(1, 1, 1), cells=(4, 4, 4), low=(0, 0, 0), high=(1, 1, 1),
                            refines=lambda level, low, high: level < 14 and low.max() == 0)
        tree.formula = lambda x, y, z: 7.0
        got = cut(read(refined.athena("deep", tree)), (0, 0, 0), (0, 0, 1), Resolution=100)
        self.same(got.cells["dens"], np.full((1, 64, 64), 7))
        self.assertIn("coarser", got.notes[0])


main()
