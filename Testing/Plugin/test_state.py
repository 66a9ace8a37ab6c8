"""State files that users saved must keep loading. Never change those in Data/State."""
import numpy as np
from paraview import simple

from cases import DATA
from harness import Case, main, times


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


main(globals())
