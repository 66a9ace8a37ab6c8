"""The slice, the contour and the projection give the same from a run, however it is stored."""
import numpy as np

from extracts import PROJECTION, SLICE, Image, Surface
from flat_images import noise
from harness import Case, main, read
from netcdf import write_netcdf
from samples import write

VALUES = noise(9, 20, 30)
Z, Y, X = (np.arange(float(n)) for n in VALUES.shape)


class Runs(Case):
    def alike(self, reader, values):
        made = []
        for own in reader, read(write("one.h5", {"f": values})):
            points = Surface(own, ContourBy="f", Isosurfaces=[1.5]).points
            made.append((Image(own, SLICE, Fields="f", Origin=(15, 10, 4), Normal=(1, 2, 3)),
                         np.unique(points.round(4), axis=0)))
        self.close(made[0][0].points["f"], made[1][0].points["f"])
        self.close(made[0][1], made[1][1])
        self.same(Image(reader, PROJECTION, Fields="f", Axis=0, Method=3).points["f"][..., 0],
                  np.nanmax(values, 2))

    def test_tiles(self):
        self.alike(read([write(f"t_{x}_{y}.h5", {
            "f": VALUES[:, y:y + 10, x:x + 15], "@time": 1.0, "x": X[x:x + 15], "y": Y[y:y + 10],
            "z": Z}) for x in (0, 15) for y in (0, 10)]), VALUES)

    def test_a_mask(self):
        wet = np.int8(noise(*VALUES.shape, seed=2) > -1)
        self.alike(read(write("f.h5", {"f": VALUES, "wet": wet}), Mask="wet"),
                   np.where(wet, VALUES, np.nan))

    def test_netcdf_3(self):
        write_netcdf("f.nc", {"f(z y x)": VALUES}, "NETCDF3_64BIT_OFFSET")
        self.alike(read("f.nc"), VALUES)


main()
