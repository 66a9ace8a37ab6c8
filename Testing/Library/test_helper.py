"""The library finds its helper, runs it without the executable bit, and tells if it has none."""
import glob
import os
import pathlib
import shutil

from cases import DATA, Case, main
from programs import call

PROGRAMS = pathlib.Path(os.environ["PROGRAMS"])


class Helper(Case):
    def warns(self):
        told = call(PROGRAMS / "haloblock", "info", f"{DATA}/vortex.h5",
                    env={**os.environ, "LD_LIBRARY_PATH": "copy"})
        self.assertIn("density", told)
        return "Warning: The helper program scan_helper" in told

    def test_a_copy_of_the_library(self):
        library, = glob.glob(f"{PROGRAMS.parent}/lib*/**/libhaloblock.so.?.?", recursive=True)
        os.mkdir("copy")
        shutil.copy(library, "copy")
        self.assertTrue(self.warns())
        helper = pathlib.Path(shutil.copy(pathlib.Path(library).parent / "haloblock/scan_helper",
                                          "copy"))
        self.assertFalse(self.warns())
        helper.chmod(0o644)
        self.assertFalse(self.warns())
        helper.write_bytes(helper.read_bytes()[:100])
        self.assertTrue(self.warns())


main()
