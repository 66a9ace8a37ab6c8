"""yt must find in our generated files what their formula says, or they test nothing real."""
import importlib.util
import unittest

import numpy as np

import plotfiles
import refined
from cases import Case, main


@unittest.skipUnless(importlib.util.find_spec("yt"), "yt is not installed")
class Generators(Case):
    def test_yt_reads_the_same_leaves(self):
        import yt
        yt.set_log_level("error")
        tree = refined.Tree(low=(0, 0, 0), high=(3, 2, 2),
                            refines=lambda level, low, high: level < 2 and low.sum() < 1.3)
        for path, name in ((refined.flash("run_hdf5_plt_cnt_0000", tree), ("flash", "dens")),
                           (refined.athena("run.athdf", tree), ("athena_pp", "dens")),
                           (plotfiles.of_tree("plt00007", tree), ("boxlib", "dens")),
                           (refined.chombo("run.hdf5", tree, ghosts=1), ("chombo", "dens"))):
            with self.subTest(path):
                cells = yt.load(path).all_data()
                self.assertEqual(cells[name].size, len(tree.leaves) * 64)
                self.close(np.array(cells[name]),
                           refined.formula(*(np.array(cells["index", a]) for a in "xyz")), 1e-12)


main()
