"""Blocks, ghosts and selections."""
import os

import numpy as np
from paraview import simple
from vtkmodules.vtkCommonDataModel import vtkImageData

from harness import (RANK, RANKS, Case, Whole, arrays_of, gather, integrals, main, on_rank_0,
                     output, read, values_of, write)
from samples import F, formula


def owned_cells(data):
    marks = arrays_of(data.GetCellData()).get("vtkGhostType")
    return data.GetNumberOfCells() - (0 if marks is None else int(marks.sum()))


def area_vectors(surface):
    """Those of a closed surface add up to nothing."""
    if surface.GetNumberOfCells() == 0:
        return np.zeros((0, 3))
    triangles = values_of(surface.GetPolys().GetConnectivityArray()).reshape(-1, 3)
    owned = arrays_of(surface.GetCellData()).get("vtkGhostType", np.zeros(len(triangles))) == 0
    a, b, c = values_of(surface.GetPoints().GetData()).astype(float)[triangles[owned].T]
    return np.cross(b - a, c - a) / 2


class Ghosts(Case):
    def test_ghost_arrays_are_those_of_vtk(self):
        for size in (9, 8, 7), (12, 9, 1), (1, 1, 20), (3, 2, 2):
            reader = read(write("f.h5", {"f": formula(*size)}))
            reader.UpdatePipeline()
            owned = output(reader).GetExtent()
            for levels, exchange in (1, True), (3, True), (2, False):
                reader.GhostLevels, reader.ExchangeGhosts = levels, exchange
                self.same(Whole(reader).points["f"], formula(*size))
                got, wanted = output(reader), vtkImageData()
                if got.GetNumberOfPoints() == 0:
                    continue
                wanted.SetExtent([min(max(end + (levels if i % 2 else -levels), 0),
                                      size[i // 2] - 1)
                                  for i, end in enumerate(owned)])
                wanted.GenerateGhostArray(list(owned))
                self.assertEqual(got.GetExtent(), wanted.GetExtent())
                for where in 0, 1:
                    self.same(*(arrays_of(data.GetAttributes(where)).get("vtkGhostType", [])
                                for data in (got, wanted)))

    def test_deeper_ghosts_do_not_need_the_file(self):
        path = write("gone.h5", {"f": formula(12, 11, 10)})
        reader = read(path)
        reader.UpdatePipeline()
        on_rank_0(os.remove, path)
        gradient = simple.Gradient(Input=reader, ScalarArray=["POINTS", "f"])
        self.close(integrals(gradient)["Gradient"], np.array([[1, 10, 100]]) * 11 * 10 * 9)

    def test_cell_data_becomes_point_data_without_seams(self):
        path = write("squares.h5", {"f": np.indices((8, 8, 8))[2] ** 2.0})
        points = simple.CellDatatoPointData(Input=read(path, Centering="Cells"))
        points.UpdatePipeline()
        data = output(points)
        arrays = arrays_of(data.GetPointData())
        found = {arrays["f"][i] for i in range(data.GetNumberOfPoints()) if data.GetPoint(i)[0] == 4
                 and not ("vtkGhostType" in arrays and arrays["vtkGhostType"][i])}
        self.assertEqual(set().union(*gather(found)), {12.5})

    def test_ghost_cells_are_not_counted(self):
        reader = read(write("ones.h5", {"f": np.ones((10, 10, 10))}), Centering="Cells",
                      GhostLevels=2)
        self.close(integrals(reader)["Volume"], [1000])
        histogram = simple.Histogram(Input=reader, SelectInputArray=["CELLS", "f"])
        histogram.UpdatePipeline()
        self.assertEqual(sum(gather(arrays_of(output(histogram).GetRowData()))[0]["bin_values"]),
                         1000)

    def test_a_contour_of_cell_data_is_closed(self):
        path = write("ball.h5", {"r": np.linalg.norm(np.indices((24,) * 3) - 11.5, axis=0)})
        points = simple.CellDatatoPointData(Input=read(path, Centering="Cells"))
        contour = simple.Contour(Input=points, ContourBy=["POINTS", "r"], Isosurfaces=[8])
        contour.UpdatePipeline()
        areas = np.concatenate(gather(area_vectors(output(contour))))
        self.close(np.linalg.norm(areas, axis=1).sum(), 4 * np.pi * 64, 0.01)
        self.assertLess(np.abs(areas.sum(axis=0)).max(), 1e-4)

    def test_the_work_is_shared(self):
        reader = read(write("f.h5", {"f": formula(32, 40, 48)}), GhostLevels=1)
        reader.UpdatePipeline()
        counts = gather(owned_cells(output(reader)))
        self.assertEqual(sum(counts), 56823)
        self.assertLessEqual(max(counts), 1.25 * 56823 / RANKS)

    def test_a_lone_rank_can_update_without_exchange(self):
        reader = read(write("f.h5", {"f": F}), ExchangeGhosts=0, GhostLevels=1)
        if RANK == 0:  # From ParaView 6 on, a proxy's own update is collective.
            reader.GetClientSideObject().UpdatePiece(0, RANKS, 0)
            self.assertEqual(arrays_of(output(reader).GetPointData())["f"][1], 1)


class Selections(Case):
    def test_region_and_stride_keep_positions(self):
        values = formula(20, 15, 12)
        path = write("f.h5", {"Step#0/Block/f/0": values, "Step#0/Block/f@__Origin__": [1, 2, 3],
                              "Step#0/Block/f@__Spacing__": [0.5, 1, 2]})
        reader = read(path, Region=[3, 17, 0, -1, 5, 5], Stride=[4, 2, 1], GhostLevels=1)
        whole = Whole(reader)
        self.same(whole.points["f"], values[5:6, ::2, 3:18:4])
        self.same(whole.axes[0], [2.5, 4.5, 6.5, 8.5])
        self.same(whole.axes[2], [13])
        reader.Centering = "Cells"
        whole = Whole(reader)
        self.same(whole.cells["f"], values[5:6, ::2, 3:18:4])
        self.same(whole.axes[2], [13, 15])

    def test_grids_and_arrays(self):
        contents = {"node": F, "other": -F, "cell": F[1:, 1:, 1:], "small/line": F[:1, :1]}
        reader = read(write("grids.h5", contents))
        self.assertEqual(list(reader.Grid.Available), ["Auto", "node", "line"])
        whole = Whole(reader)
        self.assertEqual((set(whole.points), set(whole.cells)), ({"node", "other"}, {"cell"}))
        self.same(whole.cells["cell"], contents["cell"])
        reader.Arrays = ["other"]
        self.assertEqual(set(Whole(reader).points), {"other"})
        reader.Arrays = ["line"]
        self.assertEqual(Whole(reader).dimensions, (6, 1, 1))
        reader.Arrays, reader.Grid = ["node", "line"], "line"
        self.assertEqual(set(Whole(reader).points), {"line"})

    def test_every_type_is_kept_in_either_byte_order(self):
        kinds = "i1 u1 i2 u2 i4 u4 i8 u8 f4 f8".split()
        contents = {order + kind: (F % 100).astype(order + kind) for kind in kinds
                    for order in "<>"}
        points = Whole(read(write("types.h5", contents))).points
        for name in contents:
            self.assertEqual(points[name].dtype, np.dtype(name[1:]))
            self.same(points[name], F % 100)

    def test_a_dataset_anywhere_and_under_any_path(self):
        on_rank_0(os.makedirs, "données d'été")
        write("données d'été/a b.h5",
              {"run/fields/rho": F, "run/title": "text", "run/list": [1, 2]})
        os.chdir("données d'été")
        reader = read("a b.h5")
        reader.UpdatePipelineInformation()
        os.chdir("..")
        whole = Whole(reader)
        self.assertEqual(list(whole.points), ["rho"])
        self.same(whole.points["rho"], F)

    def test_progress_is_reported(self):
        reader = read(write("f.h5", {name: formula(30, 30, 30) for name in "abcd"}))
        seen, algorithm = [], reader.GetClientSideObject()
        algorithm.AddObserver("ProgressEvent", lambda *_: seen.append(algorithm.GetProgress()))
        reader.UpdatePipeline()
        self.assertGreaterEqual(len([fraction for fraction in seen if 0 < fraction < 1]), 3)


main(globals())
