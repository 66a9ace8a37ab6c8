"""On the client: keeps a reader in view when a setting changes the type of its output."""
from typing import Any, List, Set, Tuple

from paraview.modules.vtkRemotingCore import vtkPVClassNameInformation

from ._library import encoded, library


def _output_class_of(source: Any) -> bytes:
    found = vtkPVClassNameInformation()
    found.SetPortNumber(0)
    source.GatherInformation(found)
    return encoded(found.GetVTKClassName() or "")


def _consumers_of(proxy: Any) -> Set[Any]:
    return set(map(proxy.GetConsumerProxy, range(proxy.GetNumberOfConsumers()))) - {None}


def _representations_after(source: Any) -> List[Tuple[Any, Any]]:
    """Each with its input."""
    found = []
    for after in _consumers_of(source):
        if after.IsA("vtkSMPVRepresentationProxy"):
            found.append((after, source))
        elif after.GetXMLGroup() == "filters":
            found += _representations_after(after)
    return found


def _update_twice(view: Any) -> None:
    """When data gains or loses blocks, ParaView 6 drops its geometry just after a view's update."""
    def update_again(updated: Any, _event: str) -> None:
        updated.RemoveObserver(tag)
        updated.MarkDirty(updated)
        updated.Update()

    tag = view.AddObserver("UpdateDataEvent", update_again)


def _kind_of(shown: Any) -> bytes:
    return encoded(shown.GetProperty("Representation").GetElement(0))


def keep_in_view(reader: Any, _event: str) -> None:
    found = _representations_after(reader)
    for view in {after for shown, _ in found for after in _consumers_of(shown)}:
        if view.IsA("vtkSMViewProxy"):
            _update_twice(view)
    choosy = [(shown, source, _output_class_of(source)) for shown, source in found
              if not library.hblock_still_draws(_kind_of(shown), b"", None)]
    for shown, source, before in choosy:
        source.UpdatePipelineInformation()
        if not library.hblock_still_draws(_kind_of(shown), before, _output_class_of(source)):
            shown.GetProperty("Representation").SetElement(0, "Surface")
            shown.UpdateVTKObjects()
