"""A setting that only places the mesh reads no field again."""
import numpy as np

import refined
from harness import Case, Whole, main, read
from samples import dataset, formula, write

F = formula(9, 8, 11)


def bytes_read(whole):
    return sum(cost["bytes_read"] for costs in whole.costs.values() for cost in costs)


class Placing(Case):
    def test_scales_of_either_sign_and_a_new_origin(self):
        path = write("f.h5", {"f": dataset(F, chunks=(3, 8, 9), compression="gzip"),
                              "c": F[1:, 1:, 1:]})
        for settings in {}, dict(Distribution="Cyclic", BlockSize=[4, 4, 3]), dict(GhostLevels=2):
            reader = read(path, **settings)
            self.assertGreater(bytes_read(Whole(reader)), 0)
            for reader.VerticalScale in 2, -1, -3, 0.5, -2:
                whole, order = Whole(reader), int(np.sign(reader.VerticalScale))
                self.assertEqual(bytes_read(whole), 0)
                self.same(whole.points["f"], F[::order])
                self.same(whole.cells["c"], F[1:, 1:, 1:][::order])
                self.close(whole.axes[2], (reader.VerticalScale * np.arange(11))[::order])
            reader.OverrideGeometry, reader.Origin = True, [5, 0, 0]
            whole = Whole(reader)
            self.assertEqual((bytes_read(whole), whole.axes[0][0]), (0, 5))
            reader.GhostLevels = 3
            self.same(Whole(reader).points["f"], F[::-1])

    def test_refined_blocks_are_turned_over(self):
        tree = refined.Tree()
        reader = read(refined.athena("athena", tree), Arrays=["dens"])
        Whole(reader)
        for reader.VerticalScale in -1, -2, 3:
            whole = Whole(reader)
            self.assertEqual(bytes_read(whole), 0)
            for block in whole.blocks:
                x0, y0, z0, x1, y1, z1 = block["cells"]
                wanted = tree.uniform(block["level"])[::int(np.sign(reader.VerticalScale))]
                self.close(block["arrays"]["dens"], wanted[z0:z1, y0:y1, x0:x1].ravel())


main()
