"""Public files of other codes, opened with no setting, against the figures in their manifest."""
import numpy as np

from cases import corpus
from harness import Case, Whole, main, read, times
from layouts import between, check_entry, entry_named


class Layouts(Case):
    def test_a_pyramid_of_images(self):
        check_entry(self, "bdv")

    def test_curved_blocks(self):
        check_entry(self, "stagyy")

    def test_geometry_that_plain_files_state(self):
        for name in "asagi", "gkeyll_bp", "osiris":
            with self.subTest(name):
                check_entry(self, name)

    def test_a_radar_composite(self):
        """The manifest's bounds include a rim of missing values, which check_entry leaves out."""
        entry = entry_named("odim")
        whole = Whole(read(corpus("codes/" + entry["open"][0])))
        values, wanted = whole.cells["data"][0].astype("f8"), entry["expect"]
        self.close([between(axis, 0)[[0, -1]] for axis in whole.axes[:2]],
                   np.reshape(wanted["bounds"][:4], (2, 2)))
        self.close([np.nansum(values, axis) @ np.linspace(0, 1, 700) for axis in (0, 1)],
                   wanted["moments"][:2], 1e-6)

    def test_depths_by_formula_terms(self):
        check_entry(self, "croco", Mask="None", Grid="u")  # The figures count land.

    def test_refined_points(self):
        for name in "tov_3d", "tov_xz", "carpetx_bp":
            with self.subTest(name):
                check_entry(self, name)

    def test_other_containers(self):
        for name in ("vortex_2d", "generated_3d", "pluto_sedov", "idefix_disc", "athenapp_cloud",
                     "ome_05", "sharded_v3", "nrrd_gzip", "npy_fortran_order"):
            with self.subTest(name):
                check_entry(self, name)

    def test_terrain(self):
        """The manifest's bounds are flat. The table in Nu_nd_H gives the greatest displacement."""
        check_entry(self, "erf_terrain", CoordinateSystem="Stored")
        whole = Whole(read(corpus("codes/" + entry_named("erf_terrain")["open"][0])))
        self.close(abs(whole.positions[..., 2] - whole.axes[2][:, None, None]).max(), 0.158037615)

    def test_a_cube_in_zarr(self):
        """The manifest's bounds include missing values."""
        entry = entry_named("xcube_v2")
        reader = read(corpus("codes/" + entry["open"][0]))
        whole, wanted = Whole(reader, step=1), entry["expect"]
        values = {**whole.points, **whole.cells}["conc_chl"]
        self.close(times(reader), wanted["times"])
        self.close([np.isfinite(values).sum(), np.nansum(values)], [wanted["count"], wanted["sum"]])

    def test_wabbit(self):
        """The manifest leaves out each block's last points, which a picture needs."""
        entry, found = entry_named("wabbit"), []
        for block in Whole(read([corpus("codes/" + path) for path in entry["open"]], GhostLevels=0),
                           step=1).blocks:
            values = block["arrays"]["vor"].reshape(33, 33)[:-1, :-1]
            found.append([values.size, values.sum(), values.sum(0) @ block["x"][:-1],
                          values.sum(1) @ block["y"][:-1]])
        wanted = entry["expect"]
        self.close(np.sum(found, 0), [wanted["count"], wanted["sum"],
                                      *np.multiply(wanted["moments"][:2], wanted["bounds"][1])],
                   1e-5)


main()
