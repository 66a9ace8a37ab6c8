"""Filters on several ranks against one process, which gets the field from numpy, not from us."""
import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPlane
from vtkmodules.vtkFiltersCore import vtkCellDataToPointData, vtkContourFilter, vtkCutter
from vtkmodules.vtkFiltersGeneral import vtkGradientFilter
from vtkmodules.vtkFiltersParallel import vtkIntegrateAttributes

from harness import Case, arrays_of, integrals, main, read, write
from samples import dataset


def wave(nx, ny, nz):
    k, j, i = np.indices((nz, ny, nx))
    return 3 + np.sin(i / 3) * np.cos(j / 4) + (k / 12) ** 3


def image(values, on_cells):
    made = vtkImageData()
    made.SetDimensions([size + on_cells for size in values.shape[::-1]])
    array = numpy_to_vtk(values.ravel(), deep=True)
    array.SetName("f")
    (made.GetCellData() if on_cells else made.GetPointData()).SetScalars(array)
    return made


def run(algorithm, data):
    algorithm.SetInputData(data)
    algorithm.Update()
    return algorithm.GetOutput()


class OnPoints(Case):
    on_cells = False
    values = wave(31, 26, 22)

    def setUp(self):
        path = write("wave.h5", {"f": dataset(self.values, chunks=(7, 7, 7), compression="gzip")})
        self.reader = read(path, Centering="Cells" if self.on_cells else "Points")
        self.image = image(self.values, self.on_cells)

    def as_points(self):
        if not self.on_cells:
            return self.reader, self.image
        return simple.CellDatatoPointData(Input=self.reader), run(vtkCellDataToPointData(),
                                                                  self.image)

    def agree(self, parallel, serial, names, tolerance=1e-6, time=None):
        integrator = vtkIntegrateAttributes()
        integrator.SetController(None)
        total = run(integrator, serial)
        wanted = {**arrays_of(total.GetPointData()), **arrays_of(total.GetCellData())}
        got = integrals(parallel, time)
        for name in names:
            self.close(got[name], wanted[name], tolerance)

    def test_integrate_variables(self):
        self.agree(self.reader, self.image, ["f", "Volume"])

    def test_cell_data_to_point_data(self):
        self.agree(*self.as_points(), ["f", "Volume"], 1e-12)

    def test_contour(self):
        source, data = self.as_points()
        contour = vtkContourFilter()
        contour.SetValue(0, 3.7)
        self.agree(simple.Contour(Input=source, ContourBy=["POINTS", "f"], Isosurfaces=[3.7]),
                   run(contour, data), ["f", "Area"])

    def test_slice(self):
        plane, cutter, cut = vtkPlane(), vtkCutter(), simple.Slice(Input=self.reader)
        cut.SliceType.Origin, cut.SliceType.Normal = [14, 13, 11], [1, 2, 3]
        plane.SetOrigin(14, 13, 11)
        plane.SetNormal(1, 2, 3)
        cutter.SetCutFunction(plane)
        self.agree(cut, run(cutter, self.image), ["f"], 1e-4)

    def gradients(self, source, data):
        """Chained, so that the second asks for a deeper level."""
        for name, result in ("f", "first"), ("first", "second"):
            source = simple.Gradient(Input=source, ResultArrayName=result,
                                     ScalarArray=["CELLS" if self.on_cells else "POINTS", name])
            gradient = vtkGradientFilter()
            gradient.SetInputScalars(int(self.on_cells), name)
            gradient.SetResultArrayName(result)
            data = run(gradient, data)
        return source, data

    def test_gradient(self):
        self.agree(*self.gradients(self.reader, self.image), ["first", "second"], 1e-10)

    def test_gradient_of_a_growing_field(self):
        steps = [wave(13, 13, 13), wave(25, 24, 23), wave(9, 30, 5)]
        path = write("grows.h5", {f"Step#{n}/Block/f/0": values for n, values in enumerate(steps)})
        reader = read(path, Centering=self.reader.Centering.GetData())
        for time, values in enumerate(steps):
            self.agree(*self.gradients(reader, image(values, self.on_cells)),
                       ["first", "second", "Volume"], 1e-10, time)


class OnCells(OnPoints):
    on_cells = True


main(globals())
