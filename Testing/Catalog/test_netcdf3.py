"""netCDF-3, against the files that libnetcdf writes."""
import os
import pathlib

import netCDF4
import numpy as np

from harness import Case, Refusal, Whole, main, read, times
from netcdf import CLASSIC_FORMATS, write_netcdf
from samples import F, formula

STEPS = np.stack([F + 1000 * step for step in range(3)])


def write_run(form="NETCDF3_CLASSIC"):
    return write_netcdf("run.nc", {
        "time(time)": [0, 0.5, 2], "x(x)": 2.0 * np.arange(6),
        "label(z)": np.array(list(b"abcd"), "S1"),
        "fixed(z y x)": F.astype("f4"), "odd(time row column)": STEPS[:, 0, :3, :3].astype("i2"),
        "u(time z y x)": (STEPS, dict(units="m/s", range=np.int16([1, -2, 3])))}, form, title="run")


class NetCDF3(Case):
    def test_each_format_with_fixed_and_record_variables(self):
        for form in CLASSIC_FORMATS:
            for age in 0, 100:
                os.utime(write_run(form), (os.path.getmtime("run.nc") - age,) * 2)
                reader = read("run.nc")
                self.assertEqual(times(reader), [0, 0.5, 2])
                whole = Whole(reader, 2)
                self.same(whole.points["u"], F + 2000)
                self.same(whole.points["fixed"], F)
                self.same(whole.axes[0], 2 * np.arange(6))
                self.same(whole.field["u/range"], [1, -2, 3])
                self.assertEqual((whole.field["title"], whole.field["u/units"]), (["run"], ["m/s"]))
                self.assertEqual(whole.costs["u"][0]["path"], "direct")
                reader.Grid, reader.Stride = "odd", [2, 1, 1]
                self.same(Whole(reader, 0.5).points["odd"], STEPS[1, :1, :3, :3:2])
                reader.reload()

    def test_every_type(self):
        types = "i1 i2 i4 f4 f8 u1 u2 u4 i8 u8".split()
        whole = Whole(read(write_netcdf(
            "types.nc", {f"{name}(z y x)": (F % 100).astype(name) for name in types},
            "NETCDF3_64BIT_DATA")))
        for name in types:
            self.same(whole.points[name], F % 100)
            self.assertEqual(whole.points[name].dtype, name)

    def test_a_lone_record_variable_is_not_padded(self):
        values = formula(3, 3, 5).astype("i2")
        path = write_netcdf("z.nc", {"f(z y x)": values}, "NETCDF3_CLASSIC", unlimited="z")
        self.same(Whole(read(path)).points["f"], values)

    def test_an_unknown_number_of_records_comes_from_the_size(self):
        path = pathlib.Path(write_run())
        path.write_bytes(b"CDF\1" + b"\xff" * 4 + path.read_bytes()[8:])
        self.assertEqual(times(read(path)), [0, 0.5, 2])

    def test_a_variable_of_over_four_gigabytes(self):
        with netCDF4.Dataset("big.nc", "w", format="NETCDF3_64BIT_OFFSET") as file:
            file.set_fill_off()
            for axis in "zyx":
                file.createDimension(axis, 1100)
            file.createVariable("f", "f4", tuple("zyx"))[-4:, -5:, -6:] = F
        self.same(Whole(read("big.nc", Region=[1094, -1, 1095, -1, 1096, -1])).points["f"], F)

    def test_a_writer_may_add_records_but_not_move_them(self):
        reader = read(write_run())
        times(reader)
        with netCDF4.Dataset("run.nc", "a") as file:
            file["u"][3] = F
        self.same(Whole(reader, 0.5).points["u"], F + 1000)
        with netCDF4.Dataset("run.nc", "a") as file:
            file.history = "long" * 1000
        self.refused(reader, "run.nc", "reload", time=2)

    def test_truncated_files(self):
        for form in CLASSIC_FORMATS:
            whole = pathlib.Path(write_run(form)).read_bytes()
            for length in *range(4, len(whole) - 4, 97), len(whole) - 4:
                pathlib.Path("cut.nc").write_bytes(whole[:length])
                self.refused(read("cut.nc"), "cut.nc", "truncated")

    def test_a_damaged_header_is_read_or_refused(self):
        whole, chance = pathlib.Path(write_run()).read_bytes(), np.random.default_rng(3)
        refusals = 0
        for _ in range(200):
            damaged = bytearray(whole)
            damaged[chance.integers(4, 480)] = chance.choice([0, 1, 0x7f, 0xff])
            pathlib.Path("bad.nc").write_bytes(damaged)
            reader = read("bad.nc")
            try:
                Whole(reader)
            except Refusal as refusal:
                self.assertIn("bad.nc", str(refusal))
                refusals += 1
            reader.reload()
        self.assertGreater(refusals, 20)


main()
