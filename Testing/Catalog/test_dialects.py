"""netCDF-4, openPMD and VTKHDF."""
import netCDF4
import numpy as np

from harness import Case, Whole, is_offered, main, read, times
from samples import F, formula, write


def write_netcdf():
    with netCDF4.Dataset("f.nc", "w") as file:
        for name, size in ("when", None), ("p", 4), ("row", 5), ("column", 6), ("nv", 2):
            file.createDimension(name, size)
        for name, values, units in (("when", [6, 18], "hours since 2000-01-01"),
                                    ("p", [1000, 850, 500, 100], "hPa"),
                                    ("row", np.arange(5) * 10 - 20, "degrees_north"),
                                    ("column", np.arange(6) * 30, "degrees_east")):
            file.createVariable(name, "f8", (name,)).units = units
            file[name][:] = values
        file.createVariable("row_bnds", "f8", ("row", "nv"))[:] = 0
        packed = file.createVariable("u", "i2", ("when", "p", "row", "column"), fill_value=-999,
                                     zlib=True)
        packed.scale_factor, packed.add_offset = 0.5, 100.0
        k, j, i = np.indices((4, 5, 6))
        values = np.ma.masked_equal(i + 10.0 * j + 100 * k, 321)
        packed[0], packed[1] = values, values + 1
        plain = file.createVariable("w", "f4", ("column", "row", "p", "when"))
        plain.missing_value = np.float32(1e20)
        plain[:] = np.ma.stack([values.T] * 2, axis=-1)


class NetCDF(Case):
    def test_cf_coordinates_time_and_packing(self):
        write_netcdf()
        reader = read("f.nc", VerticalScale=1)
        self.assertEqual((times(reader), list(reader.fields)), ([6, 18], ["u", "w"]))
        whole, wanted = Whole(reader, 18), np.where(F == 321, np.nan, F)[::-1]
        for got, positions in zip(whole.axes, (np.arange(6) * 30, [-20, -10, 0, 10, 20],
                                               [100, 500, 850, 1000])):
            self.same(got, positions)
        self.same(whole.points["u"], wanted + 1)
        self.same(whole.points["w"], wanted)
        reader.ApplyScaling = 0
        self.same(Whole(reader, 6).points["u"],
                  np.nan_to_num((wanted - 100) * 2, nan=-999).astype("i2"))


def openpmd(number, records, labels="zyx", **attributes):
    """`records` maps a path under meshes/ to its values, or a path@attribute to that."""
    contents = {"@openPMD": np.bytes_("1.1.0"), "@basePath": "/data/%T/", "@meshesPath": "meshes/",
                f"data/{number}@time": float(number), f"data/{number}@timeUnitSI": 0.5}
    contents.update({f"data/{number}/meshes/{path}": value for path, value in records.items()})
    attributes = {"geometry": "cartesian", "dataOrder": "C",
                  "axisLabels": np.array(list(labels), "S1"),
                  "gridSpacing": [1.0] * len(labels), "gridGlobalOffset": [0.0] * len(labels),
                  **attributes}
    for record in sorted({path.split("@")[0].split("/")[0] for path in records}):
        contents.update({f"data/{number}/meshes/{record}@{name}": v for name,
                         v in attributes.items()})
    return contents


class OpenPMD(Case):
    def test_group_and_file_based(self):
        steps = [openpmd(n, {"rho": F + n}) for n in (100, 20)]
        for files in (write("all.h5", {**steps[0], **steps[1]}),
                      [write(f"data{i}.h5", step) for i, step in enumerate(steps)]):
            reader = read(files)
            self.assertEqual(times(reader), [10, 50])
            self.same(Whole(reader, 50).points["rho"], F + 100)

    def test_order_units_and_constants(self):
        for stored, order in (F.T, "C"), (F, "F"):
            records = {"E/x": stored, "E/x@unitSI": 2.0, "E/y@value": 7.0,
                       "E/y@shape": stored.shape,
                       "E/y@unitSI": 3.0, "E/z": stored.astype("i4")}
            whole = Whole(read(write("f.h5", openpmd(0, records, "xyz", dataOrder=order,
                                                     gridUnitSI=10.0,
                                                     gridSpacing=[1, 2, 3],
                                                     gridGlobalOffset=[5, 0, -1]))))
            self.same(whole.points["E"], np.stack([2 * F, 0 * F + 21, F], axis=-1))
            self.same(whole.axes[2], [-10, 20, 50, 80])

    def test_a_constant_follows_the_labels(self):
        records = {"c@value": 5.0, "c@shape": [4, 3, 2]}
        whole = Whole(read(write("f.h5", openpmd(0, records, "xyz", dataOrder="F"))))
        self.same(whole.points["c"], np.full((2, 3, 4), 5))

    def test_a_unit_beyond_float32(self):
        records = {"n": np.full(F.shape, 1e20, "f4"), "n@unitSI": 1e19}
        self.close(Whole(read(write("f.h5", openpmd(0, records)))).points["n"], 0 * F + 1e39)

    def test_a_field_map_is_scaled(self):
        contents = {"@openPMD": "2.0.0", "@externalFieldPath": "/ExternalFieldPath/%T/",
                    "ExternalFieldPath/1/magneticField/x": F,
                    **{f"ExternalFieldPath/1@{name}": value for name, value in dict(
                        axisLabels=["z", "y", "x"], gridSpacing=[1, 1, 1], fieldScale=-3).items()}}
        self.same(Whole(read(write("f.h5", contents))).points["magneticField"], -3 * F)

    def test_a_plane(self):
        whole = Whole(read(write("f.h5",
                                 openpmd(0, {"rho": F[0], "rho@position": [0.5, 0.5]}, "xz"))))
        self.assertEqual((whole.dimensions, whole.axes[0][0], whole.axes[1][0]),
                         ((5, 1, 6), 0.5, 0))
        self.same(whole.points["rho"][:, 0], F[0].T)

    def test_collocation(self):
        index, records = np.indices((9, 10, 11))[::-1], {}
        for a, name in enumerate("xyz"):
            along = np.eye(3)[2 - a]
            records.update({f"E/{name}": index[a] + 0.5, f"E/{name}@position": along / 2,
                            f"B/{name}": index.sum(axis=0) + 1.0,
                            f"B/{name}@position": (1 - along) / 2})
        path = write("f.h5", openpmd(0, records))
        stored = self.warned(read(path, Collocate=0), "staggered")
        self.same(stored.points["E"][..., 0], index[0] + 0.5)
        for stride in 1, 2:
            whole = Whole(read(path, Stride=[stride] * 3))
            wanted = np.moveaxis(index, 0, -1)[::stride, ::stride, ::stride]
            self.same(whole.points["E"], np.maximum(wanted, 0.5))
            self.same(whole.points["B"][1:, 1:, 1:, 1], wanted.sum(axis=-1)[1:, 1:, 1:])

    def test_other_geometries_are_refused_by_name(self):
        self.refused(read(write("f.h5", openpmd(0, {"rho": F}, "rz", geometry="thetaMode"))),
                     "f.h5", "thetaMode")


def vtkhdf(kind, extent, **contents):
    made = {"VTKHDF@Version": [2, 0], "VTKHDF@Type": np.bytes_(kind), "VTKHDF@WholeExtent": extent}
    return {**made, **{"VTKHDF" + path: value for path, value in contents.items()}}


class VTKHDF(Case):
    def test_an_image_with_extent_and_direction(self):
        turn = np.array([0, -1, 0, 1, 0, 0, 0, 0, 1], "f4")
        reader = read(write("f.vtkhdf", vtkhdf("ImageData", [2, 7, -1, 3, 0, 3], **{
            "@Origin": [1, 2, 3], "@Spacing": [0.5, 1, 2], "@Direction": turn, "/PointData/p": F,
            "/CellData/c": formula(5, 4, 3)[..., None] + [0, 1], "/FieldData/who": ["a", "b"]})))
        whole = Whole(reader)
        self.same(whole.first, [2, -1, 0])
        self.same(whole.points["p"], F)
        self.same(whole.cells["c"][..., 1], formula(5, 4, 3) + 1)
        self.assertEqual(whole.field["who"], ["a", "b"])
        reader.Region, reader.Stride = [1, -1, 0, -1, 0, -1], [2, 1, 1]
        whole = Whole(reader)
        self.same(whole.points["p"], F[:, :, 1::2])
        for index, value in np.ndenumerate(whole.points["p"].astype(int)):
            i, j, k = value % 10 + 2, value // 10 % 10 - 1, value // 100
            along = whole.spacing * (whole.first + index[::-1])
            self.same(whole.origin + whole.direction.reshape(3, 3) @ along,
                      [1 - j, 2 + 0.5 * i, 3 + 2 * k])

    def test_flat_axes_stored_or_not(self):
        whole = Whole(read(write("f.hdf", vtkhdf("ImageData", [0, 5, 4, 4, 0, 4], **{
            "/PointData/a": F[0], "/PointData/b": F[0][:, None], "/CellData/c": F[0, 1:, 1:]}))))
        self.assertEqual((whole.dimensions, set(whole.points), set(whole.cells)),
                         ((6, 1, 5), {"a", "b"}, {"c"}))

    def test_a_rectilinear_grid_in_time(self):
        reader = read(write("f.hdf", vtkhdf("RectilinearGrid", [1, 6, 0, 4, 0, 3], **{
            "/XCoordinates": np.arange(6.0), "/YCoordinates": np.arange(5.0),
            "/ZCoordinates": [0, 1, 3, 7],
            "/Steps@NSteps": 3, "/Steps/Values": [0.1, 0.2, 0.4], "/PointData/p": [F, F + 1],
            "/Steps/PointDataOffsets/p": [0, 0, 1],
            "/CellData/c": [formula(5, 4, 3) + n for n in range(3)],
            "/FieldData/n": [4, 5, 6], "/Steps/FieldDataOffsets/n": [0, 1, 2]})))
        self.assertEqual(times(reader), [0.1, 0.2, 0.4])
        for step, time in enumerate(times(reader)):
            whole = Whole(reader, time)
            self.same(whole.points["p"], F + step // 2)
            self.same(whole.cells["c"], formula(5, 4, 3) + step)
            self.same(whole.field["n"], [4 + step])
            self.same(whole.axes[0], np.arange(6))
            self.same(whole.axes[2], [0, 1, 3, 7])

    def test_a_later_version(self):
        contents = vtkhdf("ImageData", [0, 5, 0, 4, 0, 3],
                          **{"/PointData/p": F, "@Version": [9, 0]})
        self.warned(read(write("f.hdf", contents)), "version 9")

    def test_other_types_are_left_to_paraview(self):
        path = write("f.hdf", vtkhdf("UnstructuredGrid", [0] * 6, **{"/Points": np.ones((8, 3))}))
        self.assertFalse(is_offered(path))
        self.refused(read(path), "UnstructuredGrid")


main()
