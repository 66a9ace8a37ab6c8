"""Notices the plugin's proxies as the client registers them."""
from typing import Any, Iterator

from paraview.modules.vtkRemotingCore import vtkProcessModule
from paraview.modules.vtkRemotingServerManager import vtkSMProxyIterator, vtkSMProxyManager
from vtkmodules.vtkCommonCore import vtkCommand

from .chart import show_means
from .shown import follows_slice, hide_outside, keep_in_view, stretch

_SEEN = vtkCommand.UserEvent + 4822


def _new_proxies(session: Any, group: str) -> Iterator[Any]:
    proxies = vtkSMProxyIterator()
    proxies.SetSessionProxyManager(session)
    proxies.SetModeToOneGroup()
    proxies.Begin(group)
    while not proxies.IsAtEnd():
        proxy = proxies.GetProxy()
        # An observer marks it: an annotation would come back with a state file.
        if not proxy.HasObserver(_SEEN):
            proxy.AddObserver(_SEEN, lambda *_: None)
            yield proxy
        proxies.Next()


def _look_for_new_proxies(manager: Any, _event: str) -> None:
    session = manager.GetActiveSessionProxyManager()
    if not session:
        return
    for shown in list(_new_proxies(session, "representations")):
        if not session.GetInLoadXMLState():
            (show_means if shown.GetXMLName() == "HaloBlockChart" else stretch)(shown)
        if follows_slice(shown):
            shown.AddObserver("UpdateEvent", hide_outside)
            hide_outside(shown)
    for source in _new_proxies(session, "sources"):
        if source.GetXMLName() in ("HaloBlockReader", "HaloBlockSlice", "HaloBlockProjection"):
            source.AddObserver("UpdateEvent", keep_in_view)


def watch() -> None:
    servers = (vtkProcessModule.PROCESS_SERVER, vtkProcessModule.PROCESS_DATA_SERVER,
               vtkProcessModule.PROCESS_RENDER_SERVER)
    if vtkProcessModule.GetProcessType() not in servers:
        vtkSMProxyManager.GetProxyManager().AddObserver("RegisterEvent", _look_for_new_proxies)
