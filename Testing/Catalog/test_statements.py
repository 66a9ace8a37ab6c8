"""What plain files state about their meshes, under many names, and what only looks like it."""
import numpy as np

from harness import Case, Whole, main, read, times
from samples import F, dataset, formula, write

START, STEP, COUNT = np.array([1., 2, 3]), np.array([0.5, 0.25, 2]), np.array([6, 5, 4])
POINTS, FACES = ([START[a] + STEP[a] * np.arange(COUNT[a] + more) for a in range(3)]
                 for more in (0, 1))
INDICES = [np.arange(n) for n in COUNT]
LAST, END = START + STEP * (COUNT - 1), START + STEP * COUNT


def load(contents, **settings):
    return Whole(read(write("f.h5", contents), **settings))


def each(pattern, values):
    return {pattern.format(axis): value for axis, value in zip("xyz", values)}


class Placed(Case):
    def check(self, whole, axes, values=F, on_cells=False, name="f"):
        for got, wanted in zip(whole.axes, axes):
            self.close(got, wanted)
        self.same((whole.cells if on_cells else whole.points)[name], values)


class Extents(Placed):
    def test_any_sufficient_set(self):
        for stated in ({"mesh@all_start": START, "mesh@all_end": LAST},
                       {"setup/lowerBounds": START, "setup/upperBounds": LAST},
                       {"@origin": START, "f@domain_size": STEP * COUNT},
                       {"@domainEnd": LAST, "@spacing": STEP},
                       {"@box_max": END, "@box_length": STEP * COUNT},
                       {**each("params@{}_min", START), **each("params@L{}", STEP * COUNT)},
                       {**each("grid/{}@start", START), **each("grid/{}@step", STEP)},
                       each("@{}_range", zip(START, LAST)), each("{}", zip(START, LAST)),
                       {"@bounds": np.ravel([START, LAST], "F")},
                       {"f@resolution": STEP[::-1], "f@offset": START[::-1]}):
            with self.subTest(list(stated)):
                whole = load({"f": F, **stated})
                self.check(whole, POINTS)
                self.assertIn("Guessed geometry: x is from", whole.notes)

    def test_lists_in_a_group_without_fields(self):
        self.check(load({"out/f": F, **each("setup/{}", POINTS)}), POINTS)
        self.check(load({"out/f": F, **each("particles/{}", POINTS)}), INDICES)

    def test_cells(self):
        for stated in {"@n_cells": COUNT}, {"@spacing": STEP}:
            contents = {"f": F, "@lower": START, "@upper": END, **stated}
            self.check(load(contents), FACES, on_cells=True)
            self.assertIn("f", load(contents, Centering="Points").points)

    def test_strays_are_no_geometry(self):
        for stray in ({"laser@x0": 5.}, {"f@min": START, "f@max": END}, {"@x_scale": 9.},
                      {"@start": 1., "@end": 2., "@sim_length": 3.}, {"f@range": [0., 9]},
                      {"@start": [1, 2, 3], "@end": [7, 8, 9]}, {"f@offset": START},
                      {"@resolution": COUNT}, {"@shape": F.shape}, {"probe_1@dx": 3.},
                      {"other@dx": 3., "other@nx": 64}, {"@domain_size": [np.nan, 1, 0]}):
            with self.subTest(list(stray)):
                self.check(load({"f": F, **stray}), INDICES)

    def test_a_group_with_fields_keeps_its_geometry(self):
        whole = load({"f": F, "small/g": F[:3, :3, :3], "small@spacing": STEP})
        self.check(whole, INDICES)

    def test_an_upper_left_corner(self):
        whole = load({"f": F[0], "where@UL_x": 10., "where@UL_y": 50., "where@xscale": 2.,
                      "where@yscale": 3.})
        self.check(whole, [10 + 2 * np.arange(7), 35 + 3 * np.arange(6)], F[:1, ::-1], True)

    def test_a_cell_matrix(self):
        edges = np.array([[0, 3, 3], [2, 0, 2], [1, 1, 0.]])
        reader = read(write("f.h5", {"f": F.T, "lattice vectors": edges}))
        whole = Whole(reader)
        self.assertEqual(list(reader.fields), ["f"])
        self.same(whole.cells["f"], F)
        self.close((np.reshape(whole.direction, (3, 3)) * whole.spacing * COUNT).T, edges)

    def test_longitudes_that_jump(self):
        for stored, first in (([30, 90, 150, -150, -90, -30], 30),
                              ([240, 300, 0, 60, 120, 180], 240)):
            self.check(load({"f": F, "lon": stored}), [first + 60 * np.arange(6)])


class Counts(Placed):
    def test_they_settle_the_order(self):
        for stated in each("@n{}", COUNT), {"grid/num_points": COUNT}, {"@grid_size": COUNT}:
            for stored in F, F.T:
                self.check(load({"f": stored, **stated}), INDICES)

    def test_they_say_how_many_axes_are_space(self):
        for plane in F[0], F[0, :, :5]:
            parts = plane[..., None] + np.arange(8)
            whole = load({"f": parts.swapaxes(0, 1), "@numCells": plane.shape[::-1],
                          "@lowerBounds": START[:2], "@upperBounds": START[:2] + plane.shape[::-1]})
            self.check(whole, [1 + np.arange(plane.shape[1] + 1), 2 + np.arange(6)], parts[None],
                       True)
        stack = np.stack([F + n for n in range(12)])
        self.same(load({"f": stack[:7], **each("@n{}", COUNT)}).points["f"],
                  np.moveaxis(stack[:7], 0, -1))
        self.assertEqual(len(times(read(write("g.h5", {"f": stack, "@nxyz": COUNT})))), 12)

    def test_halos(self):
        padded = np.pad(F, 2, constant_values=999)
        lists = [START[a] + STEP[a] * np.arange(-2, COUNT[a] + 2) for a in range(3)]
        for stated in ({"@origin": START, "@spacing": STEP}, {"@lower": START, "@upper": LAST},
                       {"@lower": START - 2 * STEP, "@upper": LAST + 2 * STEP, "@spacing": STEP},
                       each("{}", lists),
                       each("{}", np.meshgrid(*lists[::-1], indexing="ij")[::-1])):
            with self.subTest(list(stated)):
                self.check(load({"f": padded, "@nghost": 2, "@nxyz": COUNT, **stated}), POINTS)
        self.check(load({"f": F, "@nghost": 2, "@nxyz": COUNT, **each("{}", lists)}), POINTS)
        whole = load({"f": padded, "@nghost": 2})
        self.same(whole.points["f"], padded)
        self.assertIn("StoredGhostLayers", whole.notes)

    def test_halos_of_ops(self):
        def dat(name, values, above=2):
            return {name: np.pad(values, [(2, above)] * 3, constant_values=999),
                    name + "@size": COUNT, name + "@d_m": [-2] * 3, name + "@d_p": [above] * 3}
        self.check(load(dat("b/f", F, 3)), INDICES)
        k, j, i = np.indices(F.shape) * 1.
        contents = dat("b/f", F)
        k2, j2, i2 = np.indices(contents["b/f"].shape) - 2.
        for n, values in enumerate([i2 + j2 / 4, j2, k2]):
            contents.update({**dat(f"b/x{n}_B0", F), f"b/x{n}_B0": values})
        self.close(load(contents).positions, np.stack([i + j / 4, j, k], -1))

    def test_faces_lie_along_the_axis_of_their_centres(self):
        def attach(file, name):
            file[name] = F.transpose(0, 2, 1)
            for axis, scale in zip(file[name].dims, ("x1f", "x2", "x3")):
                file[scale].make_scale()
                axis.attach_scale(file[scale])
        self.check(load({"x1": [4, 6, 8], "x1@axis": "Z", "x1f": POINTS[2], "x2": POINTS[0],
                         "x2@axis": "X", "x3": POINTS[1], "x3@axis": "Y", "f": attach}), POINTS)


class Compounds(Case):
    def compound(self, names, forms):
        values = np.zeros(F.shape, list(zip(names, forms)))
        for n, name in enumerate(names):
            values[name] = F + 1000 * n
        return values

    def test_members_are_fields(self):
        names = "rho", "mu", "lambda"
        for forms in ["<f4"] * 3, [">i2"] * 3, ["f4", "i4", ">f8"]:
            for storage in {}, dict(chunks=(3, 3, 4), compression="gzip", shuffle=True):
                for is_reference in False, True:
                    points = load({"data": dataset(self.compound(names, forms), **storage)},
                                  ReferencePath=is_reference, Stride=[2, 1, 1]).points
                    for n, name in enumerate(names):
                        self.same(points[name], F[..., ::2] + 1000 * n)

    def test_a_member_that_was_never_written(self):
        def make(file, name):
            values = self.compound("pq", ["f4"] * 2)
            file.create_dataset(name, F.shape, values.dtype, chunks=(2, 5, 6))[:2] = values[:2]
        self.same(load({"data": make}).points["q"], np.where(F < 200, F + 1000, np.nan))

    def test_components_stay_together(self):
        for names in ["x", "z"], ["vx", "vy", "vz"], ["u", "v", "w"], ["f0", "f1"]:
            reader = read(write(names[0] + ".h5", {"f": self.compound(names, ["f4"] * 3)}))
            self.same(Whole(reader).points["f"], F[..., None] + 1000 * np.arange(len(names)))
            self.assertEqual(list(reader.fields["f"]["component_names"]), names)


class Codes(Placed):
    def test_pflotran(self):
        cube, faces = formula(4, 4, 4), [np.arange(5.) * n for n in (1, 2, 3)]
        contents = {f"Coordinates/{a} [m]": values for a, values in zip("XYZ", faces)}
        for stated in [0.5], [0.5, 2, 10]:
            reader = read(write(f"{len(stated)}.h5", {
                **contents, **{f"Time:  {t:.5E} y/P [Pa]": cube.T + t for t in stated}}))
            self.check(Whole(reader), faces, cube + 0.5, True, "P [Pa]")
            self.assertEqual(times(reader), stated)

    def test_osiris(self):
        self.check(load({"f": F, "@XMIN": [-9.] * 3, "@XMAX": [9.] * 3,
                         **{f"AXIS/AXIS{a + 1}": [START[a], END[a]] for a in range(3)}}),
                   FACES, on_cells=True)

    def test_odim(self):
        contents = {"what@object": "COMP", "where@xscale": 2., "where@yscale": 3.,
                    "dataset1/data1/data": F[0].astype("u1"), "dataset1/what@gain": 0.5,
                    "dataset1/what@offset": -32., "dataset1/data1/what@nodata": 45.}
        self.check(load(contents), [2 * np.arange(7), 3 * np.arange(6)],
                   np.where(F == 45, np.nan, F / 2 - 32)[:1, ::-1], True, "data")
        self.check(load({**contents, "dataset1/where@rscale": 250.}),
                   [250 * np.arange(7), 72 * np.arange(6)],
                   np.where(F == 45, np.nan, F / 2 - 32)[:1], True, "data")

    def test_neon(self):
        at = "SITE/Reflectance/"
        whole = load({at + "f": F.transpose(1, 2, 0).astype("i2"), at + "f@Scale_Factor": 8.,
                      at + "f@Data_Ignore_Value": 0.,
                      at + "Metadata/Spectral_Data/Wavelength": [400., 410, 420, 430],
                      at + "Metadata/Coordinate_System/Map_Info": "UTM, 1, 1, 30, 70, 2, 2,18,N"})
        self.check(whole, [30 + 2 * np.arange(7), 60 + 2 * np.arange(6), 395 + 10 * np.arange(5)],
                   np.where(F == 0, np.nan, F / 8)[:, ::-1], True)

    def test_oceananigans(self):
        lists = [START[a] + STEP[a] * np.arange(-1, COUNT[a] + 1) for a in range(3)]
        for halo, names in (1, ["xC", "yC", "zC"]), (0, ["xᶜᵃᵃ", "yᵃᶜᵃ", "z/cᵃᵃᶜ"]):
            contents = {**each("grid/N{}", COUNT), **each("grid/H{}", [1] * 3),
                        **{"grid/" + name: values for name, values in zip(names, lists)}}
            for cycle, time in (0, 0.), (20, 1.5):
                contents[f"timeseries/t/{cycle}"] = time
                contents[f"timeseries/T/{cycle}"] = np.pad(F + time, halo, constant_values=999)
            reader = read(write(f"{halo}.jld2", contents))
            self.assertEqual(times(reader), [0, 1.5])
            self.check(Whole(reader, 1.5), POINTS, F + 1.5, name="T")


main()
