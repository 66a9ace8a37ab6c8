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

    def test_tiles_lie_as_the_joined_file_does(self):
        tiles, joined = (Whole(read(corpus("more/tiles/mom5/ocean_month.nc" + ending))).positions
                         for ending in (".0000", ""))
        is_written = np.isfinite(tiles)
        self.assertGreater(is_written.mean(), 0.95)
        self.same(tiles[is_written], joined[is_written])

    def test_a_nest_moves_with_its_corner(self):
        reader = read(samples("curved/wrf")[0][0], Arrays=["T2"])
        self.same([Whole(reader, step=step).origin[:2] for step in range(4)],
                  1e4 * np.array([[0, 0], [-6, 3], [-9, 9], [-15, 12]]))

    def test_coordinates_and_bounds_are_not_the_default(self):
        for folder, name in (("netcdf3/curvilinear", "sample"), ("curved/wrf", "T"),
                             ("curved/nemo", "toce")):
            whole = Whole(read(samples(folder)[0][0]))
            self.assertIn(name, {**whole.points, **whole.cells})

    def test_a_c_grid_is_collocated(self):
        for folder, names in ("curved/roms", {"temp", "u", "v"}), ("curved/wrf", set("TUVW")):
            reader = read(samples(folder)[0][0], Arrays=sorted(names))
            self.assertEqual(set(Whole(reader).points), names)

    def test_refined_blocks(self):
        for path, facts in samples("blocks/athena", "blocks/flash", "blocks/chombo",
                                   "blocks/pluto"):
            wanted, name = facts["field"], facts["field"]["name"]
            is_round = facts.get("coordinates") in ("polar", "cylindrical")

            def owned(block):
                lo, hi = (block["owned_cells"] - np.tile(block["cells"][:3], 2)).reshape(2, 3)
                x, y, z = (block[axis][lo[a]:hi[a] + 1] for a, axis in enumerate("xyz"))
                sizes = (np.diff(x * x / 2 if is_round else x) * np.diff(y)[:, None]
                         * (np.ptp(z) or 1))
                values = block["arrays"][name].reshape(-1, block["cells"][3] - block["cells"][0])
                return values[lo[1]:hi[1], lo[0]:hi[0]].ravel(), sizes.ravel()

            with self.subTest(path):
                self.close(times(read(path)), facts["times"], 1e-12)
                for level in -1, 0, facts["levels"] - 1:
                    blocks = Whole(read(path, Arrays=[name], Level=level)).blocks
                    values, sizes = map(np.concatenate, zip(*map(owned, blocks)))
                    self.close([values @ sizes, sizes.sum()],
                               [wanted["volume_integral"], wanted["volume"]])
                    if level < 0:
                        self.check_values(values, wanted)

    def test_levels_that_hdf5_cannot_show(self):
        self.warned(read(samples("blocks/warpx")[0][0]), "_lvl", "written")

    def test_curved_grids(self):
        for path, facts in samples("curved/nemo", "curved/roms"):
            positions = Whole(read(path, Arrays=[facts["field"]["name"]])).positions.reshape(-1, 3)
            self.close(np.transpose([positions.min(0), positions.max(0)])[:2],
                       list(facts["bounds"].values()), 1e-7)
        (path, _), = samples("curved/wrf")
        with netCDF4.Dataset(path) as file:
            faces = (file["PH"][2].astype(float) + file["PHB"][2]) / 9.81
        self.close(Whole(read(path), step=2).positions[..., 2], (faces[1:] + faces[:-1]) / 2, 1e-12)
        self.assertEqual(Whole(read(samples("curved/pluto")[0][0])).cells["rho"].shape,
                         (1, 128, 128))

    def test_grids_of_two_spacings(self):
        (path, facts), = samples("xdmf/viscid")
        blocks = Whole(read(path, GhostLevels=0)).blocks
        self.check_values(np.concatenate([block["arrays"]["f"].ravel() for block in blocks]),
                          facts["field"])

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
