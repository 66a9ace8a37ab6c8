"""The VTK classes from Python, with no ParaView and no controller."""
import os
import unittest

import numpy as np
from haloblock_vtk.vtkHaloBlockReader import vtkHaloBlockPlaneAverage, vtkHaloBlockReader
from numpy.testing import assert_allclose, assert_array_equal
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkFiltersGeneral import vtkGradientFilter

F = np.fromfunction(lambda k, j, i: i + 10 * j + 100 * k, (4, 5, 6))


def read(name):
    reader = vtkHaloBlockReader()
    reader.SetFileName(os.path.join(os.environ["HALOBLOCK_DATA"], name))
    return reader


def piece(source, number, pieces, ghosts):
    source.UpdatePiece(number, pieces, ghosts)
    block = vtkImageData()
    block.DeepCopy(source.GetOutputDataObject(0))
    return block


def values(data, name):
    return vtk_to_numpy(data.GetArray(name))


class Reader(unittest.TestCase):
    def test_pieces_with_ghosts(self):
        reader = read("Compressed/formula.h5")
        for number in range(3):
            owned, block = (piece(reader, number, 3, ghosts) for ghosts in (0, 1))
            x0, x1, y0, y1, z0, z1 = block.GetExtent()
            for name in "gzip", "lzf_shuffled", "zstd", "lz4", "blosc_lz4":
                assert_array_equal(values(block.GetPointData(), name),
                                   F[z0:z1 + 1, y0:y1 + 1, x0:x1 + 1].ravel())
            marked = vtkImageData()
            marked.SetExtent(block.GetExtent())
            marked.GenerateGhostArray(owned.GetExtent())
            for data in vtkImageData.GetPointData, vtkImageData.GetCellData:
                assert_array_equal(values(data(block), "vtkGhostType"),
                                   values(data(marked), "vtkGhostType"))

    def test_a_filter_asks_for_ghosts(self):
        reader, gradient = read("Compressed/formula.h5"), vtkGradientFilter()
        gradient.SetInputConnection(reader.GetOutputPort())
        gradient.SetInputScalars(0, "gzip")
        slopes = values(piece(gradient, 1, 2, 0).GetPointData(), "Gradients")
        assert_allclose(slopes, [[1, 10, 100]] * len(slopes))
        self.assertTrue(reader.GetOutputDataObject(0).HasAnyGhostCells())

    def test_settings_keep_what_they_are_given(self):
        reader = vtkHaloBlockReader()
        self.assertEqual((reader.GetGrid(), reader.GetStride(), reader.GetLevel(),
                          reader.GetExchangeGhosts()), ("Auto", (1, 1, 1), -1, True))
        for name, value in dict(Grid="u", Region=(1, 2, 3, 4, 5, 6), Origin=(0.5, 1, 2), Threads=3,
                                VerticalScale=-2.5, ApplyScaling=False).items():
            before = reader.GetMTime()
            getattr(reader, "Set" + name)(value)
            self.assertEqual(getattr(reader, "Get" + name)(), value)
            self.assertGreater(reader.GetMTime(), before)
        reader.SetStride(2, 3, 4)
        reader.ExchangeGhostsOff()
        reader.AddCoordinates("x")
        self.assertEqual((reader.GetStride(), reader.GetExchangeGhosts(), reader.GetCoordinates(0),
                          reader.GetCoordinates(1)), ((2, 3, 4), False, "x", ""))

    def test_time_and_geometry(self):
        reader = read("Formats/version_1.h5")
        reader.UpdateTimeStep(0.5)
        image = reader.GetOutputDataObject(0)
        self.assertEqual((image.GetOrigin(), image.GetSpacing()), ((1, 2, 3), (0.5, 0.25, 2)))
        self.assertEqual(values(image.GetPointData(), "f")[1], 1000002)

    def test_plane_average(self):
        reader, average = read("Compressed/formula.h5"), vtkHaloBlockPlaneAverage()
        average.SetInputConnection(reader.GetOutputPort())
        average.SetAxis(2)
        average.Update()
        assert_allclose(values(average.GetOutput().GetRowData(), "gzip_mean"), F.mean(axis=(1, 2)))

    def test_an_error_reaches_an_observer(self):
        reader, events = read("absent.h5"), []
        reader.AddObserver("ErrorEvent", lambda *event: events.append(event))
        reader.Update()
        self.assertEqual(len(events), 1)
        self.assertIn("absent.h5: cannot open", reader.GetErrorMessage())


unittest.main()
