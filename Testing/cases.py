"""What all the tests in Python share: comparisons, the corpus, a clean folder, and the verdict."""
import os
import shutil
import sys
import unittest

import numpy as np

DATA = os.environ["HALOBLOCK_DATA"]
SKIPPED = 77  # The exit status that ctest reports as skipped.


def corpus(name=""):
    assert "CORPUS" in os.environ, "only a test with 'corpus' in its name may read the corpus"
    return os.path.join(os.environ["CORPUS"], name)


def clear_folder():
    assert os.path.basename(os.path.dirname(os.getcwd())) == "Output", "run this through ctest"
    for name in os.listdir():
        is_folder = os.path.isdir(name) and not os.path.islink(name)
        shutil.rmtree(name) if is_folder else os.remove(name)


class Comparisons(unittest.TestCase):
    def same(self, got, wanted):
        self.assertEqual(np.shape(got), np.shape(wanted))
        np.testing.assert_array_equal(got, wanted)

    def close(self, got, wanted, tolerance=1e-6):
        self.assertEqual(np.shape(got), np.shape(wanted))
        np.testing.assert_allclose(got, wanted, rtol=tolerance,
                                   atol=tolerance * np.nanmax(np.abs(wanted)))


class Case(Comparisons):
    """Each case starts in an empty folder."""

    def run(self, result=None):
        clear_folder()
        return super().run(result)


def main():
    """Runs the script's cases, or those whose names contain HALOBLOCK_CASES."""
    chosen = ["-k", os.environ["HALOBLOCK_CASES"]] if "HALOBLOCK_CASES" in os.environ else []
    result = unittest.main(argv=[sys.argv[0], "-v", *chosen], exit=False).result
    if not result.wasSuccessful() or not result.testsRun:
        sys.exit(1)
    sys.exit(SKIPPED if len(result.skipped) == result.testsRun else 0)
