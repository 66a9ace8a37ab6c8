"""Public files of other codes, opened with no setting, against the figures in their manifest."""
import numpy as np

from cases import corpus
from harness import Case, Whole, main, read
from layouts import check_entry, entry_named


class Layouts(Case):
    def test_a_pyramid_of_images(self):
        check_entry(self, "bdv", "0/cells")

    def test_refined_points(self):
        for name in "tov_3d", "tov_xz", "carpetx_bp":
            with self.subTest(name):
                check_entry(self, name)

    def test_wabbit(self):
        """The manifest leaves out each block's last points, which a picture needs."""
        entry, found = entry_named("wabbit"), []
        for block in Whole(read([corpus("codes/" + path) for path in entry["open"]], GhostLevels=0),
                           step=1).blocks:
            values = block["arrays"]["vor"].reshape(33, 33)[:-1, :-1]
            found.append([values.size, values.sum(), values.sum(0) @ block["x"][:-1],
                          values.sum(1) @ block["y"][:-1]])
        wanted = entry["expect"]
        self.close(np.sum(found, 0), [wanted["count"], wanted["sum"],
                                      *np.multiply(wanted["moments"][:2], wanted["bounds"][1])],
                   1e-5)


main()
