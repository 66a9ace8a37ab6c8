"""Refined meshes, as blocks and at one level."""
import h5py
import numpy as np

import adios
import refined
from harness import RANKS, Case, Whole, main, place_of, read, times
from refined import Tree

SOLID, FLAT = Tree(), Tree(roots=(3, 2, 1), cells=(4, 6, 1), low=(-1, 0, 0), high=(2, 1, 1))
# Its finest blocks are smaller than a cell of level 0, and lie next to blocks of that level.
DEEP = Tree(roots=(2, 2, 1), cells=(2, 2, 2), low=(0, 0, 0), high=(2, 2, 1),
            refines=lambda level, low, high: level < 3 and low.max() < 0.99 < high.min())
WRITERS = refined.flash, refined.athena, refined.parthenon, refined.amrex, refined.vtkhdf


class Refined(Case):
    def check_blocks(self, reader, tree, uniform=None, name="dens"):
        """Each place is owned once, and every cell, ghost or not, has its value at its level."""
        uniform, blocks = uniform or tree.uniform, Whole(reader).blocks
        levels = [uniform(level) for level in range(tree.finest + 1)]
        owners = np.zeros(levels[-1].shape, int)
        for block in blocks:
            wanted, cells = levels[block["level"]], block["cells"]
            picked = np.ix_(*(np.arange(cells[a], cells[3 + a]) % wanted.shape[2 - a]
                              for a in (2, 1, 0)))
            self.close(block["arrays"][name], wanted[picked].ravel(), 1e-12)
            spread = np.tile(tree.ratio ** (tree.finest - block["level"]), 2)
            owners[place_of(block["owned_cells"] * spread)] += 1
        self.assertTrue((owners == 1).all())
        return blocks


class Layouts(Refined):
    def test_each_layout(self):
        for tree in SOLID, FLAT:
            for writer in WRITERS:
                with self.subTest(writer=writer.__name__, axes=(tree.cells > 1).sum()):
                    path = writer(f"{writer.__name__}{tree.cells[2]}", tree)
                    blocks = self.check_blocks(read(path), tree)
                    self.assertEqual(len(blocks), len(tree.leaves))
                    for level in range(3):
                        whole = Whole(read(path, Level=level))
                        self.close(whole.cells["dens"], tree.uniform(level), 1e-12)
                        self.close(whole.axes[0], np.linspace(-1, 2, tree.size(level)[0] + 1),
                                   1e-12)

    def test_stored_ghosts_are_left_out(self):
        for writer in refined.athena, refined.parthenon, refined.chombo:
            self.check_blocks(read(writer(writer.__name__, SOLID, ghosts=2)), SOLID)

    def test_components_of_chombo(self):
        whole = Whole(read(refined.amrex("amrex.h5", SOLID), Level=1))
        self.close(whole.cells["twice"], 2 * SOLID.uniform(1), 1e-12)

    def test_corners_in_float32(self):
        tree = Tree(low=(0.1, 0.1, 0.1), high=(1.3, 0.7, 0.9))
        whole = Whole(read(refined.flash("plt", tree, kind="f4"), Level=2))
        self.close(whole.cells["dens"], tree.uniform(2), 1e-6)

    def test_one_level_is_an_image(self):
        tree = Tree(refines=lambda *block: False)
        for writer in WRITERS:
            whole = Whole(read(writer(writer.__name__, tree)))
            self.assertEqual((whole.kind, whole.dimensions), ("image", (13, 9, 9)))
            self.same(whole.cells["dens"], tree.uniform(0))

    def test_large_blocks(self):
        tree = Tree(roots=(1, 1, 2), cells=(72, 64, 40),
                    refines=lambda level, low, high: level == 0 and low[2] < 1)
        for writer in refined.athena, refined.amrex:
            path = writer(writer.__name__, tree)
            self.close(Whole(read(path, Level=0)).cells["dens"], tree.uniform(0), 1e-12)
            self.close(Whole(read(path, Level=1, Region=[5, 7, 0, -1, 3, 150])).cells["dens"],
                       tree.uniform(1)[3:151, :, 5:8], 1e-12)

    def test_a_series_that_refines_as_it_goes(self):
        early = Tree(refines=lambda *block: False)
        paths = [refined.flash("plt_0", early, 0.5), refined.flash("plt_1", SOLID, 2.0)]
        reader = read(paths, Level=1)
        self.assertEqual(times(reader), [0.5, 2])
        self.close(Whole(reader, 0.5).cells["dens"], np.kron(early.uniform(0), np.ones((2, 2, 2))),
                   1e-12)
        self.assertEqual([len(Whole(read(paths), time).blocks) for time in (0.5, 2)],
                         [12, len(SOLID.leaves)])

    @adios.needs_adios2
    def test_openpmd_levels_in_bp(self):
        coarse, fine = np.arange(24.0).reshape(4, 6), np.arange(96.0).reshape(8, 12)
        contents = {"@openPMD": "1.1.0", "@basePath": "/data/%T/", "@meshesPath": "fields/",
                    "@iterationEncoding": "fileBased"}
        written = adios.Blocks(fine.shape, ((2, 4), fine[2:6, 4:10]))
        for name, values, step in ("rho", coarse, 1.0), ("rho_lvl1", written, 0.5):
            path = "/data/0/fields/" + name
            contents.update({path: values, f"@{path}/axisLabels": ["y", "x"],
                             f"@{path}/gridSpacing": [step] * 2, f"@{path}/position": [0.5] * 2,
                             f"@{path}/gridGlobalOffset": [0.0] * 2})
        adios.write("levels.bp", contents)
        wanted = np.kron(coarse, np.ones((2, 2)))
        wanted[2:6, 4:10] = fine[2:6, 4:10]
        self.same(Whole(read("levels.bp", Level=1)).cells["rho"][0], wanted)


class Blocks(Refined):
    def test_ghosts_from_any_level(self):
        for tree in SOLID, DEEP:
            path = refined.athena(f"athena{tree.finest}", tree)
            for exchanges in True, False:
                reader = read(path, ExchangeGhosts=exchanges)
                for reader.GhostLevels in 0, 1, 3, 1:
                    self.check_blocks(reader, tree)

    def test_more_ghosts_read_nothing(self):
        reader = read(refined.athena("athena", SOLID), GhostLevels=0)
        Whole(reader)
        reader.GhostLevels = 2
        reader.opened_with = reader.settings()
        self.assertEqual([cost["bytes_read"] for cost in Whole(reader).costs["dens"]], [0] * RANKS)

    def test_they_are_dealt_evenly_and_read_once(self):
        whole = Whole(read(refined.flash("plt", SOLID)))
        counts = np.bincount([block["rank"] for block in whole.blocks], minlength=RANKS)
        self.assertLessEqual(np.ptp(counts), 1)
        self.assertEqual(sum(cost["bytes_read"] for cost in whole.costs["dens"]),
                         len(SOLID.leaves) * 64 * 8)

    def test_positions(self):
        for block in Whole(read(refined.athena("athena", SOLID))).blocks:
            steps = (SOLID.high - SOLID.low) / SOLID.size(block["level"])
            for a, axis in enumerate("xyz"):
                self.close(block[axis], SOLID.low[a] + steps[a] * np.arange(*block["points"][a::3]),
                           1e-12)

    def test_a_region_counts_the_cells_of_level_0(self):
        def part(level):
            n = 2 ** level
            return SOLID.uniform(level)[n:6 * n, :, 2 * n:7 * n]

        self.check_blocks(read(refined.athena("athena", SOLID), Region=[2, 6, 0, -1, 1, 5]), SOLID,
                          part)

    def test_periodic(self):
        for tree in SOLID, DEEP:
            path = refined.athena(f"athena{tree.finest}", tree)
            for exchanges in True, False:
                blocks = self.check_blocks(read(path, Periodic=[1, 0, 1], ExchangeGhosts=exchanges,
                                                GhostLevels=2), tree)
                self.same(np.min([block["cells"][:3] for block in blocks], 0), [-2, 0, -2])
            self.check_blocks(read(path, Periodic=[1, 1, 1], Region=[-3, -1, 0, -1, 0, -1]), tree,
                              lambda level: np.roll(tree.uniform(level), 3 * 2 ** level, 2))

    def test_turned_over(self):
        self.check_blocks(read(refined.athena("athena", DEEP), VerticalScale=-2), DEEP,
                          lambda level: DEEP.uniform(level)[::-1])


class Levels(Refined):
    def test_cells_that_several_blocks_share(self):
        path = refined.athena("athena", DEEP)
        for level in range(4):
            self.close(Whole(read(path, Level=level)).cells["dens"], DEEP.uniform(level), 1e-12)

    def test_a_zoom_reads_only_its_blocks(self):
        whole = Whole(read(refined.athena("athena", SOLID), Level=2, Region=[0, 3, 4, 7, 0, 3]))
        self.close(whole.cells["dens"], SOLID.uniform(2)[:4, 4:8, :4], 1e-12)
        self.assertLessEqual(max(cost["bytes_read"] for cost in whole.costs["dens"]), 64 * 8)

    def test_stride(self):
        reader = read(refined.flash("plt", SOLID), Stride=[3, 2, 4])
        for reader.Level in range(3):
            self.close(Whole(reader).cells["dens"], SOLID.uniform(reader.Level)[::4, ::2, ::3],
                       1e-12)

    def test_a_shell_is_averaged_by_volume(self):
        tree = Tree(low=(1, 0.25, 0), high=(4, 2.5, 3),
                    refines=lambda level, low, high: level < 2 and low.sum() < 3)
        path = refined.athena("shell", tree, system="spherical_polar", vector=(1, 0, 0))
        r, theta = (np.linspace(tree.low[a], tree.high[a], tree.size(2)[a] + 1) for a in range(2))
        volumes = -np.diff(np.cos(theta))[:, None] * np.diff(r ** 3)
        self.close(Whole(read(path, Level=0)).cells["dens"], tree.uniform(0, volumes), 1e-12)
        blocks = self.check_blocks(read(path), tree, lambda level: tree.uniform(level, volumes))
        for block in blocks:
            self.close(np.linalg.norm(block["positions"].reshape(-1, 3), axis=1)[:5],
                       block["x"][:5],
                       1e-12)
            self.close(np.linalg.norm(block["arrays"]["vel"].reshape(-1, 3), axis=1),
                       np.ones(len(block["arrays"]["dens"])), 1e-12)

    def test_too_fine_a_level(self):
        whole = self.warned(read(refined.athena("athena", SOLID), Level=7), "finest level is 2")
        self.assertEqual(whole.dimensions, (49, 33, 33))


class Faults(Case):
    def changed(self, name, change, writer=refined.athena):
        path = writer("changed.h5", SOLID)
        with h5py.File(path, "a") as file:
            values = change(file[name][...])
            del file[name]
            file[name] = values
        return read(path)

    def test_blocks_that_do_not_fit(self):
        self.refused(self.changed("LogicalLocations", lambda old: old * 0), "overlaps")
        self.refused(self.changed("LogicalLocations", lambda old: old + 1000), "outside the domain")
        self.refused(self.changed("Levels", lambda old: old + 90), "limit")
        self.refused(self.changed("prim", lambda old: old[:, 1:]), "shape")
        self.refused(self.changed("level_1/data:datatype=0", lambda old: old[1:], refined.amrex),
                     "a value for each cell")

    def test_stride_needs_a_level(self):
        self.refused(read(refined.athena("athena", SOLID), Stride=[2, 1, 1]), "Level")

    def test_a_gap_is_missing_values(self):
        tree = Tree()
        wanted = tree.uniform(0)
        tree.blocks = tree.leaves = tree.leaves[:-1]
        wanted[4:, 4:, 8:] = np.nan
        whole = Whole(read(refined.athena("athena", tree), Level=0))
        self.close(whole.cells["dens"], wanted, 1e-12)
        self.assertIn("do not fill", whole.notes)


main()
