"""ParaView's filters with their defaults, on each kind of mesh, against numpy.

Each test is named after its row in the table of guards, and fails without that row in a ParaView
that has the fault.
"""
import csv
import os

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D
from vtkmodules.vtkFiltersGeneral import vtkCurvatures
from vtkmodules.vtkIOXML import vtkXMLPolyDataWriter

from harness import LOADS_STATES, RANKS, arrays_of, integrals, main, read, vtk_messages, write
from meshes import AREA, SIZE, VOLUME, MeshCase, mesh_named, on

ONLY_STRAIGHT_TRACES = "version 5.13" in simple.GetParaViewSourceVersion()


def columns(source):
    """Of the first table that has rows."""
    data = servermanager.Fetch(source, 0)
    while data.IsA("vtkCompositeDataSet"):
        at = data.NewIterator()
        at.InitTraversal()
        data = at.GetCurrentDataObject()
    return arrays_of(data.GetRowData())


def counted(source, array):
    return columns(simple.Histogram(Input=source, SelectInputArray=array))["bin_values"].sum()


def statistics_of(source, mesh):
    made = simple.DescriptiveStatistics(Input=source, AttributeMode=mesh.association,
                                        VariablesofInterest=["dens"], Task=0)
    if "TrainingFraction" in made.ListProperties():
        made.TrainingFraction = 1
    return columns(made)


def range_of(source, where, name):
    source.UpdatePipeline()
    return (source.CellData if where == "CELLS" else source.PointData)[name].GetRange()


def along_x(source):
    return simple.Calculator(Input=source, Function="iHat", ResultArrayName="v")


def traced(source, velocity, start, times=(0, 1)):
    """Where a particle is at time 1."""
    flow = simple.Calculator(Input=source, Function=velocity, ResultArrayName="v")
    seed = simple.PointSource(Center=start, Radius=0, NumberOfPoints=1)
    tracer = simple.ParticleTracer(Input=flow, SeedSource=seed, SelectInputVectors="v")
    for time in times:
        tracer.UpdatePipeline(time)
    return tracer.GetDataInformation().GetBounds()[::2]


def contour_by_vtk(values, level):
    """A source that has all of it on one rank, with its curvature."""
    image, contour, writer = vtkImageData(), vtkFlyingEdges3D(), vtkXMLPolyDataWriter()
    image.SetDimensions(values.shape[::-1])
    image.GetPointData().SetScalars(numpy_to_vtk(values.ravel()))
    contour.SetInputData(image)
    contour.SetValue(0, level)
    contour.ComputeNormalsOff()
    contour.ComputeScalarsOff()
    curvature = vtkCurvatures()
    curvature.SetInputConnection(contour.GetOutputPort())
    writer.SetInputConnection(curvature.GetOutputPort())
    writer.SetFileName("contour.vtp")
    writer.Write()
    return simple.XMLPolyDataReader(FileName=[os.path.abspath("contour.vtp")])


def trapezoid(values):
    for _ in range(values.ndim):
        values = values.sum(0) - (values[0] + values[-1]) / 2
    return values


def on_points(mesh):
    around = np.pad(mesh.values, 1, "wrap" if "periodic" in mesh.name else "edge")
    return sliding_window_view(around, (2, 2, 2)).mean((3, 4, 5))


def gradient_squared(values):
    return sum((np.roll(values, -1, a) - np.roll(values, 1, a)) ** 2 / 4 for a in range(3))


class Guards(MeshCase):
    @on("^(periodic |cyclic |)cells")
    def test_vtkCellDataToPointData(self, mesh, reader):
        squares = simple.Calculator(Input=simple.CellDatatoPointData(Input=reader),
                                    Function="dens^2")
        self.close(integrals(squares)["Result"], [trapezoid(on_points(mesh) ** 2)])

    @on("periodic points")
    def test_vtkContourFilter(self, mesh, reader):
        """The normals of a surface that crosses the seam are the same on both sides."""
        surface = servermanager.Fetch(simple.Contour(Input=reader, ContourBy=mesh.array,
                                                     Isosurfaces=[3.2]))
        x = np.array([surface.GetPoint(i)[0] for i in range(surface.GetNumberOfPoints())])
        normals = arrays_of(surface.GetPointData())["Normals"][:, 0]
        low, high = (normals[x == end] for end in (0, SIZE[0]))
        self.close([low.min(), low.max()], [high.min(), high.max()], 1e-5)

    @on("periodic cells")
    def test_vtkGradientFilter(self, mesh, reader):
        squares = simple.Calculator(Input=simple.Gradient(Input=reader, ScalarArray=mesh.array),
                                    Function="mag(Gradient)^2", AttributeType=mesh.association)
        self.close(integrals(squares)["Result"], [gradient_squared(mesh.values).sum()])

    @on("points")
    def test_vtkParticleTracerBase_and_vtkPParticleTracerBase(self, mesh, reader):
        if "curved" in mesh.name and ONLY_STRAIGHT_TRACES:
            if RANKS == 1:  # The errors of other ranks could not be caught.
                with vtk_messages() as messages:
                    traced(reader, "iHat", [0.5] * 3)
                self.assertIn("Put Resample To Image before it", "".join(messages))
            reader = simple.ResampleToImage(Input=reader, SamplingDimensions=[13, 11, 9])
        self.close(traced(reader, "10*iHat+8*jHat+6*kHat", [0.5] * 3), [10.5, 8.5, 6.5], 1e-4)

    @on("^(cyclic |)points")
    def test_ParticleTracer_where_some_ranks_have_no_cell(self, mesh, reader):
        if mesh.has_partitions and ONLY_STRAIGHT_TRACES:
            return
        part = (simple.Clip(Input=reader) if mesh.has_partitions else
                simple.ExtractSubset(Input=reader, VOI=[0, 3, 0, 3, 0, 3]))
        self.close(traced(part, "iHat+jHat", [0.5] * 3), [1.5, 1.5, 0.5], 1e-4)

    def test_ParticleTracer_on_stretched_and_tiny_meshes(self):
        """The flow depends on a field, and the tiny mesh leaves ranks spare."""
        for x in np.arange(9.0) ** 2, np.array([0.0, 64]):
            across = {"y": np.array([0.0, 4]), "z": np.array([0.0, 4])}
            paths = [write(f"{len(x)} points {n}.h5", {
                "u": np.tile([[0.0], [40]], (2, 1, len(x))), "x": x, **across, "@time": float(n)})
                for n in (0, 1)]
            self.close(traced(read(paths), "u*iHat", [1, 3, 1]), [31, 3, 1], 1e-4)

    @on("^(cyclic |)points")
    def test_vtkImageMedian3D(self, mesh, reader):
        median = simple.Median(Input=reader, SelectInputScalars=mesh.array)
        for width in 3, 7:
            around = np.pad(mesh.values, width // 2, constant_values=np.nan)
            wanted = np.nanmedian(sliding_window_view(around, [width] * 3), (3, 4, 5))
            median.KernelSize = [width] * 3
            self.close(integrals(median)["dens"], [trapezoid(wanted)])

    @on("^(periodic |curved |cyclic |)(points|cells)")
    def test_vtkPVExtractVOI(self, mesh, reader):
        random, subset = np.random.default_rng(5), simple.ExtractSubset(Input=reader)
        trials = [([[6, 12], [5, 10], [4, 8]], [1, 1, 1]), ([[0, 12], [0, 10], [4, 4]], [1, 1, 1]),
                  *(([[random.integers(4), size - random.integers(2)] for size in SIZE],
                     random.integers(1, 4, 3)) for _ in range(5))]
        for ends, rates in trials:
            subset.VOI = np.ravel(ends).tolist()
            subset.SampleRateI, subset.SampleRateJ, subset.SampleRateK = map(int, rates)
            if mesh.has_partitions and max(rates) > 1:
                with vtk_messages() as messages:
                    subset.UpdatePipeline()
                self.assertIn("Use the reader's Stride", "".join(messages))
                continue
            planes = [np.arange(low, high + 1, rate) for (low, high), rate in zip(ends, rates)]
            taken = [at[:max(len(at) - mesh.on_cells, 1)] for at in planes]
            values = mesh.values[np.ix_(*taken[::-1])].squeeze()
            wanted = (values.sum() if mesh.on_cells else trapezoid(values)) * np.prod(rates)
            self.close(integrals(subset)["dens"], [wanted])

    @on("^cells")
    def test_ghosts_after_a_sample_rate(self, mesh, reader):
        subset = simple.ExtractSubset(Input=reader, SampleRateI=2, SampleRateJ=2, SampleRateK=2)
        squares = simple.Calculator(Input=simple.CellDatatoPointData(Input=subset),
                                    Function="dens^2")
        around = sliding_window_view(np.pad(mesh.values[::2, ::2, ::2], 1, "edge"), (2, 2, 2))
        self.close(integrals(squares)["Result"], [8 * trapezoid(around.mean((3, 4, 5)) ** 2)])

    @on()
    def test_vtkPVMetaSliceDataSet_and_vtkIntegrateAttributes(self, _mesh, reader):
        cut = simple.Slice(Input=reader)
        for axis, past_the_cut in (0, 0), (1, 0), (2, 0), (2, 0.5):
            cut.SliceType.Normal, cut.SliceType.Origin = np.eye(3)[axis], SIZE / 2 + past_the_cut
            self.close(integrals(cut)["Area"], [VOLUME / SIZE[axis]])

    @on()
    def test_vtkExtractHistogram(self, mesh, reader):
        self.assertEqual(counted(reader, mesh.array), mesh.values.size)
        if mesh.on_cells:
            return
        cut = simple.Slice(Input=reader, Triangulatetheslice=0)
        cut.SliceType.Origin, cut.SliceType.Normal = [0, 0, 2.5], [0, 0, 1]
        self.assertEqual(counted(cut, mesh.array), mesh.values[0].size)
        kept = sliding_window_view(mesh.values > 3, (2, 2, 2)).all((3, 4, 5))
        corners = sliding_window_view(np.pad(kept, 1), (2, 2, 2))
        above = simple.Threshold(Input=reader, Scalars=mesh.array, LowerThreshold=3,
                                 UpperThreshold=9)
        self.assertEqual(counted(above, mesh.array), corners.any((3, 4, 5)).sum())

    @on()
    def test_vtkSciVizStatistics(self, mesh, reader):
        found = statistics_of(reader, mesh)
        self.close([found["Cardinality"][0], found["Mean"][0]],
                   [mesh.values.size, mesh.values.mean()])

    @on("^(cyclic |)points")
    def test_counting_where_some_ranks_have_no_cell(self, mesh, reader):
        distance = simple.Calculator(Input=reader, Function="max(coordsX, coordsY, coordsZ)")
        corner = simple.Threshold(Input=distance, Scalars=["POINTS", "Result"], LowerThreshold=0,
                                  UpperThreshold=4)
        values = mesh.values[:5, :5, :5]
        self.same(columns(simple.Histogram(Input=corner, SelectInputArray=mesh.array))[
            "bin_values"], np.histogram(values, 10)[0])
        found = statistics_of(corner, mesh)
        self.close([found["Cardinality"][0], found["Mean"][0]], [values.size, values.mean()])
        highest = simple.PythonCalculator(Input=corner, Expression="0 * dens + max(dens)")
        self.close(range_of(highest, "POINTS", "result"), [values.max()] * 2)

    @on("^(periodic |curved )points")
    def test_filters_beside_one_that_has_ghosts(self, mesh, _reader):
        """vtkCellCenters, vtkPVCellCenters, vtkGhostCellsGenerator and vtkResampleToImage."""
        reader = mesh.read(GhostLevels=2)
        centres = simple.CellCenters(Input=reader)
        centres.UpdatePipeline()
        self.assertEqual(centres.GetDataInformation().GetNumberOfPoints(), VOLUME)
        generator = getattr(simple, "GhostCells", None) or simple.GhostCellsGenerator
        for made in (generator(Input=reader, BuildIfRequired=0),
                     simple.ResampleToImage(Input=reader, SamplingDimensions=[6] * 3)):
            self.close(integrals(made)["Volume"], [VOLUME], 1e-4)

    @on("^(cyclic |periodic |curved |)(points|cells)")
    def test_vtkExtractDataArraysOverTime(self, mesh, _reader):
        flow = simple.Calculator(Input=mesh.read_growing(), Function="dens", ResultArrayName="f",
                                 AttributeType=mesh.association)
        found = columns(simple.PlotDataOverTime(Input=flow, FieldAssociation=mesh.where.title()))
        self.same(found["N"], [mesh.values.size] * 3)
        for name, summary in ("avg", np.mean), ("max", np.max):
            self.close(found[f"{name}(f)"], summary(mesh.values) * np.arange(1, 4))
        if not mesh.on_cells:
            self.close([found[f"avg({axis})"][2] for axis in "XYZ"], SIZE / 2)

    @on("^(cyclic |)points")
    def test_vtkComputeQuartiles(self, mesh, reader):
        self.close(columns(simple.ComputeQuartiles(Input=reader))["dens"],
                   np.quantile(mesh.values, [0, 0.25, 0.5, 0.75, 1], method="inverted_cdf"), 1e-3)

    @on("^(cyclic |)points")
    def test_guards_hold_through_all_steps(self, mesh, _reader):
        """Such a filter starts only once, while its input is made for each step."""
        flow = simple.Calculator(Input=mesh.read_growing(), Function="dens", ResultArrayName="f")
        simple.SaveData(os.path.abspath("step.csv"), flow, WriteTimeSteps=1, AddTimeStep=0,
                        WriteTimeStepsSeparately=1, Precision=12)
        for step in range(3):
            with open(f"step_{step}.csv") as file:
                self.close(sorted(float(row["f"]) for row in csv.DictReader(file)),
                           np.sort(mesh.values, None) * (step + 1))
        self.close(traced(flow, "5*iHat+4*jHat+3*kHat", [0.5] * 3, [2]), [10.5, 8.5, 6.5], 1e-4)
        self.close(integrals(flow, 1)["f"], [2 * trapezoid(mesh.values)])

    @on("points")
    def test_vtkFeatureEdges_vtkPVFeatureEdges_and_vtkExtractEdges(self, mesh, reader):
        box = simple.FeatureEdges(Input=simple.ExtractSurface(Input=reader))
        self.close(integrals(box)["Length"], [4 * SIZE.sum()])
        cut = simple.Slice(Input=reader, Triangulatetheslice=0)
        cut.SliceType.Origin, cut.SliceType.Normal = [0, 0, 2.5], [0, 0, 1]
        self.close(integrals(simple.FeatureEdges(Input=cut))["Length"], [2 * SIZE[:2].sum()])
        if not mesh.has_partitions:
            self.close(integrals(simple.ExtractEdges(Input=reader))["Length"],
                       [(SIZE * (SIZE + 1).prod() / (SIZE + 1)).sum()])

    @on("^(cyclic |)points")
    def test_filters_of_a_whole_surface(self, mesh, reader):
        """vtkPolyDataNormals, vtkCurvatures, vtkSurfaceVectors, vtkIntegrateFlowThroughSurface,
        vtkSmoothPolyDataFilter and vtkDecimatePro, against VTK's contour on one rank."""
        settings = dict(ContourBy=mesh.array, Isosurfaces=[3.2], ComputeNormals=0)
        surfaces = [along_x(source) for source in (simple.Contour(Input=reader, **settings),
                                                   contour_by_vtk(mesh.values, 3.2))]
        normals = getattr(simple, "SurfaceNormals", None) or simple.GenerateSurfaceNormals
        for make, more, array in ((normals, dict(Splitting=0, Consistency=0), "Normals"),
                                  (simple.SurfaceVectors, dict(SelectInputVectors="v"), "v")):
            self.close(*(integrals(make(Input=each, **more))[array] for each in surfaces), 1e-4)
        self.close(*(integrals(each)["Gauss_Curvature"] for each in (
            simple.Curvature(Input=surfaces[0], CurvatureType="Gaussian"), surfaces[1])), 1e-3)
        for made in (simple.Smooth(Input=surfaces[0]),
                     simple.Decimate(Input=surfaces[0], TargetReduction=0)):
            made.UpdatePipeline()
            self.assertEqual(*(each.GetDataInformation().GetNumberOfPoints()
                               for each in (made, surfaces[1])))
        flows = [servermanager.Fetch(simple.SurfaceFlow(Input=surface, SelectInputVectors="v"), 0)
                 for surface in surfaces]
        self.close(*(arrays_of(flow.GetPointData())["Surface Flow"] for flow in flows), 1e-4)

    @on("^curved points")
    def test_vtkParallelSerialWriter(self, mesh, _reader):
        surface = simple.Contour(Input=mesh.read(GhostLevels=1), ContourBy=mesh.array,
                                 Isosurfaces=[3.2])
        simple.SaveData(os.path.abspath("saved.stl"), surface)
        self.close(integrals(simple.OpenDataFile(os.path.abspath("saved.stl")))["Area"],
                   integrals(contour_by_vtk(mesh.values, 3.2))["Area"], 1e-3)

    @on("refined|cyclic cells")
    def test_vtkCellSizeFilter(self, mesh, reader):
        sizes = simple.CellSize(Input=reader, VolumeArrayName="size")
        ones = simple.Calculator(Input=sizes, Function="1/size", AttributeType="Cell Data")
        self.close(integrals(ones)["Result"], [mesh.values.size])

    @on()
    def test_vtkPVGlyphFilter(self, mesh, reader):
        lines = simple.Glyph(Input=reader, GlyphType="Line", GlyphMode="All Points",
                             ScaleArray=mesh.array, OrientationArray=[mesh.where, ""])
        lines.ScaleFactor = 1
        self.close(integrals(lines)["Length"], [mesh.values.sum()], 1e-5)

    @on()
    def test_vtkPythonCalculator(self, mesh, reader):
        expression = "0 * dens + sum(dens) + 1000 * mean(dens)"
        made = simple.PythonCalculator(Input=reader, Expression=expression,
                                       ArrayAssociation=mesh.association)
        self.close(range_of(made, mesh.where, "result"),
                   [mesh.values.sum() + 1000 * mesh.values.mean()] * 2)
        self.assertEqual(made.GetClientSideObject().GetExpression(), expression)

    @on()
    def test_vtkCSVWriter(self, mesh, reader):
        wanted = [(reader, mesh.values)]
        if not mesh.on_cells:
            cut = simple.Slice(Input=reader)
            cut.SliceType.Origin, cut.SliceType.Normal = [0, 0, 2.5], [0, 0, 1]
            wanted.append((cut, mesh.values[2:4].mean(0)))
        for source, values in wanted:
            simple.SaveData(os.path.abspath("saved.csv"), source,
                            FieldAssociation=mesh.association, Precision=12)
            with open("saved.csv") as file:
                self.close(sorted(float(row["dens"]) for row in csv.DictReader(file)),
                           np.sort(values, None))

    @on("^(periodic |)cells")
    def test_vtkFileSeriesWriter_and_vtkXMLPVDWriter(self, mesh, _reader):
        for path in map(os.path.abspath, ("saved.pvti", "saved.pvd")):
            simple.SaveData(path, mesh.read(GhostLevels=1))
            total = integrals(simple.OpenDataFile(path))
            self.close([total["Volume"], total["dens"]], [[VOLUME], [mesh.values.sum()]])

    @on("^(periodic |cyclic |)points")
    def test_vtkStreamTracer(self, mesh, _reader):
        flow = along_x(mesh.read(GhostLevels=2))
        lines = simple.StreamTracer(Input=flow, Vectors=["POINTS", "v"],
                                    MaximumStreamlineLength=99, MaximumStepLength=0.05)
        lines.SeedType.Point1, lines.SeedType.Point2 = [3.3, 1.2, 1.4], [3.3, 8.2, 6.7]
        lines.SeedType.Resolution = 3
        self.close(integrals(lines)["Length"], [4 * SIZE[0]], 0.03)

    @on()
    def test_vtkGeometryFilter(self, mesh, _reader):
        self.close(integrals(simple.ExtractSurface(Input=mesh.read(GhostLevels=1)))["Area"], [AREA])

    @on("points")
    def test_vtkConnectivityFilter(self, mesh, _reader):
        """The two ends of the box are apart, though they meet beyond a periodic one."""
        distance = simple.Calculator(Input=mesh.read(GhostLevels=1), Function="abs(coordsX - 6)")
        ends = simple.Threshold(Input=distance, Scalars=["POINTS", "Result"], LowerThreshold=3,
                                UpperThreshold=9)
        regions = simple.Connectivity(Input=ends)
        self.assertEqual(range_of(regions, "CELLS", "RegionId"), (0, 1))
        one_end = simple.Threshold(Input=regions, Scalars=["CELLS", "RegionId"], LowerThreshold=1,
                                   UpperThreshold=1)
        self.close(integrals(one_end)["Volume"], [VOLUME / 4])
        self.close(np.diff(one_end.GetDataInformation().GetBounds())[::2], [3, 10, 8])

    @on("^(periodic |cyclic |)cells")
    def test_vtkTemporalStatistics(self, mesh, _reader):
        total = integrals(simple.TemporalStatistics(Input=mesh.read(GhostLevels=1)))
        self.close([total["Volume"], total["dens_average"]], [[VOLUME], [mesh.values.sum()]])

    @on("cells")
    def test_vtkPassSelectedArrays(self, mesh, _reader):
        kept = simple.PassArrays(Input=mesh.read(GhostLevels=1), CellDataArrays=["dens"])
        self.close(integrals(kept)["Volume"], [VOLUME])

    @on("cells")
    def test_vtkGroupDataSetsFilter(self, mesh, reader):
        self.close(integrals(simple.GroupDatasets(Input=[reader, mesh.read()]))["Volume"],
                   [2 * VOLUME])

    @on("periodic|refined")
    def test_vtkPOutlineFilter_and_vtkPOutlineCornerFilter(self, mesh, _reader):
        for make in simple.Outline, simple.OutlineCorners:
            outline = make(Input=mesh.read(GhostLevels=1))
            outline.UpdatePipeline()
            self.close(outline.GetDataInformation().GetBounds(), np.outer(SIZE, [0, 1]).ravel())

    def test_cropping_keeps_the_cells_of_a_flat_grid(self):
        values, (y, x) = mesh_named("cells").values[0], np.indices((11, 13), float) ** 1.5
        for name, positions in (("uneven", dict(x=x[0], y=y[:, 0])),
                                ("bent", dict(x=x + y * y / 99, y=y))):
            reader = read(write(f"flat {name}.h5", {"dens": values, **positions}), GhostLevels=1,
                          Centering="Cells", Arrays=["dens"])
            simple.SaveData(os.path.abspath("flat.csv"), reader, FieldAssociation="Cell Data",
                            Precision=12)
            with open("flat.csv") as file:
                self.close(sorted(float(row["dens"]) for row in csv.DictReader(file)),
                           np.sort(values, None))

    def test_no_filter_no_ghosts(self):
        for name in "points", "cells", "periodic cells":
            found = mesh_named(name).read().GetDataInformation()
            self.assertEqual(found.GetNumberOfCells(), VOLUME)

    def test_a_state_and_a_new_input(self):
        def squares(source):
            return simple.Calculator(Input=simple.CellDatatoPointData(Input=source),
                                     Function="dens^2", registrationName="squares")

        mesh = mesh_named("cells")
        wanted = [trapezoid(on_points(mesh) ** 2)]
        moved = simple.PassArrays(Input=simple.Wavelet(), CellDataArrays=["dens"])
        last = squares(moved)
        moved.Input = mesh.read()
        self.close(integrals(last)["Result"], wanted)
        self.tearDown()
        if LOADS_STATES:
            squares(simple.Calculator(Input=mesh.read(), Function=""))
            simple.Histogram(Input=along_x(mesh_named("points").read()), registrationName="bins",
                             SelectInputArray=["POINTS", "dens"])
            simple.SaveState("saved.pvsm")
            self.tearDown()
            servermanager.LoadState("saved.pvsm")
            self.close(integrals(simple.FindSource("squares"))["Result"], wanted)
            self.assertEqual(columns(simple.FindSource("bins"))["bin_values"].sum(),
                             (SIZE + 1).prod())

    def test_spare_ranks(self):
        path = write("one cell.h5", {"f": np.arange(8.0).reshape(2, 2, 2)})
        for distribution in "Block", "Cyclic":
            reader = read(path, Distribution=distribution)
            self.assertEqual(counted(reader, ["POINTS", "f"]), 8)
            self.close(integrals(simple.ExtractSurface(Input=reader))["Area"], [6])
            made = simple.PythonCalculator(Input=reader, Expression="0 * f + sum(f)")
            self.assertEqual(range_of(made, "POINTS", "result"), (28, 28))


main(globals())
