"""Many blocks on each rank."""
import numpy as np
from paraview import simple

from harness import RANKS, Case, Whole, gather, integrals, main, output, read, write
from samples import F, dataset, formula


class Cyclic(Case):
    def test_blocks_and_their_ghosts_hold_the_field(self):
        field = formula(13, 11, 9)
        path = write("f.h5", {"f": dataset(field, chunks=(3, 4, 5), compression="gzip"),
                              "c": field[1:, 1:, 1:]})
        for size, levels, exchanges in ([0] * 3, 0, 1), ([2, 3, 4], 3, 1), ([5, 0, 1], 1, 0):
            whole = Whole(read(path, Distribution="Cyclic", BlockSize=size, GhostLevels=levels,
                               ExchangeGhosts=exchanges))
            self.assertEqual(whole.kind, "vtkPartitionedDataSet")
            self.same(whole.points["f"], field)
            self.same(whole.cells["c"], field[1:, 1:, 1:])
            if size == [2, 3, 4]:
                self.assertEqual(len(whole.blocks), 6 * 4 * 2)

    def test_uneven_grids_and_a_change_of_distribution(self):
        reader = read(write("uneven.h5", {"f": F, "z": [0.0, 1, 3, 7]}), BlockSize=[2, 2, 1])
        for distribution in "Cyclic", "Block", "Cyclic":
            reader.Distribution = distribution
            whole = Whole(reader)
            self.same(whole.axes[2], [0, 1, 3, 7])
            self.same(whole.points["f"], F)

    def test_a_corner_is_shared_and_its_contour_is_one_ranks(self):
        distance = np.linalg.norm(np.indices((48,) * 3) - 7.3, axis=0)
        path = write("corner.h5", {"r": distance})
        cells, areas = {}, {}
        for size in [47] * 3, [3] * 3:
            reader = read(path, Distribution="Cyclic", BlockSize=size)
            contour = simple.Contour(Input=reader, ContourBy=["POINTS", "r"], Isosurfaces=[6],
                                     ComputeNormals=0)
            owned = simple.RemoveGhostInformation(Input=simple.MergeBlocks(
                Input=contour, OutputDataSetType="Polygonal Mesh", MergePoints=0))
            owned.UpdatePipeline()
            areas[size[0]] = integrals(contour)["Area"]
            cells[size[0]] = gather(output(owned).GetNumberOfCells())
        self.close(areas[3], areas[47], 1e-9)
        self.close(areas[3], [4 * np.pi * 36], 0.02)
        self.assertEqual(sum(cells[3]), max(cells[47]))
        self.assertLess(max(cells[3]), 1.5 * sum(cells[3]) / RANKS)

    def test_gradient_has_no_seams(self):
        reader = read(write("square.h5", {"f": formula(9, 8, 7) ** 2}), Distribution="Cyclic",
                      BlockSize=[3, 3, 3])
        gradient = simple.Gradient(Input=reader, ScalarArray=["POINTS", "f"])
        wanted = np.gradient(formula(9, 8, 7) ** 2, axis=2)
        for axis in 2, 1, 0:
            wanted = wanted.sum(axis) - wanted.take([0, -1], axis).sum(axis) / 2
        self.close(integrals(gradient)["Gradient"][0, 0], wanted)

    def test_too_many_blocks_are_refused(self):
        path = write("large.h5", {"f": dataset(shape=(200,) * 3, dtype="u1")})
        self.refused(read(path, Distribution="Cyclic", BlockSize=[1, 1, 1]), "larger BlockSize")


main(globals())
