"""A copy that `haloblock convert` makes reads as the original does."""
from cases import DATA
from copies import CopyCase
from harness import Whole, main, read
from samples import F, write


class Copies(CopyCase):
    def test_values_of_format_version_1_are_attributes(self):
        whole = Whole(read(DATA + "/Formats/version_1.h5"), 0.5)
        self.assertEqual(whole.points["f"][3, 2, 1], 1030202)
        self.same(whole.field["cycle"], [1])
        self.same(whole.field["title"], ['Wärme, "hot"'])
        self.same(whole.field["load"], [0.5, 1.5, 2.5])

    def test_a_copy_shows_what_the_original_does(self):
        self.check_copy(write("a.h5", {"a/p": F, "b/p": -F, "c": F[1:, 1:, 1:], "z": [7, 3, 1, 0]}))
        self.check_copy(write("b.h5", {"f": F[0], "f@centering": "cells", "@origin": [1, 2]}))
        self.check_copy(write("c.h5", {"f": F.astype("i2"), "f@scale_factor": 0.5,
                                       "f@_FillValue": 3}))


main()
