"""pvbatch picture.py CASES RESULTS: times what a user's script does, through paraview.simple."""
import itertools
import json
import os
import pathlib
import statistics
import sys
import time

import numpy as np
from paraview import simple
from PIL import Image

import filtered
import machine
from filtered import open_run

VIEW = simple.CreateRenderView(ViewSize=[400, 400], OrientationAxesVisibility=0)


def pixels():
    simple.SaveScreenshot("picture.png", VIEW)
    return np.asarray(Image.open("picture.png"), float)


def coloured_slice(name, path, case, _):
    """The seconds to the first picture and to the next step's, and that picture."""
    VIEW.ViewTime = 0
    started = time.perf_counter()
    reader = open_run(name, path)
    display = simple.Show(reader, VIEW)
    display.SetRepresentationType("Slice")
    simple.ColorBy(display, (case["where"], "f"))
    display.RescaleTransferFunctionToDataRange(False, True)
    simple.ResetCamera(VIEW)
    simple.Render(VIEW)
    first = time.perf_counter()
    VIEW.ViewTime = 1
    simple.Render(VIEW)
    seconds = dict(first=first - started, next=time.perf_counter() - first)
    shown = pixels()
    assert shown[150:250, 150:250].std(axis=(0, 1)).max() > 1, "the slice is not coloured"
    simple.Delete(reader)
    return seconds, shown


def contour(name, path, *_):
    """The seconds to a surface whose size the script knows, and its bounds."""
    started = time.perf_counter()
    reader = open_run(name, path)
    surface = simple.Contour(Input=reader, ContourBy=["POINTS", "f"], Isosurfaces=[0.3])
    surface.UpdatePipeline()
    bounds = surface.GetDataInformation().GetBounds()
    seconds = dict(first=time.perf_counter() - started)
    simple.Delete(surface)
    simple.Delete(reader)
    return seconds, np.array(bounds)


def measure(case):
    """Maps "<reader> <file> <picture>" to the median seconds."""
    draw = {"slice": coloured_slice, "contour": contour, **vars(filtered)}[case["kind"]]
    seconds, wanted = {}, {}
    for path in case["paths"].values():
        machine.set_cache(path, cold=False)
    # The files take turns too, so that a slow spell of the machine falls on both.
    for _, (size, path), name in itertools.product(range(case["repeats"]), case["paths"].items(),
                                                   case["readers"]):
        machine.touch_free_memory(os.path.getsize(path))
        taken, shown = draw(name, path, case, VIEW)
        difference = np.abs(shown - wanted.setdefault(size, shown)).mean()
        assert difference < 1, f"{name} shows something else for {path}"
        for picture, value in taken.items():
            seconds.setdefault(f"{name} {size} {picture}", []).append(value)
    return {key: statistics.median(values) for key, values in seconds.items()}


os.chdir(pathlib.Path(sys.argv[2]).parent)
results = [measure(case) for case in json.loads(sys.argv[1])]
pathlib.Path(sys.argv[2]).write_text(json.dumps(results))
