"""Filters and pictures of refined, curved and periodic meshes, against formulas and one rank."""
import numpy as np
from paraview import servermanager, simple
from vtkmodules.vtkFiltersCore import vtkCellDataToPointData, vtkContourFilter
from vtkmodules.vtkFiltersParallel import vtkIntegrateAttributes

import refined
from harness import Case, arrays_of, integrals, main, read, vtk_messages, write
from netcdf import write_netcdf
from pictures import render, wrong_pixels


def run(algorithm, data):
    algorithm.SetInputData(data)
    algorithm.Update()
    return algorithm.GetOutputDataObject(0)


def parts_of(data):
    if not data.IsA("vtkPartitionedDataSet"):
        return [data]
    return [data.GetPartition(i) for i in range(data.GetNumberOfPartitions())]


def contour(source, name, value, on_cells=False):
    if on_cells:
        source = simple.CellDatatoPointData(Input=source)
    return simple.Contour(Input=source, ContourBy=["POINTS", name], Isosurfaces=[value])


def area_on_one_rank(reader, name, value, on_cells=False):
    """This process asks for the only piece, so no other rank takes part."""
    alone = reader.GetClientSideObject()
    alone.UpdatePiece(0, 1, 0)
    area = 0
    for data in parts_of(alone.GetOutputDataObject(0)):
        surface, integrator = vtkContourFilter(), vtkIntegrateAttributes()
        surface.SetValue(0, value)
        surface.SetInputArrayToProcess(0, 0, 0, 0, name)
        integrator.SetController(None)
        total = run(integrator,
                    run(surface, run(vtkCellDataToPointData(), data) if on_cells else data))
        area += arrays_of(total.GetCellData()).get("Area", [0])[0]
    return area


def shows(source, name, colour, limits):
    return wrong_pixels(render(source, name, colour, limits, "Surface"), name) == 0


def blast():
    """Refined round a sphere of radius 0.6, whose distance from the centre is the field."""
    def refines(level, low, high):
        nearest = np.linalg.norm(np.clip(0, low, high))
        return level < 2 and nearest < 0.7 and np.linalg.norm(np.maximum(-low, high)) > 0.5

    tree = refined.Tree((3, 3, 3), (4, 4, 4), (-1.2, -1.2, -1.2), (1.8, 1.8, 1.8), refines)
    tree.formula = lambda x, y, z: np.sqrt(x * x + y * y + z * z)
    return tree


class Refined(Case):
    @classmethod
    def setUpClass(cls):
        cls.tree = blast()
        cls.path = refined.athena("blast.athdf", cls.tree)

    def test_each_place_counts_once(self):
        for level in -1, 0, 2:
            total = integrals(read(self.path, Level=level))
            self.close([total["dens"], total["Volume"]], [[self.tree.integral()], [27]], 1e-9)
        levels = sum(block[0] / 8 ** block[0] for block in self.tree.leaves)
        self.close(integrals(read(self.path))["Level"], [levels], 1e-9)

    def test_a_contour_has_no_cracks(self):
        surfaces = [contour(read(self.path, Level=level), "dens", 0.6, True)
                    for level in (-1, 2)]
        areas = [integrals(surface)["Area"][0] for surface in surfaces]
        self.close(areas, [area_on_one_rank(read(self.path, Level=2), "dens", 0.6, True)] * 2)
        self.close(areas, [4 * np.pi * 0.36] * 2, 0.02)

    def test_plane_averages_need_a_level(self):
        table = servermanager.Fetch(simple.HaloBlockPlaneAverage(Input=read(self.path, Level=1)))
        self.close(arrays_of(table.GetRowData())["dens_mean"], self.tree.uniform(1).mean((1, 2)))
        with vtk_messages() as messages:
            simple.HaloBlockPlaneAverage(Input=read(self.path)).UpdatePipeline()
        self.assertIn("choose a Level", "".join(messages))

    def test_picture(self):
        half = read(self.path, Region=[0, -1, 5, -1, 0, -1])
        self.assertTrue(shows(half, "refined", ("CELLS", "dens"), (0, 2)))


def shell():
    r, theta, phi = np.linspace(1, 2, 9), np.linspace(0, np.pi, 25), np.arange(48) * np.pi / 24
    z = r * np.cos(theta)[:, None] + 0 * phi[:, None, None]
    waves = np.sin(5 * phi)[:, None, None] * np.sin(theta)[:, None] * np.sin(4 * r)
    return write("shell.h5", dict(r=r, theta=theta, phi=phi, z_of=z, waves=waves))


class Curved(Case):
    def test_a_shell(self):
        reader = read(shell(), CoordinateSystem="Spherical")
        # Its cells are frusta of pyramids between polygons.
        volume = 48 * np.sin(np.pi / 24) / 6 * 7 * 2 * (1 + np.cos(np.pi / 24))
        self.close(integrals(reader)["Volume"], [volume])
        area = integrals(contour(reader, "z_of", 0.3))["Area"]
        self.close(area,
                   [area_on_one_rank(read(shell(), CoordinateSystem="Spherical"), "z_of", 0.3)])
        self.close(area, [3 * np.pi], 0.01)

    def test_hidden_cells_do_not_count(self):
        j, i = np.indices((9, 12), float)
        path = write_netcdf("land.nc", {
            "lon(j i)": (np.ma.masked_where((i == 4) & (j == 4), i + j / 2),
                         dict(units="degrees_east")),
            "lat(j i)": (j, dict(units="degrees_north")),
            "f(j i)": (j, dict(coordinates="lon lat"))})
        reader = read(path)
        self.close(integrals(reader)["Area"], [88 - 4])
        self.close(reader.GetDataInformation().GetBounds(), (0, 15, 0, 8, 0, 0))

    def test_plane_averages_follow_the_indices(self):
        k, j, i = np.indices((5, 6, 9), float)
        path = write("bent.h5", dict(f=i * k, x=i + np.sin(j), y=j, z=k * k))
        for axis, positions, most in ("Z", k[:, 0, 0] ** 2, 8 * k[:, 0, 0]), ("X", i[0, 0],
                                                                              4 * i[0, 0]):
            columns = arrays_of(servermanager.Fetch(
                simple.HaloBlockPlaneAverage(Input=read(path), Axis=axis)).GetRowData())
            self.close(columns["position"], positions)
            self.close(columns["f_max"], most)

    def test_picture(self):
        part = read(shell(), CoordinateSystem="Spherical", Region=[0, -1, 0, -1, 2, 38])
        self.assertTrue(shows(part, "curved", ("POINTS", "waves"), (-1, 1)))


def waves():
    z, y, x = np.indices((10, 12, 16)) * 2 * np.pi / np.reshape([10, 12, 16], (3, 1, 1, 1))
    return 2 + np.sin(x + 1) * np.cos(y) + np.sin(z + x)


class Periodic(Case):
    def test_the_box_is_whole(self):
        for centering in "Points", "Cells":
            total = integrals(read(write("box.h5", dict(f=waves())), Periodic=[1, 1, 1],
                                   Centering=centering))
            self.close([total["f"], total["Volume"]], [[waves().sum()], [1920]], 1e-9)

    def test_the_gradient_wraps(self):
        f = waves()
        squares = sum(((np.roll(f, -1, a) - np.roll(f, 1, a)) / 2) ** 2 for a in range(3))
        gradient = simple.Gradient(Input=read(write("box.h5", dict(f=f)), Periodic=[1, 1, 1]),
                                   ScalarArray=["POINTS", "f"])
        squared = simple.Calculator(Input=gradient, Function="mag(Gradient)^2")
        self.close(integrals(squared)["Result"], [squares.sum()], 1e-9)

    def test_a_contour_is_the_same_from_any_start(self):
        path = write("box.h5", dict(f=waves()))
        wanted = area_on_one_rank(read(write("closed.h5", dict(f=np.pad(waves(), (0, 1), "wrap")))),
                                  "f", 2.4)
        for region in [0, -1] * 3, [5, 21, -3, 9, 0, -1]:
            surface = contour(read(path, Periodic=[1, 1, 1], Region=region), "f", 2.4)
            self.close(integrals(surface)["Area"], [wanted], 1e-5)

    def test_plane_averages_count_each_sample_once(self):
        for centering, planes in ("Points", list(range(10)) + [0]), ("Cells", range(10)):
            reader = read(write("box.h5", dict(f=waves())), Periodic=[1, 1, 1], Centering=centering)
            columns = arrays_of(servermanager.Fetch(
                simple.HaloBlockPlaneAverage(Input=reader)).GetRowData())
            self.close(columns["f_std"], waves().std((1, 2))[list(planes)], 1e-12)

    def test_a_stride_that_leaves_it_open(self):
        with vtk_messages() as messages:
            read(write("box.h5", dict(f=waves())), Periodic=[1, 1, 1],
                 Stride=[3, 1, 1]).UpdatePipeline()
        self.assertIn("Stride does not divide", "".join(messages))

    def test_picture(self):
        reader = read(write("box.h5", dict(f=waves())), Periodic=[1, 1, 1], GhostLevels=1)
        self.assertTrue(shows(reader, "periodic", ("POINTS", "f"), (0, 4)))


main(globals())
