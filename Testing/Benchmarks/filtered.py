"""The pictures that picture.py times with our filters, and with XDMF2 and ParaView's own."""
import pathlib
import time

import numpy as np
from paraview import simple

NORMAL = [1, 2, 3]


class Laps:
    def __init__(self):
        self.seconds, self.started = {}, time.perf_counter()

    def end(self, name):
        now = time.perf_counter()
        self.seconds[name], self.started = now - self.started, now


def open_run(name, path):
    if name == "xdmf":
        return simple.XDMFReader(FileNames=[str(pathlib.Path(path).with_suffix(".xmf"))])
    return simple.HaloBlockReader(FileName=path, Distribution=name)


def show(source, view):
    display = simple.Show(source, view)
    simple.ColorBy(display, ("POINTS", "f"))
    display.RescaleTransferFunctionToDataRange(False, True)
    simple.ResetCamera(view)
    simple.Render(view)


def finish(laps, made, reader, facts):
    simple.Delete(made)
    simple.Delete(reader)
    return laps.seconds, np.array(facts)


def oblique_slice(name, path, case, view):
    """It also gives the range that was shown, in fifths."""
    view.ViewTime = 0
    middle, laps = np.full(3, case["edge"] / 2), Laps()
    reader = open_run(name, path)
    cut = simple.Slice(Input=reader) if name == "xdmf" else simple.HaloBlockSlice(Input=reader)
    plane = cut.SliceType if name == "xdmf" else cut
    plane.Origin, plane.Normal = middle, NORMAL
    show(cut, view)
    laps.end("first")
    view.ViewTime = 1
    simple.Render(view)
    laps.end("next")
    plane.Origin = middle + 5.3
    simple.Render(view)
    laps.end("moved")
    return finish(laps, cut, reader, 5 * np.array(cut.PointData["f"].GetRange()))


def contour_of(name, reader, value):
    if name == "xdmf":
        return simple.Contour(Input=reader, ContourBy=["POINTS", "f"], Isosurfaces=[value])
    return simple.HaloBlockContour(Input=reader, ContourBy="f", Isosurfaces=[value])


def local_contour(name, path, _, view):
    view.ViewTime = 0
    laps, reader = Laps(), open_run(name, path)
    surface = contour_of(name, reader, 0.5)
    show(surface, view)
    laps.end("first")
    view.ViewTime = 1
    simple.Render(view)
    laps.end("next")
    surface.Isosurfaces = [0.6]
    simple.Render(view)
    laps.end("another")
    return finish(laps, surface, reader, surface.GetDataInformation().GetBounds())


def filling_contour(name, path, *_):
    """It also gives the number of triangles, in steps of 2%."""
    laps, reader = Laps(), open_run(name, path)
    surface = contour_of(name, reader, 3.5)
    surface.UpdatePipeline(0)
    triangles = surface.GetDataInformation().GetNumberOfCells()
    laps.end("first")
    return finish(laps, surface, reader, 50 * np.log(triangles))


def projection(name, path, *_):
    """The load and the projections each start from a reader that is open."""
    reader = open_run(name, path)
    flat = simple.HaloBlockProjection(Input=reader)
    laps = Laps()
    for flat.Axis in "XYZ":
        flat.UpdatePipeline(0)
        laps.end(str(flat.Axis).strip("'"))
    reader.UpdatePipeline(0)
    laps.end("load")
    return finish(laps, flat, reader, 0)
