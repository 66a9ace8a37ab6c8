"""One baseline serves all rank counts."""
import numpy as np
from paraview import simple

import adios
from cases import DATA
from harness import RANKS, Case, main, read, write
from pictures import render, wrong_pixels


def distance_from_centre(size):
    return np.linalg.norm(np.indices((size,) * 3) - (size - 1) / 2, axis=0)


def ball(seams=False):
    """Cell data, which needs ghosts to become a smooth surface."""
    path = write("ball.h5", {"r": distance_from_centre(24), "z": np.indices((24,) * 3)[0] + 0.5})
    cells = read(path, Centering="Cells")
    if seams:  # Its cells lose their ghosts.
        cells = simple.RemoveGhostInformation(Input=simple.AppendDatasets(Input=cells))
    points = simple.CellDatatoPointData(Input=cells)
    return simple.Contour(Input=points, ContourBy=["POINTS", "r"], Isosurfaces=[8])


class Images(Case):
    def test_surface(self):
        picture = render(read(DATA + "/vortex.h5"), "surface", ("POINTS", "temperature"), (0, 1))
        self.assertEqual(wrong_pixels(picture, "surface"), 0)

    def test_contour(self):
        self.assertEqual(wrong_pixels(render(ball(), "contour", ("POINTS", "z"), (4, 20)),
                                      "contour"), 0)

    def test_volume(self):
        path = write("gaussian.h5", {"g": np.exp(-(distance_from_centre(32) / 9) ** 2)})
        picture = render(read(path), "volume", ("POINTS", "g"), (0, 1), "Volume")
        self.assertEqual(wrong_pixels(picture, "volume"), 0)

    @adios.needs_adios2
    def test_bp(self):
        z, y, x = np.indices((24, 36, 36)) - np.reshape([11.5, 17.5, 17.5], (3, 1, 1, 1))
        torus = adios.in_blocks(np.hypot(np.hypot(x, y) - 11, z), 12, 18, 12)
        adios.write("torus.bp", {"r": torus, "x": x, "@Fides_Spacing": [1, 1, 1.5]})
        surface = simple.Contour(Input=read("torus.bp"), ContourBy=["POINTS", "r"], Isosurfaces=[4])
        self.assertEqual(wrong_pixels(render(surface, "bp", ("POINTS", "x"), (-15, 15)), "bp"), 0)

    def test_the_comparison_sees_seams(self):
        wrong = wrong_pixels(render(ball(seams=True), "seams", ("POINTS", "z"), (4, 20)), "contour")
        self.assertEqual(wrong > 20, RANKS > 1, wrong)


main(globals())
