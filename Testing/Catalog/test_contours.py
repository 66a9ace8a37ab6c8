"""Contours that are made while a field is read."""
import itertools

import numpy as np

import refined
from extracts import Surface
from harness import RANKS, Case, Refusal, main, read
from refined import Tree
from samples import dataset, write

NOISE = np.random.default_rng(1).random((9, 20, 23))
# It has several bricks along each axis.
LARGE = (80, 96, 128)
GZIP = dict(chunks=(40, 48, 64), compression="gzip", compression_opts=0)


def distance(shape, centre):
    """From a point, which is given as x, y and z."""
    z, y, x = np.ogrid[tuple(map(slice, shape))]
    return np.sqrt((x - centre[0]) ** 2 + (y - centre[1]) ** 2 + (z - centre[2]) ** 2).astype("f4")


def crossings(values, level, *others):
    """Each of the other arrays, where the level lies on an edge."""
    found = [[] for _ in others]
    for axis in range(3):
        low, high = ((slice(None),) * axis + (part,) for part in (slice(-1), slice(1, None)))
        crossed = (values[low] >= level) != (values[high] >= level)
        first, second = (values[end][crossed].astype("f8") for end in (low, high))
        t = ((level - first) / (second - first))[:, None]
        for own, other in zip(found, others):
            other = other.reshape(*values.shape, -1)
            own.append(other[low][crossed] * (1 - t) + other[high][crossed] * t)
    return [np.concatenate(own) for own in found]


def grid(*axes):
    return np.stack(np.meshgrid(*axes[::-1], indexing="ij", copy=False)[::-1], -1)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def welded(surface):
    """The first of each distinct point, and the triangles in terms of those."""
    _, firsts, numbers = np.unique((surface.points + 0).view("V12"), return_index=True,
                                   return_inverse=True)
    return firsts, numbers.ravel()[surface.triangles]


def open_ends(surface):
    """The points of the edges that are not met as often in the other direction."""
    firsts, triangles = welded(surface)
    start, end = triangles.ravel(), np.roll(triangles, 1, 1).ravel()
    edges, numbers = np.unique(np.minimum(start, end) * len(firsts) + np.maximum(start, end),
                               return_inverse=True)
    unmatched = edges[np.bincount(numbers, np.sign(end - start)) != 0]
    return surface.points[firsts[np.concatenate(np.divmod(unmatched, len(firsts)))]]


def areas(surface):
    """A vector for each triangle."""
    a, b, c = surface.points[surface.triangles.T].astype("f8")
    return np.cross(b - a, c - a) / 2


class Contours(Case):
    def matches(self, surface, points, **values):
        """It has just these points, and each rank has each once."""
        firsts, _ = welded(surface)
        self.assertEqual(len(firsts), len(points))
        for reply in surface.replies:
            own = reply["points"].view("V12")
            self.assertEqual(len(np.unique(own)), len(own))
        self.assertEqual(len(np.unique(surface.triangles)), len(surface.points))
        got, wanted = (np.argsort(own.astype("f4") @ [1, np.pi, np.e ** 2])
                       for own in (surface.points[firsts], points))
        self.close(surface.points[firsts][got], points[wanted])
        for name, own in values.items():
            self.close(surface.values[name][firsts][got].reshape(own.shape), own[wanted], 1e-5)

    def follows(self, surface, values, level, axes=None):
        """As the stock filter does, on a straight mesh of points."""
        axes = axes or [np.arange(size, dtype="f4") for size in values.shape[::-1]]
        slopes = [np.gradient(values, axis=2 - a) / np.gradient(axes[a]).reshape(-1, *[1] * a)
                  for a in range(3)]
        points, *slopes = crossings(values, level, grid(*axes), *slopes)
        self.matches(surface, points, Normals=-unit(np.hstack(slopes)))

    def is_sphere(self, surface, centre, radius, tolerance=0.02):
        """Of a field that grows outwards."""
        self.assertEqual(len(open_ends(surface)), 0)
        outwards = surface.points - np.array(centre)
        np.testing.assert_allclose(np.linalg.norm(outwards, axis=1), radius, tolerance)
        np.testing.assert_allclose(np.linalg.norm(areas(surface), axis=1).sum(),
                                   4 * np.pi * radius ** 2, tolerance)
        volume = (areas(surface) * outwards[surface.triangles[:, 0]]).sum() / 3
        np.testing.assert_allclose(-volume, 4 / 3 * np.pi * radius ** 3, 2 * tolerance)
        self.assertLess((surface.values["Normals"] * unit(outwards)).sum(1).max(), -0.98)

    def is_refused(self, reader, *words, **properties):
        with self.assertRaises(Refusal) as caught:
            Surface(reader, **{"Isosurfaces": 0.5, **properties})
        self.says(str(caught.exception), reader, words)


class Points(Contours):
    def test_every_case_is_closed(self):
        values = np.pad(NOISE, 1)
        surface = Surface(read(write("f.h5", {"f": values})), Isosurfaces=0.5)
        self.follows(surface, values, 0.5)
        self.assertEqual(len(open_ends(surface)), 0)
        triangles = welded(surface)[1]
        edges = triangles * len(surface.points) + np.roll(triangles, 1, 1)
        self.assertEqual(len(np.unique(edges)), edges.size)

    def test_high_corners_on_a_diagonal_stay_apart(self):
        values = np.zeros((2, 2, 2))
        values[0, 0, 0] = values[0, 1, 1] = 1
        surface = Surface(read(write("f.h5", {"f": values})), Isosurfaces=0.25)
        self.assertEqual(len(surface.triangles), 2)

    def test_types(self):
        values = np.round(NOISE * 100)
        for kind in "i1", "u2", ">i4", "u8", "f4":
            surface = Surface(read(write(f"{kind[-2:]}.h5", {"f": values.astype(kind)})),
                              Isosurfaces=50.37)
            self.follows(surface, values, 50.37)
            self.assertEqual(surface.values["f"].dtype, "f8" if kind in (">i4", "u8") else "f4")

    def test_several_values_without_normals(self):
        surface = Surface(read(write("f.h5", {"f": NOISE})), Isosurfaces=[0.1, 0.8, 7],
                          ComputeNormals=0)
        points, values = (np.concatenate(both) for both in zip(*(
            crossings(NOISE, level, grid(*map(np.arange, NOISE.shape[::-1])), NOISE)
            for level in (0.1, 0.8))))
        self.matches(surface, points, f=values)
        self.assertEqual(list(surface.values), ["f"])
        self.assertEqual(len(Surface(read("f.h5"), Isosurfaces=7).points), 0)

    def test_samples_at_the_isovalue(self):
        values = np.pad(np.floor(NOISE * 4), 1)
        surface = Surface(read(write("f.h5", {"f": values})), Isosurfaces=2)
        self.assertEqual(len(welded(surface)[0]), len(surface.points))
        self.assertEqual(len(np.unique(surface.triangles)), len(surface.points))
        self.assertGreater(np.linalg.norm(areas(surface), axis=1).min(), 0)
        self.assertEqual(len(open_ends(surface)), 0)

    def test_missing_and_infinite_values(self):
        values = np.indices((4, 8, 8), "f4")[0]
        values[1, 3, 3], values[2, 6, 6] = np.nan, np.inf
        surface = Surface(read(write("f.h5", {"f": values})), Isosurfaces=1.5)
        self.close(areas(surface).sum(0), [0, 0, 4 - 49.0])
        self.assertIn([6, 6, 1], surface.points.tolist())
        self.close(surface.values["Normals"], np.tile([0, 0, -1.0], (len(surface.points), 1)))

    def test_hidden_cells(self):
        marks = np.zeros((3, 7, 7), "u1")
        marks[1, 2:5, 3] = 32
        path = write("f.hdf", {
            "VTKHDF@Version": [1, 0], "VTKHDF@Type": np.bytes_("ImageData"),
            "VTKHDF@WholeExtent": [0, 7, 0, 7, 0, 3], "VTKHDF@Origin": [0.0] * 3,
            "VTKHDF@Spacing": [1.0] * 3, "VTKHDF/PointData/f": np.indices((4, 8, 8), "f4")[0],
            "VTKHDF/CellData/vtkGhostType": marks})
        self.close(areas(Surface(read(path), Isosurfaces=1.5)).sum(0), [0, 0, 3 - 49.0])

    def test_uneven_and_falling_axes_in_a_region(self):
        x, y, z = np.arange(23.0) ** 1.5, -np.arange(20.0), np.arange(9.0)
        reader = read(write("f.h5", dict(f=NOISE, x=x, y=y, z=z)), Region=[2, 21, 0, -1, 1, 6])
        self.follows(Surface(reader, Isosurfaces=0.5), NOISE[1:7, ::-1, 2:22], 0.5,
                     [x[2:22], y[::-1], z[1:7]])

    def test_a_direction_and_colours(self):
        points = grid(np.arange(24.0), np.arange(21.0), np.arange(20.0)) * [1, 1.5, 1]
        centres = (points[1:, 1:, 1:] + points[:-1, :-1, :-1]) / 2
        for hand in 1, -1:
            direction = np.array([[0.6, -0.8, 0], [0.8, 0.6, 0], [0, 0, hand]])
            on_points, on_cells = ([5, 6, 7] + own @ direction.T for own in (points, centres))
            centre = on_points[10, 10, 11] + 0.1
            path = write(f"{hand}.hdf", {
                "VTKHDF@Version": [1, 0], "VTKHDF@Type": np.bytes_("ImageData"),
                "VTKHDF@WholeExtent": [0, 23, 0, 20, 0, 19], "VTKHDF@Origin": [5.0, 6, 7],
                "VTKHDF@Spacing": [1, 1.5, 1], "VTKHDF@Direction": direction.ravel(),
                "VTKHDF/PointData/p": np.linalg.norm(on_points - centre, axis=-1),
                "VTKHDF/CellData/c": np.linalg.norm(on_cells - centre, axis=-1),
                "VTKHDF/PointData/u": on_points, "VTKHDF/CellData/v": on_cells.astype("f4")})
            for name in "pc":
                surface = Surface(read(path), ContourBy=name, Isosurfaces=7.5, Fields=["u", "v"])
                self.is_sphere(surface, centre, 7.5)
                self.close(surface.values["u"], surface.points)
                self.close(surface.values["v"], surface.points)

    def test_refusals(self):
        write("f.h5", {"f": NOISE})
        self.is_refused(read(write("flat.h5", {"f": NOISE[0]})), "flat", "Contour")
        self.is_refused(read("f.h5", Region=[0, -1, 3, 3, 0, -1]), "flat", "Contour")

    def test_an_abort(self):
        reader = read(write("f.h5", {"f": np.zeros(LARGE, "u1")}), Threads=1)
        if RANKS == 1:  # Progress is first told at a rank's second brick.
            self.is_refused(reader, "aborted", aborts=True)
        self.assertEqual(len(Surface(reader, Isosurfaces=0.5).points), 0)


class Bricks(Contours):
    def test_seams_and_kept_ranges(self):
        centre = (63.3, 46.6, 41.2)
        values, colour = distance(LARGE, centre), distance(LARGE, (0, 0, 0))
        path = write("f.h5", {"f": dataset(values, **GZIP), "g": dataset(colour, **GZIP)})
        reader = read(path, Threads=3)
        surface = Surface(reader, ContourBy="f", Isosurfaces=20.01)
        self.follows(surface, values, 20.01)
        self.assertEqual(len(open_ends(surface)), 0)
        self.assertEqual(surface.chunks_decoded, 8)
        self.assertGreater(np.count_nonzero(surface.shares), RANKS > 1)
        self.assertEqual(Surface(reader, Isosurfaces=-1).chunks_decoded, 0)
        surface = Surface(reader, Isosurfaces=9.01, Fields="g")
        points, colours = crossings(values, 9.01, grid(*map(np.arange, LARGE[::-1])), colour)
        self.matches(surface, points, g=colours)
        alone = Surface(read(path, Threads=1), ContourBy="f", Isosurfaces=9.01)
        self.same(alone.points, surface.points)
        self.same(alone.triangles, surface.triangles)
        self.assertLess(Surface(reader, ContourBy="g", Fields=[], Isosurfaces=9).chunks_decoded, 9)
        self.assertLess(Surface(reader, Isosurfaces=12).chunks_decoded, 5)

    def test_a_step_between_bricks(self):
        values = np.zeros(LARGE, "u1")
        values[40:, 48:, 64:] = 1
        surface = Surface(read(write("f.h5", {"f": dataset(values, **GZIP)})), Isosurfaces=0.3)
        self.follows(surface, values.astype("f4"), 0.3)

    def test_ranges_go_with_the_values(self):
        reader = read(write("f.h5", {"f": NOISE}))
        self.assertEqual(len(Surface(reader, Isosurfaces=1.5).points), 0)

        def overwrite(file, name):
            file[name][...] = NOISE + 1
        write("f.h5", {"f": overwrite}, "r+")
        self.follows(Surface(reader), NOISE + 1, 1.5)

    def test_periodic_axes(self):
        for shape in (12, 14, 40), LARGE:
            shifts = [size // 2 for size in shape]
            values = np.roll(distance(shape, np.add(shifts[::-1], 0.2)), shifts, (0, 1, 2))
            path = write(f"{shape[0]}.h5", {"f": values})
            for centering in "Points", "Cells":
                surface = Surface(read(path, Periodic=[1, 1, 1], Centering=centering),
                                  Isosurfaces=4.9)
                size = np.array(shape[::-1], "f4")
                self.assertTrue(((surface.points >= 0) & (surface.points <= size)).all())
                surface.points = np.round(np.where(surface.points > size / 2, surface.points - size,
                                                   surface.points).astype("f8") + 1e-5 * np.pi,
                                          3).astype("f4")
                self.is_sphere(surface, [0.2 + (centering == "Cells") / 2] * 3, 4.9, 0.04)


class Cells(Contours):
    def test_the_rim_reaches_the_boundary(self):
        for shape in (5, 1, 7), LARGE:
            values = np.indices(shape, "f4")[0]
            surface = Surface(read(write(f"{shape[0]}.h5", {"f": values}), Centering="Cells"),
                              Isosurfaces=2.25)
            self.same(np.unique(surface.points[:, 2]), [2.75])
            if shape[1] > 1:
                self.close(areas(surface).sum(0), [0, 0, -shape[1] * shape[2]])
            self.same(np.unique(surface.values["Normals"] + 0, axis=0), [[0, 0, -1]])


class Curved(Contours):
    def test_positions_from_arrays(self):
        def bent(i, j, k):
            return np.stack([i + 2 * np.sin(j / 5), j + 0.01 * i * k, k + 0.1 * i], -1)
        k, j, i = np.indices((24, 25, 26))
        for hand, centering in itertools.product((1, -1), ("Points", "Cells")):
            at, centre = bent(i, j, k) * [hand, 1, 1], [13.1 * hand, 13.2, 13.3]
            path = write(f"{hand}{centering}.h5", {
                "f": np.linalg.norm(at - centre, axis=-1), "g": at[..., 2],
                **{name: at[..., a] for a, name in enumerate("xyz")}})
            surface = Surface(read(path, Centering=centering), ContourBy="f", Fields="g",
                              Isosurfaces=8)
            self.is_sphere(surface, centre, 8)
            self.close(surface.values["g"], surface.points[:, 2], 1e-5)

    def test_spherical_levels_and_their_vectors(self):
        tree = Tree(roots=(2, 2, 2), cells=(8, 8, 8), low=(1, 1, 0), high=(2, 2, 1),
                    refines=lambda level, low, high: level == 0 and low[2] < 0.1)
        centre = 1.5 * np.array([np.cos(0.5), np.sin(0.5), 0.05])
        tree.formula = lambda r, theta, phi: np.sqrt(
            (r * np.sin(theta) * np.cos(phi) - centre[0]) ** 2
            + (r * np.sin(theta) * np.sin(phi) - centre[1]) ** 2
            + (r * np.cos(theta) - centre[2]) ** 2)
        reader = read(refined.athena("a.athdf", tree, system="spherical_polar", vector=(1, 0, 0)))
        vector, = (name for name, field in reader.fields.items() if field["components"] == 3)
        surface = Surface(reader, ContourBy="dens", Fields=vector, Isosurfaces=0.4)
        self.is_sphere(surface, centre, 0.4, 0.03)
        self.close(surface.values[vector], unit(surface.points), 0.01)


class Levels(Contours):
    def test_a_sphere_is_closed_across_levels(self):
        centre = (0.52, 0.47, 0.51)
        for finest, writer in (1, refined.flash), (2, refined.amrex):
            # The finest cells lie next to those of each other level.
            tree = Tree(roots=(2, 2, 2), cells=(8, 8, 8), low=(0, 0, 0), high=(1, 1, 1),
                        refines=lambda level, low, high: level < finest and low[0] < 0.5 <= high[0]
                        and low[1:].sum() < 0.6)
            tree.formula = lambda *at: np.sqrt(sum((x - c) ** 2 for x, c in zip(at, centre)))
            reader = read(writer(writer.__name__, tree))
            for radius in 0.4, 0.3:
                surface = Surface(reader, ContourBy="dens", Isosurfaces=radius)
                self.is_sphere(surface, centre, radius)
                triangles = welded(surface)[1]
                self.assertEqual(2 * (triangles.max() + 1) - len(triangles), 4)

    def test_a_plane_is_exact_and_reaches_the_boundary(self):
        for tree in Tree(), Tree(roots=(1, 1, 2), cells=(36, 20, 4)):
            tree.formula = lambda x, y, z: z
            reader = read(refined.athena(f"{tree.cells[0]}.athdf", tree))
            surface = Surface(reader, Isosurfaces=1.45)
            self.close(surface.points[:, 2], np.full(len(surface.points), 1.45))
            self.close(areas(surface).sum(0), [0, 0, -3.0], 1e-5)
            self.close(surface.values["Normals"], np.tile([0, 0, -1.0], (len(surface.points), 1)))
            x, y, _ = open_ends(surface).T
            self.assertTrue((np.isin(x, (-1, 2)) | np.isin(y, (0, 1))).all())
        reader.Periodic = [1, 0, 0]
        self.assertIn("periodic seam", " ".join(Surface(reader).notes))


if __name__ == "__main__":
    main()
