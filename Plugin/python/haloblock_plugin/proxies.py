"""The compiled plugin's XML, with Python's classes in place of those in C++."""
import os
import types
from typing import Any, Callable
from xml.etree import ElementTree

from paraview.modules.vtkRemotingCore import vtkPVPluginTracker

from . import client
from ._library import decoded, library

VERSION = decoded(library.hblock_version())
_XML = os.path.join(os.path.dirname(__file__), "HaloBlock.xml")


def _compiled_plugin_is_loaded() -> bool:
    tracker = vtkPVPluginTracker.GetInstance()
    return any(tracker.GetPluginName(i) == "HaloBlock" and tracker.GetPluginLoaded(i)
               for i in range(tracker.GetNumberOfPlugins()))


def offer(module: str) -> Any:
    """An object in which ParaView finds the proxies. The compiled plugin has precedence."""
    if _compiled_plugin_is_loaded():
        return types.SimpleNamespace(_pvsm_proxy_xml="<ServerManagerConfiguration/>")
    root = ElementTree.parse(_XML).getroot()
    for proxy in list(root.iter("WriterProxy")):
        proxy.tag = "SourceProxy"  # A writer in Python would abort the server when given a time.
    for proxy in root.iter("SourceProxy"):
        proxy.set("class", f"{module}.{proxy.attrib['name'][len('HaloBlock'):]}")
        proxy.set("si_class", "vtkSIPythonSourceProxy")
    for proxy in root.iter("ChartRepresentationProxy"):
        del proxy[:]  # Its one hint names a helper in C++.
    client.watch()
    return types.SimpleNamespace(_pvsm_proxy_xml=ElementTree.tostring(root, "unicode"))


def _add_setters(algorithm: Any, element: ElementTree.Element) -> None:
    name = element.attrib["name"]

    def assign(self: Any, *values: Any) -> None:
        if self.set_values(name, values):
            self.Modified()

    def append(self: Any, value: Any) -> None:
        if self.add_value(name, value):
            self.Modified()

    setters = {"command": append if element.get("repeat_command") else assign,
               "clean_command": assign}
    for role, setter in setters.items():
        if role in element.attrib and not any(element.attrib[role] in vars(kind) for kind in
                                              algorithm.__mro__ if "haloblock" in kind.__module__):
            setattr(algorithm, element.attrib[role], setter)


def with_setters(proxy_name: str) -> Callable[[Any], Any]:
    """Gives a class each command that the XML names and it lacks.

    They call its `set_values` or `add_value`, which say whether that is a change.
    """
    def decorate(algorithm: Any) -> Any:
        for element in ElementTree.parse(_XML).iterfind(f"*/*[@name='{proxy_name}']/*[@command]"):
            if element.tag.endswith("VectorProperty") and not element.get("information_only"):
                _add_setters(algorithm, element)
        return algorithm
    return decorate
