"""One baseline serves all rank counts."""
import numpy as np
from paraview import simple

from harness import DATA, RANKS, Case, main, read, write
from pictures import render, wrong_pixels


def distance_from_centre(size):
    return np.linalg.norm(np.indices((size,) * 3) - (size - 1) / 2, axis=0)


def ball(seams=False):
    """Cell data, which needs ghosts to become a smooth surface."""
    path = write("ball.h5", {"r": distance_from_centre(24), "z": np.indices((24,) * 3)[0] + 0.5})
    points = simple.CellDatatoPointData(Input=read(path, Centering="Cells", GhostLevels=0),
                                        PieceInvariant=not seams)
    if seams:
        points = simple.ForceTime(Input=points)  # It keeps the ghostless result from Contour.
        points.UpdatePipeline()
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

    def test_the_comparison_sees_seams(self):
        wrong = wrong_pixels(render(ball(seams=True), "seams", ("POINTS", "z"), (4, 20)), "contour")
        self.assertEqual(wrong > 20, RANKS > 1, wrong)


main(globals())
