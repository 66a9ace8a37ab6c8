"""H5Block files: steps, series and attributes."""
import os
import resource

import numpy as np

from harness import Case, Whole, main, read, server, times
from samples import F, formula, write


def steps(numbers, time_values=None, name="TIME", pattern="Step#{}"):
    contents = {pattern.format(n) + "/Block/f/0": F + n for n in numbers}
    for n, time in zip(numbers, time_values or []):
        contents[pattern.format(n) + "@" + name] = time
    return contents


class Steps(Case):
    def check(self, files, wanted_times, offsets):
        reader = read(files)
        self.assertEqual(times(reader), wanted_times)
        for time, offset in zip(wanted_times, offsets):
            self.same(Whole(reader, time).points["f"], F + offset)
        return reader

    def test_time_attributes_in_any_case_and_type(self):
        for name, form in ("TIME", float), ("time", str), ("TimeValue", np.atleast_1d), ("tImE",
                                                                                         float):
            path = write("t.h5", steps([2, 10, 100], [form(t) for t in (1e-10, 2e-10, 10.0)], name))
            self.check(path, [1e-10, 2e-10, 10], [2, 10, 100])

    def test_step_numbers_stand_in_for_bad_times(self):
        for bad in None, [0, 0, 0], [0, 1], [0, np.nan, 2]:
            path = write("t.h5", steps([-1, 9, 10], bad, pattern="Iter#{:05}"))
            self.check(path, [-1, 9, 10], [-1, 9, 10])

    def test_a_file_per_step(self):
        files = [write(f"B_{n:03}.h5", {"Step#0/Block/f/0": F + n, "Step#0@TIME": 0})
                 for n in (20, 0, 10)]
        self.check(files, [0, 10, 20], [0, 10, 20])
        files = [write(f"out_{n}.h5", steps([n], [t])) for n, t in ((10, 1), (100, 10), (2, 0.2))]
        self.check(files, [0.2, 1, 10], [2, 10, 100])

    def test_files_that_repeat_step_numbers_lose_none(self):
        files = [write(f"part{n}.h5", steps([0, 1])) for n in (1, 2)]
        self.check(files, [0, 1, 2, 3], [0, 1, 0, 1])

    def test_a_deleted_file_spoils_only_its_step(self):
        files = [write(f"s{n}.h5", steps([n])) for n in range(3)]
        reader = self.check(files, [0, 1, 2], [0, 1, 2])
        os.remove(files[1])
        self.refused(reader, "s1.h5", "No such file", time=1)
        self.same(Whole(reader, 0).points["f"], F)
        self.warned(read(files), "s1.h5", "No such file")

    def test_a_long_series_needs_few_descriptors(self):
        files = [write(f"many_{n}.h5", {"f": F[:1, :2, :2] + n}) for n in range(1100)]
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        for process in server().processes:
            resource.prlimit(process, resource.RLIMIT_NOFILE, (256, limits[1]))
            self.addCleanup(resource.prlimit, process, resource.RLIMIT_NOFILE, limits)
        reader = read(files)
        for n in range(1100):
            self.assertEqual(Whole(reader, step=n).points["f"][0, 0, 0], n)

    def test_a_loaded_file_can_grow(self):
        reader = self.check(write("live.h5", steps([0, 1])), [0, 1], [0, 1])
        write("live.h5", steps([2]), "a")
        reader.reload()
        self.assertEqual(times(reader), [0, 1, 2])
        self.same(Whole(reader, 2).points["f"], F + 2)


class Fields(Case):
    def test_a_tiny_vector_leaves_ranks_empty(self):
        parts = [formula(3, 3, 2) + 1000 * c for c in range(3)]
        path = write("v.h5", {f"Step#0/Block/E/{c}": part for c, part in enumerate(parts)})
        self.same(Whole(read(path, GhostLevels=2)).points["E"], np.stack(parts, axis=-1))

    def test_components_of_mixed_types(self):
        parts = [F.astype("f4"), F.astype(">i2"), F + 0.1]
        path = write("v.h5", {f"Step#0/Block/E/{c}": part for c, part in enumerate(parts)})
        self.same(Whole(read(path)).points["E"], np.stack(parts, axis=-1))

    def test_attributes_of_the_file_the_step_and_the_field(self):
        field = Whole(read(write("a.h5", {
            **steps([0], [0.5]), "@title": "run <1>", "@unit": np.bytes_("second "),
            "Step#0@n": [1, 2], "Step#0/Block/f@unit": np.frombuffer(b"V/m\0", "i1")}))).field
        self.assertEqual([field[name] for name in ("title", "unit", "f/unit")],
                         [["run <1>"], ["second"], ["V/m"]])
        self.same(field["TIME"], [0.5])
        self.same(field["n"], [1, 2])


main()
