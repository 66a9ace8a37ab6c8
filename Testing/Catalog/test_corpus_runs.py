"""Real runs of many files, sidecars and netCDF-3, against the facts that their manifest records."""
import json

import netCDF4
import numpy as np

from adios import needs_adios2
from cases import corpus
from harness import Case, Whole, main, read, times

with open(corpus("more/manifest.json")) as manifest:
    FACTS = {entry["open"]: entry["facts"] for entry in json.load(manifest)}


def samples(*folders):
    found = [(corpus("more/" + name), facts) for name, facts in FACTS.items()
             if name.startswith(folders)]
    assert found, folders
    return found


def arrays_of(path, name, **settings):
    whole = Whole(read(path, Arrays=[name], **settings))
    return {**whole.points, **whole.cells}[name]


class Runs(Case):
    def check_values(self, values, wanted):
        values = values[~np.isnan(values)].astype(float)
        self.assertEqual(values.size, wanted["count"])
        self.close([values.min(), values.max()], [wanted["min"], wanted["max"]], 1e-7)
        self.close(values.sum(), wanted["sum"], 1e-7)

    def test_times_and_values(self):
        for path, facts in samples("tiles", "netcdf3", "xdmf/openggcm", "curved/nemo",
                                   "curved/roms", "curved/wrf", "curved/pluto"):
            with self.subTest(path):
                if facts["times"]:
                    self.close(times(read(path)), facts["times"], 1e-12)
                self.check_values(arrays_of(path, facts["field"]["name"]), facts["field"])

    def test_tiles_equal_the_file_that_was_joined_by_other_means(self):
        for tile, joined, names in (
                ("mom5/ocean_month.nc.0041", "mom5/ocean_month.nc", ["sst"]),
                ("nemo/EXP_4_proc/mesh_mask_0002.nc", "nemo/EXP_1_proc/mesh_mask.nc",
                 ["glamt", "tmask", "ff"])):
            with netCDF4.Dataset(corpus("more/tiles/" + joined)) as file:
                for name in names:
                    self.same(arrays_of(corpus("more/tiles/" + tile), name).squeeze(),
                              np.ma.filled(file[name][0].astype(float), np.nan))

    def test_coordinates_and_bounds_are_not_the_default(self):
        for folder, name in (("netcdf3/curvilinear", "sample"), ("curved/wrf", "T"),
                             ("curved/nemo", "toce")):
            whole = Whole(read(samples(folder)[0][0]))
            self.assertIn(name, {**whole.points, **whole.cells})

    def test_a_c_grid_is_collocated(self):
        for folder, names in ("curved/roms", {"temp", "u", "v"}), ("curved/wrf", set("TUVW")):
            reader = read(samples(folder)[0][0], Collocate=True, Arrays=sorted(names))
            self.assertEqual(set(Whole(reader).points), names)

    def test_grids_of_two_spacings(self):
        (path, facts), = samples("xdmf/viscid")
        self.check_values(np.concatenate([arrays_of(path, name).ravel()
                                          for name in read(path).fields]), facts["field"])

    def test_a_sidecar_without_its_values(self):
        for path, _ in samples("xdmf/psc", "xdmf/xcompact"):
            self.refused(read(path), "No such file")

    @needs_adios2
    def test_each_encoding_of_openpmd(self):
        for path, facts in samples("openpmd_api"):
            reader = read(path)
            self.assertEqual(times(reader), facts["times"])
            for step, wanted in enumerate([dict(rho=0, only0=5), dict(rho=100), dict(rho=200)]):
                self.assertEqual({name: set(values.flat) for name, values
                                  in Whole(reader, step=step).points.items()},
                                 {name: {value} for name, value in wanted.items()})


main()
