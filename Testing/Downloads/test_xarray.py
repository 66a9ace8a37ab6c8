"""The xarray engine."""
import pickle

import numpy as np
import xarray

import haloblock
import refined
from cases import Case, main
from netcdf import write_netcdf
from samples import F, write

K, J, X = np.indices(F.shape, float)


def opened(paths, **options):
    return xarray.open_dataset(paths, engine="haloblock", **options)


def ocean(path, day, calendar="standard"):
    return write_netcdf(path, {
        "time(time)": ([day, day + 0.25], dict(units="days since 2000-02-28", calendar=calendar)),
        "depth(depth)": (np.float32([0.1, 0.2, 0.3, 0.4]), dict(units="m", positive="down")),
        "lon(j i)": ((X + J / 2)[0], dict(units="degrees_east")),
        "lat(j i)": ((J + X / 4)[0], dict(units="degrees_north")),
        "T(time depth j i)": (np.int16([F + day, -F]), dict(
            units="K", coordinates="lon lat", scale_factor=0.5, _FillValue=np.int16(3)))},
        title="sea")


class Engine(Case):
    def test_it_gives_what_xarrays_own_does(self):
        for calendar in "standard", "noleap", "360_day":
            path = ocean(calendar + ".nc", 2, calendar)
            xarray.testing.assert_identical(opened(path), xarray.open_dataset(path))

    def test_a_series_with_dask(self):
        paths = [ocean(f"day{day}.nc", day) for day in (0, 1)]
        wanted = xarray.open_mfdataset(paths)["T"].values
        ours = pickle.loads(pickle.dumps(opened(paths, chunks={})))["T"]
        self.assertEqual(ours.chunks[0], (1, 1, 1, 1))
        for scheduler in "threads", "processes":
            self.same(ours.compute(scheduler=scheduler, num_workers=2), wanted)

    def test_any_index(self):
        ours = opened(ocean("a.nc", 0), cache=False)["T"]
        wanted = xarray.open_dataset("a.nc")["T"].values
        for key in (np.s_[1], np.s_[::-1, 2, ::2], np.s_[0, 1, 2, 4], np.s_[:, [3, 0]], np.s_[:0],
                    np.s_[:, 2:2]):
            self.same(ours[key].values, wanted[key])

    def test_nothing_is_read_until_it_is_needed(self):
        with haloblock.create("a.h5") as out:
            out.write(dict(f=np.zeros((128, 64, 64), "f4")), spacing=(1, 1, 0.5), on_cells=True)
        ours = opened("a.h5", chunks={})["f"]
        self.assertEqual((ours.dims, ours.chunks), (("z", "y", "x"), ((64, 64), (64,), (64,))))
        self.same(ours["z"], 0.25 + np.arange(128) / 2)
        write("a.h5", dict(g=F))
        with self.assertRaises(haloblock.Error):
            ours.compute()

    def test_refined_and_curved_meshes(self):
        tree = refined.Tree()
        refined.flash("plt", tree)
        self.same(opened("plt")["dens"], tree.uniform(2))
        self.close(opened("plt", level=1)["dens"], tree.uniform(1))
        ours = opened(write("c.h5", dict(v=np.stack([F, -F], -1))), centering="Cells",
                      axis_order="zyxc", coordinate_system="Cylindrical")["v"]
        self.assertEqual(ours.dims, ("z", "y", "x", "component"))
        self.close(ours["x_position"][1:, ::2],
                   ((X + 0.5) * (np.cos(J) + np.cos(J + 1)) / 2)[1:, ::2])

    def test_steps_that_differ(self):
        write("s0.h5", {"f": F, "@time": 0, "@origin": [0, 0, 0]})
        write("s1.h5", {"f": F, "n": F.astype("i2"), "@time": 1, "@origin": [10, 0, 0]})
        ours = opened("s?.h5")
        self.same(ours["n"], [np.nan * F, F])
        self.same(ours["x_position"], [X[0, 0], 10 + X[0, 0]])
        write("s2.h5", {"f": F[1:], "@time": 2, "@origin": [0, 0, 0]})
        with self.assertRaisesRegex(ValueError, "open those steps apart"):
            opened("s?.h5")["f"].load()


if __name__ == "__main__":
    main()
