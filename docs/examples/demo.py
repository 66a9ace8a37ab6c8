"""pvbatch demo.py FILE PICTURE: an isosurface coloured by a second field, and each rank's block."""
import os
import sys
from typing import Any

from paraview import simple

OUTLINE_OF_OWNED_CELLS = """
from vtkmodules.vtkFiltersSources import vtkOutlineSource
block = self.GetInputDataObject(0, 0)
if block.GetNumberOfPoints():
    outline = vtkOutlineSource()
    outline.SetBounds(block.GetBounds())
    outline.Update()
    self.GetOutputDataObject(0).ShallowCopy(outline.GetOutput())
"""


def varying_quantities(source: Any) -> list[tuple[str, int, tuple[float, float]]]:
    """Name, component and range: the arrays themselves (-1), then the components of vectors."""
    whole, parts = [], []
    for name, array in source.PointData.items():
        count = array.GetNumberOfComponents()
        if name != "vtkGhostType":
            whole.append((name, -1, array.GetRange(-1 if count > 1 else 0)))
            parts += [(name, c, array.GetRange(c)) for c in range(count) if count > 1]
    return [found for found in whole + parts if found[2][0] < found[2][1]]


def load(path: str) -> tuple[Any, float]:
    """A reader, and the first time at which it has values."""
    reader = simple.HaloBlockReader(FileName=[path])
    times = reader.TimestepValues
    for time in [times] if isinstance(times, float) else list(times) or [0.0]:
        reader.UpdatePipeline(time)
        if reader.GetClientSideObject().GetErrorCode():
            break
        if reader.GetDataInformation().GetNumberOfPoints():
            return reader, time
    raise SystemExit(f"There is nothing to show in {path}")


def show_field(path: str, view: Any) -> None:
    reader, view.ViewTime = load(path)
    points = simple.CellDatatoPointData(Input=reader)
    points.UpdatePipeline(view.ViewTime)
    quantities = varying_quantities(points)
    if not quantities:
        simple.Show(points, view, Representation="Surface")
        return
    name, _, (least, most) = quantities[0]
    shape = points
    if points.PointData[name].GetNumberOfComponents() > 1:
        shape = simple.Calculator(Input=points, Function=f'mag("{name}")', ResultArrayName="size")
        name = "size"
    surface = simple.Contour(Input=shape, ContourBy=["POINTS", name],
                             Isosurfaces=[least + 0.4 * (most - least)])
    shown = simple.Show(surface, view, Specular=0.3)
    colour, component, _ = quantities[min(1, len(quantities) - 1)]
    simple.ColorBy(shown, ("POINTS", colour) + (() if component < 0 else (component,)))
    shown.RescaleTransferFunctionToDataRange(False, True)
    shown.SetScalarBarVisibility(view, True)


def main(path: str, picture: str) -> None:
    view = simple.CreateRenderView(ViewSize=[960, 640], UseColorPaletteForBackground=0,
                                   Background=[0.1, 0.11, 0.14])
    show_field(path, view)
    outlines = simple.ProgrammableFilter(Input=load(path)[0], OutputDataSetType="vtkPolyData",
                                         Script=OUTLINE_OF_OWNED_CELLS)
    simple.Show(outlines, view, LineWidth=1.5)
    simple.Render(view)
    view.CameraFocalPoint, view.CameraPosition = [0, 0, 0], [1, -1.6, 1.1]
    view.CameraViewUp = [0, 0, 1]
    view.ResetCamera()
    simple.SaveScreenshot(picture, view)
    print(f"The picture is in {os.path.abspath(picture)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
