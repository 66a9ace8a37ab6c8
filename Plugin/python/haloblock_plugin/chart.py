"""Makes a new chart of plane averages show the means against the position."""
from typing import Any

from paraview.modules.vtkRemotingCore import vtkProcessModule
from paraview.modules.vtkRemotingServerManager import (vtkSMPropertyHelper, vtkSMProxyIterator,
                                                       vtkSMProxyManager)

from ._library import encoded, library

_SEEN = "HaloBlock.seen"


def _show_means(chart: Any) -> None:
    vtkSMPropertyHelper(chart, "UseIndexForXAxis").Set(0)
    chart.GetProperty("XArrayName").SetElement(0, "position")
    series = chart.GetProperty("SeriesVisibility")
    for i in range(0, series.GetNumberOfElements() - 1, 2):
        series.SetElement(i + 1, "01"[library.hblock_table_shows(encoded(series.GetElement(i)))])
    chart.UpdateVTKObjects()


def _look_for_new_charts(manager: Any, _event: str) -> None:
    session = manager.GetActiveSessionProxyManager()
    if not session:
        return
    proxies = vtkSMProxyIterator()
    proxies.SetSessionProxyManager(session)
    proxies.SetModeToOneGroup()
    proxies.Begin("representations")
    while not proxies.IsAtEnd():
        proxy = proxies.GetProxy()
        if proxy.GetXMLName() == "HaloBlockChart" and not proxy.HasAnnotation(_SEEN):
            proxy.SetAnnotation(_SEEN, "1")
            if not session.GetInLoadXMLState():
                _show_means(proxy)
        proxies.Next()


def watch() -> None:
    servers = (vtkProcessModule.PROCESS_SERVER, vtkProcessModule.PROCESS_DATA_SERVER,
               vtkProcessModule.PROCESS_RENDER_SERVER)
    if vtkProcessModule.GetProcessType() not in servers:
        vtkSMProxyManager.GetProxyManager().AddObserver("RegisterEvent", _look_for_new_charts)
