"""ParaView's representations with their defaults, and readers that change while they are shown."""
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from paraview import simple
from PIL import Image

from harness import main, read, write
from meshes import SIZE, MeshCase, mesh_named, on
from netcdf import write_netcdf


class Views(MeshCase):
    def picture(self, source, mesh, kind, position=(20, -25, 24), **settings):
        view = simple.GetActiveView() or simple.CreateRenderView(
            ViewSize=[120, 120], OrientationAxesVisibility=0, UseFXAA=0, CameraParallelProjection=1)
        shown = simple.Show(source, view)
        simple.ColorBy(shown, mesh.array)
        shown.SetRepresentationType(kind)
        for name, value in settings.items():
            setattr(shown, name, value)
        simple.Render(view)
        colours = simple.GetColorTransferFunction("dens")
        colours.AutomaticRescaleRangeMode, colours.ColorSpace = "Never", "RGB"
        colours.RGBPoints = [1, 0, 0, 0, 5, 1, 1, 1]
        simple.GetOpacityTransferFunction("dens").Points = [1, 0, 0.5, 0, 5, 0.6, 0.5, 0]
        view.CameraFocalPoint, view.CameraPosition = SIZE / 2, SIZE / 2 + position
        view.CameraViewUp, view.CameraParallelScale = [0, 1, 0], 10
        simple.SaveScreenshot(f"{kind} {mesh.name}.png", view)
        simple.Delete(shown)
        return np.asarray(Image.open(f"{kind} {mesh.name}.png").convert("RGB"), int)

    def look_alike(self, got, wanted, pixels=0):
        self.assertGreater(len(np.unique(wanted)), 3)
        self.assertLessEqual((abs(got - wanted).max(2) > 8).sum(), pixels)

    @on("^(periodic |)cells")
    def test_vtkImageSliceRepresentation(self, mesh, reader):
        """ParaView stretches the 12 x 10 cells over 11 x 9 units, of 6 pixels each."""
        got = self.picture(reader, mesh, "Slice", (0, 0, 40), Slice=3)
        rows, across = np.int_(84.3 - 5.4 * np.arange(10)), np.int_(29.7 + 5.5 * np.arange(12))
        self.close(got[rows][:, across, 0], (mesh.values[3] - 1) / 4 * 255, 0.02)

    @on("(cyclic|refined) cells")
    def test_vtkImageVolumeRepresentation(self, mesh, reader):
        one = mesh.read(Level=1) if "refined" in mesh.name else mesh_named("cells").read()
        self.look_alike(self.picture(reader, mesh, "Volume", ScalarOpacityUnitDistance=2),
                        self.picture(one, mesh, "Volume", ScalarOpacityUnitDistance=2))

    @on("periodic cells")
    def test_vtkGeometryRepresentation(self, mesh, _reader):
        self.look_alike(self.picture(mesh.read(GhostLevels=1), mesh, "Outline"),
                        self.picture(mesh_named("cells").read(), mesh, "Outline"))

    @on("^points")
    def test_feature_edges_show_no_cuts(self, mesh, reader):
        """Those of a box are its outline."""
        plain, edges = (self.picture(reader, mesh, kind) for kind in ("Outline", "Feature Edges"))
        near_outline = sliding_window_view(np.pad((plain != plain[0, 0]).any(2), 1), (3, 3))
        is_drawn = (edges != plain[0, 0]).any(2)
        self.assertGreater(is_drawn.sum(), 200)
        self.assertFalse((is_drawn & ~near_outline.any((2, 3))).any())

    def test_a_shown_reader_changes_its_type(self):
        """It must look as a reader does that had the setting from the start."""
        lon, lat = np.arange(0, 360, 30.0), np.arange(-75, 90, 30.0)
        world = write("world.h5", {"dens": 1 + np.add.outer(lat + 90, lon) / 130, "lon": lon,
                                   "lat": lat})
        globe = dict(CoordinateSystem="Globe")
        for files, first, then, kind in ((mesh_named("refined cells").files, {}, dict(Level=0), ""),
                                         (mesh_named("refined cells").files, dict(Level=0),
                                          dict(Level=-1), ""), (world, {}, globe, "Slice")):
            view = simple.CreateRenderView(ViewSize=[80, 80], OrientationAxesVisibility=0)
            pictures = []
            for before, after in (first, then), (then, {}):
                reader = read(files, **before)
                shown = simple.Show(reader, view, Representation=after and kind or "Surface")
                simple.ColorBy(shown, ("POINTS" if kind else "CELLS", "dens"))
                simple.Render(view)
                for name, value in after.items():
                    setattr(reader, name, value)
                simple.GetColorTransferFunction("dens").RescaleTransferFunction(1, 5)
                simple.ResetCamera(view)
                path = f"{before} to {after}.png"
                simple.SaveScreenshot(path, view)
                pictures.append(np.asarray(Image.open(path).convert("RGB"), int))
                simple.Delete(reader)
            simple.Delete(view)
            with self.subTest(then):
                self.look_alike(*pictures)

    def test_degrees_by_metres_are_stretched_in_the_display_alone(self):
        reader = read(write_netcdf("sea.nc", {
            "lon(lon)": ([0, 1, 2], dict(units="degrees_east")), "f(z lat lon)": np.ones((2, 2, 3)),
            "lat(lat)": ([0, 1], dict(units="degrees_north")),
            "z(z)": ([0, 128], dict(positive="down"))}))
        view = simple.CreateRenderView(ViewSize=[40, 40])
        shown = [simple.Show(source, view) for source in (reader, simple.Slice(Input=reader))]
        self.assertEqual(reader.GetDataInformation().GetBounds()[4:], (-128, 0))
        for scale, stretch in (0, 1 / 256), (-0.01, 1), (0, 1 / 256):
            reader.VerticalScale = scale
            view.Update()
            self.assertEqual([list(each.Scale) for each in shown], [[1, 1, stretch]] * 2)
        simple.Delete(view)

    def test_small_flat_cells_are_drawn(self):
        mesh = mesh_named("cells")
        reader = read(write("flat.h5", {"dens": mesh.values[0]}), Centering="Cells",
                      OverrideGeometry=1, Spacing=[1e-3, 1e-3, 1])
        view = simple.CreateRenderView(ViewSize=[40, 40], OrientationAxesVisibility=0)
        self.assertEqual(simple.Show(reader, view).Representation, "Slice")
        simple.ResetCamera(view)
        simple.SaveScreenshot("flat.png", view)
        simple.Delete(view)
        self.assertGreater(len(Image.open("flat.png").getcolors(1600)), 20)


main(globals())
