import numpy as np
from paraview import simple

from harness import Case, arrays_of, gather, main, output, read, vtk_messages, write
from samples import F


def averages(source, axis="Z"):
    table = simple.HaloBlockPlaneAverage(Input=source, Axis=axis)
    table.UpdatePipeline()
    first, *others = gather(arrays_of(output(table).GetRowData()))
    assert not any(others), "only rank 0 has rows"
    return first


class PlaneAverage(Case):
    def test_any_ghost_level_and_distribution(self):
        path = write("f.h5", {"f": F, "f@spacing": [1, 1, 0.5]})
        for centering, positions in ("Points", [0, 0.5, 1, 1.5]), ("Cells", [.25, .75, 1.25, 1.75]):
            for levels in 0, 1, 2:
                for distribution in "Block", "Cyclic":
                    got = averages(read(path, Centering=centering, GhostLevels=levels,
                                        Distribution=distribution, BlockSize=[2, 3, 2]))
                    self.close(got["f_mean"], [22.5, 122.5, 222.5, 322.5], 1e-14)
                    self.same(got["f_sum"], F.sum((1, 2)))
                    self.same(got["position"], positions)

    def test_every_statistic_of_a_vector_with_gaps(self):
        vector = np.stack([F, 1e9 + F, np.where(F % 3, F, np.nan)], axis=-1)
        got = averages(read(write("v.h5", {"v": vector})), "X")
        for name in "mean", "sum", "min", "max", "std":
            np.testing.assert_allclose(got["v_" + name],
                                       getattr(np, "nan" + name)(vector, (0, 1)), 1e-8)

    def test_uneven_grids_are_weighted(self):
        z = np.array([0.0, 1, 3, 7])
        got = averages(read(write("z.h5", {"f": z[:, None, None] + 0 * F, "z": z})), "Y")
        self.close(got["f_mean"], [3.5] * 5)

    def test_latitudes_are_weighted_by_area(self):
        latitudes = np.arange(-80, 81, 20.0)
        path = write("lat.h5", {"f": np.zeros((1, 9, 6)) + np.abs(latitudes)[:, None],
                                "lat": latitudes, "lon": np.arange(6.0)})
        for system in "Auto", "Globe":
            self.close(averages(read(path, CoordinateSystem=system))["f_mean"],
                       [np.average(np.abs(latitudes), weights=np.cos(np.radians(latitudes)))])

    def test_points_and_cells_together(self):
        got = averages(read(write("both.h5", {"p": F, "c": F[1:, 1:, 1:]})))
        self.close(got["c_mean"], [128, 228, 328, np.nan])
        self.same(got["cell_position"], [0.5, 1.5, 2.5, np.nan])

    def test_another_source(self):
        ramp = simple.Calculator(Input=simple.Wavelet(), Function="coordsX^2 + coordsZ")
        got = averages(ramp)
        self.same(got["position"], np.arange(-10, 11))
        self.close(got["Result_mean"], np.arange(-10, 11) + 110 / 3)

    def test_a_failed_reader_gives_an_empty_table(self):
        with vtk_messages() as messages:
            self.assertEqual(averages(read("absent.h5")), {})
        self.assertEqual(len(messages), 1, messages)


main(globals())
