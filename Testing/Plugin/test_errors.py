"""Each bad input gives one error that names the file and the cause, and the next file opens."""
import os
import pathlib

from harness import F, RANK, RANKS, Case, Whole, formula, is_offered, main, on_rank_0, read, write


class Errors(Case):
    def tearDown(self):
        self.same(Whole(read(write("good.h5", {"f": F}))).points["f"], F)
        self.assertTrue(is_offered("good.h5"))

    def bad_file(self, contents, *words):
        on_rank_0(pathlib.Path("bad.h5").write_bytes, contents)
        reader = read("bad.h5")
        self.refused(reader, "bad.h5", *words)
        self.assertFalse(is_offered("bad.h5"))

    def test_missing(self):
        self.refused(read("absent.h5"), "absent.h5", "No such file")

    def test_empty(self):
        self.bad_file(b"", "empty")

    def test_not_hdf5(self):
        self.bad_file(b"x,y,z\n1,2,3\n" * 100, "not an HDF5 file")

    def test_truncated(self):
        whole = pathlib.Path(write("whole.h5", {"f": formula(20, 20, 20)})).read_bytes()
        for length in 20, 700, len(whole) - 1:
            self.bad_file(whole[:length], "truncated")

    def test_a_pipe_does_not_hang(self):
        on_rank_0(os.mkfifo, "pipe.h5")
        self.refused(read("pipe.h5"), "pipe.h5", "not an HDF5 file")

    def test_no_field(self):
        path = write("lists.h5", {"title": "text", "run/energy": [1, 2, 3]})
        self.refused(read(path), "lists.h5", "no field", "/title (text)", "/run/energy (3)")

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
