"""The writer's files, as h5py finds them."""
import os
import shutil
import unittest

import h5py

from programs import Case, corpus, formula, needs_mpi, run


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


class Written(Case):
    @needs_mpi
    def test_it_matches_h5multiblock(self):
        run("write_samples", "multiblock", "ours.h5", ranks=8)
        self.assertEqual(inventory("ours.h5"), inventory(corpus("generated/multiblock_8.h5")))

    @needs_mpi
    def test_format_version_1(self):
        run("write_samples", "shapes", "ours.h5", ranks=3)
        for path in "ours.h5", os.environ["HALOBLOCK_DATA"] + "/Formats/version_1.h5":
            with h5py.File(path) as file:
                self.assertEqual(list(file), ["Step#0", "Step#1"])
                step = file["Step#1"]
                self.same(step["Block/f/0"], formula(4, 1))
                self.same(step["Block/f"].attrs["__Origin__"], [1, 2, 3])
                self.same(step["Block/f"].attrs["__Spacing__"], [0.5, 0.25, 2])
                self.assertEqual((step.attrs["TIME"], step.attrs["cycle"]), (0.5, 1))
                self.assertEqual(step["Local"].attrs["FormatVersion"], 1)
                self.same(step["Local/Values"].attrs["load"], [0.5, 1.5, 2.5])
                self.same(step["Local/Arrays/ids"], [1100, 1200, 1201])
                self.same(step["Local/Arrays/ids"].attrs["Offsets"], [0, 0, 1, 3])

    def test_appending_to_a_file_that_h5part_wrote(self):
        shutil.copyfile(corpus("generated/multiblock_8.h5"), "old.h5")
        before = inventory("old.h5")
        run("write_samples", "shapes", "old.h5", ranks=2)
        after = inventory("old.h5")
        self.assertEqual({name: after[name] for name in before}, before)
        self.same(after["Step#3/Block/f/0"][None][3], formula(4, 1))


unittest.main()
