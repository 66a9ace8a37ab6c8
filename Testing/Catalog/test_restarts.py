"""Times that repeat or fall, within a file and between files."""
import numpy as np

from harness import Case, Whole, main, read, times
from netcdf import write_netcdf
from samples import F, write


def records(stored):
    return np.stack([F + 1000 * n for n in range(len(stored))])


def along_an_axis(path, stored):
    return write(path + ".h5", {"f": records(stored), "time": np.float64(stored)})


def in_netcdf(form):
    return lambda path, stored: write_netcdf(path + ".nc", {
        "time(time)": (stored, dict(units="days since 2000-01-01")),
        "f(time z y x)": records(stored), "g(time z y x)": -records(stored)}, form)


def in_groups(field, time, **more):
    def make(path, stored):
        contents = {}
        for n, values in enumerate(records(stored)):
            contents.update({field.format(n): values, time.format(n): float(stored[n])})
        return write(path + ".h5", {**contents, **more})
    return make


def in_vtkhdf(path, stored):
    return write(path + ".h5", {
        "VTKHDF@Type": "ImageData", "VTKHDF@WholeExtent": [0, 5, 0, 4, 0, 3],
        "VTKHDF/PointData/f": records(stored), "VTKHDF/Steps/Values": np.float64(stored)})


WRITERS = (along_an_axis, in_netcdf("NETCDF4"), in_netcdf("NETCDF3_CLASSIC"), in_vtkhdf,
           in_groups("Step#{}/Block/f/0", "Step#{}@TimeValue"),
           in_groups("step_{}/f", "step_{}@time"))


class WithinAFile(Case):
    def check(self, stored, winners, *warnings):
        for n, make in enumerate(WRITERS):
            with self.subTest(n):
                reader = read(make(f"run{n}_{len(stored)}", stored))
                self.assertEqual(times(reader), list(winners))
                for time, record in winners.items():
                    whole = Whole(reader, time)
                    self.same(whole.points["f"], F + 1000 * record)
                self.assertEqual(len(whole.warnings), len(warnings), whole.warnings)
                for words in warnings:
                    self.assertIn(words, " ".join(whole.warnings))

    def test_a_repeated_time(self):
        self.check([10, 20, 30, 30, 40], {10: 0, 20: 1, 30: 3, 40: 4}, "repeats the time 30")

    def test_a_falling_time(self):
        self.check([1, 2, 3, 1.5, 4], {1: 0, 1.5: 3, 2: 1, 3: 2, 4: 4}, "falls from 3 to 1.5")

    def test_two_restarts(self):
        self.check([1, 2, 3, 2, 3, 2], {1: 0, 2: 5, 3: 4}, "falls from 3 to 2", "repeats")

    def test_a_clock_that_was_never_set_loses_no_step(self):
        self.check([0, 0, 0], {0: 0, 1: 1, 2: 2})
        self.check([7, 7], {0: 0, 1: 1})

    def test_a_field_that_the_restart_lacks_is_kept(self):
        make = in_groups("step_{}/f", "step_{}@time", **{"step_1/g": -F})
        points = Whole(read(make("run", [1, 2, 2])), 2).points
        self.same([points["f"], points["g"]], [F + 2000, -F])


class BetweenFiles(Case):
    def test_a_repeat_in_one_file_keeps_the_times_of_all(self):
        reader = read([along_an_axis("run_1", [5, 6]), along_an_axis("run_2", [7, 7])])
        self.assertEqual(times(reader), [5, 6, 7])
        self.same(self.warned(reader, "run_2.h5", "repeats", time=7).points["f"], F + 1000)

    def test_files_that_overlap(self):
        reader = read([along_an_axis("run_1", [0, 1, 2, 3]), along_an_axis("run_2", [1.5, 2.5, 4])])
        self.assertEqual(times(reader), [0, 1, 1.5, 2, 2.5, 3, 4])
        whole = self.warned(reader, "run_1.h5", "run_2.h5", "overlap in time")
        self.assertIn("for shape (3, 4, 5, 6); see AxisOrder", whole.notes)

    def test_other_fields_at_other_times_are_no_overlap(self):
        other = write("g.h5", {"g": records([0, 0]), "time": [0.5, 1.5]})
        self.assertEqual(Whole(read([along_an_axis("f", [0, 1, 2]), other])).warnings, [])


main()
