"""covering_grid.py FILE: prints the seconds that yt takes to give level 1 as one array."""
import sys
import time

import numpy as np
import yt

import fields

yt.set_log_level("error")
started = time.perf_counter()
run = yt.load(sys.argv[1])
values = run.covering_grid(1, run.domain_left_edge, 2 * run.domain_dimensions)["athena_pp", "f"]
print(time.perf_counter() - started)
assert np.array_equal(values.d.T, fields.field(len(values)))
