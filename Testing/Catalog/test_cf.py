"""netCDF's conventions, in netCDF-4 and netCDF-3. libnetcdf writes the files."""
import netCDF4
import numpy as np

from harness import Case, Whole, main, read, times
from netcdf import write_netcdf
from samples import F, dataset, formula, write

FORMS = "NETCDF4", "NETCDF3_64BIT_OFFSET"
STEPS = np.stack([F, F + 1000])
AXES = {"x(x)": np.arange(6.0), "y(y)": np.arange(5.0), "z(z)": np.arange(4.0)}
DAYS = dict(units="days since 2000-01-01")


def each_form(variables, **options):
    for form in FORMS:
        reader = read(write_netcdf("cf.nc", variables, form), **options)
        yield reader
        reader.reload()


class Missing(Case):
    def check(self, stored, attributes, wanted):
        stored = np.ma.resize(stored, (2, len(wanted)))
        for reader in each_form({"f(y x)": (stored, attributes)}):
            self.close(Whole(reader).points["f"][0, 0], wanted)

    def test_the_default_fill(self):
        self.check(np.ma.array([1, 2, 3], "f4", mask=[0, 1, 0]), {}, [1, np.nan, 3])
        self.check(np.int16([10, -32767, 30]), dict(scale_factor=0.5), [5, np.nan, 15])
        self.check(np.int8([10, -127, 30]), dict(scale_factor=0.5), [5, -63.5, 15])

    def test_plain_integers_keep_their_type(self):
        for reader in each_form({"f(z y x)": F.astype("i4")}):
            self.assertEqual(Whole(reader).points["f"].dtype, "i4")

    def test_ranges(self):
        nan = np.nan
        self.check(np.int16([0, 4094, 4095, -1]),
                   dict(_Unsigned="true", valid_range=np.int16([0, 4094])), [0, 4094, nan, nan])
        self.check(np.int16([1, -3, -2]), dict(_Unsigned="true", valid_range=np.int16([0, -3])),
                   [1, 65533, nan])
        self.check(np.int16([-1, 0, 100, 101]),
                   dict(scale_factor=np.float32(0.1), valid_range=np.float32([0, 10])),
                   [nan, 0, 10, nan])
        self.check(np.int16([-1, 0, 100, 101]),
                   dict(scale_factor=0.1, valid_range=np.int32([0, 100])), [nan, 0, 10, nan])
        self.check(np.int8([0, -2, -1]), dict(valid_range=np.int16([0, 254])), [0, 254, nan])
        self.check(np.float32([0.1, 0.2, 0]), dict(valid_max=0.1), [0.1, nan, 0])

    def test_many_missing_values(self):
        self.check(np.arange(7.0), dict(missing_value=np.arange(1.0, 6)), [0, *[np.nan] * 5, 6])
        for kind in "i2", "f4":
            self.check(np.arange(90, dtype=kind), dict(missing_value=np.arange(89, 0, -2, kind)),
                       np.where(np.arange(90) % 2, np.nan, np.arange(90)))

    def test_a_variable_that_ends_early_is_padded(self):
        with netCDF4.Dataset(write_netcdf("z.nc", {**AXES, "f(z y x)": F}, unlimited="z"),
                             "a") as file:
            file.createVariable("short", "i2", tuple("zyx"))[:3] = F[:3]
        self.same(Whole(read("z.nc")).points["short"], np.where(F < 300, F, np.nan))


class Time(Case):
    def test_a_record_whose_time_was_never_written_is_no_step(self):
        for unwritten in np.ma.array([0, 1, 2.0], mask=[0, 0, 1]), [0, 1, 1e20]:
            fill = dict(_FillValue=1e20) if isinstance(unwritten, list) else {}
            for reader in each_form({"time(time)": (unwritten, {**DAYS, **fill}),
                                     "f(time z y x)": np.stack([F] * 3)}):
                self.assertEqual(times(reader), [0, 1])

    def test_variables_in_other_units_share_their_steps(self):
        for reader in each_form({"day(day)": ([0, 1], DAYS), "a(day z y x)": STEPS,
                                 "hour(hour)": ([0, 24], dict(units="hours since 2000-1-1 0:0")),
                                 "b(hour z y x)": -STEPS}):
            self.assertEqual(times(reader), [0, 1])
            self.same(Whole(reader, 1).points["b"], -F - 1000)

    def test_times_that_are_not_the_dimensions_own(self):
        for name, attributes in (("time_centered", dict(standard_name="time")), ("XTIME", {}),
                                 ("t", dict(units="days since 00:00:00 UTC"))):
            for reader in each_form({f"{name}(record)": ([3, 5], attributes),
                                     "f(record z y x)": STEPS}):
                self.assertEqual(times(reader), [3, 5])
                self.same(Whole(reader, 5).points["f"], F + 1000)

    def test_a_single_time(self):
        for reader in each_form({"when()": (7.5, dict(standard_name="time")), "f(z y x)": F}):
            self.assertEqual(times(reader), [7.5])


class Axes(Case):
    def test_a_member_of_an_ensemble(self):
        values = np.stack([STEPS, -STEPS, 2 * STEPS], axis=1)
        for axis in "member", "perturbation":
            for reader in each_form({"time(time)": [0, 6], f"T(time {axis} lev lat lon)": values}):
                self.same(Whole(reader, 6).points["T"], F + 1000)
                self.assertIn("ExtraIndex", Whole(reader).notes)
                reader.ExtraIndex = 1
                self.same(Whole(reader, 6).points["T"], -F - 1000)
                reader.ExtraIndex = 3
                self.refused(reader, "ExtraIndex is 3", "0 to 2")

    def test_without_a_time_axis_the_extra_one_gives_the_steps(self):
        for axis in "month", "season":
            for reader in each_form({f"{axis}({axis})": [1, 7], f"u({axis} level lat lon)": STEPS}):
                self.assertEqual(times(reader), [1, 7])
                self.same(Whole(reader, 7).points["u"], F + 1000)

    def test_one_unnamed_axis_holds_components(self):
        vector = np.stack([F, -F, 2 * F], axis=-1)
        path = write("v.h5", {"v": vector.T[None], "v@DIMENSION_LABELS": ["t", "", "x", "y", "z"]})
        self.same(Whole(read(path)).points["v"], vector)

    def test_a_variable_with_the_name_of_a_dimension(self):
        for reader in each_form({"z(z y x)": F}):
            self.same(Whole(reader).points["z"], F)


class Positions(Case):
    def test_coordinates_and_bounds_are_not_the_default(self):
        j, i = np.indices((5, 6), float)
        corners = np.ones((5, 6, 4))
        for reader in each_form({
                "lon(j i)": (i + j * j, dict(units="degrees_east", bounds="corners_x")),
                "lat(j i)": (j + i * i, dict(units="degrees_north", bounds="corners_y")),
                "corners_x(j i n)": corners, "corners_y(j i n)": corners,
                "tos(time j i)": (STEPS[:, 0], dict(coordinates="lon lat"))}):
            whole = Whole(reader)
            self.same(whole.points["tos"], F[:1])
            self.assertEqual(whole.kind, "curved")

    def test_planes_that_change_along_one_axis(self):
        j, i = np.indices((5, 6), float)
        for reader in each_form({"x(nj ni)": 100 + 30 * i, "y(nj ni)": 200 + j * j,
                                 "f(nt nj ni)": STEPS[:, 0]}):
            whole = Whole(reader)
            self.same(whole.axes[0], 100 + 30 * i[0])
            self.same(whole.axes[1], 200 + j[:, 0] ** 2)

    def test_cells_take_their_faces_from_bounds(self):
        for reader in each_form({"depth(depth)": ([5, 20, 100], dict(bounds="b")),
                                 "b(depth n)": [[0, 10], [10, 30], [30, 170]],
                                 "f(depth y x)": F[:3]}, Centering="Cells"):
            self.same(Whole(reader).axes[2], [-170, -30, -10, 0])

    def test_depths_and_pressures_name_the_vertical_scale(self):
        for attributes in dict(positive="down"), dict(units="hPa"):
            for reader in each_form({"p(p)": ([0, 10, 50, 200], attributes), "f(p y x)": F}):
                self.same(Whole(reader).axes[2], [-200, -50, -10, 0])
                self.assertIn("VerticalScale", Whole(reader).notes)
                reader.VerticalScale = -0.5
                self.same(Whole(reader).axes[2], [-100, -25, -5, 0])
                self.same(Whole(reader).points["f"], F[::-1])

    def test_a_c_grid(self):
        for faces in np.arange(6) - 0.5, np.arange(6) + 0.5, np.arange(7) - 0.5, np.arange(5) + 0.5:
            u, w = formula(len(faces), 5, 4) + faces[0], F - 50
            for reader in each_form({**AXES, "xh(xh)": faces, "zh(zh)": np.arange(4) - 0.5,
                                     "p(z y x)": F, "u(z y xh)": u, "u2(z y xh)": u,
                                     "w(zh y x)": w}):
                reader.Collocate = False
                self.assertEqual(list(Whole(reader).points), ["p"])
                reader.Collocate = True
                whole = Whole(reader)
                self.assertEqual(len(reader.meshes), 1)
                self.same(whole.axes[0], np.arange(6))
                self.same(whole.points["u"][..., 1:-1], F[..., 1:-1])
                self.same(whole.points["w"][:-1], F[:-1])

    def test_a_spacing_is_not_borrowed_and_each_axis_names_its_source(self):
        whole = Whole(read(write("f.h5", {"f": F, "@dx": 1000.0, "@x0": 7})))
        self.same(whole.spacing, [1000, 1, 1])
        self.assertIn("x is from x0 and dx; y is indices; z is indices", whole.notes)

    def test_the_vectors_of_matlab(self):
        path = write("m.mat", {"V": dataset(F, compression="gzip"), "x": np.arange(6)[:, None] / 2,
                               "y": 10.0 + np.arange(5)[None], "z": [[0.0], [1], [3], [7]]},
                     userblock_size=512)
        self.same([axis[n] for axis, n in zip(Whole(read(path)).axes, (1, 2, 3))], [0.5, 12, 7])

    def test_scales_in_fortran_order(self):
        def attach(file, _):
            for axis, (name, length) in zip(file["f"].dims, dict(p=6, q=5, r=4).items()):
                file[name] = 2.0 * np.arange(length)
                file[name].make_scale(name)
                axis.attach_scale(file[name])
        self.same(Whole(read(write("f.h5", {"f": F, "scales": attach}))).spacing, [2, 2, 2])


main()
