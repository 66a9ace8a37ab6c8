"""Errors and warnings, shown as VTK's macros show them."""
from typing import Any

from vtkmodules.vtkCommonCore import vtkObject, vtkOutputWindow


def report(algorithm: Any, kind: str, text: str) -> None:
    """`kind` is Error or Warning."""
    if algorithm.HasObserver(kind + "Event"):
        algorithm.InvokeEvent(kind + "Event", text)
    elif vtkObject.GetGlobalWarningDisplay():
        display = getattr(vtkOutputWindow.GetInstance(), f"Display{kind}Text")
        display(f"{kind} in HaloBlock{type(algorithm).__name__}: {text}\n\n")
