"""The xarray engine beside xarray's own, on the corpus's netCDF files."""
import glob
import warnings

import numpy as np
import xarray

from cases import Case, corpus, main

warnings.simplefilter("ignore")
AS_STORED = dict(engine="haloblock", mask="None")


class Corpus(Case):
    def check(self, ours, theirs):
        """Our positions rise, and our variables have no dimension of which there is one entry."""
        shared = [name for name in ours.variables if name in theirs and ours[name].ndim > 1]
        self.assertTrue(shared or "data" in theirs, "only a compound's members have other names")
        for name in shared:
            got, wanted = ours[name].squeeze(drop=True), theirs[name].squeeze(drop=True)
            self.assertEqual(set(got.dims), set(wanted.dims), name)
            self.assertEqual(got.attrs.get("units"), wanted.attrs.get("units"))
            for axis in set(got.indexes) & set(wanted.indexes):
                if got[axis].dtype.kind == "f" == wanted[axis].dtype.kind:
                    wanted = wanted.sortby(axis)
                if got[axis].dtype.kind == wanted[axis].dtype.kind:
                    self.same(got[axis], wanted[axis])
            unwritten = np.abs(wanted) > 9.9e36  # We honour netCDF's default fill value.
            np.testing.assert_allclose(got, wanted.where(~unwritten).transpose(*got.dims), 1e-6)

    def test_each_file(self):
        paths = [path for path in glob.glob(corpus("**/*.nc"), recursive=True)
                 if "BOUT." not in path and "_000" not in path.replace("his_000", "")[-10:]]
        self.assertGreater(len(paths), 10)
        for path in paths:
            with self.subTest(path):
                self.check(xarray.open_dataset(path, **AS_STORED),
                           xarray.open_dataset(path, decode_timedelta=False))

    def test_tiles(self):
        whole = corpus("more/tiles/mom5/ocean_month.nc")
        self.check(xarray.open_dataset(whole + ".0*", **AS_STORED),
                   xarray.open_dataset(whole, decode_timedelta=False))


main()
