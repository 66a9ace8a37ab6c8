"""haloblock picture, whose colours are turned back into values by their own bar."""
import os
import resource
import unittest

import numpy as np
from PIL import Image

import refined
from cases import Case, main
from programs import run
from samples import dataset, write

Z, Y, X = np.indices((5, 8, 16), float)
F = X + 2 * Y + 10 * Z
SIZE, LEFT, TOP = 320, 8, 56
MISSING = 190, 190, 190


def picture(*words, **options):
    return run("haloblock", "picture", *words, f"--size={SIZE}", **options)


def shares_in(path, rows, columns, height=None):
    """For each of so many equal cells, its colour's place on the bar. The first row is lowest."""
    pixels, height = np.asarray(Image.open(path), int), height or SIZE * rows // columns
    bar = pixels[TOP:TOP + height, LEFT + SIZE + 20][::-1]
    centres = pixels[np.ix_(TOP + height - 1 - np.int_((np.arange(rows) + 0.5) * height / rows),
                            LEFT + np.int_((np.arange(columns) + 0.5) * SIZE / columns))]
    shares = np.abs(centres[:, :, None] - bar).sum(-1).argmin(-1) / (height - 1)
    return np.where((centres == MISSING).all(-1), np.nan, shares)


class Pictures(Case):
    def shows(self, path, values, ends=None, **options):
        low, high = ends or (np.nanmin(values), np.nanmax(values))
        np.testing.assert_allclose(shares_in(path, *values.shape, **options),
                                   np.clip((values - low) / (high - low), 0, 1), atol=0.015)

    def test_slices_and_projections(self):
        write("a.h5", {"f": np.where(F + X == 30, np.nan, F), "v": np.stack([X, Y, 0 * Z], -1)})
        given = "a.h5", "a.png", "--centering=cells"
        picture(*given, "--array=f", ranks=3)
        self.shows("a.png", np.where(F + X == 30, np.nan, F)[2])
        picture(*given, "--array=f", "--axis=y", "--at=7.5", "--range=20,50")
        self.shows("a.png", np.where(F + X == 30, np.nan, F)[:, 7], (20, 50))
        picture(*given, "--array=f", "--project=max", ranks=2)
        self.shows("a.png", F[-1])
        picture(*given, "--array=v")
        self.shows("a.png", np.hypot(X, Y)[0])

    def test_uneven_cells_keep_their_widths(self):
        write("a.h5", {"f": F[:1, :2, :3], "x": [0.0, 1, 3, 4], "y": [0.0, 1, 2], "z": [0.0, 1]})
        picture("a.h5", "a.png")
        self.shows("a.png", F[0, :2][:, [0, 1, 1, 2]])

    def test_frames_share_one_scale(self):
        for step in range(3):
            write(f"s{step}.h5", {"f": F[0] + 20 * step, "@time": step / 8})
        picture("s?.h5", "f.png", "--centering=cells", "--steps=1,-1", ranks=2)
        self.assertEqual(sorted(os.listdir())[:3], ["f_0001.png", "f_0002.png", "s0.h5"])
        for step in 1, 2:
            self.shows(f"f_{step:04}.png", F[0] + 20 * step, (20, F[0].max() + 40))
        first, second = (np.asarray(Image.open(f"f_{step:04}.png")) for step in (1, 2))
        self.same(first[:TOP // 2], second[:TOP // 2])
        self.assertTrue((first[TOP // 2:TOP] != second[TOP // 2:TOP]).any(), "the time is shown")

    def test_a_refined_mesh_shows_its_finest_cells(self):
        tree = refined.Tree()
        refined.flash("plt", tree)
        picture("plt", "a.png", "--array=dens", "--project=mean")
        self.shows("a.png", tree.uniform(2).mean(0), height=self.height_of("a.png"))

    def height_of(self, path):
        return (np.asarray(Image.open(path))[TOP:, LEFT + SIZE + 20] == 255).all(-1).argmax()

    def test_a_curved_mesh_is_drawn_flat(self):
        write("a.h5", {"f": F})
        self.assertIn("drawn flat", picture("a.h5", "a.png", "--centering=cells",
                                            "--coordinate-system=cylindrical").stderr)
        self.shows("a.png", F[2])

    def test_refusals(self):
        write("a.h5", {"f": F})
        self.assertIn("end in .png", picture("a.h5", "a.h5", status=2).stderr)
        for words, said in ((["a.png", "--at=9"], "lies from 0 to 4"),
                            (["a.png", "--step=1"], "steps are 0 to 0"),
                            (["a.png", "--array=g"], "no array g"),
                            (["absent/a.png"], "cannot write")):
            self.assertEqual(picture("a.h5", *words, ranks=2, status=1).stderr.count(said), 1)
        self.assertEqual(os.listdir(), ["a.h5"])

    @unittest.skipIf("ASAN_OPTIONS" in os.environ, "the sanitizer holds on to freed memory")
    def test_a_field_larger_than_memory(self):
        write("a.h5", {"f": dataset(shape=(4096, 1024, 2048), dtype="f4", chunks=(64,) * 3,
                                    fillvalue=7)})
        picture("a.h5", "a.png", "--range=0,10", "--centering=cells")
        self.shows("a.png", np.full((1, 2), 7), (0, 10))
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, 300 << 10)


main()
