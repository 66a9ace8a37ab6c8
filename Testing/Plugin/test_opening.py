"""What File > Open offers, and what only ParaView shows of a file."""
import numpy as np
from paraview import servermanager, simple

from harness import Case, Whole, gather, integrals, main, on_rank_0, output, read, write
from netcdf import write_netcdf
from samples import F, formula

IMAGE = {"VTKHDF@Type": "ImageData", "VTKHDF@WholeExtent": [0, 6, 0, 5, 0, 4]}


def readers_for(path):
    factory = servermanager.vtkSMProxyManager.GetProxyManager().GetReaderFactory()
    factory.UpdateAvailableReaders()
    found = factory.GetReaders(path, servermanager.ActiveConnection.Session)
    return [found.GetString(i) for i in range(1, found.GetNumberOfStrings(), 3)]


class Offers(Case):
    def test_any_name_will_do(self):
        for name in "wrfout_d01_2020-01-01_22:00:00", "sedov_hdf5_chk_0007", "7.h5.0", "A.H5", "f":
            self.assertIn("HaloBlockReader", readers_for(write(name, {"f": F})))

    def test_other_formats_keep_their_readers(self):
        on_rank_0(write_netcdf, "mesh.e", {"eb_prop1(blocks)": [1], "eb_status(blocks)": [1],
                                           "connect1(cells corners)": F[0]}, "NETCDF3_CLASSIC")
        on_rank_0(np.savetxt, "table.csv", F[0])
        for path in "mesh.e", "table.csv", write("a.cgns", {"CGNSLibraryVersion/data": F}):
            self.assertNotIn("HaloBlockReader", readers_for(path))


class Meaning(Case):
    def test_the_files_own_ghost_marks_stay(self):
        is_hidden = F % 7 == 0
        path = write("f.vtkhdf", {**IMAGE, "VTKHDF/CellData/c": np.where(is_hidden, 1e30, F),
                                  "VTKHDF/CellData/vtkGhostType": np.uint8(32 * is_hidden),
                                  "VTKHDF/PointData/vtkGhostType": np.zeros((5, 6, 7), "u1")})
        for settings in {}, dict(Arrays=["c"]), dict(Distribution="Cyclic", BlockSize=[3, 3, 3]):
            self.close(integrals(read(path, **settings))["c"], [F[~is_hidden].sum()])

    def test_active_arrays_and_tables(self):
        points = formula(7, 6, 5)
        reader = read(write("f.vtkhdf", {
            **IMAGE, "VTKHDF/PointData/a": points, "VTKHDF/PointData/b": points,
            "VTKHDF/PointData@Scalars": "b", "VTKHDF/FieldData/table": F[0, :2, :3]}))
        self.same(Whole(reader).field["table"], F[0, :2, :3])
        self.assertEqual(output(reader).GetPointData().GetScalars().GetName(), "b")

    def test_times_have_the_units_that_the_netcdf_reader_gives(self):
        on_rank_0(write_netcdf, "f.nc", {
            "time(time)": ([0, 6], dict(units="hours since 2009-01-01", calendar="noleap")),
            "f(time z y x)": np.stack([F, F])}, "NETCDF3_CLASSIC")
        theirs = simple.NetCDFReader(FileName=["f.nc"])
        theirs.UpdatePipeline()
        ours = Whole(read("f.nc")).field
        for name in "time_units", "time_calendar":
            wanted = output(theirs).GetFieldData().GetAbstractArray(name)
            self.assertEqual(ours[name], gather(wanted and [wanted.GetValue(0)])[0])


main(globals())
