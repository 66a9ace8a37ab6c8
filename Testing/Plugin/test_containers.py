"""The containers that VTK can write or read, and picking a folder."""
import itertools
import os

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints, vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkRectilinearGrid, vtkStructuredGrid
from vtkmodules.vtkIOImage import vtkMetaImageWriter, vtkNrrdReader
from vtkmodules.vtkIOLegacy import vtkDataSetWriter

import plotfiles
import refined
from harness import (Case, Whole, integrals, is_offered, main, on_rank_0, output, read, times,
                     values_of)

Z, Y, X = np.indices((4, 6, 8), float)
F = X + 10 * Y + 100 * Z
POINTS = {"a scalar": F.astype("f4"), "long": F.astype("i8") - 2 ** 60, "byte": X.astype("u1"),
          "wind": np.stack([X, Y, Z], -1), "stress": F[..., None] + np.arange(9)}


def array(name, values):
    made = numpy_to_vtk(values.reshape(np.prod(values.shape[:3]), -1), deep=True)
    made.SetName(name)
    return made


def grid_of(kind):
    grid = kind()
    grid.SetDimensions(8, 6, 4)
    if kind is vtkImageData:
        grid.SetOrigin(1, 2, 3)
        grid.SetSpacing(0.5, 0.25, 2)
    elif kind is vtkRectilinearGrid:
        for axis, size in zip("XYZ", (8, 6, 4)):
            getattr(grid, f"Set{axis}Coordinates")(array("", np.arange(size) ** 2.0))
    else:
        grid.SetPoints(vtkPoints())
        grid.GetPoints().SetData(array("", np.stack([X + Y * Y / 8, Y, Z], -1)))
    for name, values in POINTS.items():
        grid.GetPointData().AddArray(array(name, values))
    for role, name in dict(Scalars="a scalar", Vectors="wind", Tensors="stress").items():
        getattr(grid.GetPointData(), "SetActive" + role)(name)
    grid.GetPointData().GetArray("wind").SetComponentName(1, "north")
    grid.GetCellData().AddArray(array("cell", F[1:, 1:, 1:].astype("i2")))
    labels = vtkStringArray()
    labels.SetName("labels")
    for text in "", "two words", "long" * 99:
        labels.InsertNextValue(text)
    grid.GetFieldData().AddArray(labels)
    grid.GetFieldData().AddArray(array("TimeValue", np.array([2.5])))
    return grid


def save(writer, data, path, **options):
    writer.SetInputData(data)
    for name, value in dict(FileName=path, **options).items():
        getattr(writer, "Set" + name)(value)
    on_rank_0(writer.Write)
    return path


class Containers(Case):
    def test_what_vtks_legacy_writer_writes(self):
        for kind, is_binary in itertools.product(
                (vtkImageData, vtkRectilinearGrid, vtkStructuredGrid), (0, 1)):
            with self.subTest(kind=kind.__name__, is_binary=is_binary):
                grid = grid_of(kind)
                reader = read(save(vtkDataSetWriter(), grid, f"{kind.__name__}{is_binary}.vtk",
                                   FileType=1 + is_binary))
                self.assertEqual(times(reader), [2.5])
                reader.UpdatePipeline()
                own = output(reader)
                x0, x1, y0, y1, z0, z1 = own.GetExtent()
                for name, values in POINTS.items():
                    self.same(values_of(own.GetPointData().GetArray(name)).ravel(),
                              values[z0:z1 + 1, y0:y1 + 1, x0:x1 + 1].ravel())
                self.same(values_of(own.GetCellData().GetArray("cell")),
                          F[1:, 1:, 1:][z0:z1, y0:y1, x0:x1].ravel())
                self.close(own.GetPoint(own.GetNumberOfPoints() - 1),
                           grid.GetPoint(x1 + 8 * (y1 + 6 * z1)))
                self.assertEqual(own.GetPointData().GetVectors().GetName(), "wind")

    def test_what_vtks_metaimage_writer_writes(self):
        for path, is_compressed in itertools.product(("f.mha", "f.mhd"), (False, True)):
            whole = Whole(read(save(vtkMetaImageWriter(), grid_of(vtkImageData), path,
                                    Compression=is_compressed)))
            self.same(whole.points["f"], F)
            self.close([axis[-1] for axis in whole.axes], [4.5, 3.25, 9])

    def test_nrrd_as_vtk_reads_it(self):
        def write():
            with open("f.nrrd", "wb") as file:
                file.write(b"NRRD0004\ntype: short\ndimension: 3\nspace dimension: 3\n"
                           b"sizes: 16 3 4\nspace directions: (0.5,0,0) (0,0.25,0) (0,0,2)\n"
                           b"kinds: domain domain domain\n"
                           b"endian: big\nencoding: raw\nspace origin: (1,2,3)\n\n"
                           + F.astype(">i2").tobytes())
        on_rank_0(write)
        stock, whole = vtkNrrdReader(), Whole(read("f.nrrd"))
        stock.SetFileName("f.nrrd")
        stock.Update()
        self.same(whole.points["f"].ravel(),
                  values_of(stock.GetOutput().GetPointData().GetScalars()))
        self.close(np.ravel([axis[[0, -1]] for axis in whole.axes]), stock.GetOutput().GetBounds())

    def test_a_series_of_plotfiles(self):
        tree, paths = refined.Tree(), [os.path.abspath(f"plt{step}") for step in (0, 5)]
        for time, path in enumerate(paths):
            on_rank_0(lambda: plotfiles.of_tree(path, tree, time=time))
        self.assertTrue(is_offered(paths[0]) and is_offered(paths[0] + "/Header"))
        reader = read(paths)
        self.assertEqual(times(reader), [0, 1])
        for source in reader, simple.HaloBlockProjection(Input=reader, Fields=["dens"]):
            self.close(integrals(source, 1)["dens"], [tree.integral()])


main(globals())
