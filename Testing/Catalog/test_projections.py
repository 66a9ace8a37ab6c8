"""Projections that are made while a field is read."""
import itertools

import numpy as np

import refined
from extracts import PROJECTION, Image
from flat_images import STORAGES, TURN, image_file, lattice, levels_of_points, linear, noise
from harness import Case, Refusal, main, read
from samples import write

INTEGRAL, MEAN, MIN, MAX = METHODS = range(4)
ALL = list(itertools.product(range(3), METHODS))


def project(reader, axis, method, **more):
    return Image(reader, PROJECTION, Axis=axis, Method=method, **more)


def trapezoid(positions):
    return np.convolve(np.diff(positions), [0.5, 0.5])


def reduced(values, axis, method, widths):
    values = np.moveaxis(np.float64(values), 2 - axis, -1)
    present = ~np.isnan(values)
    if method >= MIN:
        result = (np.fmin if method == MIN else np.fmax).reduce(values, -1)
    else:
        with np.errstate(invalid="ignore"):
            result = (np.where(present, values, 0) * widths).sum(-1)
            result /= (present * widths).sum(-1) if method == MEAN else 1
    return np.expand_dims(np.where(present.any(-1), result, np.nan), 2 - axis)


class Uniform(Case):
    def test_across_bricks(self):
        p = noise(70, 90, 100).astype("f4")
        p[:, 3, 4] = p[5, :, 6] = p[7, 8] = p[40:, 50:, 60:] = np.nan
        readers = [read(image_file(f"{n}.hdf", {"p": p}, spacing=(0.5, 1, 2), **storage),
                        Threads=1 + n) for n, storage in enumerate(STORAGES)]
        for (axis, method), reader in zip(ALL, itertools.cycle(readers)):
            widths = trapezoid(np.arange(p.shape[2 - axis]) * (0.5, 1, 2)[axis])
            self.close(project(reader, axis, method).points["p"], reduced(p, axis, method, widths))

    def test_cells_vectors_integers_and_infinities(self):
        v, c, odd = noise(4, 5, 20, 3), np.int8(20 * noise(3, 4, 19)), noise(4, 5, 20)
        v[1, 2, 3, 1], odd[0], odd[2, 2, 2], odd[3, 3] = np.nan, np.inf, -np.inf, -0.0
        reader = read(image_file("f.hdf", {"v": v, "odd": odd}, {"c": c}, origin=(1, 2, 3),
                                 direction=TURN))
        for axis, method in ALL:
            got = project(reader, axis, method, Fields=["v", "c", "odd"])
            widths = trapezoid(np.arange(v.shape[2 - axis]))
            self.close(got.points["v"], reduced(v, axis, method, widths), 1e-13)
            self.close(got.cells["c"], reduced(c, axis, method, 1))
            np.testing.assert_allclose(got.points["odd"], reduced(odd, axis, method, widths))
        self.close(got.positions, (1, 2, 3) + lattice(range(20), range(5), [0]) @ TURN.T)

    def test_uneven_and_falling_axes(self):
        p, axes = noise(5, 6, 8), [np.arange(8.0) ** 1.5, np.arange(6.0), -np.arange(5.0) ** 2]
        reader = read(write("f.h5", {"f": p, **dict(zip("xyz", axes))}))
        for axis, method in ALL:
            got = project(reader, axis, method)
            self.close(got.points["f"],
                       reduced(p[::-1], axis, method, trapezoid(np.sort(axes[axis]))), 1e-13)
        self.close(got.positions, lattice(*axes[:2], [-16]))

    def test_a_period_counts_once(self):
        p = noise(4, 5, 6)
        reader = read(image_file("f.hdf", {"p": p}, chunks=p.shape, compression="gzip"),
                      Periodic=[1, 1, 1])
        for axis, method in ALL:
            got = project(reader, axis, method)
            self.close(got.points["p"], np.pad(reduced(p, axis, method, 1),
                                               [(0, int(a != axis)) for a in (2, 1, 0)],
                                               "wrap"), 1e-13)
            self.assertEqual(got.chunks_decoded, 1)

    def test_a_flat_mesh_and_a_region(self):
        p = noise(1, 7, 9)
        reader = read(write("f.h5", {"f": p[0]}), Region=[2, 6, 0, -1, 0, -1])
        got = project(reader, 2, INTEGRAL)
        self.same(got.points["f"], p[..., 2:7])
        self.assertIn("flat", got.notes[0])
        self.close(project(reader, 0, MEAN).points["f"],
                   reduced(p[..., 2:7], 0, MEAN, trapezoid(range(5))))

    def test_refusal_and_abort(self):
        path = write("f.h5", {"f": noise(4, 5, 6)})
        self.assertRaisesRegex(Refusal, "curved.*Resample To Image", project,
                               read(path, CoordinateSystem="Cylindrical"), 2, MEAN)
        large = image_file("large.hdf", {"p": np.zeros((256,) * 3, "u1")}, chunks=(64,) * 3)
        self.assertRaisesRegex(Refusal, "aborted", project, read(large, Threads=1), 2, MEAN,
                               aborts=True)


class Refined(Case):
    def test_cells(self):
        tree = refined.Tree()
        reader = read(refined.flash("plt", tree))
        for axis, method in ALL:
            width = ((tree.high - tree.low) / tree.size(2))[axis]
            self.close(project(reader, axis, method).cells["dens"],
                       reduced(tree.uniform(2), axis, method, width), 1e-13)

    def test_a_region_across_the_seam(self):
        tree = refined.Tree()
        reader = read(refined.athena("a", tree), Periodic=[1, 1, 1], Region=[-3, -1, 0, -1, 1, 5])
        self.close(project(reader, 2, MEAN).cells["dens"][0],
                   np.roll(tree.uniform(2), 12, 2)[4:24].mean(0), 1e-13)

    def test_points(self):
        reader = read(levels_of_points("rho.h5", [(0, (-6, -6, -6), (7, 7, 7)),
                                                  (1, (-2, -2, 0), (5, 5, 5))], linear))
        fine = np.arange(-6, 7)
        for axis, method in ALL:
            self.close(project(reader, axis, method).points["rho"],
                       reduced(linear(lattice(fine, fine, fine)), axis, method, trapezoid(fine)),
                       1e-13)

    def test_a_capped_image_of_cells_is_conservative(self):
        tree = refined.Tree(roots=(750, 1, 1), cells=(2, 2, 2), low=(0, 0, 0), high=(3, 1, 1),
                            refines=lambda level, low, high: level < 2 and low[0] < 0.01)
        reader = read(refined.athena("long", tree))
        got = project(reader, 2, INTEGRAL)
        self.close(got.cells["dens"], reduced(tree.uniform(0), 2, INTEGRAL, 0.5), 1e-12)
        self.assertIn("coarser", got.notes[0])
        self.same(project(reader, 2, MAX).cells["dens"][0],
                  tree.uniform(2).reshape(8, 2, 4, -1, 4).max((0, 2, 4)))

    def test_a_capped_image_of_points_is_conservative(self):
        def bump(at):
            return 1.0 + (at == (5, 3, 3)).all(-1)

        got = project(read(levels_of_points("rho.h5", [(0, (0, 0, 0), (1500, 4, 4)),
                                                       (1, (2, 2, 2), (7, 3, 3))], bump)),
                      2, INTEGRAL)
        self.close(trapezoid(range(0, 8, 2)) @ got.points["rho"][0] @ trapezoid(range(0, 3000, 2)),
                   2998 * 36 + 1, 1e-13)


main()
