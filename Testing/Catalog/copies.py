"""Compares a run with the copy that `haloblock convert` makes of it."""
from harness import Case, Whole, read, times
from programs import run


class CopyCase(Case):
    def check_copy(self, path, ranks=1, system="Auto"):
        run("haloblock", "convert", path, "copy.h5", "--overwrite", "--chunks", "9,8,7",
            "--coordinate-system", system, ranks=ranks)
        readers = read(path, CoordinateSystem=system), read("copy.h5")
        self.assertEqual(times(readers[1]) or [0], times(readers[0]) or [0], path)
        original, copy = (Whole(reader, (times(reader) or [0])[-1]) for reader in readers)
        self.assertTrue(original.points or original.cells, path)
        for got, wanted in zip(copy.axes, original.axes):
            self.close(got, wanted, 1e-12)
        self.assertEqual(copy.kind == "curved", original.kind == "curved")
        if copy.kind == "curved":
            self.close(copy.positions, original.positions, 1e-12)
        for got, wanted in (copy.points, original.points), (copy.cells, original.cells):
            self.assertEqual(set(got), {name.replace("/", "_") for name in wanted}, path)
            for name, values in wanted.items():
                self.same(got[name.replace("/", "_")], values)
