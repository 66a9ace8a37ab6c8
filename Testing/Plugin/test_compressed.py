"""Compressed chunks, with no HDF5 filter plugin to be had."""
import pathlib

import numpy as np
from vtkmodules.vtkCommonCore import vtkLogger

from harness import DATA, F, RANK, Case, Whole, main, read

SAMPLES = DATA + "/Compressed/"


class Compressed(Case):
    def test_small_chunks_with_one_stored_unfiltered(self):
        points = Whole(read(SAMPLES + "formula.h5", GhostLevels=1)).points
        self.assertEqual(len(points), 9)
        for values in points.values():
            self.same(values, F)

    def test_noisy_chunks_on_threads(self):
        k, j, i = np.indices((20, 14, 18))
        points = Whole(read(SAMPLES + "noise.h5", Threads=3)).points
        self.assertEqual(len(points), 9)
        for values in points.values():
            self.same(values, pow(i + 18 * j + 252 * k + 9999, 4) % 65521 >> k // 8 * 7)

    def test_an_unknown_filter_is_named(self):
        self.refused(read(SAMPLES + "bzip2.h5"), "bzip2.h5", "/f", "filter 307", "bzip2")

    def test_the_cost_is_logged(self):
        log = f"log{RANK}.txt"
        vtkLogger.LogToFile(log, vtkLogger.TRUNCATE, vtkLogger.VERBOSITY_1)
        read(SAMPLES + "noise.h5", Arrays=["zstd"], ExchangeGhosts=0).UpdatePipeline()
        vtkLogger.EndLogToFile(log)
        self.assertRegex(pathlib.Path(log).read_text(), r"HaloBlock zstd: read .* s, decode .* s, "
                         r"exchange .* s; \d+ bytes, [1-9]\d* chunks decoded; direct path \(.+\)")


main(globals())
