"""Vectors that are joined from fields, and the notes that a user sees first."""
import numpy as np

import refined
from harness import Case, Whole, main, read
from netcdf import write_netcdf
from samples import F, dataset, write


class Vectors(Case):
    def test_parts_of_any_type_and_storage(self):
        path = write("f.h5", {"u": F.astype("f4"), "v": dataset(-F, compression="gzip"),
                              "w": F.astype(">i2")})
        self.assertIn("Set Vectors to velocity=u,v,w", Whole(read(path)).notes)
        whole = Whole(read(path, Vectors=["wind = u, v,w", "flat=v,u"], Arrays=["wind", "flat"]))
        self.same(whole.points["wind"], np.stack([F, -F, F], -1))
        self.same(whole.points["flat"], np.stack([-F, F, 0 * F], -1))
        self.assertEqual(set(whole.points), {"wind", "flat"})
        self.assertNotIn("Vectors", whole.notes)

    def test_parts_in_files_that_cut_time_differently(self):
        def part(name, number, times):
            return write_netcdf(f"{name}_{number}.nc", {
                "time(time)": (times, dict(units="days since 2000-01-01")),
                f"{name}(time z y x)": [F + 1000 * t * (name == "va") for t in times]})

        reader = read([part("ua", 0, [0, 1, 2]), part("va", 0, [0]), part("va", 1, [1, 2])],
                      Vectors=["wind=ua,va"])
        self.same(Whole(reader, 2).points["wind"], np.stack([F, F + 2000, 0 * F], -1))

    def test_refined_parts(self):
        tree = refined.Tree()
        path = refined.athena("athena", tree, vector=(1, 2, 3))
        self.assertIn("vel=vel1,vel2,vel3", Whole(read(path)).notes)
        for block in Whole(read(path, Vectors=["v=vel3,vel1"])).blocks:
            self.same(np.unique(block["arrays"]["v"].reshape(-1, 3), axis=0), [[3, 1, 0]])

    def test_bad_recipes(self):
        path = write("f.h5", {"u": F, "v": F, "small": F[:2, :2], "e/x": F, "e/y": F})
        for recipe, said in (("a=u", "two or three"), ("u,v", "two or three"),
                             ("a=u,v,u,v", "two or three"), ("a=u,q", "no array q"),
                             ("a=u,e", "of one component"), ("a=u,small", "different meshes"),
                             ("u=u,v", "already")):
            self.refused(read(path, Vectors=[recipe]), said)


class Notes(Case):
    def test_an_ordinary_cf_file_has_little_to_say(self):
        path = write_netcdf("ta.nc", {
            "time(time)": ([0], dict(units="days since 2000-01-01", bounds="time_bnds")),
            "lat(lat)": (np.arange(5.0), dict(units="degrees_north", bounds="lat_bnds")),
            "lon(lon)": (np.arange(6.0), dict(units="degrees_east")),
            "plev(plev)": ([1000, 850, 500, 200], dict(units="hPa")), "crs()": 0, "p0()": 1,
            "g()": 2,
            "time_bnds(time nv)": [[0, 1]], "lat_bnds(lat nv)": np.zeros((5, 2)),
            "ta(time plev lat lon)": ([F], dict(grid_mapping="crs")), "orog(lat lon)": F[0]})
        lines = Whole(read(path)).notes.split("\n")
        self.assertEqual([line for line in lines if "Not a field" in line],
                         ["Not a field: /g, as it is a single value. The same holds for /p0"])
        self.assertIn("Guessed centring: the values of mesh ta lie on points; see Centering. The "
                      "same holds for orog", lines[:3])
        self.assertLess(len(lines), 7)


main()
