"""Each bad input gives one error that names the file and the cause, and the next file opens."""
import os
import pathlib

from harness import (RANK, RANKS, Case, Whole, is_offered, main, on_rank_0, read, vtk_messages,
                     write)
from samples import F, dataset, formula


class Errors(Case):
    def tearDown(self):
        self.same(Whole(read(write("good.h5", {"f": F}))).points["f"], F)
        self.assertTrue(is_offered("good.h5"))

    def test_missing(self):
        self.refused(read("absent.h5"), "absent.h5", "No such file")

    def test_an_error_is_shown_once_until_something_changes(self):
        reader = read("absent.h5")
        with vtk_messages() as messages:
            for time in 0, 1, 2:
                reader.UpdatePipeline(time)
        self.assertEqual(len(messages), 1)
        reader.Stride = [2, 2, 2]
        self.refused(reader, "absent.h5")

    def test_a_foreign_file_is_not_offered(self):
        on_rank_0(pathlib.Path("bad.h5").write_bytes, b"x,y,z\n1,2,3\n" * 100)
        self.refused(read("bad.h5"), "bad.h5", "not an HDF5 file")
        self.assertFalse(is_offered("bad.h5"))

    def test_a_deleted_file_spoils_only_its_step(self):
        files = [write(f"s{n}.h5", {f"Step#{n}/Block/f/0": F + n}) for n in range(3)]
        reader = read(files)
        self.same(Whole(reader, 2).points["f"], F + 2)
        on_rank_0(os.remove, files[1])
        self.refused(reader, "s1.h5", "No such file", time=1)
        self.same(Whole(reader, 0).points["f"], F)
        self.warned(lambda: read(files), "s1.h5", "No such file")

    def test_a_defect_that_only_one_rank_meets(self):
        def damage(file, name):
            made = file.create_dataset(name, data=F, chunks=(2, 5, 3), compression="gzip")
            made.id.write_direct_chunk((2, 0, 3), b"not deflate")
        self.refused(read(write("bad.h5", {"f": damage})), "bad.h5", "chunk at (2, 0, 3)")

    def test_a_field_too_large_for_memory(self):
        reader = read(write("huge.h5", {"f": dataset(shape=(50000,) * 3, dtype="f4", fillvalue=7)}))
        self.refused(reader, "huge.h5", "GiB")
        reader.Region = [49990, -1, 100, 104, 0, 3]
        self.same(Whole(reader).points["f"], 0 * formula(10, 5, 4) + 7)

    def test_bad_settings_can_be_mended(self):
        reader = read(write("f.h5", {"f": F}))
        for name, bad, words in (("Region", [9, -1, 0, -1, 0, -1], "holds no sample"),
                                 ("Region", [3, 1, 0, -1, 0, -1], "3 to 1"),
                                 ("Stride", [1, 0, 1], "at least 1"),
                                 ("Grid", "g", "choose from Auto, f")):
            good = reader.GetProperty(name).GetData()
            setattr(reader, name, bad)
            self.refused(reader, "f.h5", words)
            setattr(reader, name, good)
            self.same(Whole(reader).points["f"], F)

    def test_a_file_that_one_rank_cannot_see(self):
        path = write("f.h5", {"f": F})
        self.refused(read("unseen.h5" if RANK == RANKS - 1 else path), "unseen.h5", "No such file")


main(globals())
