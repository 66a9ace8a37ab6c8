"""yt_projection.py FILE EDGE: prints the seconds that yt takes to integrate step 0 along z."""
import sys
import time

import yt

yt.set_log_level("error")
edge = int(sys.argv[2])
run = yt.load_hdf5_file(sys.argv[1], root_node="/step_0")
started = time.perf_counter()
assert run.proj(("stream", "f"), 0).to_frb(1, edge)["stream", "f"].shape == (edge, edge)
print(time.perf_counter() - started)
