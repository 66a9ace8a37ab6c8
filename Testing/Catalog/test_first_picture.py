"""What a picture does with no setting: which way is up, land, the mesh, the colour and the date."""
import cftime
import numpy as np

from harness import Case, Whole, main, read
from netcdf import write_netcdf
from samples import F, write

DEPTHS = np.array([5.0, 20, 50, 95])
MAP = {"lon(lon)": (np.arange(6) * 0.4, dict(units="degrees_east")),
       "lat(lat)": (np.arange(5) * 0.5, dict(units="degrees_north"))}
SEA = np.arange(30).reshape(5, 6) % 7 != 0


def layers(**attributes):
    return write_netcdf("sea.nc", {**MAP, "z(z)": (DEPTHS, attributes), "f(z lat lon)": F})


def colour_of(whole):
    return whole.blocks[0]["scalars"]


class Up(Case):
    def test_depths_and_pressures_are_turned_over(self):
        for attributes in dict(positive="down"), dict(positive="DOWN"), dict(units="hPa"):
            whole = Whole(read(layers(**attributes)))
            self.same(whole.axes[2], -DEPTHS[::-1])
            self.same(whole.points["f"], F[::-1])
            self.assertIn("VerticalScale", whole.notes)

    def test_heights_and_a_given_scale_are_not(self):
        self.same(Whole(read(layers(positive="up"))).axes[2], DEPTHS)
        self.same(Whole(read(layers(positive="down"), VerticalScale=1)).axes[2], DEPTHS)

    def test_a_globe_is_not_turned_twice(self):
        whole = Whole(read(layers(positive="down"), CoordinateSystem=4))
        radii = np.linalg.norm(whole.positions[:, 0, 0], axis=-1)
        self.close(6371e3 - radii, DEPTHS[::-1])

    def test_degrees_by_metres_are_stretched_in_the_display(self):
        stretch, = Whole(read(layers(positive="down"))).field["HaloBlockStretch"]
        self.assertTrue(0.17 < stretch * 90 / 2 < 0.36)
        for settings in dict(VerticalScale=-1), dict(CoordinateSystem=4):
            self.assertNotIn("HaloBlockStretch", Whole(read(layers(), **settings)).field)

    def test_so_are_those_whose_2d_degrees_make_lists(self):
        lat, lon = np.indices((5, 6)) / 2
        path = write_netcdf("a.nc", {
            "lon(y x)": (lon, dict(units="degrees_east")), "z(z)": DEPTHS,
            "lat(y x)": (lat, dict(units="degrees_north")), "f(z y x)": F})
        self.assertIn("HaloBlockStretch", Whole(read(path)).field)


class Masks(Case):
    def ocean(self):
        return write_netcdf("his.nc", {
            "time(time)": [0.0, 1], "mask_rho(eta xi)": SEA.astype("f8"), "h(eta xi)": F[0],
            "temp(time s eta xi)": np.stack([F, F + 1]), "kind(time eta xi)": np.int16(F[:2])})

    def test_land_is_missing_in_what_changes_with_time(self):
        reader = read(self.ocean())
        self.same(Whole(reader, 1).points["temp"], np.where(SEA, F + 1, np.nan))
        reader.Region, reader.Stride, reader.Grid = [1, 5, 0, 4, 0, 3], [2, 1, 1], "h"
        flat = Whole(reader).points
        self.same(flat["kind"][0], np.where(SEA, F[0], np.nan)[:, 1::2])
        self.same(flat["h"][0], F[0, :, 1::2])

    def test_the_user_chooses(self):
        self.same(Whole(read(self.ocean(), Mask="None")).points["temp"], F)
        self.same(Whole(read(self.ocean(), Mask="h")).points["temp"], np.where(F[0], F, np.nan))
        self.refused(read(self.ocean(), Mask="land"), "Mask is land", "no such array")

    def test_nemo_keeps_its_masks_in_a_file_of_their_own(self):
        wet, other = F % 3 != 1, F % 4 != 1
        masks = write_netcdf("mesh_mask.nc", {"tmask(t z y x)": np.int8([wet]), "e1t(t y x)": F[:1],
                                              "umask(t z y x)": np.int8([other])}, unlimited="t")
        for grid, marks in ("T", wet), ("U", other):
            path = write_netcdf(f"run_grid_{grid}.nc", {
                "time(time)": ([5.0], dict(units="days since 2000-01-01")),
                "q(time z y x)": [F], "top(time y x)": F[:1]})
            self.same(Whole(read([path, masks], Grid="q")).points["q"], np.where(marks, F, np.nan))
            flat = Whole(read([path, masks], Grid="top")).points
            self.same(flat["top"], np.where(marks, F, np.nan)[:1])
            self.same(flat["e1t"], F[:1])


class Choices(Case):
    def test_the_mesh_changes_with_time_and_is_solid_before_it_is_large(self):
        still = {"map(v u)": np.ones((40, 40)), "rock(k j i)": np.ones((7, 7, 7))}
        flat = {"time(time)": [0.0, 1], "rain(time b a)": np.ones((2, 20, 20))}
        for variables, wanted in ((still, "rock"), ({**still, **flat}, "rain"),
                                  ({**still, **flat, "air(time z y x)": [F, F]}, "air")):
            self.assertEqual(list(Whole(read(write_netcdf("a.nc", variables))).points), [wanted])

    def test_a_small_table_is_not_the_mesh(self):
        path = write("a.h5", {"image": np.ones((300, 300)), "kernel": np.ones((5, 5, 5))})
        self.assertEqual(list(Whole(read(path)).points), ["image"])

    def test_the_first_colour_is_a_real_field(self):
        y, x = np.indices((5, 6)) + F[0] / 1000
        path = write_netcdf("a.nc", {
            "time(time)": [0.0, 1], "a_lat(y x)": (y, dict(units="degrees_north")),
            "a_lon(y x)": (x, dict(units="degrees_east")), "bottom(y x)": F[0],
            "sst(time y x)": (F[:2], dict(coordinates="a_lon a_lat"))})
        self.assertEqual(colour_of(Whole(read(path))), "sst")
        self.assertEqual(colour_of(Whole(read(path, Arrays=["a_lat", "bottom"]))), "bottom")


class Dates(Case):
    def dates(self, times, units, calendar):
        reader = read(write_netcdf("a.nc", {"time(time)": (times, dict(units=units,
                                                                       calendar=calendar)),
                                            "f(time y x)": np.ones((len(times), 2, 2))}))
        dates = [step["date"] for step in reader.describe()["steps"]]
        self.assertEqual(list(Whole(reader, step=1).field["time_date"]), [dates[1]])
        return dates

    def test_every_calendar_against_cftime(self):
        times = np.sort(np.random.default_rng(3).integers(-9e9, 3e10, 200)).astype(float)
        units = "seconds since 1500-02-28 06:00"
        for calendar in ("standard", "proleptic_gregorian", "julian", "noleap", "all_leap",
                         "360_day"):
            wanted = [str(date).removesuffix(" 00:00:00").removesuffix(":00")
                      for date in cftime.num2date(times, units, calendar)]
            self.assertEqual(self.dates(times, units, calendar), wanted)

    def test_months_and_the_days_that_1582_lacked(self):
        self.assertEqual(self.dates([1.0, 13.5], "months since 1999-01-01", "standard"),
                         ["1999-02-01", "2000-02-15 12:00"])
        self.assertEqual(self.dates([0.0, 1], "days since 1582-10-04", "standard"),
                         ["1582-10-04", "1582-10-15"])


class Notes(Case):
    def test_notes_that_differ_in_a_name_share_a_whole_sentence(self):
        notes = Whole(read(write("a.h5", {"f": F, "p": 1.0, "q": 2.0, "r": 3.0}))).notes
        self.assertIn("Not a field: /p, as it is a single value. The same holds for /q, /r", notes)


main()
