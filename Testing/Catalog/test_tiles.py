"""A file for each writer becomes one field."""
import itertools
import os
import resource

import numpy as np

from harness import Case, Whole, main, read, times
from netcdf import write_netcdf
from programs import run
from samples import formula, write

G = formula(9, 8, 4)
X, Y = np.arange(9.0) ** 1.5, 10 - 0.5 * np.arange(8)
GUARD = -999


def cuts(x=(0, 2, 5, 9), y=(0, 5, 8)):
    """The number and the ranges of x and y of each tile, with x fastest."""
    return [(n, slice(*across), slice(*along)) for n, (along, across)
            in enumerate(itertools.product(zip(y, y[1:]), zip(x, x[1:])))]


def with_guards(x, y, width):
    """The tile, in a frame of values that must not be seen."""
    return np.pad(G[:, y, x], [(0, 0), (width, width), (width, width)], constant_values=GUARD)


class Tiles(Case):
    def check(self, reader, wanted=G, where="points", **when):
        whole = Whole(reader, **when)
        self.same(getattr(whole, where)["f"], wanted)
        self.assertEqual(whole.warnings, [])
        reader.Region, reader.Stride = [1, 6, 2, -1, 1, -1], [3, 2, 1]
        self.same(getattr(Whole(reader, **when), where)["f"], wanted[1:, 2::2, 1:7:3])
        del reader.Region, reader.Stride
        return whole


class ByGeometry(Tiles):
    def write_tiles(self, step=0, time=True):
        return [write(f"r_t{step}_p{n}.h5", {
            "f": G[:, y, x] + step, "@origin": [1 + x.start / 3, 2.0 * y.start, 0],
            "@spacing": [0.333333, 2, 1], **({"@time": step / 2} if time else {})})
            for n, x, y in cuts()]

    def test_origins(self):
        for time, wanted in (True, [1.5, 2]), (False, [3, 4]):
            reader = read(self.write_tiles(3, time) + self.write_tiles(4, time))
            self.assertEqual(times(reader), wanted)
            whole = self.check(reader, G + 4, step=1)
            self.close(whole.axes[0], 1 + np.arange(9) / 3)
            reader.reload()

    def test_a_note_shows_that_the_first_tile_is_missing(self):
        whole = Whole(read([write(f"t{n}.h5", {"f": G[n:n + 1], "@origin": [0, 0, 2 * n],
                                               "@spacing": [1, 1, 2], "@time": 1})
                            for n in (1, 2, 3)]))
        self.same(whole.points["f"], G[1:])
        self.assertIn("joined 3, numbered 1 to 3, which cover 9 x 8 x 3 samples from (0, 0, 2)",
                      whole.notes)

    def test_one_step_with_or_without_a_time(self):
        for time, wanted in (True, [0]), (False, []):
            reader = read(self.write_tiles(time=time), OverrideGeometry=True, Spacing=[5, 5, 5])
            self.assertEqual(times(reader), wanted)
            self.same(self.check(reader).axes[0], 5 * np.arange(9))
            reader.reload()

    def test_uneven_and_falling_coordinates_along_a_time_axis(self):
        reader = read([write_netcdf(f"c{n}.nc", {
            "x(x)": X[x], "y(y)": Y[y], "time(time)": [0, 1, 2][n % 2:],
            "f(time z y x)": np.stack([G[:, y, x] + t for t in range(n % 2, 3)])})
            for n, x, y in cuts((0, 1, 5, 9))])
        whole = Whole(reader, 2)
        self.same(whole.points["f"], G[:, ::-1] + 2)
        self.close(whole.axes[0], X, 1e-14)
        self.same(whole.axes[1], Y[::-1])

    def test_a_file_for_each_level(self):
        reader = read([write_netcdf(f"z{k}.nc", {"z(z)": [k * k], "f(z y x)": G[k:k + 1]})
                       for k in range(4)])
        self.same(self.check(reader).axes[2], [0, 1, 4, 9])

    def test_shared_planes_and_guard_cells(self):
        shared = [write(f"s{n}.h5", {"f": G[:, y.start:y.stop + 1, x.start:x.stop + 1], "@time": 1,
                                     "@origin": [x.start, y.start, 0]}) for n, x, y in cuts()]
        self.check(read(shared))
        guarded = [write(f"g{n}.h5", {"f": with_guards(x, y, 1), "@time": 1, "x": np.arange(
            x.start - 1, x.stop + 1), "y": np.arange(y.start - 1, y.stop + 1)})
            for n, x, y in cuts()]
        self.same(Whole(read(guarded)).points["f"][:, 1:-1, 1:-1], G)

    def test_bricks_of_cells(self):
        boxes = [(0, 4, 0, 3), (4, 9, 0, 3), (0, 2, 3, 8), (2, 7, 3, 8), (7, 9, 3, 8)]
        self.check(read([write(f"b{n}.h5", {"f": G[:, j:l, i:k], "f@centering": "cell",
                                            "@origin": [i, j, 0], "@dx": 1})
                         for n, (i, k, j, l) in enumerate(boxes)]), where="cells")

    def test_a_missing_tile_is_named(self):
        paths = self.write_tiles()
        self.refused(read(paths[:4] + paths[5:]), "tile is missing", "(2, 5, 0)", "r_t0_p4.h5")

    def test_a_missing_row_in_one_step(self):
        self.warned(read(self.write_tiles(0) + self.write_tiles(1)[:3]), "6 tiles", "missing")

    def test_with_nothing_that_places_them(self):
        self.warned(read([write(f"r_t{t}_p{p}.h5", {"f": G + p, "@time": t})
                          for t, p in ((0, 0), (0, 1), (1, 0))]),
                    "r_t0_p1.h5", "nothing that places")

    def test_meshes_that_do_not_fit(self):
        reader = read([write(f"m{n}.h5", {"f": G, "@time": min(n, 1), "@spacing": [1 + n, 1, 1]})
                       for n in range(3)])
        self.warned(reader, "do not fit", time=1)
        self.assertEqual(set(reader.fields), {"f", "part_1/f"})

    def test_a_moving_window_is_a_series(self):
        reader = read([write(f"w{n}.h5", {"f": G + n, "@origin": [n, 0, 0]}) for n in range(3)])
        self.assertEqual(times(reader), [0, 1, 2])

    def test_more_tiles_than_descriptors(self):
        for n in range(300):
            write(f"many{n}.h5", {"f": np.full((2, 2, 2), n), "@origin": [2 * n, 0, 0]})
        table = run("haloblock", "profile", "many*.h5", "--array", "f", "--axis", "x",
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128)))
        self.same(np.loadtxt(table.stdout.splitlines()[1:], delimiter=",")[:, 1],
                  np.arange(600) // 2)


class ByMarks(Tiles):
    def write_fms(self, left_out=()):
        kept = [tile for tile in cuts() if tile[0] not in left_out]
        return [write_netcdf(f"ocean.nc.{n + 10:06}", {
            "xt(xt)": (X[x], dict(cartesian_axis="X",
                                  domain_decomposition=[1, 9, x.start + 1, x.stop])),
            "yt(yt)": (-Y[y], dict(cartesian_axis="Y",
                                   domain_decomposition=[1, 8, y.start + 1, y.stop])),
            "f(z yt xt)": G[:, y, x].astype("i2")}, NumFilesInSet=len(kept))
            for n, (_, x, y) in enumerate(kept)]

    def test_fms(self):
        self.close(self.check(read(self.write_fms()[2])).axes[0], X, 1e-14)

    def test_fms_leaves_out_land(self):
        wanted = G.copy()
        wanted[:, 5:, :5] = np.nan
        self.check(read(self.write_fms((3, 4))[0]), wanted)

    def test_a_lost_tile_is_named(self):
        paths = self.write_fms()
        os.remove(paths[4])
        self.refused(read(paths[0]), "5 of its 6 tiles", "ocean.nc.000014")

    def test_a_damaged_tile_is_named(self):
        paths = self.write_fms()
        os.truncate(paths[1], 100)
        self.refused(read(paths[0]), "5 of its 6 tiles", "ocean.nc.000011")

    def test_nemo_with_halos(self):
        for n, x, y in cuts():
            below, above = [int(s.start > 0) for s in (x, y)], [int(x.stop < 9), 0]
            values = np.pad(G[:, y, x], [(0, 0), (below[1], above[1]), (below[0], above[0])],
                            constant_values=GUARD)
            write_netcdf(f"restart_{n:04}.nc", {"f(t z y x)": values[None], "time_counter(t)": [8]},
                         "NETCDF3_64BIT_OFFSET", DOMAIN_number_total=6, DOMAIN_size_global=[9, 8],
                         DOMAIN_size_local=values.shape[:0:-1], DOMAIN_halo_size_start=below,
                         DOMAIN_position_first=[x.start + 1 - below[0], y.start + 1 - below[1]],
                         DOMAIN_halo_size_end=above)
        write_netcdf("restart_2020.nc", {"other(z y x)": G})
        reader = read("restart_0003.nc")
        self.check(reader, time=8)
        self.assertEqual(list(reader.fields), ["f"])

    def test_roms(self):
        for n, x, y in cuts():
            faces = slice(max(x.start - 1, 0), x.stop - 1)
            write_netcdf(f"his.{n}.nc", {
                "ocean_time(time)": [0, 60],
                "f(time s_rho eta_rho xi_rho)": np.stack([G[:, y, x]] * 2),
                "u(time s_rho eta_rho xi_u)": np.stack([G[:, y, faces] + 0.5] * 2)},
                "NETCDF3_CLASSIC", partition=np.int32([n, 6, x.start + 1, y.start + 1]))
        reader = read("his.5.nc")
        self.check(reader, time=60)
        reader.Grid = "u"
        self.same(Whole(reader).points["u"], G[..., :8] + 0.5)
        reader.Collocate = True
        self.same(Whole(reader).points["u"][..., 1:-1], G[..., 1:-1])

    def test_bout(self):
        for n, x, y in cuts((0, 3, 6, 9), (0, 4, 8)):
            sizes = dict(NXPE=3, NYPE=2, MXSUB=3, MYSUB=4, MXG=2, MYG=2)
            write_netcdf(f"BOUT.dmp.{n}.nc", {
                **{f"{name}()": np.int32(value) for name, value in sizes.items()},
                "t_array(t)": [0, 5], "f(t x y z)": np.stack([with_guards(x, y, 2).T] * 2)})
        self.check(read("BOUT.dmp.0.nc"), time=5)

    def test_cholla(self):
        shared = {"@dims": np.array([9, 8, 4], ">i4"), "@bounds": [-3, 0, 10], "@cholla": "",
                  "@domain": [9, 16, 16], "@dx": [1, 2, 4], "@t": [2.5]}
        for n, x, y in cuts():
            write(f"7.h5.{n}", {**shared, "f": G[:, y, x].T.astype(">f8"), "@nprocs": [3, 2, 1],
                                "@offset": [x.start, y.start, 0]})
        for path in "7.h5.4", write("7.h5", {**shared, "f": G.T}):
            whole = self.check(read(path), where="cells", time=2.5)
            self.same([axis[[0, -1]] for axis in whole.axes], [[-3, 6], [0, 16], [10, 26]])


main()
