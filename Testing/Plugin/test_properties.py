"""Each property reaches the library, and each result reaches VTK. Catalog has the rules."""
import pathlib

import numpy as np
from paraview import simple
from vtkmodules.vtkCommonCore import vtkLogger

from cases import DATA
from harness import RANK, Case, Whole, integrals, main, output, read, times, write
from samples import F


class Properties(Case):
    def test_axis_order_and_notes(self):
        reader = read(write("f.h5", {"f": F}))
        self.assertIn("Guessed axis order: zyx", Whole(reader).notes)
        self.assertIn("Guessed axis order", reader.GetPropertyValue("Notes"))
        reader.AxisOrder = "XYZ"
        self.same(Whole(reader).points["f"], F.T)
        reader.AxisOrder = "xxz"
        self.refused(reader, "f.h5", "AxisOrder is xxz")

    def test_geometry_from_the_user(self):
        axes = [1 + 0.5 * np.arange(6), 2 + 0.25 * np.arange(5), 3 + 2.0 * np.arange(4)]
        path = write("f.h5", {"f": F, **dict(zip("abd", axes))})
        for properties in (dict(OverrideGeometry=1, Origin=[1, 2, 3], Spacing=[0.5, 0.25, 2]),
                           dict(Coordinates=["/a", "b", "/d"])):
            whole = Whole(read(path, **properties))
            self.assertEqual(whole.kind, "vtkImageData")
            for got, wanted in zip(whole.axes, axes):
                self.close(got, wanted)

    def test_stored_ghost_layers(self):
        path = write("f.h5", {"f": np.pad(F, [(0, 0), (2, 2), (1, 1)], constant_values=-1)})
        self.same(Whole(read(path, StoredGhostLayers=[1, 2, 0])).points["f"], F)

    def test_apply_scaling(self):
        reader = read(write("f.h5", {"f": F.astype("i2"), "f@scale_factor": 0.5}))
        self.same(Whole(reader).points["f"], F / 2)
        reader.ApplyScaling = 0
        self.same(Whole(reader).points["f"], F)

    def test_collocate_and_its_warning(self):
        path = write("f.h5", {
            f"B/{name}": np.indices(np.add((4, 5, 6), np.eye(3, dtype=int)[2 - a]))[2 - a]
            for a, name in enumerate("xyz")})
        self.warned(lambda: read(path, Collocate=0), "staggered", "Collocate")
        self.same(Whole(read(path, Collocate=1, GhostLevels=1)).points["B"],
                  np.moveaxis(np.indices((4, 5, 6))[::-1], 0, -1) + 0.5)

    def test_the_cost_is_logged(self):
        log = f"log{RANK}.txt"
        vtkLogger.LogToFile(log, vtkLogger.TRUNCATE, vtkLogger.VERBOSITY_1)
        read(DATA + "/Compressed/noise.h5", Arrays=["zstd"], ExchangeGhosts=0,
             Threads=3).UpdatePipeline()
        vtkLogger.EndLogToFile(log)
        self.assertRegex(pathlib.Path(log).read_text(), r"HaloBlock zstd: read .* s, decode .* s, "
                         r"exchange .* s; \d+ bytes, [1-9]\d* chunks decoded; direct path \(.+\)")


class Output(Case):
    def test_uneven_coordinates_give_true_derivatives(self):
        for z, kind in ([0, 1, 3, 7], "vtkRectilinearGrid"), ([0, 1, 2, 3], "vtkImageData"):
            reader = read(write("f.h5", {"f": 0 * F + np.reshape(z, (4, 1, 1)), "z": z}))
            whole = Whole(reader)
            self.assertEqual(whole.kind, kind)
            self.same(whole.axes[2], z)
            gradient = simple.Gradient(Input=reader, ScalarArray=["POINTS", "f"])
            self.close(integrals(gradient)["Gradient"], [[0, 0, 5 * 4 * z[-1]]])
            self.close(Whole(gradient).points["Gradient"][..., 2], np.ones(F.shape))

    def test_one_uneven_step_makes_all_rectilinear(self):
        reader = read([write(f"s{n}.h5", {"f": F, "z": [0, 1, 2, 3 + n]}) for n in (0, 1)])
        for n in 0, 1:
            whole = Whole(reader, n)
            self.assertEqual(whole.kind, "vtkRectilinearGrid")
            self.same(whole.axes[2], [0, 1, 2, 3 + n])

    def test_an_image_with_extent_and_direction(self):
        reader = read(write("f.vtkhdf", {"VTKHDF" + key: value for key, value in {
            "@Version": [2, 0], "@Type": np.bytes_("ImageData"), "/PointData/p": F,
            "@WholeExtent": [2, 7, -1, 3, 0, 3], "@Origin": [1, 2, 3], "@Spacing": [0.5, 1, 2],
            "@Direction": [0, -1, 0, 1, 0, 0, 0, 0, 1]}.items()}))
        self.same(Whole(reader).first, [2, -1, 0])
        reader.Region, reader.Stride = [1, -1, 0, -1, 0, -1], [2, 1, 1]
        self.same(Whole(reader).points["p"], F[:, :, 1::2])
        block = output(reader)
        for point in range(block.GetNumberOfPoints()):
            value = int(block.GetPointData().GetArray("p").GetValue(point))
            i, j, k = value % 10 + 2, value // 10 % 10 - 1, value // 100
            self.same(block.GetPoint(point), [1 - j, 2 + 0.5 * i, 3 + 2 * k])

    def test_a_tiny_vector_leaves_ranks_empty(self):
        parts = [F[:2, :3, :3] + 1000 * c for c in range(3)]
        path = write("v.h5", {f"Step#0/Block/E/{c}": part for c, part in enumerate(parts)})
        self.same(Whole(read(path, GhostLevels=2)).points["E"], np.stack(parts, axis=-1))

    def test_attributes_arrive_as_field_data(self):
        field = Whole(read(write("a.h5", {
            "Step#0/Block/f/0": F, "Step#0@TIME": 0.5, "Step#0@n": [1, 2], "@title": "Wärme <1>",
            "@TIME": "unit", "Step#0/Block/f@unit": "V/m"}))).field
        self.assertEqual([field[name] for name in ("title", "file/TIME", "f/unit")],
                         [["Wärme <1>"], ["unit"], ["V/m"]])
        self.same(field["TIME"], [0.5])
        self.same(field["n"], [1, 2])

    def test_reloading_finds_new_steps(self):
        reader = read(write("live.h5", {f"Step#{n}/Block/f/0": F + n for n in (0, 1)}))
        self.assertEqual(times(reader), [0, 1])
        self.same(Whole(reader, 1).points["f"], F + 1)
        write("live.h5", {"Step#2/Block/f/0": F + 2}, "a")
        simple.ReloadFiles(reader)
        self.assertEqual(times(reader), [0, 1, 2])
        self.same(Whole(reader, 2).points["f"], F + 2)


main(globals())
