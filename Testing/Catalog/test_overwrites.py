"""A file that changes under an open run gives its new values, or asks for a reload."""
import itertools
import os
import shutil

import h5py
import netCDF4
import numpy as np

import adios
from harness import Case, Whole, main, read, times
from netcdf import write_netcdf
from samples import F, dataset, write

STEPS = np.stack([F, F + 1000, F + 2000])


def age(path):
    """A file that was written just now is never trusted, so most faults need an older one."""
    os.utime(path, (1e9, 1e9))


def change(path, values, is_aged=True):
    with h5py.File(path, "a") as file:
        for name, value in values.items():
            file[name][...] = value
    if is_aged:
        age(path)


class NewValues(Case):
    def test_cached_chunks(self):
        for storage, is_aged in itertools.product((dict(compression="gzip"), dict(scaleoffset=0)),
                                                  (True, False)):
            path = write("f.h5", {"f": dataset(STEPS, dtype="i4", chunks=(3, 2, 5, 6), **storage),
                                  "time": [0, 1, 2]})
            age(path)
            reader = read(path, Region=[0, -1, 0, -1, 0, 1])
            self.same(Whole(reader, 0).points["f"], F[:2])
            change(path, {"f": -STEPS}, is_aged)
            self.same(Whole(reader, 1).points["f"], -STEPS[1, :2])
            reader.reload()

    def test_cached_chunks_behind_a_link(self):
        write("far.h5", {"f": dataset(STEPS, chunks=(3, 2, 5, 6), compression="gzip")})
        reader = read(write("f.h5", {"f": h5py.ExternalLink("far.h5", "f"), "time": [0, 1, 2]}))
        self.same(Whole(reader, 0).points["f"], F)
        for sign in -1, 1:
            change("far.h5", {"f": sign * STEPS})
            self.same(Whole(reader, 1).points["f"], sign * STEPS[1])

    def test_held_arrays(self):
        path = write("f.h5", {"f": F, "g": F})
        reader = read(path)
        Whole(reader)
        for n, is_aged in enumerate((True, False, False)):
            change(path, {"f": F + n + 1}, is_aged)
            self.same(Whole(reader).points["f"], F + n + 1)

    def test_the_positions_of_a_curved_mesh(self):
        j, i = np.indices((40, 50))
        path = write_netcdf("f.nc", {"f(y x)": (i + 0.0, dict(coordinates="lon lat")),
                                     "lon(y x)": (i + j / 4, dict(units="degrees_east")),
                                     "lat(y x)": (j + i / 4, dict(units="degrees_north"))})
        age(path)
        reader = read(path)
        self.assertEqual(Whole(reader).positions[0, 1, 1, 0], 1.25)
        with netCDF4.Dataset(path, "a") as file:
            file["lon"][1, 1] = 1.5
        age(path)
        self.assertEqual(Whole(reader).positions[0, 1, 1, 0], 1.5)


class NewMeaning(Case):
    def check(self, make, before, after, path):
        """The new file takes the old one's place, and keeps its inode."""
        for is_aged in True, False:
            make(path, **before)
            if is_aged:
                age(path)
            reader = read(path)
            Whole(reader)
            shutil.copyfile(make("new" + path, **{**before, **after}), path)
            if is_aged:
                age(path)
            for _ in range(2):
                self.refused(reader, path, "has changed", "reload")
            reader.reload()
            Whole(reader)
            reader.reload()

    def test_netcdf(self):
        def make(path, form, x, time, **attributes):
            return write_netcdf(path, {"x(x)": x, "time(time)": time,
                                       "f(time z y x)": (STEPS.astype("i2"), attributes)}, form)
        for form in "NETCDF4", "NETCDF3_CLASSIC":
            before = dict(form=form, x=np.arange(6.0), time=[1, 2, 3], scale_factor=1.0,
                          add_offset=0.0, _FillValue=np.int16(-1), units="m")
            for after in (dict(scale_factor=0.1), dict(add_offset=1.0), dict(units="K"),
                          dict(_FillValue=np.int16(3)), dict(x=np.arange(6.0) ** 2),
                          dict(time=[4, 5, 6])):
                with self.subTest((form, after)):
                    self.check(make, before, after, "f.nc")

    def test_steps_in_groups(self):
        def make(path, time, spacing):
            return write(path, {"Step#0/Block/f/0": F, "Step#0@TimeValue": time,
                                "Step#0/Block/f@__Spacing__": [spacing] * 3})
        for after in dict(time=2.0), dict(spacing=2.0):
            self.check(make, dict(time=1.0, spacing=1.0), after, "f.h5")

    def test_a_sidecar_and_its_coordinates(self):
        def item(shape, name):
            return f'<DataItem Dimensions="{shape}" Precision="8" Format="HDF">{name}</DataItem>'

        def make(path, time):
            with open(path, "w") as file:
                file.write(f'<Xdmf><Domain><Grid><Time Value="{time}"/>'
                           '<Topology TopologyType="3DRectMesh" Dimensions="4 5 6"/>'
                           '<Geometry GeometryType="VXVYVZ">' + item(6, "grid.h5:/x")
                           + item(5, "grid.h5:/y") + item(4, "grid.h5:/z") + '</Geometry>'
                           f'<Attribute Name="f">{item("4 5 6", "f.h5:/f")}</Attribute>'
                           '</Grid></Domain></Xdmf>')
            return path
        write("f.h5", {"f": F})
        write("grid.h5", {"x": np.arange(6.0), "y": np.arange(5.0), "z": np.arange(4.0)})
        self.check(make, dict(time=1), dict(time=2), "f.xmf")
        reader = read("f.xmf")
        Whole(reader)
        change("grid.h5", {"x": 2 * np.arange(6.0)})
        self.refused(reader, "has changed", "reload")

    def test_packing_behind_a_link(self):
        write("far.h5", {"f": F.astype("i2"), "f@scale_factor": 1.0})
        reader = read(write("f.h5", {"f": h5py.ExternalLink("far.h5", "f")}))
        self.same(Whole(reader).points["f"], F)
        write("far.h5", {"f@scale_factor": 2.0}, "a")
        self.refused(reader, "has changed", "reload")

    def test_integers_that_are_no_longer_whole(self):
        def make(file, name):
            file.create_dataset(name, F.shape, "i2", chunks=(2, 5, 6))[:2] = 1
        reader = read(write("f.h5", {"f": dataset(F, dtype="i2", chunks=(2, 5, 6))}))
        Whole(reader)
        write("f.h5", {"f": make})
        self.refused(reader, "never written", "reload")


class Appending(Case):
    def test_records_a_restart_and_attributes_that_follow_the_run(self):
        for form in "NETCDF4", "NETCDF3_CLASSIC":
            path = write_netcdf("f.nc", {"time(time)": [1, 2], "f(time z y x)": (
                STEPS[:2], dict(actual_range=[0.0, 1.0]))}, form, last_step=1)
            reader = read(path)
            for record, time in enumerate([3, 2, 1.5], times(reader).index(2) + 1):
                with netCDF4.Dataset(path, "a") as file:
                    file["f"][record], file["time"][record] = -F, time
                    file.last_step, file["f"].actual_range = record, [0.0, time]
                self.same([Whole(reader, t).points["f"] for t in (1, 2)], STEPS[:2])
            reader.reload()

    def test_a_record_whose_time_is_still_to_come(self):
        for steps in STEPS, F[:3]:
            path = write("f.h5", {"f": dataset(steps, maxshape=(None, *steps.shape[1:])),
                                  "time": [1, 2, 3], "mask": F[0]})
            reader = read(path)
            Whole(reader, 1)
            with h5py.File(path, "a") as file:
                file["f"].resize(4, 0)
            self.same(Whole(reader, 2).points["f"].squeeze(), steps[1])
            reader.reload()

    def test_a_step_that_was_half_written_spoils_no_other(self):
        path = write("f.h5", {f"Step#{n}/Block/f/0": F + n for n in range(2)})
        reader = read(path)
        Whole(reader, 0)
        write(path, {"Step#1/Block/f@__Spacing__": [2.0] * 3}, "a")
        self.same(Whole(reader, 0).points["f"], F)
        self.refused(reader, "has changed", "reload", time=1)


@adios.needs_adios2
class InBp(Case):
    def test_a_restart_appends(self):
        writer = adios.Writer("f.bp")
        writer.step({"f": F, "time": 1})
        writer.step({"f": 2 * F, "time": 2})
        reader = read("f.bp")
        self.assertEqual(times(reader), [1, 2])
        writer.step({"f": 3 * F, "time": 2})
        self.same(Whole(reader, 2).points["f"], 2 * F)
        writer.close()
        reader.reload()
        self.assertEqual(times(reader), [1, 2])
        self.same(self.warned(reader, "repeats the time 2", time=2).points["f"], 3 * F)

    def test_another_run_takes_its_place(self):
        def run(time):
            writer = adios.Writer("f.bp")
            writer.step({"f": time * F, "time": time})
            writer.close()
        run(1)
        reader = read("f.bp")
        Whole(reader)
        run(2)
        self.refused(reader, "reload")


main()
