"""Finds the filters after a reader, as HaloBlockConsumers.h explains."""
import ctypes
from typing import Any, Iterator, List

from vtkmodules import vtkCommonExecutionModel
from vtkmodules.vtkCommonCore import (vtkCollection, vtkCommand, vtkInformationObjectBaseKey,
                                      vtkWeakReference)
from vtkmodules.vtkCommonExecutionModel import vtkExecutive

from ._vtk_arrays import address_in


def make_key(kind: Any, name: str) -> Any:
    """VTK deletes all keys at exit, and crashes if Python has done so first."""
    key = kind.MakeKey(name, "HaloBlock")
    key.SetReferenceCount(2)
    return key


CONNECTED_EVENT = vtkCommand.UserEvent + 4821
_FILTERS = make_key(vtkInformationObjectBaseKey, "FILTERS")
_CONSUMERS = vtkExecutive.CONSUMERS()
_connecting: List[Any] = []  # It does not show its new input yet.

# This method is not wrapped.
_get_executives = ctypes.PyDLL(getattr(vtkCommonExecutionModel, "__file__", None))[
    "_ZN36vtkInformationExecutivePortVectorKey13GetExecutivesEP14vtkInformation"]
_get_executives.restype = ctypes.POINTER(ctypes.c_void_p)
_get_executives.argtypes = [ctypes.c_void_p] * 2


def inputs_of(algorithm: Any) -> Iterator[Any]:
    """The ports that feed it."""
    for number in range(algorithm.GetNumberOfInputPorts()):
        for index in range(algorithm.GetNumberOfInputConnections(number)):
            port = algorithm.GetInputInformation(number, index)
            if port is not None:
                yield port


def outputs_of(algorithm: Any) -> List[Any]:
    return [algorithm.GetOutputInformation(i) for i in range(algorithm.GetNumberOfOutputPorts())]


def producer_of(port: Any) -> Any:
    executive = vtkExecutive.PRODUCER().GetExecutive(port)
    return executive and executive.GetAlgorithm()


def _known(port: Any) -> List[Any]:
    references = port.Get(_FILTERS)
    found = (references.GetItemAsObject(i).Get() for i in range(references.GetNumberOfItems()))
    return [algorithm for algorithm in found if algorithm is not None]


def _announce(port: Any) -> None:
    source = producer_of(port)
    if source is not None and port.Has(_FILTERS):
        source.InvokeEvent(CONNECTED_EVENT)
        for earlier in inputs_of(source):
            _announce(earlier)


def _take_consumer(port: Any, _event: str) -> None:
    if port is None or not port.Has(_CONSUMERS):
        return
    address = _get_executives(address_in(_CONSUMERS.__this__), address_in(port.__this__))[0]
    added = vtkExecutive(f"_{address:016x}_p_vtkExecutive").GetAlgorithm()
    port.Remove(_CONSUMERS)
    filters = [known for known in _known(port) if known is not added] + [added]
    port.Get(_FILTERS).RemoveAllItems()
    for algorithm in filters:
        reference = vtkWeakReference()
        reference.Set(algorithm)
        port.Get(_FILTERS).AddItem(reference)
    for output in outputs_of(added):
        watch(output)
    _connecting.append(added)
    try:
        _announce(port)
    finally:
        _connecting.pop()


def watch(port: Any) -> None:
    known = _CONSUMERS.Length(port)
    if not port.Has(_FILTERS) and known <= producer_of(port).IsA("vtkPassSelectedArrays"):
        port.Set(_FILTERS, vtkCollection())
        port.AddObserver(vtkCommand.ModifiedEvent, _take_consumer)
        _take_consumer(port, "")


def is_watched(port: Any) -> bool:
    return bool(port.Has(_FILTERS))


def consumers_of(port: Any) -> List[Any]:
    return [algorithm for algorithm in (_known(port) if port.Has(_FILTERS) else ())
            if algorithm in _connecting or port in inputs_of(algorithm)]
