"""pvbatch first_picture.py FILE PICTURE: a surface of density, coloured by temperature."""
import sys

from paraview import simple

reader = simple.HaloBlockReader(FileName=sys.argv[1])
surface = simple.Contour(Input=reader, ContourBy=["POINTS", "density"], Isosurfaces=[0.4])

view = simple.CreateRenderView(ViewSize=[640, 420], ViewTime=0.5)
shown = simple.Show(surface, view)
simple.ColorBy(shown, ("POINTS", "temperature"))
shown.RescaleTransferFunctionToDataRange()
shown.SetScalarBarVisibility(view, True)

simple.Render(view)  # The first render resets the camera, so place it afterwards.
view.CameraPosition, view.CameraFocalPoint = [2, -3.5, 3.5], [0.2, 0, -0.1]
view.CameraViewUp = [0, 0, 1]
simple.SaveScreenshot(sys.argv[2], view)
