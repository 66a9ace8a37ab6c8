"""Steps and samples that were never written are missing values, on both read paths."""
import itertools

import h5py
import netCDF4
import numpy as np

from harness import Case, Whole, main, read, times
from programs import run
from samples import F, dataset, formula, write

LOWER = np.where(F < 200, F, np.nan)


def lower_half(**options):
    def make(file, name):
        file.create_dataset(name, F.shape, **options)[:2] = F[:2]
    return make


def virtual(layout, fill=None):
    return write("f.h5", {"f": lambda file, name: file.create_virtual_dataset(name, layout, fill)})


def netcdf(path, form, kind, shape, parts, **options):
    with netCDF4.Dataset(path, "w", format=form) as file:
        for axis, length in zip("zyx", shape):
            file.createDimension(axis, length)
        variable = file.createVariable("f", kind, tuple("zyx"), **options)
        for place, values in parts:
            variable[place] = values
    return path


class Unwritten(Case):
    def check(self, path, wanted, kind=None, **settings):
        for reference in 0, 1:
            reader = read(path, ReferencePath=reference, **settings)
            values = Whole(reader).points["f"]
            self.same(values, wanted)
            self.assertEqual(values.dtype, kind or values.dtype)
            reader.reload()


class InHdf5(Unwritten):
    def test_chunks(self):
        for kind, storage, libver in itertools.product(
                ("f2", ">f4", "f8", "u1", ">i2", "i8"),
                (dict(chunks=(2, 3, 4), compression="gzip"), dict(chunks=(1, 1, 1))),
                ("earliest", "latest")):
            with self.subTest((kind, storage, libver)):
                self.check(write("f.h5", {"f": lower_half(dtype=kind, **storage)}, libver=libver),
                           LOWER)

    def test_a_stride_and_a_user_block(self):
        path = write("f.h5", {"f": lower_half(dtype="i2", chunks=(2, 2, 2))}, userblock_size=512)
        self.check(path, LOWER[::3, ::2, ::2], "f4", Stride=[2, 2, 3])

    def test_contiguous_storage(self):
        for kind in "f4", "i4":
            self.check(write("f.h5", {"f": dataset(shape=F.shape, dtype=kind)}), np.nan * F)

    def test_a_fill_value_that_the_writer_chose(self):
        for fill in 0, -9:
            path = write("f.h5", {"f": lower_half(dtype="i2", chunks=(2, 5, 6), fillvalue=fill)})
            self.check(path, np.nan_to_num(LOWER, nan=fill), "i2")

    def test_whole_integers_keep_their_type(self):
        for storage in {}, dict(chunks=(3, 3, 4)), dict(chunks=(3, 3, 4), compression="gzip"):
            self.check(write("f.h5", {"f": dataset(F, dtype="i2", **storage)}), F, "i2")

    def test_what_no_source_of_a_virtual_dataset_covers(self):
        for kind, planes in itertools.product(("f4", "i2"), ([0, 1], [0, 3], [0, 1, 2, 3])):
            write("part.h5", {"f": F.astype(kind)})
            layout = h5py.VirtualLayout(F.shape, kind)
            for k in planes:
                layout[k] = h5py.VirtualSource("part.h5", "f", F.shape)[k]
            self.check(virtual(layout), np.where(np.isin(F // 100, planes), F, np.nan),
                       kind if len(planes) == 4 else "f4")
            self.check(virtual(layout, -1), np.where(np.isin(F // 100, planes), F, -1), kind)

    def test_what_a_source_never_wrote(self):
        whole = [np.s_[:]]
        for kind, storage, parts in itertools.product(
                ("f4", "i2"), (dict(chunks=(1, 3, 6)), dict(chunks=(2, 5, 4), compression="gzip")),
                (whole, [0, 1, 2, 3], [np.s_[:, :2], np.s_[:, 2:]])):
            write("part.h5", {"f": lower_half(dtype=kind, **storage)})
            layout, source = h5py.VirtualLayout(F.shape, kind), h5py.VirtualSource("part.h5", "f",
                                                                                   F.shape)
            for part in parts:
                layout[part] = source if parts is whole else source[part]
            self.check(virtual(layout), LOWER)
            self.check(virtual(layout, -1), LOWER[1:, 1:4], Region=[0, -1, 1, 3, 1, -1])

    def test_a_virtual_dataset_without_an_end(self):
        write("part.h5", {"f": dataset(F[:, :3], dtype="i2", maxshape=(None, 3, 6))})
        layout = h5py.VirtualLayout(F.shape, "i2", maxshape=(None, 5, 6))
        source = h5py.VirtualSource("part.h5", "f", (4, 3, 6), maxshape=(None, 3, 6))
        layout[:h5py.h5s.UNLIMITED, :3] = source[:h5py.h5s.UNLIMITED]
        self.check(virtual(layout), np.where(F % 100 < 30, F, np.nan))

    def test_a_run_that_stopped_early(self):
        def three_of_five(values, **storage):
            def make(file, name):
                file.create_dataset(name, (5, *np.shape(values)[1:]), "f4", **storage)[:3] = values
            return make
        for stored in [0.5, 1, 1.5], [0, 1, 2], [-2, -1, 0]:
            reader = read(write("f.h5", {"time": three_of_five(stored), "f": three_of_five(
                [F, F + 1, F + 2], chunks=(1, *F.shape))}))
            self.assertEqual(times(reader), stored)
            self.same(self.warned(reader, "never written", time=stored[0]).points["f"], F)
            reader.reload()

    def test_a_profile_leaves_them_out(self):
        def make(file, name):
            file.create_dataset(name, (3, *F.shape), "i4", chunks=(1, *F.shape))[:2] = 300
        path = write("f.h5", {"f": make, "time": [1, 2, 3]})
        lines = run("haloblock", "profile", path, "--array", "f", "--axis", "z", "--steps", "0,-1")
        table = np.genfromtxt(lines.stdout.splitlines(), delimiter=",", names=True)
        self.same(table[next(name for name in table.dtype.names if "mean" in name)], [300] * 4)


class InNetcdf(Unwritten):
    def test_integers(self):
        for form, kinds in (("NETCDF4", "i2 u2 i4 u4 i8 u8 f4"), ("NETCDF3_CLASSIC", "i2 i4 f8"),
                            ("NETCDF3_64BIT_DATA", "u2 i8 u8")):
            for kind in kinds.split():
                with self.subTest((form, kind)):
                    self.check(netcdf("f.nc", form, kind, F.shape, [(np.s_[:2], F[:2])]), LOWER)
                    self.check(netcdf("f.nc", form, kind, F.shape, [(..., F)]), F, kind)

    def test_absent_chunks_of_any_type(self):
        for kind, fill in itertools.product(("u1", "i4", "f4"), (None, False)):
            self.check(netcdf("f.nc", "NETCDF4", kind, F.shape, [(np.s_[:2], F[:2])],
                              chunksizes=(2, 5, 6), fill_value=fill), LOWER)

    def test_a_large_variable(self):
        values = formula(256, 128, 80)
        for hole in np.s_[-1, -1, -1], np.s_[:8], np.s_[10:30, 40:70, 3]:
            masked = np.ma.array(values)
            masked[hole] = np.ma.masked
            self.check(netcdf("f.nc", "NETCDF4", "i2", values.shape, [(..., masked)]),
                       masked.filled(np.nan))

    def test_one_that_the_search_misses_is_no_number_either(self):
        masked = np.ma.array(formula(256, 128, 80))
        masked[1, 1, 1] = np.ma.masked
        reader = read(netcdf("f.nc", "NETCDF3_CLASSIC", "i2", masked.shape, [(..., masked)]))
        self.refused(reader, "never written", "-32767", "_FillValue", "ApplyScaling")
        reader.ApplyScaling = False
        self.same(Whole(reader).points["f"], masked.filled(-32767))


main()
