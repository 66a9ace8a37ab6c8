"""Files that are joined by time and by variable."""
import datetime

import cftime
import numpy as np

from harness import Case, Whole, main, read, times
from netcdf import write_netcdf
from samples import F, write


def write_timed(path, values, units, first=0, name="u", **attributes):
    return write_netcdf(path, {
        "time(time)": (values, dict(units=units, **attributes)),
        f"{name}(time z y x)": np.stack([F + 1000 * (first + n) for n in range(len(values))])})


class Times(Case):
    def test_each_file_has_its_own_epoch(self):
        reader = read([write_timed(f"day{n}.nc", [0, 6, 12, 18], f"hours since 2009-01-0{n + 1}",
                                   4 * n, calendar="standard") for n in (2, 0, 1)])
        self.assertEqual(times(reader), list(range(0, 72, 6)))
        whole = Whole(reader, 54)
        self.same(whole.points["u"], F + 9000)
        self.assertEqual((whole.field["time_units"], whole.field["time_calendar"], whole.warnings),
                         (["hours since 2009-01-01"], ["standard"], []))

    def test_every_calendar_against_cftime(self):
        first = "days since 1500-02-01"
        later = ("hours since 1582-10-04 06:00", "minutes since 1582-10-15T00:00:30Z",
                 "days since 1700-3-1", "seconds since 2000-02-28 12:00:00.5 -06:00")
        for calendar in ("standard", "Gregorian", "proleptic_gregorian", "julian", "NOLEAP",
                         "365_day", "all_leap", "366_day", "360_day"):
            reader = read([write_timed(f"t{n}.nc", [2], units, calendar=calendar)
                           for n, units in enumerate((first, *later))])
            wanted = [(cftime.num2date(2, units, calendar.lower())
                       - cftime.num2date(0, first, calendar.lower())) / datetime.timedelta(1)
                      for units in (first, *later)]
            self.close(times(reader), wanted, 1e-14)
            reader.reload()

    def test_months(self):
        reader = read([write_timed(f"m{n}.nc", [0.5], f"months since {start}")
                       for n, start in enumerate(("1998-11-01", "1999-02-01"))])
        self.assertEqual(times(reader), [0.5, 3.5])

    def test_calendars_that_differ(self):
        self.warned(read([write_timed("a.nc", [0], "days since 2000-1-1", calendar="360_day"),
                          write_timed("b.nc", [1], "days since 2001-1-1", calendar="noleap")]),
                    "b.nc", "cannot be converted")

    def test_a_file_that_is_still_empty(self):
        paths = [write(f"s{n}.h5", {"f": F, "@time": 10 + n / 4}) for n in range(3)]
        reader = read(paths + [write("s3.h5", {"@code": "mine"})])
        self.assertEqual(times(reader), [10, 10.25, 10.5])
        self.warned(reader, "s3.h5", "no field")

    def test_a_half_written_file(self):
        whole = {"VTKHDF@Type": "ImageData", "VTKHDF@WholeExtent": [0, 5, 0, 4, 0, 3],
                 "VTKHDF/PointData/f": F}
        reader = read([write("v0.h5", whole), write("v1.h5", whole),
                       write("v2.h5", {"VTKHDF@Type": "ImageData"})])
        self.assertEqual(times(reader), [0, 1])
        self.warned(reader, "v2.h5", "WholeExtent")

    def test_decimals_in_names(self):
        wanted = [0.125, 0.25, 0.5, 1.25]
        reader = read([write(f"t{time}.h5", {"f": F + time}) for time in wanted])
        self.assertEqual(times(reader), wanted)
        self.same(Whole(reader, 0.25).points["f"], F + 0.25)


class Variables(Case):
    def write_variables(self, numbers, time):
        return [write(f"u{axis}_000{n}.h5", {f"u{axis}": (a + 1) * F + n, **time(n, a)})
                for n in numbers for a, axis in enumerate("xyz")]

    def test_a_file_for_each_variable(self):
        for time, wanted in ((lambda n, a: {}, [1, 2]), (lambda n, a: {"@time": 0}, [1, 2]),
                             (lambda n, a: {"@time": np.float32(n / 10) if a else n / 10},
                              [0.1, 0.2])):
            reader = read(self.write_variables((1, 2), time))
            self.close(times(reader), wanted)
            whole = Whole(reader, step=1)
            self.same([whole.points[f"u{axis}"] for axis in "xyz"], [F + 2, 2 * F + 2, 3 * F + 2])
            self.assertEqual(whole.warnings, [])
            reader.reload()

    def test_one_step(self):
        for time, wanted in (lambda n, a: {}, []), (lambda n, a: {"@time": 2.5}, [2.5]):
            reader = read(self.write_variables([7], time))
            self.assertEqual((times(reader), len(Whole(reader).points)), (wanted, 3))
            reader.reload()

    def test_a_pattern(self):
        self.write_variables((1, 2, 3), lambda n, a: {})
        reader = read("u[xz]_*.h5")
        self.assertEqual((times(reader), list(reader.fields)), ([1, 2, 3], ["ux", "uz"]))
        self.refused(read("v?.h5"), "v?.h5", "No such file")
        self.same(Whole(read(write("a[1].h5", {"f": F}))).points["f"], F)

    def test_variables_that_are_cut_at_other_times_and_one_with_no_time(self):
        days = "days since 2000-1-1"
        reader = read([write_timed("ta_1.nc", [0, 1, 2], days, name="ta"),
                       write_timed("ua_1.nc", [0], days, name="ua"),
                       write_timed("ua_2.nc", [0, 24], "hours since 2000-1-2", 1, name="ua"),
                       write_netcdf("mask_1.nc", {"mask(z y x)": -F})])
        self.assertEqual(times(reader), [0, 1, 2])
        whole = Whole(reader, 2)
        self.same([whole.points[name] for name in ("ta", "ua", "mask")], [F + 2000, F + 2000, -F])

    def test_a_restart_replaces_only_the_times_that_it_has(self):
        reader = read([write_timed("run_1.nc", [0, 1, 2, 3], "s"),
                       write_timed("run_2.nc", [2, 2.5, 4], "s", 10)])
        self.assertEqual(times(reader), [0, 1, 2, 2.5, 3, 4])
        whole = Whole(reader, 2)
        self.same(whole.points["u"], F + 10000)
        self.assertRegex(" ".join(whole.warnings), "run_2.nc replaces .* overlap in time")


main()
