"""A pvpython client against three ranks of pvserver on this machine."""
import os

from paraview import servermanager, simple

from cases import DATA
from harness import Case, error_of, integrals, main, read, times, vtk_messages, write
from samples import F
from pictures import render, wrong_pixels


class ClientServer(Case):
    def test_a_session(self):
        simple.Connect("localhost", int(os.environ["SERVER_PORT"]))
        self.assertEqual(servermanager.ActiveConnection.GetNumberOfDataPartitions(), 3)
        broken = read(os.path.abspath("absent.h5"))
        with vtk_messages() as messages:
            broken.UpdatePipeline()
        self.assertEqual(len(messages), 1, messages)
        self.assertIn("absent.h5: cannot open", error_of(broken))

        reader = simple.OpenDataFile(write("f.h5",
                                           {"Step#4/Block/f/0": F, "Step#7/Block/f/0": 2 * F}))
        self.assertEqual((reader.GetXMLName(), times(reader)), ("HaloBlockReader", [4, 7]))
        self.assertIn("origin", reader.GetProperty("Notes").SMProperty.GetElement(0))
        with vtk_messages() as messages:  # VTK takes such words for an image's header.
            block = servermanager.Fetch(reader, 1)
        self.assertEqual(messages, [])
        self.assertEqual(block.GetPointData().GetArray("f").GetNumberOfTuples(),
                         block.GetNumberOfPoints())
        self.assertGreater(block.GetNumberOfPoints(), F.size / 4)
        gradient = simple.Gradient(Input=reader, ScalarArray=["POINTS", "f"])
        self.close(integrals(gradient, 7)["Gradient"], [[120, 1200, 12000]])
        for kind in simple.HaloBlockSlice, simple.HaloBlockProjection:
            self.close(integrals(kind(Input=reader), 7)["Area"],
                       [(F.shape[1] - 1) * (F.shape[2] - 1)])
        surface = simple.HaloBlockContour(Input=reader, Isosurfaces=[F.mean()])
        self.close(integrals(surface, 4)["Area"], integrals(simple.Contour(
            Input=reader, ContourBy=["POINTS", "f"], Isosurfaces=[F.mean()]), 4)["Area"], 1e-5)
        picture = render(read(DATA + "/vortex.h5"), "surface", ("POINTS", "temperature"), (0, 1),
                         remote=True)
        self.assertEqual(wrong_pixels(picture, "surface"), 0)


main(globals())
