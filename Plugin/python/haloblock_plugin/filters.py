"""What vtkHaloBlockFilter and its three kinds are to the compiled plugin."""
import ctypes
from ctypes import byref
from typing import Any, List, Optional, Sequence

from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonCore import vtkStringArray, vtkWeakReference
from vtkmodules.vtkCommonDataModel import vtkDataObject

from . import ranks
from ._library import Failure, Handle, call, decoded, encoded, library, python_texts
from ._vtk_blocks import SURFACE, OutputArrays
from .proxies import with_setters
from .reader import Reader
from .update import announce, provide_output, report_result, update_of


@with_setters("Filter")
class Filter(VTKPythonAlgorithmBase):  # type: ignore[misc]
    KIND = 0

    def __init__(self) -> None:
        super().__init__(nInputPorts=0, nOutputPorts=1, outputType="vtkDataObject")
        handle = self._handle = Handle("filter_destroy")
        call("filter_create", self.KIND, byref(handle))
        self._reader, self._tag, self._outcome = vtkWeakReference(), 0, Failure()
        self._scalars = vtkStringArray()
        self.AddObserver("DeleteEvent", lambda *_: handle.close())

    def _contents(self) -> Any:
        return library.hblock_filter_contents_of(self._handle)[0]

    def _source(self) -> Any:
        reader = self._reader.Get()
        return reader and reader.handle

    def SetReader(self, port: Any) -> None:
        source = port and port.GetProducer()
        if source and source.IsA("vtkPVPostFilter"):
            source = source.GetInputAlgorithm()
        if self._reader.Get():
            self._reader.Get().RemoveObserver(self._tag)
        self._reader.Set(source if isinstance(source, Reader) else None)
        own = vtkWeakReference()
        own.Set(self)
        if self._reader.Get():  # Python cannot override GetMTime.
            self._tag = source.AddObserver("ModifiedEvent",
                                           lambda *_: own.Get() and own.Get().Modified())
        self.Modified()

    def set_values(self, name: str, values: Sequence[Any]) -> bool:
        if not values:
            return bool(library.hblock_filter_clear(self._handle, encoded(name)))
        if values[0] is None or isinstance(values[0], str):
            return bool(library.hblock_filter_put_text(self._handle, encoded(name),
                                                       encoded(values[0] or "")))
        return bool(library.hblock_filter_set_numbers(
            self._handle, encoded(name), (ctypes.c_double * len(values))(*values),
            ctypes.c_size_t(len(values))))

    def add_value(self, name: str, value: Any) -> bool:
        return self.set_values(name, [value])

    def GetNumberOfFieldArrays(self) -> int:
        return int(self._contents().fields.count)

    def GetFieldArrayName(self, index: int) -> Optional[str]:
        fields = self._contents().fields
        return decoded(fields.items[index]) if 0 <= index < fields.count else None

    def GetFieldArrayStatus(self, name: str) -> int:
        return int(library.hblock_filter_has_field(self._handle, encoded(name)))

    def SetFieldArrayStatus(self, name: str, status: int) -> None:
        if status and self.add_value("Fields", name):
            self.Modified()

    def GetScalarNames(self) -> Any:
        self._scalars.Reset()
        for name in python_texts(self._contents().scalars):
            self._scalars.InsertNextValue(name)
        return self._scalars

    def GetValueRange(self) -> List[float]:
        found = (ctypes.c_double * 2)()
        library.hblock_filter_value_range(self._handle, self._source(), found)
        return list(found)

    def GetMeshBounds(self) -> List[float]:
        return list(self._contents().bounds)

    def GetErrorMessage(self) -> str:
        return decoded(self._outcome.message)

    def RequestDataObject(self, _request: Any, _inputs: Any, outputs: Any) -> int:
        if self._reader.Get():
            self._reader.Get().UpdateInformation()
        library.hblock_filter_prepare(self._handle, self._source(), None)
        provide_output(outputs.GetInformationObject(0), self._contents().shape.kind)
        return 1

    def RequestInformation(self, _request: Any, _inputs: Any, outputs: Any) -> int:
        contents = self._contents()
        shape = contents.shape
        announce(outputs.GetInformationObject(0), () if shape.kind == SURFACE else shape.extent[:],
                 shape, contents.times[:contents.time_count] if contents.time_count else ())
        return 1

    def _show_progress(self, done: float) -> None:
        self.UpdateProgress(done)
        if self.GetAbortExecute():
            library.hblock_filter_abort(self._handle)

    def RequestData(self, _request: Any, _inputs: Any, outputs: Any) -> int:
        port, reader = outputs.GetInformationObject(0), self._reader.Get()
        output, update = vtkDataObject.GetData(port), update_of(port, self._show_progress)
        output.Initialize()
        joined = ranks.join((not reader or reader.may_communicate())
                            and ranks.match(update.piece, update.pieces))
        self._outcome = Failure()
        library.hblock_filter_run(self._handle, self._source(), joined.handle, byref(update),
                                  byref(self._outcome))
        result = library.hblock_filter_output_of(self._handle)[0]
        OutputArrays().fill_from_filter(result, output)
        report_result(self, result.output, self._outcome, joined.rank)
        return 1


@with_setters("HaloBlockSlice")
class Slice(Filter):
    KIND = 0


@with_setters("HaloBlockContour")
class Contour(Filter):
    KIND = 1


@with_setters("HaloBlockProjection")
class Projection(Filter):
    KIND = 2
