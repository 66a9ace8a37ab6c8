"""Each bad input gives one error that names the file and the cause, and the next file opens."""
import os
import pathlib

from harness import Case, Whole, is_offered, main, read
from samples import F, formula, write


class Errors(Case):
    def tearDown(self):
        self.same(Whole(read(write("good.h5", {"f": F}))).points["f"], F)
        self.assertTrue(is_offered("good.h5"))

    def bad_file(self, contents, *words):
        pathlib.Path("bad.h5").write_bytes(contents)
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
        os.mkfifo("pipe.h5")
        self.refused(read("pipe.h5"), "pipe.h5", "not an HDF5 file")

    def test_no_field(self):
        path = write("lists.h5", {"title": "text", "run/energy": [1, 2, 3]})
        self.refused(read(path), "lists.h5", "no field", "/title (text)", "/run/energy (3)")

    def test_bad_settings_can_be_mended(self):
        reader = read(write("f.h5", {"f": F}))
        reader.Region = [9, -1, 0, -1, 0, -1]
        self.refused(reader, "f.h5", "holds no sample")
        reader.Region = [0, -1] * 3
        self.same(Whole(reader).points["f"], F)

    def test_a_file_that_one_rank_cannot_see(self):
        reader = read(write("f.h5", {"f": F}))
        reader.paths_by_rank[-1] = ["unseen.h5"]
        self.refused(reader, "unseen.h5", "No such file")


main()
