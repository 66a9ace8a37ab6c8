"""State files that users saved must keep loading. Never change those in Data/State."""
import pathlib

import numpy as np
from paraview import servermanager, simple

from cases import DATA
from harness import Case, main, read, times, vtk_messages, write
from samples import F


class State(Case):
    def test_the_first_release(self):
        simple.LoadState(DATA + "/State/first_release.pvsm", data_directory=DATA,
                         restrict_to_data_directory=True)
        reader, = simple.GetSources().values()
        self.assertEqual(
            (list(reader.Arrays), reader.Grid, reader.Centering, reader.GhostLevels, reader.Threads,
             reader.ExchangeGhosts), (["temperature"], "density", "Cells", 2, 1, 0))
        self.assertEqual(times(reader), [0, 0.5])
        reader.UpdatePipeline()
        self.assertEqual(reader.CellData.keys()[0], "temperature")
        # Cells of 1/16: 4 to 35 of x in twos, all of y, 0 to 15 of z, from (-1.5, -1.5, -1).
        np.testing.assert_allclose(reader.GetDataInformation().GetBounds(),
                                   [-1.25, 0.75, -1.5, 1.5625, -1, 0])

    def test_a_compound_that_was_one_array(self):
        write("vortex.h5", {"data": np.rec.fromarrays([F, -F], names="rho,p")})
        state = pathlib.Path(DATA, "State/first_release.pvsm").read_text()
        pathlib.Path("compound.pvsm").write_text(
            state.replace("density", "data").replace("temperature", "data"))
        with vtk_messages() as messages:
            simple.LoadState("compound.pvsm", data_directory=".", restrict_to_data_directory=True)
            reader, = simple.GetSources().values()
            reader.Region, reader.Stride = [0, -1] * 3, [1] * 3
            reader.UpdatePipeline()
        if servermanager.vtkSMProxyManager.GetVersionMajor() < 6:  # 6 renews the choice by itself.
            self.assertIn("There is no array data; loaded", "".join(messages))
        self.assertEqual(reader.CellData["p"].GetRange(), (-F.max(), -F.min()))
        simple.Delete(reader)

    def test_a_name_that_a_state_spells_as_latin_1(self):
        def latin(file, _):
            file[b"t\xe8"], file[b"t\xe9"] = -F, F

        reader = read(write("latin.h5", {"any": latin}), Arrays=[r"t\xe9"])
        simple.Threshold(Input=reader, Scalars=["POINTS", r"t\xe9"], LowerThreshold=0,
                         UpperThreshold=199)
        simple.SaveState("latin.pvsm")
        for source in reversed(list(simple.GetSources().values())):
            simple.Delete(source)
        state = pathlib.Path("latin.pvsm")
        state.write_text(state.read_text().replace(r"\xe8", "è").replace(r"\xe9", "é"), "utf-8")
        servermanager.LoadState("latin.pvsm")
        threshold = simple.FindSource("Threshold1")
        threshold.UpdatePipeline()
        self.assertEqual(threshold.PointData.keys(), ["té"])
        self.assertEqual(threshold.PointData["té"].GetRange(), (0, 145))
        for source in threshold, threshold.Input:
            simple.Delete(source)


main(globals())
