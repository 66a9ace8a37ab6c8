"""The plane average of a reader's blocks."""
import numpy as np

from harness import Case, Refusal, main, planes, read
from samples import formula, write

F = np.random.default_rng(1).normal(size=(7, 8, 9))


class Planes(Case):
    def test_any_blocks_and_ghosts(self):
        path = write("f.h5", {"f": F, "v": np.stack([F, 2 * F, F ** 2], -1), "c": F[1:, 1:, 1:]})
        for settings in (dict(GhostLevels=0), dict(GhostLevels=2),
                         dict(Distribution="Cyclic", BlockSize=[2, 3, 4])):
            for axis, others in zip("zyx", ((1, 2), (0, 2), (0, 1))):
                got = planes(read(path, **settings), axis, "f,v:1")
                for name in "mean", "sum", "min", "max", "std":
                    self.close(got["f_" + name], getattr(np, name)(F, others))
                self.close(got["v_max"][2::3], (F ** 2).max(others))
                self.close(got["c_mean"], [*F[1:, 1:, 1:].mean(others), np.nan])
                self.close(got["f_v:1_cov"], 2 * F.var(others))

    def test_a_periodic_plane_counts_once(self):
        path = write("f.h5", {"f": F})
        self.close(planes(read(path, Periodic=[1, 1, 0]), "z")["f_sum"], F.sum((1, 2)))

    def test_a_globe_is_weighed_by_area(self):
        latitudes = np.linspace(-70, 70, 8)
        path = write("f.h5", {"f": F, "lat": latitudes, "lon": np.arange(9.0)})
        for system in "Auto", "Globe":
            self.close(planes(read(path, CoordinateSystem=system), "z")["f_mean"],
                       np.average(F.mean(2), 1, np.cos(np.radians(latitudes))))

    def test_a_covariance_that_names_no_array(self):
        self.assertRaisesRegex(Refusal, "Covariances has f,g", planes,
                               read(write("f.h5", {"f": formula(4, 4, 4)})), "z", "f,g")


main()
