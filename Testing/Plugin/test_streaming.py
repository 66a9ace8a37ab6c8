"""The filters that read from the files, against formulas and ParaView's own filters."""
import numpy as np
from paraview import servermanager, simple

import meshes
from harness import (LOADS_STATES, Case, arrays_of, error_of, integrals, main, output, read, times,
                     values_of, vtk_messages, write)
from pictures import render, wrong_pixels
from samples import dataset

Z, Y, X = np.indices((20, 24, 28), float)
RAMP = X + 2 * Y - 3 * Z
RADIUS = np.sqrt((X - 12.2) ** 2 + (Y - 11.1) ** 2 + (Z - 9.4) ** 2)


def run(**settings):
    return read([write(f"run_{n}.h5", {"@time": 10.0 * n, **{
        name: dataset((values + n).astype("f4"), chunks=(8, 8, 8), compression="gzip")
        for name, values in dict(ramp=RAMP, radius=RADIUS).items()}}) for n in (0, 1)], **settings)


def image_of(source, time=None):
    """The positions of its points, and its arrays. Rank 0 has all of it."""
    source.UpdatePipeline(time)
    data = output(source)
    return (np.array([data.GetPoint(i) for i in range(data.GetNumberOfPoints())]),
            {**arrays_of(data.GetPointData()), **arrays_of(data.GetCellData())})


def points_of(source):
    """Each once, whichever ranks have it, with its normal."""
    data = servermanager.Fetch(source)
    points = values_of(data.GetPoints().GetData())
    first = np.unique(points.round(3), axis=0, return_index=True)[1]
    first = first[(abs(points[first] - meshes.SIZE / 2) <= meshes.SIZE / 2).all(1)]  # No ghosts.
    return points[first], values_of(data.GetPointData().GetArray("Normals"))[first]


class Slices(Case):
    def test_an_oblique_plane_follows_time_and_never_loads_the_reader(self):
        reader = run()
        cut = simple.HaloBlockSlice(Input=reader, Fields=["ramp"], Normal=[1, 2, 3])
        self.assertEqual((times(cut), list(cut.Origin)), ([0, 10], [13.5, 11.5, 9.5]))
        for step in 0, 1:
            points, arrays = image_of(cut, 10 * step)
            is_inside = np.isfinite(arrays["ramp"])
            np.testing.assert_allclose((points - cut.Origin) @ [1, 2, 3], 0, atol=1e-6)
            np.testing.assert_allclose(arrays["ramp"][is_inside],
                                       points[is_inside] @ [1, 2, -3] + step, atol=1e-4)
            is_in_box = ((points > 0.01) & (points < [26.99, 22.99, 18.99])).all(1)
            self.assertTrue(is_inside[is_in_box].all())
        self.assertEqual(output(reader).GetNumberOfPoints(), 0)
        reader.Region = [0, 9, 0, -1, 0, -1]
        points, arrays = image_of(cut, 10)
        self.assertLess(points[np.isfinite(arrays["ramp"]), 0].max(), 9.01)

    def test_a_plane_along_the_axes_is_as_the_stock_slice(self):
        for name in "points", "cells", "periodic points", "refined cells":
            with self.subTest(name):
                reader, plane = meshes.Mesh(name).read(), dict(Origin=[0, 3.3, 0], Normal=[0, 1, 0])
                stock = simple.Slice(Input=reader, Triangulatetheslice=0)
                stock.SliceType.Origin, stock.SliceType.Normal = plane.values()
                ours = integrals(simple.HaloBlockSlice(Input=reader, **plane))
                for key in "Area", "dens":
                    np.testing.assert_allclose(ours[key], integrals(stock)[key], 1e-5)

    def test_uneven_axes_change_the_type_and_stay_in_view(self):
        cut = simple.HaloBlockSlice(Input=read(write("uneven.h5", {"f": X, "x": X[0, 0] ** 1.2})),
                                    Normal=[1, 2, 3])
        view = simple.CreateRenderView()
        with vtk_messages() as messages:
            shown = simple.Show(cut, view)
            simple.Render(view)
            cut.Normal = [0, 0, 1]
            simple.Render(view)
        self.assertEqual((messages, shown.Representation), ([], "Surface"))
        self.same(values_of(output(cut).GetXCoordinates()), X[0, 0] ** 1.2)
        simple.Delete(view)

    def test_what_cannot_be_done_is_refused(self):
        for source, word in ((simple.Wavelet(), "HaloBlock reader"),
                             (meshes.Mesh("curved points").read(), "Slice")):
            with vtk_messages() as messages:
                cut = simple.HaloBlockSlice(Input=source)
                cut.UpdatePipeline()
            self.assertEqual(len(messages), 1, messages)
            self.assertIn(word, error_of(cut))


class Contours(Case):
    def test_the_surface_is_that_of_the_stock_filter(self):
        for name in "points", "periodic points", "curved points":
            with self.subTest(name):
                reader = meshes.Mesh(name).read()
                ours = simple.HaloBlockContour(Input=reader, Isosurfaces=[2.4, 3.7])
                stock = simple.Contour(Input=reader, ContourBy=["POINTS", "dens"],
                                       Isosurfaces=[2.4, 3.7])
                (points, normals), wanted = points_of(ours), points_of(stock)
                np.testing.assert_allclose(points, wanted[0], atol=1e-4)
                # The stock filter takes one-sided differences at the ends of its blocks.
                self.assertGreater((normals * wanted[1]).sum(1).min(), 0.8)
                np.testing.assert_allclose(integrals(ours)["Area"], integrals(stock)["Area"], 5e-3)

    def test_colours_and_the_range(self):
        ball = simple.HaloBlockContour(Input=run(), ContourBy="radius", Fields=["ramp"],
                                       Isosurfaces=[7])
        ball.UpdatePipeline(0)
        data = servermanager.Fetch(ball)
        np.testing.assert_allclose(arrays_of(data.GetPointData())["ramp"],
                                   values_of(data.GetPoints().GetData()) @ [1, 2, -3], atol=1e-4)
        ball.UpdatePropertyInformation()
        np.testing.assert_allclose(list(ball.GetProperty("ValueRange")),
                                   [RADIUS.min(), RADIUS.max()], 1e-6)


class Projections(Case):
    def test_the_integral_is_that_of_the_stock_filter(self):
        for name in "points", "cells", "periodic points", "refined cells":
            reader = meshes.Mesh(name).read()
            wanted = integrals(reader)["dens"]
            flat = simple.HaloBlockProjection(Input=reader)
            for flat.Axis in "XYZ":
                with self.subTest(name, axis=flat.Axis):
                    np.testing.assert_allclose(integrals(flat)["dens"], wanted, 1e-5)

    def test_a_state_keeps_it(self):
        if not LOADS_STATES:
            self.skipTest("this pvbatch hangs when it loads a state")
        for kind in "Filter", "Source":
            for source in list(simple.GetSources().values())[::-1]:
                if hasattr(source, "Input") == (kind == "Filter"):
                    simple.Delete(source)
        simple.RenameSource("most", simple.HaloBlockProjection(Input=run(), Fields=["radius"],
                                                               Axis="Y", Method="Max"))
        simple.SaveState("most.pvsm")
        simple.Delete(simple.FindSource("most"))
        servermanager.LoadState("most.pvsm")
        np.testing.assert_allclose(image_of(simple.FindSource("most"), 10)[1]["radius"],
                                   RADIUS.max(1).ravel() + 1, 1e-6)


class Pictures(Case):
    def test_each_filter(self):
        reader = run()
        cut = simple.HaloBlockSlice(Input=reader, Fields=["radius"], Normal=[3, -2, 2])
        ball = simple.HaloBlockContour(Input=reader, ContourBy="radius", Fields=["ramp"],
                                       Isosurfaces=[8])
        flat = simple.HaloBlockProjection(Input=reader, Fields=["radius"], Axis="X", Method="Min")
        for name, made, field, limits, kind in (
                ("streamed_slice", cut, "radius", (0, 18), "Slice"),
                ("streamed_contour", ball, "ramp", (-25, 35), "Surface"),
                ("streamed_projection", flat, "radius", (0, 15), "Slice")):
            with self.subTest(name):
                picture = render(made, name, ("POINTS", field), limits, kind)
                self.assertEqual(wrong_pixels(picture, name), 0)


main(globals())
