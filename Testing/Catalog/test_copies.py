"""A copy that `haloblock convert` makes reads as the original does."""
import h5py
import numpy as np

from cases import DATA
from copies import CopyCase
from harness import Whole, main, read
from netcdf import write_netcdf
from samples import F, write

K, J, X = np.indices(F.shape, float)


class Copies(CopyCase):
    def test_values_of_format_version_1_are_attributes(self):
        whole = Whole(read(DATA + "/Formats/version_1.h5"), 0.5)
        self.assertEqual(whole.points["f"][3, 2, 1], 1030202)
        self.same(whole.field["cycle"], [1])
        self.same(whole.field["title"], ['Wärme, "hot"'])
        self.same(whole.field["load"], [0.5, 1.5, 2.5])

    def test_a_copy_shows_what_the_original_does(self):
        self.check_copy(write("a.h5", {"a/p": F, "b/p": -F, "c": F[1:, 1:, 1:], "z": [7, 3, 1, 0]}))
        self.check_copy(write("b.h5", {"f": F[0], "f@centering": "cells", "@origin": [1, 2]}))
        self.check_copy(write("c.h5", {"f": F.astype("i2"), "f@scale_factor": 0.5,
                                       "f@_FillValue": 3}))

    def test_curved_meshes_keep_their_positions(self):
        self.check_copy(write("a.h5", {"f": F, "x": X + J * J / 8, "y": J, "z": K + X / 4}), 3)
        self.check_copy(write_netcdf("ocean.nc", {
            "T(depth j i)": (F, dict(coordinates="lon lat")),
            "depth(depth)": ([0, 10, 30, 70], dict(positive="down")),
            "lon(j i)": ((X + J / 2)[0], dict(units="degrees_east")),
            "lat(j i)": ((J + X / 4)[0], dict(units="degrees_north"))}))

    def test_a_sphere_keeps_its_system(self):
        self.check_copy(write_netcdf("sphere.nc", {
            "f(phi theta r)": F, "r(r)": 1 + X[0, 0], "theta(theta)": 0.3 + J[0, :, 0] / 2,
            "phi(phi)": K[:, 0, 0] / 2}), 2, "Spherical")
        with h5py.File("copy.h5") as file:
            self.close(file["Step#0/Points0/0"][..., 2::3], (1 + X) * np.cos(0.3 + J / 2))
        self.close(Whole(read("copy.xmf")).positions, Whole(read("copy.h5")).positions)

    def test_flat_curved_cells_get_depth_in_the_sidecar_alone(self):
        self.check_copy(write("a.h5", {"f": F[0], "f@centering": "cells", "@origin": [1, 0]}), 2,
                        "Cylindrical")
        self.close(Whole(read("copy.xmf")).positions,
                   np.tile(Whole(read("copy.h5")).positions, (2, 1, 1, 1)))

    def test_depths_stay_below(self):
        self.check_copy(write_netcdf("sea.nc", {
            "T(depth y x)": F, "depth(depth)": ([0, 10, 30, 70], dict(positive="down"))}))
        self.same(Whole(read("copy.h5")).axes[2], [-70, -30, -10, 0])

    def test_the_frozen_sample_of_format_version_2(self):
        whole = Whole(read(DATA + "/Formats/version_2.h5"), 1)
        self.same(whole.points["f"], F[::-1] + 1)
        self.same(whole.positions, np.stack([X + J * J / 8, J + X / 4, -10 * K], -1)[::-1])


main()
