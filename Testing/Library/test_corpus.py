"""The writer and the command, with files that other programs wrote."""
import os
import shutil
import unittest

import h5py

from cases import Case, corpus, main
from programs import formula, needs_mpi, run


def inventory(path):
    def describe(name, item):
        found[name] = {key: (value.dtype, value.tolist()) if hasattr(value, "dtype") else value
                       for key, value in item.attrs.items()}
        if isinstance(item, h5py.Dataset):
            found[name][None] = item.dtype, item.chunks, item.compression, item[...].tolist()
    found = {}
    with h5py.File(path) as file:
        describe("/", file)
        file.visititems(describe)
    return found


class Corpus(Case):
    @needs_mpi
    def test_it_matches_h5multiblock(self):
        run("write_samples", "multiblock", "ours.h5", ranks=8)
        self.assertEqual(inventory("ours.h5"), inventory(corpus("generated/multiblock_8.h5")))

    def test_appending_to_a_file_that_h5part_wrote(self):
        shutil.copyfile(corpus("generated/multiblock_8.h5"), "old.h5")
        before = inventory("old.h5")
        run("write_samples", "shapes", "old.h5", ranks=2)
        after = inventory("old.h5")
        self.assertEqual({name: after[name] for name in before}, before)
        self.same(after["Step#3/Block/f/0"][None][3], formula(4, 1))

    @unittest.skipIf("ADIOS2_LIBRARY" in os.environ, "built with ADIOS2")
    def test_a_build_without_adios2_says_so(self):
        failed = run("haloblock", "info", corpus("generated/bp/blocks_bp5.bp"), status=1)
        self.assertIn("built without ADIOS2", failed.stderr)


main()
