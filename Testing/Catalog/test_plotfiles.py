"""AMReX plotfiles. yt checks their generator."""
import glob
import os
import shutil

import numpy as np

import plotfiles
import refined
from extracts import Surface
from harness import Case, Whole, is_offered, main, read, times
from resaved import each_way, replace

TREE = refined.Tree()


def ramp(x, y, z):
    return x + 10 * y + 100 * z


def plotfile(name="plt00007", tree=TREE, **options):
    return plotfiles.of_tree(name, tree, **options)


class Values(Case):
    def check(self, path, tree=TREE, tolerance=1e-12):
        for level in 0, tree.finest:
            whole = Whole(read(path, Level=level))
            self.close(whole.cells["dens"], tree.uniform(level), tolerance)
            self.close(whole.cells["Y(H2O)"], -tree.uniform(level), tolerance)
        self.close(whole.axes[0][[0, -1]], [tree.low[0], tree.high[0]])
        self.assertEqual(whole.warnings, [])

    def test_each_way_of_storing_boxes(self):
        for n, options in enumerate([{}, dict(kind="<f4"), dict(kind=">f8", first=-8, files=1),
                                     dict(ghosts=2, files=999), dict(version=2), dict(version=3)]):
            with self.subTest(**options):
                self.check(plotfile(f"plt{n}", **options), tolerance=1e-6)

    def test_a_plane(self):
        flat = refined.Tree((3, 2, 1), (4, 4, 1))
        self.check(plotfile(tree=flat), flat)

    def test_blocks_have_the_ghosts_of_the_same_run_in_hdf5(self):
        ours, theirs = (Whole(read(path)).blocks
                        for path in (plotfile(), refined.chombo("run.hdf5", TREE)))
        self.assertEqual(len(ours), len(TREE.leaves))
        for own, other in zip(ours, theirs):
            self.same(own["arrays"]["dens"], other["arrays"]["dens"])

    def test_ratios_that_differ_between_axes(self):
        fine = np.arange(8.0 * 2 * 4).reshape(1, 4, 2, 8)
        boxes = [[(np.zeros(3, int), np.zeros((1, 4, 4, 4)))], [(np.array([4, 1, 2]), fine)]]
        path = plotfiles.write("plt", [0] * 3, [1] * 3, [[4, 4, 4], [16, 4, 8]],
                               dict(Cell=(["f"], boxes, 0)))
        self.same(Whole(read(path, Level=1)).cells["f"], np.pad(fine[0], [(2, 2), (1, 1), (4, 4)]))

    def test_a_series_by_folders_or_headers(self):
        for step in 0, 20, 100:
            plotfile(f"plt{step:05}", time=step / 8, step=step)
        for name in "plt*", "plt*/Header", "plt*/":
            self.assertEqual(times(read(name)), [0, 2.5, 12.5])
        self.assertTrue(is_offered("plt00020/Header"))

    def test_headers_saved_in_other_ways(self):
        path = plotfile()
        replace(path + "/Header", b"\n2 2\n", b"\n2 2 2\n")
        replace(path + "/Header", b"Y(H2O)", b"Y (H2O)")
        self.assertIn("Y (H2O)", read(path).fields)
        for _ in each_way(path + "/Header", *glob.glob(path + "/*/Cell_H")):
            self.close(Whole(read(path, Level=2)).cells["dens"], TREE.uniform(2), 1e-12)

    def test_nodes(self):
        whole = Whole(read(plotfile(further=dict(Node=dict(phi=ramp))), Level=2))
        z, y, x = np.meshgrid(*whole.axes[::-1], indexing="ij")
        self.close(whole.points["phi"], ramp(x, y, z), 1e-12)

    def test_terrain_moves_the_nodes_of_every_level(self):
        path = plotfile(further=dict(Nu_nd={
            "amrexvec_nu_x": lambda x, y, z: 0, "amrexvec_nu_y": lambda x, y, z: x / 8,
            "amrexvec_nu_z": lambda x, y, z: x / 4 + y / 2}))
        for level in -1, 0, 1:
            for block in Whole(read(path, Level=level)).blocks:
                z, y, x = np.meshgrid(*(block[axis] for axis in "zyx"), indexing="ij")
                self.close(block["positions"].reshape(*x.shape, 3),
                           np.stack([x, y + x / 8, z + x / 4 + y / 2], -1), 1e-12)

    def test_the_tables_spare_a_contour_its_first_pass(self):
        wide = refined.Tree((2, 2, 12), (16, 16, 16), high=(2, 1, 9), refines=(
            lambda level, low, high: level < 1 and low[2] < 1))
        paths = [plotfile(f"plt{version}", wide, version=version) for version in (1, 2)]
        for level in -1, 1:
            spared, full = (Surface(read(path, Level=level), ContourBy="dens", Isosurfaces=5)
                            for path in paths)
            self.assertGreater(len(spared.triangles), 100)
            self.same(*(np.unique(surface.points, axis=0) for surface in (spared, full)))
            self.assertLess(spared.bytes_read, full.bytes_read - 50000)


class Damage(Case):
    def test_each_part_cut_or_missing(self):
        plotfile("good")
        for part in "Header", "Level_1/Cell_H", "Level_2/Cell_D_00000", "Level_2/Cell_D_00002":
            for cut in lambda path: os.truncate(path, os.path.getsize(path) // 4), os.remove:
                with self.subTest(part, cut=cut):
                    shutil.rmtree("plt", ignore_errors=True)
                    cut(os.path.join(shutil.copytree("good", "plt"), part))
                    self.refused(read("plt"), os.path.basename(part))

    def test_what_is_no_plotfile_or_too_large(self):
        for n, (part, old, new, word) in enumerate([
                ("Header", b"HyperCLaw-V1.1", b"CheckPointVersion_1.0", "checkpoints"),
                ("Header", b"\n1.5\n2\n", b"\n1.5\n99\n", "limits"),
                ("Level_0/Cell_H", b"(12 0", b"(9999999999 0", "limits"),
                ("Level_0/Cell_H", b"(3,3,3)", b"(3,3,9)", "Cell_D"),
                ("Level_0/Cell_D_00000", b"64 11 52", b"64 15 48", "IEEE")]):
            with self.subTest(word):
                replace(f"{plotfile(f'plt{n}')}/{part}", old, new)
                self.refused(read(f"plt{n}"), word)

    def test_values_outside_the_folder_need_data_folders(self):
        os.mkdir("elsewhere")
        name = plotfile() + "/Level_1/Cell_D_00001"
        os.symlink(os.path.abspath(shutil.move(name, "elsewhere")), name)
        reader = read("plt00007", Level=1)
        self.refused(reader, "DataFolders")
        reader.DataFolders = os.path.abspath("elsewhere")
        self.close(Whole(reader).cells["dens"], TREE.uniform(1), 1e-12)


main()
