"""pvbatch show_heat.py heat.h5 heat.png: the hot and cold spots in the last step."""
import sys

from paraview import simple

reader = simple.HaloBlockReader(FileName=sys.argv[1])
view = simple.CreateRenderView(ViewSize=[300, 300], UseColorPaletteForBackground=0,
                               Background=[0.32, 0.34, 0.43])
spots = simple.Contour(Input=reader, ContourBy=["POINTS", "u"], Isosurfaces=[-0.1, 0.1])
simple.ColorBy(simple.Show(spots, view), ("POINTS", "u"))
colours = simple.GetColorTransferFunction("u")
colours.ApplyPreset("Cool to Warm")
colours.RescaleTransferFunction(-0.1, 0.1)
simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
simple.GetAnimationScene().GoToLast()
simple.Render(view)
view.CameraPosition, view.CameraFocalPoint = [95, -45, 60], [16, 16, 16]
view.CameraViewUp = [0, 0, 1]
simple.SaveScreenshot(sys.argv[2], view)
