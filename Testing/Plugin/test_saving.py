"""Save Data, checked with h5py and with ParaView's own XDMF reader."""
import os
import pathlib

import h5py
import numpy as np
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy

import refined
from harness import (RANKS, Case, arrays_of, error_of, integrals, main, read, times, vtk_messages,
                     write)

Z, Y, X = np.indices((9, 10, 70), float)  # Two chunks wide.
F = X + 100 * Y + 1000 * Z
FORMULA = "coordsX + 100 * coordsY + 1000 * coordsZ"
BENT = dict(x=X + Y * Y / 8, y=Y + Z / 4, z=Z + X / 16)


def save(path, source, **properties):
    writer = simple.CreateWriter(os.path.abspath(path), source, **properties)
    writer.UpdatePipeline()
    assert writer.GetXMLName() == "HaloBlockWriter"
    return error_of(writer)


def stored(path, name, step=0):
    with h5py.File(path) as file:
        group = file[f"Step#{step}/Block/{name}"]
        return np.squeeze(np.stack([group[str(c)] for c in range(len(group))], -1))


def samples_of(source, name="Result", time=None):
    merged = simple.MergeBlocks(Input=source)
    merged.UpdatePipeline(time)
    parts = [servermanager.Fetch(merged, rank) for rank in range(RANKS)]
    parts = [{"": vtk_to_numpy(part.GetPoints().GetData()), **arrays_of(part.GetPointData())}
             for part in parts if part.GetNumberOfPoints()]
    return [np.concatenate([part[key] for part in parts]) for key in ("", name)]


class Saving(Case):
    def placed_rightly(self, path, count):
        """The array Result is the formula at each point's place, whoever reads it."""
        path = os.path.abspath(path)
        sidecar = path[:-2] + "xmf"
        for source in (read(path), read(sidecar), simple.XDMFReader(FileNames=[sidecar]),
                       *[simple.Xdmf3ReaderS(FileName=[sidecar]) for _ in range(RANKS == 1)]):
            points, values = samples_of(source)
            self.assertEqual(len(np.unique(points, axis=0)), count)
            self.close(values, points @ [1, 100, 1000], 1e-5)

    def test_any_ghosts_and_distribution(self):
        path = write("f.h5", {"f": F.astype("f4"), "c": F[1:, 1:, 1:].astype("i2")})
        for levels, distribution, compression in (0, "Block", 0), (2, "Block", 1), (1, "Cyclic", 0):
            reader = read(path, GhostLevels=levels, Distribution=distribution, BlockSize=[9, 4, 3])
            doubled = simple.Calculator(Input=reader, Function="2 * f * iHat + f * kHat")
            self.assertEqual(save("out.h5", doubled, Compression=compression), "")
            self.same(stored("out.h5", "Result"), np.stack([2 * F, 0 * F, F], -1))
            self.same(stored("out.h5", "c"), F[1:, 1:, 1:])
            with h5py.File("out.h5") as file:
                self.assertEqual({name: group["0"].dtype.str[1:]
                                  for name, group in file["Step#0/Block"].items()},
                                 dict(f="f4", c="i2", Result="f8"))
                self.assertEqual(file["Step#0/Block/f/0"].compression, [None, "gzip"][compression])
        stock = simple.XDMFReader(FileNames=[os.path.abspath("out.xmf")])
        self.close(integrals(stock)["c"], [F[1:, 1:, 1:].sum()])

    def test_each_kind_of_grid_keeps_its_place(self):
        uneven = write("uneven.h5", {"f": F, "z": np.arange(9.0) ** 2})
        image = read(write("even.h5", {"f": F, "@origin": [1, 2, 3], "@spacing": [0.5, 1, 2]}))
        kinds = dict(
            wavelet=(simple.Wavelet(), 21 ** 3), uneven=(read(uneven), F.size),
            curved=(read(write("curved.h5", {"f": F, **BENT}), GhostLevels=1), F.size),
            subset=(simple.ExtractSubset(Input=image, VOI=[5, 60, 1, 8, 2, 6]), 56 * 8 * 5),
            plane=(simple.ExtractSubset(Input=image, VOI=[0, 69, 4, 4, 0, 8]), 70 * 9),
            turned=(simple.HaloBlockSlice(Input=image, Normal=[1, 2, 3], Resolution=12), None))
        for name, (source, count) in kinds.items():
            with self.subTest(name):
                source = simple.Calculator(Input=source, Function=FORMULA)
                self.assertEqual(save(name + "_out.h5", source), "")
                self.placed_rightly(name + "_out.h5", count or len(samples_of(source)[0]))

    def test_flat_cells_reach_the_stock_reader(self):
        for name, more in dict(even={}, uneven={"z": np.arange(9.0) ** 2}, curved=BENT).items():
            reader = read(write(name + ".h5", {"f": F, **more}), Arrays=["f"])
            for axis, box in enumerate(([0, 69, 0, 9, 2, 2], [3, 3, 0, 9, 0, 8])):
                cells = simple.PointDatatoCellData(
                    Input=simple.ExtractSubset(Input=reader, VOI=box))
                self.assertEqual(save(f"{name}{axis}.h5", cells), "")
                stock = simple.XDMFReader(FileNames=[os.path.abspath(f"{name}{axis}.xmf")])
                points, values = samples_of(simple.CellCenters(Input=stock), "f")
                wanted = samples_of(simple.CellCenters(Input=cells), "f")
                self.same(np.unique(values), np.unique(wanted[1]))
                self.close(np.ptp(points, 0), np.ptp(wanted[0], 0))

    def test_steps_share_their_positions(self):
        paths = [write(f"s{n}.h5", {"f": F + n, "f@units": "K", "@time": n / 4, "@run": "a<b",
                                    **BENT}) for n in range(3)]
        reader = read(paths, Arrays=["f"])
        simple.SaveData(os.path.abspath("all.h5"), reader, WriteTimeSteps=1)
        with h5py.File("all.h5") as file:
            self.assertEqual([list(step) for step in file.values()],
                             [["Block", "Points0"], ["Block"], ["Block"]])
            self.same(file["Step#0/Points0/0"][..., ::3], BENT["x"])
            self.assertEqual(file["Step#2/Block/f"].attrs["units"], b"K")
            self.assertEqual(file["Step#2"].attrs["run"], b"a<b")
        for source in (read(os.path.abspath("all.h5")),
                       simple.XDMFReader(FileNames=[os.path.abspath("all.xmf")])):
            self.assertEqual(times(source), [0, 0.25, 0.5])
            self.same(np.unique(samples_of(source, "f", 0.5)[1]), np.unique(F + 2))
        simple.CreateWriter(os.path.abspath("one.h5"), reader).UpdatePipeline(0.25)
        self.same(stored("one.h5", "f"), F + 1)
        self.assertEqual(times(read(os.path.abspath("one.h5"))), [0.25])

    def test_hidden_samples_stay_hidden(self):
        ball = simple.Clip(Input=simple.Wavelet(), ClipType="Sphere")
        ball.ClipType.Radius = 8
        image = simple.ResampleToImage(Input=ball, SamplingDimensions=[20] * 3)
        self.assertEqual(save("ball.h5", image), "")
        self.same(stored("ball.h5", "vtkGhostType") == 0, stored("ball.h5", "vtkValidPointMask"))
        volumes = [integrals(simple.Threshold(Input=source, Scalars=["POINTS", "RTData"],
                                              LowerThreshold=-1, UpperThreshold=999))["Volume"]
                   for source in (image, read(os.path.abspath("ball.h5")))]
        self.close(*volumes)

    def test_names_that_clash_are_told(self):
        both = simple.PointDatatoCellData(Input=read(write("f.h5", {"f": F})), PassPointData=1)
        with vtk_messages() as messages:
            save("both.h5", both)
        self.same(stored("both.h5", "f"), F)
        self.same(stored("both.h5", "f_cells"), F[:-1, :-1, :-1] + 550.5)
        self.assertIn("saved as f_cells", "".join(messages))

    def test_arrays_of_texts_are_told(self):
        with open("labelled.vti", "w") as file:
            file.write("""<VTKFile type="ImageData"><ImageData WholeExtent="0 1 0 1 0 1">
<Piece Extent="0 1 0 1 0 1"><CellData>
<DataArray type="Float64" Name="f" format="ascii">7</DataArray>
<Array type="String" Name="phase" format="ascii">105 99 101 0</Array>
</CellData></Piece></ImageData></VTKFile>""")
        labelled = simple.XMLImageDataReader(FileName=["labelled.vti"])
        with vtk_messages() as messages:
            save("labelled.h5", labelled)
        self.same(stored("labelled.h5", "f").ravel(), [7])
        self.assertIn("the file lacks phase", "".join(messages))

    def test_a_failure_leaves_the_old_file(self):
        os.mkdir("kept")
        paths = [write(f"t{n}.h5", {"f": F, "@time": n}) for n in (0, 1)]
        series = read(paths)
        save("kept/out.h5", series)
        before = {path: path.read_bytes() for path in pathlib.Path("kept").iterdir()}
        os.remove(paths[1])
        refined.flash("plt", refined.Tree())
        for source, path, said in ((series, "kept/out.h5", "no array"),
                                   (read(os.path.abspath("plt")), "kept/out.h5", "choose a Level"),
                                   (series, "absent/out.h5", "No such file")):
            with vtk_messages():
                self.assertIn(said, save(path, source, WriteTimeSteps=1))
            self.assertEqual({path: path.read_bytes() for path in pathlib.Path("kept").iterdir()},
                             before)

    def test_another_sidecar_is_kept(self):
        pathlib.Path("mine.xmf").write_text("<Xdmf/>")
        for _ in range(2):
            save("mine.h5", simple.Wavelet())
        self.assertEqual(pathlib.Path("mine.xmf").read_text(), "<Xdmf/>")
        self.assertIn("mine.h5:", pathlib.Path("mine.h5.xmf").read_text())


main(globals())
