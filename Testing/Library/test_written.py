"""The writer's files, as h5py finds them."""
import h5py

from cases import DATA, Case, main
from programs import formula, needs_mpi, run


class Written(Case):
    @needs_mpi
    def test_format_version_1(self):
        run("write_samples", "shapes", "ours.h5", ranks=3)
        for path in "ours.h5", DATA + "/Formats/version_1.h5":
            with h5py.File(path) as file:
                self.assertEqual(list(file), ["Step#0", "Step#1"])
                step = file["Step#1"]
                self.same(step["Block/f/0"], formula(4, 1))
                self.same(step["Block/f"].attrs["__Origin__"], [1, 2, 3])
                self.same(step["Block/f"].attrs["__Spacing__"], [0.5, 0.25, 2])
                self.assertEqual((step.attrs["TIME"], step.attrs["cycle"]), (0.5, 1))
                self.assertEqual(step["Local"].attrs["FormatVersion"], 1)
                self.same(step["Local/Values"].attrs["load"], [0.5, 1.5, 2.5])
                self.same(step["Local/Arrays/ids"], [1100, 1200, 1201])
                self.same(step["Local/Arrays/ids"].attrs["Offsets"], [0, 0, 1, 3])


main()
