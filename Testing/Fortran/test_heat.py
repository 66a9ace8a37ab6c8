"""The heat example writes the same file in Fortran as in C."""
import subprocess

import h5py
import numpy as np

from cases import Case, main
from programs import command_line, run


def contents(path):
    found = {}

    def note(name, item):
        found.update({f"{name}@{key}": value for key, value in item.attrs.items()})
        found[name] = item[...] if isinstance(item, h5py.Dataset) else 0
    with h5py.File(path) as file:
        note("/", file)
        file.visititems(note)
    return found


class Heat(Case):
    def test_the_same_file(self):
        run("heat_c", "c.h5", ranks=3)
        run("heat_fortran", "fortran.h5", ranks=3)
        wanted, got = contents("c.h5"), contents("fortran.h5")
        self.assertEqual(sorted(got), sorted(wanted))
        for name, values in wanted.items():
            if name.endswith("/u/0"):
                self.close(got[name], values, 1e-13)
            else:
                self.same(got[name], values)
        self.close(got["Step#4/Block/u/0"].max(), (1 - 0.75 * (1 - np.cos(np.pi / 16))) ** 100)

    def test_a_failure_without_an_error_argument_stops_the_program(self):
        done = subprocess.run(command_line("heat_fortran", "absent/heat.h5", ranks=2), timeout=60,
                              capture_output=True, text=True)
        self.assertNotEqual(done.returncode, 0)
        self.assertRegex(done.stderr, "HaloBlock: .*absent/heat.h5")


main()
