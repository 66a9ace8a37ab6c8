"""A field's slice, projection and contour."""
import numpy as np

import haloblock
from cases import Case, main
from samples import write

Z, Y, X = np.indices((8, 10, 12)) * 0.5 + np.reshape([3, 2, 1], (3, 1, 1, 1))
RAMP, RADIUS = X + 2 * Y - 3 * Z, np.sqrt((X - 3.6) ** 2 + (Y - 4.1) ** 2 + (Z - 4.7) ** 2)


def run(**settings):
    return haloblock.open([write(f"run_{n}.h5", {
        "ramp": RAMP + n, "radius": RADIUS, "@origin": [1, 2, 3], "@spacing": [0.5] * 3})
        for n in (0, 1)], **settings)


def positions(image):
    return (image.origin + image.u[:, None] * image.axes[0]
            + image.v[:, None, None] * image.axes[1])


class Filters(Case):
    def test_slices(self):
        for normal in (1, 2, 3), (0, 1, 0), (-1, 0, 0):
            image = run()["ramp"].at(1).slice((3.2, 4.3, 5), normal)
            at, is_inside = positions(image), np.isfinite(image.values)
            self.assertGreater(is_inside.sum(), 50)
            np.testing.assert_allclose((at - (3.2, 4.3, 5)) @ normal, 0, atol=1e-9)
            np.testing.assert_allclose(image.values[is_inside], at[is_inside] @ (1, 2, -3) + 1,
                                       atol=1e-5)

    def test_projections(self):
        image = run()["radius"].projection("y")
        self.close(image.values, (RADIUS[:, 1:] + RADIUS[:, :-1]).sum(1) / 4)
        self.close(positions(image)[..., ::2], np.stack([X[:, 0], Z[:, 0]], -1))
        image = run(centering="Cells")["radius"].projection("x", "max")
        self.close(image.values, RADIUS.max(2))
        self.close(image.u, Y[0, :, 0] + 0.25)

    def test_a_contour(self):
        field = run()["radius"]
        ball = field.contour(1.5, ["ramp"])
        self.assertEqual(field.contour(99).triangles.shape, (0, 3))
        outwards = ball.points - (3.6, 4.1, 4.7)
        np.testing.assert_allclose(np.linalg.norm(outwards, axis=1), 1.5, 0.02)
        np.testing.assert_allclose(ball.normals, -outwards / 1.5, atol=0.1)
        np.testing.assert_allclose(ball.values["ramp"], ball.points @ (1, 2, -3), atol=1e-5)
        self.assertEqual(len(ball.points) - len(ball.triangles) / 2, 2)

    def test_bad_requests(self):
        field = run()["ramp"]
        for ask in (lambda: field.slice((0, 0, 0), (0, 0, 0)), lambda: field.projection("w"),
                    lambda: field.contour(1, "absent")):
            self.assertRaises(haloblock.ArgumentError, ask)


main()
