"""Makes a new chart of plane averages show the means against the position."""
from typing import Any

from paraview.modules.vtkRemotingServerManager import vtkSMPropertyHelper

from ._library import encoded, library


def show_means(chart: Any) -> None:
    vtkSMPropertyHelper(chart, "UseIndexForXAxis").Set(0)
    chart.GetProperty("XArrayName").SetElement(0, "position")
    series = chart.GetProperty("SeriesVisibility")
    for i in range(0, series.GetNumberOfElements() - 1, 2):
        series.SetElement(i + 1, "01"[library.hblock_table_shows(encoded(series.GetElement(i)))])
    chart.UpdateVTKObjects()
