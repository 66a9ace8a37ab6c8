"""Axes, types, names, time and storage in files that follow no convention."""
import h5py
import numpy as np

from harness import Case, Whole, is_offered, main, read, times
from samples import F, dataset, formula, write

VECTOR = np.stack([F + 1000 * c for c in range(3)], axis=-1)


def load(contents, time=None, **properties):
    return Whole(read(write("f.h5", contents), **properties), time)


def labelled(values, *labels):
    def make(file, name):
        for axis, label in zip(file.create_dataset(name, data=values).dims, labels):
            axis.label = label
    return make


class Axes(Case):
    def test_axis_order(self):
        reader = read(write("f.h5", {"f": F}))
        self.assertIn("Guessed axis order: zyx", Whole(reader).notes)
        for order, dimensions, value in ("zyx", (6, 5, 4), 321), ("XYZ", (4, 5, 6), 123):
            reader.AxisOrder = order
            whole = Whole(reader)
            self.assertEqual((whole.dimensions, whole.points["f"][3, 2, 1]), (dimensions, value))
        reader.AxisOrder = "xxz"
        self.refused(reader, "f.h5", "AxisOrder is xxz")

    def test_any_order_of_five_axes(self):
        random = np.random.default_rng(4)
        full = np.stack([formula(9, 8, 7)[..., None] + [0, 0.25, 0.5] + 1e4 * t for t in range(2)])
        for trial in range(24):
            order = random.permutation(5)
            stored = full.transpose(order).astype(">f8" if trial % 2 else "<f4")
            chunks = tuple(int(random.integers(1, n + 1)) for n in stored.shape)
            storage = [{}, dict(chunks=chunks),
                       dict(chunks=chunks, compression="gzip", shuffle=True)][trial % 3]
            whole = load({"f": dataset(stored, **storage)}, 1,
                         AxisOrder="".join("tzyxc"[d] for d in order),
                         Region=[1, -1, 0, 6, 0, -1], Stride=[1, 2, 1])
            self.same(whole.points["f"], full[1, :, :7:2, 1:])

    def test_a_large_transposition(self):
        values = formula(160, 150, 140).astype("f4")
        self.same(load({"f": values.T.copy(), "f@axes": "x:y:z"}, Threads=2).points["f"], values)

    def test_the_file_names_its_axes(self):
        for contents in ({"f": labelled(F.T, "x", "y", "z")},
                         {"f": F.T, "f@axes": np.bytes_("X, Y, Z")},
                         {"f": F.T, "f@dimorder": "xspace,yspace,zspace"},
                         {"f": F.T, "@axes": ["x", "y", "z"]},
                         {"f": F.T, "x": range(6), "y": range(5), "z": range(4)}):
            self.same(load(contents).points["f"], F)

    def test_two_dimensions(self):
        self.same(load({"f": F[0]}).points["f"], F[:1])
        self.assertEqual(load({"f": labelled(F[0], "x", "z")}).dimensions, (5, 1, 6))
        self.assertEqual(load({"f": F[0]}, Centering="Cells").dimensions, (7, 6, 1))

    def test_components(self):
        self.same(load({"f": VECTOR}).points["f"][3, 2, 1], [321, 1321, 2321])
        self.same(load({"f": F[..., None]}).points["f"], F)
        self.same(load({"f": labelled(np.moveaxis(VECTOR, 3, 0), "component")}).points["f"], VECTOR)

    def test_siblings_with_a_stride(self):
        big = formula(64, 64, 64)
        whole = load({f"E/{name}": big + c for c, name in enumerate("xyz")}, Stride=[4, 4, 4])
        self.same(whole.points["E"], big[::4, ::4, ::4, None] + [0, 1, 2])

    def test_an_ambiguous_shape_asks_for_a_setting(self):
        reader = read(write("f.h5", {"f": np.stack([F] * 7)}))
        self.refused(reader, "f.h5", "(7, 4, 5, 6)", "AxisOrder")
        self.assertTrue(is_offered("f.h5"))
        reader.AxisOrder = "tzyx"
        self.assertEqual(len(times(reader)), 7)

    def test_tables_are_declined(self):
        self.assertFalse(is_offered(write("mesh.h5",
                                          {"points": np.ones((100, 3)), "id": range(100)})))


class Values(Case):
    def test_complex_numbers(self):
        for names, form in (("r", "i"), "<f8"), (("real", "imag"), ">f4"), (("im", "re"), "<f4"):
            values = np.zeros(F.shape, [(name, form) for name in names])
            for name in names:
                values[name] = F + (3 if name[0] == "r" else 4)
            for storage in {}, dict(chunks=(3, 3, 4), compression="gzip", shuffle=True):
                self.same(load({"f": dataset(values, **storage)}).points["f"],
                          F[..., None] + [3, 4])

    def test_halves_booleans_enums_and_long_doubles(self):
        halves = np.arange(65536, dtype="u2").view("f2").reshape(16, 64, 64)
        self.same(load({"f": halves.astype(">f2")}).points["f"], halves.astype("f4"))
        phases = h5py.enum_dtype({"solid": 0, "gas": 1}, basetype=">i2")
        points = load({"b": F > 99, "e": dataset(F.astype(int) % 2, dtype=phases),
                       "l": F.astype("g")}).points
        for name, wanted in ("b", F > 99), ("e", F % 2), ("l", F):
            self.same(points[name], wanted)

    def test_names_are_short_and_unique(self):
        self.assertEqual(set(load({"a/rho/data": F, "b/p/data": F}).points), {"rho", "p"})
        self.assertEqual(set(load({"s/ions/n": F, "s/gas/n": F, "s/phi": F}).points),
                         {"ions/n", "gas/n", "phi"})

    def test_stored_ghost_layers(self):
        contents = {"f": np.pad(F, [(0, 0), (2, 2), (1, 1)], constant_values=-1),
                    "x": np.arange(-1, 7) * 2}
        whole = load(contents, StoredGhostLayers=[1, 2, 0])
        self.same(whole.points["f"], F)
        self.same(whole.axes[0], np.arange(6) * 2)
        self.refused(read("f.h5", StoredGhostLayers=[4, 0, 0]), "none of its 8 samples")

    def test_what_is_left_out_is_listed(self):
        notes = load({"f": F, "title": "text", "list": [1, 2], "six": np.ones((2,) * 6)}).notes
        for name in "/title", "/list", "/six", "Guessed centring", "Guessed geometry":
            self.assertIn(name, notes)


class Time(Case):
    def check(self, files, wanted, offsets, name="f"):
        reader = read(files)
        self.assertEqual(times(reader), wanted)
        for time, offset in zip(wanted, offsets):
            self.same(Whole(reader, time).points[name], F + offset)

    def test_numbered_groups(self):
        steps = {2: 0.2, 10: 1, 100: 10}
        for group in "Step#{}", "data/{}", "run/t{:05}", "fields_{}":
            contents = {group.format(n) + "/f": F + n for n in steps}
            self.check(write("f.h5", contents), list(steps), steps)
            for place in "@Time", "/time", "/f@time":
                stated = {group.format(n) + place: time for n, time in steps.items()}
                self.check(write("f.h5", {**contents, **stated}), list(steps.values()), steps)
        self.check(write("f.h5", {"t=0.25/f": F, "t=0.5/f": F + 1, "t=1e+01/f": F + 2}),
                   [0.25, 0.5, 10], range(3))
        self.check(write("f.h5", {"f_0010": F, "f_0020": F + 1}), [10, 20], range(2))

    def test_levels_and_components_are_not_steps(self):
        reader = read(write("f.h5", {"level_0/f": F, "level_1/f": F, "B1": F, "B2": F}))
        self.assertEqual((times(reader), len(Whole(reader).points)), ([], 4))

    def test_a_movie_of_planes(self):
        reader = read(write("f.h5", {"f": F, "time": [0.5, 1, 2, 4]}))
        self.assertEqual(times(reader), [0.5, 1, 2, 4])
        self.same(Whole(reader, 2).points["f"], F[2:3])

    def test_a_volume_with_as_many_planes_as_there_are_steps(self):
        stored = [0.5, 1, 2, 4]
        self.check(write("a.h5", {"f": np.stack([F] * 4), "mask": F + 5, "time": stored}),
                   stored, [5] * 4, "mask")
        self.check(write("b.h5", {"time": stored, **{f"step_{n}/f": F + n for n in range(4)}}),
                   stored, range(4))

    def test_a_time_axis_beside_a_static_field(self):
        path = write("f.h5",
                     {"f": np.stack([F, F + 1, F + 2]), "mask": F + 5, "time": [0.5, 0.75, 2]})
        self.check(path, [0.5, 0.75, 2], range(3))
        self.check(path, [0.5, 0.75, 2], [5] * 3, "mask")

    def test_a_series_takes_its_own_times(self):
        files = [write(f"out_{n}.h5", {"f": F + n, "@time": t}) for n,
                 t in ((100, 10), (10, 1), (2, 0.2))]
        self.check(files, [0.2, 1, 10], [2, 10, 100])

    def test_a_restart_replaces_the_steps_that_it_repeats(self):
        def part(name, offset, values):
            return write(name, {"f": np.stack([F + offset] * len(values)), "time": values})
        for names in ("run_1.h5", "run_2.h5"), ("run.h5", "restart.h5"):
            files = [part(names[1], 7, [1.5, 3, 4]), part(names[0], 0, [0, 1, 2, 3])]
            self.check(files, [0, 1, 1.5, 2, 3, 4], [0, 0, 7, 0, 7, 7])


main()
