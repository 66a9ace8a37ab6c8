"""pvbatch series.py FOLDER SHARE_SCAN RESULTS: times opening a series and loading a step."""
import json
import pathlib
import sys
import time

from paraview import simple

paths = sorted(map(str, pathlib.Path(sys.argv[1]).iterdir()))
started = time.perf_counter()
reader = simple.HaloBlockReader(ShareScan=sys.argv[2])
reader.FileName = paths
reader.UpdatePipeline()
seconds = time.perf_counter() - started
assert len(reader.TimestepValues) == len(paths) and reader.PointData["f"].GetRange() == (0, 0)
pathlib.Path(sys.argv[3]).write_text(json.dumps(seconds))
