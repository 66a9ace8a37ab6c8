"""The released functions are still exported, and the released flags are still taken."""
import json
import os
import pathlib
import re
import subprocess

import numpy as np

from cases import Case, main
from programs import MPIEXEC, run
from samples import F, write

HERE = pathlib.Path(__file__).parent


class Names(Case):
    def test_functions(self):
        released = set(re.findall(r"^HBLOCK_API [^(]*?(hblock_\w+)\(",
                                  (HERE / "haloblock.h").read_text(), re.M))
        self.assertIn("hblock_piece_cost", released)
        exported = subprocess.check_output(
            ["nm", "--dynamic", "--defined-only", os.environ["LIBRARY"]], text=True).split()
        self.assertEqual(released - set(exported), set() if MPIEXEC else {"hblock_comm_create"})

    def test_flags(self):
        write("f.h5", {"f": F, "a": np.arange(6.0)})
        needed = dict(info=[], profile=["--array=f", "--axis=z"], convert=["out.h5"])
        for commands, flags in json.loads((HERE / "interface.json").read_text())["flags"].items():
            for command in commands.split():
                for flag in flags:
                    pathlib.Path("out.h5").unlink(missing_ok=True)
                    done = run("haloblock", command, "f.h5", *needed[command], flag)
                    self.assertTrue(done.stdout or os.path.exists("out.h5"), (command, flag))


main()
