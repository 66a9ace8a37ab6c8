"""What the library and the command wrote, through the plugin."""
import glob
import os
import subprocess

from harness import DATA, F, Case, Whole, corpus, main, on_rank_0, read, times, vtk_messages, write


def convert(path):
    def alone():
        outside = {key: value for key, value in os.environ.items()
                   if not key.startswith(("OMPI_", "PMIX_"))}
        subprocess.run([os.environ["PROGRAMS"] + "/haloblock", "convert", path, "copy.h5",
                        "--overwrite", "--chunks", "9,8,7"], check=True, capture_output=True,
                       env={**outside, "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self",
                            "OMPI_MCA_ess_singleton_isolated": "1"})
    on_rank_0(alone)
    return os.path.abspath("copy.h5")


class Written(Case):
    def test_values_of_format_version_1_are_field_data(self):
        whole = Whole(read(DATA + "/Formats/version_1.h5"), 0.5)
        self.assertEqual(whole.points["f"][3, 2, 1], 1030202)
        self.same(whole.field["cycle"], [1])
        self.same(whole.field["title"], ['Wärme, "hot"'])
        self.same(whole.field["load"], [0.5, 1.5, 2.5])

    def check_copy(self, path):
        readers = read(path), read(convert(path))
        self.assertEqual(times(readers[1]) or [0], times(readers[0]) or [0], path)
        with vtk_messages():
            original, copy = (Whole(reader, (times(reader) or [0])[-1]) for reader in readers)
        for got, wanted in zip(copy.axes, original.axes):
            self.close(got, wanted, 1e-12)
        for got, wanted in (copy.points, original.points), (copy.cells, original.cells):
            self.assertTrue(wanted.keys() or not got.keys(), path)
            for name, values in wanted.items():
                self.same(got[name.replace("/", "_")], values)

    def test_a_copy_shows_what_the_original_does(self):
        self.check_copy(write("a.h5", {"a/p": F, "b/p": -F, "c": F[1:, 1:, 1:], "z": [7, 3, 1, 0]}))
        self.check_copy(write("b.h5", {"f": F[0], "f@centering": "cells", "@origin": [1, 2]}))
        self.check_copy(write("c.h5", {"f": F.astype("i2"), "f@scale_factor": 0.5,
                                       "f@_FillValue": 3}))

    def test_copies_of_public_files(self):
        paths = [path for kind in ("netcdf", "vtkhdf", "plain")
                 for path in glob.glob(corpus(f"public/{kind}*/**/*"), recursive=True)
                 if path.endswith((".nc", ".hdf", ".vtkhdf", ".h5"))]
        self.assertGreater(len(paths), 4)
        for path in sorted(paths):
            self.check_copy(path)


main(globals())
