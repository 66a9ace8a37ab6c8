"""Patterns in folders whose own names look like patterns."""
import os

from harness import Case, main, read, times
from samples import F, write


class Patterns(Case):
    def test_a_folder_that_exists_is_taken_as_it_is(self):
        for folder, start in ("run1", 10), ("run[1]", 0), ("run[1]/a*\\b", 20):
            os.mkdir(folder)
            for step in 0, 1:
                write(f"{folder}/s{start + step:02}.h5", {"f": F})
        for pattern, wanted in (("run[1]/s??.h5", [0, 1]), ("run[1]/s0[01].h5", [0, 1]),
                                ("run[12]/s*.h5", [10, 11]), ("run[1]/a*/*.h5", [20, 21]),
                                (os.path.abspath("run[1]/a*\\b/s*"), [20, 21])):
            self.assertEqual(times(read(pattern)), wanted)
        self.refused(read("run[1]/t*.h5"), "run[1]/t*.h5", "No such file")


main()
