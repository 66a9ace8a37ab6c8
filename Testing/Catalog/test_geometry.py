"""Where the samples of plain files lie."""
import numpy as np

from harness import Case, Whole, main, read
from samples import F, dataset, formula, write

EVEN = [1 + 0.5 * np.arange(6), 2 + 0.25 * np.arange(5), 3 + 2.0 * np.arange(4)]


def load(contents, **properties):
    return Whole(read(write("f.h5", {"run/f": F, **contents}), **properties))


def scale(axis, values):
    def attach(file, name):
        file[name] = values
        file[name].make_scale()
        file["run/f"].dims[axis].attach_scale(file[name])
    return attach


class Geometry(Case):
    def check(self, whole, kind, axes):
        self.assertEqual(whole.kind, kind)
        for got, wanted in zip(whole.axes, axes):
            self.close(got, wanted)

    def test_the_usual_spellings(self):
        for contents in (
                {"run/f@origin": [1, 2, 3], "run/f@spacing": [0.5, 0.25, 2]},
                {"run@_ORIGIN": np.array([1, 2, 3], ">f4"), "@dx_dy_dz": "0.5 0.25 2"},
                {"@x0": 1, "@Y0": [2], "@z_min": 3, "@dx": 0.5, "@DY": 0.25, "@dz": 2,
                 "@origin": "a lab"},
                {"@lower": [1, 2, 3], "@upper": [3.5, 3, 9]},
                {"Origin": [1, 2, 3], "DxDyDz": [0.5, 0.25, 2]},
                {"grid/X": EVEN[0], "grid/Y": EVEN[1], "z_coords": EVEN[2].astype("f4")},
                {"a": scale(2, EVEN[0]), "b": scale(1, EVEN[1]), "d": scale(0, EVEN[2])}):
            self.check(load(contents), "image", EVEN)

    def test_the_user_has_the_last_word(self):
        contents = {"run/f@spacing": [0, 1, 1], "a": EVEN[0], "b": EVEN[1], "d": EVEN[2],
                    "short": [0, 1, 2, 3]}
        self.check(load(contents, OverrideGeometry=1, Origin=[1, 2, 3], Spacing=[0.5, 0.25, 2]),
                   "image", EVEN)
        self.check(load(contents, Coordinates=["/a", "b", "/d"]), "image", EVEN)
        self.refused(read("f.h5"), "f.h5", "spacing is zero", "OverrideGeometry")
        self.refused(read("f.h5", Coordinates=["short", "b", "d"]), "4 coordinates", "6 samples")
        self.refused(read("f.h5", Coordinates=["none", "", ""]), "none", "not a dataset")

    def test_uneven_coordinates_give_a_rectilinear_mesh(self):
        for z, kind in ([0, 1, 3, 7], "rectilinear"), ([0, 1, 2, 3], "image"):
            self.check(load({"z": z}), kind, [range(6), range(5), z])

    def test_nearly_even_is_uneven_but_rounding_is_not(self):
        self.assertEqual(load({"x": [0, 1, 2, 3.0001, 4, 5]}).kind, "rectilinear")
        self.assertEqual(load({"x": np.linspace(100, 100.7, 6, dtype="f4")}).kind, "image")

    def test_falling_coordinates(self):
        values = formula(9, 8, 7)
        for z in np.arange(7.0)[::-1], np.arange(7.0)[::-1] ** 2:
            path = write("f.h5", {"f": dataset(values, chunks=(3, 3, 4), compression="gzip"),
                                  "x": -np.arange(9.0), "z": z})
            whole = Whole(read(path, Region=[1, -1, 0, -1, 0, -1], Stride=[3, 1, 1]))
            self.same(whole.points["f"], values[::-1, :, 7:0:-3])
            self.same(whole.axes[0], [-7, -4, -1])
            self.same(whole.axes[2], z[::-1])

    def test_faces_and_centres_of_cells(self):
        faces = [np.arange(7.0) ** 2, np.arange(6.0), -np.arange(5.0)]
        whole = load(dict(zip("xyz", faces)))
        self.check(whole, "rectilinear", [faces[0], faces[1], faces[2][::-1]])
        self.same(whole.cells["f"], F[::-1])
        self.same(load({"z": [0, 1, 3, 7]}, Centering="Cells").axes[2], [-0.5, 0.5, 2, 5, 9])

    def test_one_uneven_step_makes_all_rectilinear(self):
        reader = read([write(f"s{n}.h5", {"f": F, "z": [0, 1, 2, 3 + n]}) for n in (0, 1)])
        for n in 0, 1:
            self.check(Whole(reader, n), "rectilinear",
                       [range(6), range(5), [0, 1, 2, 3 + n]])

    def test_face_arrays_are_averaged_to_centres(self):
        faces = [np.indices(np.add((4, 5, 6), np.eye(3, dtype=int)[2 - a]))[2 - a]
                 for a in range(3)]
        centres = np.moveaxis(np.indices((4, 5, 6))[::-1], 0, -1) + 0.5
        path = write("f.h5", {f"B/{name}": values for name, values in zip("xyz", faces)})
        self.warned(read(path, Collocate=0), "staggered", "Collocate")
        self.same(Whole(read(path, Collocate=1)).points["B"], centres)
        path = write("f.h5",
                     {"rho": F, **{f"B{name}": values for name, values in zip("xyz", faces)}})
        self.same(Whole(read(path, Collocate=1)).points["By"], centres[..., 1])


main()
