"""Compressed chunks, with no HDF5 filter plugin to be had."""
import numpy as np

from cases import DATA
from harness import Case, Whole, main, read
from samples import F

SAMPLES = DATA + "/Compressed/"


class Compressed(Case):
    def test_small_chunks_with_one_stored_unfiltered(self):
        points = Whole(read(SAMPLES + "formula.h5")).points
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

    def test_ghosts_cost_no_decoding(self):
        costs = [Whole(read(SAMPLES + "noise.h5", Arrays=["zstd"], GhostLevels=n)).costs["zstd"]
                 for n in (0, 3)]
        self.assertEqual({cost["path"] for cost in costs[1]} - {"none"}, {"direct"})
        without, with_ghosts = (sum(cost["chunks_decoded"] for cost in one) for one in costs)
        self.assertGreater(without, 0)
        self.assertEqual(with_ghosts, without)


main()
