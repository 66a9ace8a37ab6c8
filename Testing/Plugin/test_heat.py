"""The manual's solver, against the decay that its scheme must give, and its picture."""
import runpy
import sys

import h5py
import numpy as np

from cases import DATA
from harness import Case, main
from pictures import wrong_pixels

RESULT = "../example-heat-p3/heat.h5"


class Heat(Case):
    def test_the_wave_decays(self):
        wave = np.sin(2 * np.pi * np.arange(32) / 32)
        factor = 1 - 0.125 * 6 * (1 - np.cos(2 * np.pi / 32))
        with h5py.File(RESULT) as file:
            self.close(file["Step#4/Block/u/0"][...],
                       factor ** 100 * np.einsum("i,j,k", wave, wave, wave), 1e-12)

    def test_the_picture(self):
        sys.argv[1:] = RESULT, "heat.png"
        runpy.run_path(DATA + "/../docs/examples/show_heat.py")
        self.assertEqual(wrong_pixels("heat.png", "heat"), 0)


main(globals())
