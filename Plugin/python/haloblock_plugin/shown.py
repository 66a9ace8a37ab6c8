"""On the client: stretches what is shown of a reader, and keeps it in view if its type changes."""
import math
from typing import Any, List, Set, Tuple

from paraview.modules.vtkRemotingCore import vtkPVClassNameInformation

from ._library import encoded, library

_STRETCH, _FIELD_DATA = "HaloBlockStretch", 2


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


def stretch(shown: Any) -> None:
    """It leaves a scale that the user has changed. The data keeps the file's numbers."""
    scale = shown and shown.IsA("vtkSMPVRepresentationProxy") and shown.GetProperty("Scale")
    source = scale and shown.GetProperty("Input").GetProxy(0)
    if not source:
        return
    found = source.GetDataInformation().GetArrayInformation(_STRETCH, _FIELD_DATA)
    before = 2.0 ** int(shown.GetAnnotation(_STRETCH) or 0)
    wanted = found.GetComponentRange(0)[1] if found else 1
    if wanted != before and list(map(scale.GetElement, range(3))) == [1, 1, before]:
        scale.SetElement(2, wanted)
        shown.SetAnnotation(_STRETCH, str(round(math.log2(wanted))))
        shown.UpdateVTKObjects()


def follows_slice(proxy: Any) -> bool:
    while proxy and proxy.GetXMLName() != "HaloBlockSlice":
        inputs = proxy.GetProperty("Input")
        proxy = inputs and inputs.GetNumberOfProxies() and inputs.GetProxy(0)
    return bool(proxy)


def hide_outside(shown: Any, _event: str = "") -> None:
    """A slice is NaN outside the mesh. Each colour map is set once, so the user may set it back."""
    tables = shown.GetProperty("LookupTable")
    colours = tables and tables.GetNumberOfProxies() and tables.GetProxy(0)
    if colours and not colours.HasAnnotation("HaloBlockSlice"):
        colours.SetAnnotation("HaloBlockSlice", "seen")
        colours.GetProperty("NanOpacity").SetElement(0, 0)
        colours.UpdateVTKObjects()


def _update_twice(view: Any) -> None:
    """When data gains or loses blocks, ParaView 6 drops its geometry just after a view's update."""
    def update_again(updated: Any, _event: str) -> None:
        updated.RemoveObserver(tag)
        for index in range(updated.GetNumberOfProducers()):
            stretch(updated.GetProducerProxy(index))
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
