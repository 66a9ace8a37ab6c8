"""Rendering with everything fixed, and a comparison that sees seams."""
import os

import numpy as np
from paraview import simple
from PIL import Image

from cases import DATA

# Correct images from several ranks differ from one rank's by up to 7 of 255 in a volume.
TOLERANCE = 8


def render(source, name, colour, limits, representation="Surface", remote=False):
    view = simple.CreateRenderView(ViewSize=[300, 300], OrientationAxesVisibility=0, UseFXAA=0,
                                   UseColorPaletteForBackground=0, Background=[1, 1, 1])
    if remote:
        view.RemoteRenderThreshold = 0
    shown = simple.Show(source, view)
    simple.ColorBy(shown, colour)
    colours = simple.GetColorTransferFunction(colour[1])
    colours.AutomaticRescaleRangeMode = "Never"
    colours.ColorSpace = "Diverging"
    colours.RGBPoints = [limits[0], 0.1, 0.2, 0.8, limits[1], 0.9, 0.2, 0.1]
    shown.SetRepresentationType(representation)
    simple.GetOpacityTransferFunction(colour[1]).Points = [limits[0], 0, 0.5, 0, limits[1], 0.8,
                                                           0.5, 0]
    simple.Render(view)
    view.CameraFocalPoint, view.CameraPosition, view.CameraViewUp = [0, 0, 0], [1, -0.7,
                                                                                0.6], [0, 0, 1]
    view.ResetCamera(*source.GetDataInformation().GetBounds())
    simple.SaveScreenshot(name + ".png", view)
    simple.Delete(view)
    return name + ".png"


def wrong_pixels(path, baseline):
    paths = path, os.path.join(DATA, "Baseline", baseline + ".png")
    got, wanted = (np.asarray(Image.open(one).convert("RGB"), int) for one in paths)
    return int((np.abs(got - wanted).max(axis=2) > TOLERANCE).sum())
