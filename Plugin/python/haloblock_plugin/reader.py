"""What vtkHaloBlockReader is to the compiled plugin."""
import ctypes
from ctypes import byref
from typing import Any, List, Optional, Sequence

from paraview.modules.vtkRemotingCore import vtkProcessModule
from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonCore import vtkStringArray
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonMisc import vtkErrorCode

from . import ranks
from ._library import Failure, Handle, call, decoded, encoded, library, python_texts
from ._vtk_blocks import OutputArrays
from .consumers import CONNECTED_EVENT, watch
from .guards import guard_filters_after, sees_all_after
from .proxies import with_setters
from .update import announce, provide_output, report_result, update_of


@with_setters("HaloBlockReader")
class Reader(VTKPythonAlgorithmBase):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(nInputPorts=0, nOutputPorts=1, outputType="vtkDataObject")
        self.handle = Handle("reader_destroy")
        call("reader_create", byref(self.handle))
        self._arrays, self._outcome, self._is_scan_due = OutputArrays(), Failure(), False
        self._grid_names = vtkStringArray()
        # VTK may keep the attributes of a Python object long after it has deleted it.
        for release in self._arrays.release_fields, self.handle.close:
            self.AddObserver("DeleteEvent", lambda *_, release=release: release())
        self.AddObserver(CONNECTED_EVENT,
                         lambda reader, _: reader.guard_filters() and reader.Modified())

    def guard_filters(self) -> bool:
        """Returns whether they need more ghosts than the output has."""
        return bool(library.hblock_reader_need_ghosts(self.handle, guard_filters_after(self),
                                                      sees_all_after(self)))

    def may_communicate(self) -> bool:
        return bool(self._contents().may_communicate)

    def _contents(self) -> Any:
        return library.hblock_reader_contents(self.handle)[0]

    def set_values(self, name: str, values: Sequence[Any]) -> bool:
        watch(self.GetOutputInformation(0))  # Only now has ParaView given it its executive.
        if not values:
            return bool(library.hblock_reader_clear_texts(self.handle, encoded(name)))
        if values[0] is None or isinstance(values[0], str):
            return self.add_value(name, values[0])
        return bool(library.hblock_reader_set_numbers(
            self.handle, encoded(name), (ctypes.c_double * len(values))(*values),
            ctypes.c_size_t(len(values))))

    def add_value(self, name: str, text: Optional[str]) -> bool:
        return bool(library.hblock_reader_put_text(self.handle, encoded(name),
                                                   encoded(text or "")))

    def CanReadFile(self, path: Optional[str]) -> int:
        return int(bool(path and library.hblock_reader_offers(encoded(path))))

    def RemoveAllFileNamesOnAllRanks(self) -> None:
        self.set_values("FileName", [])
        self._is_scan_due = True
        self.Modified()

    def ReloadOnAllRanks(self) -> None:
        library.hblock_reader_reload(self.handle)
        self._is_scan_due = True
        self.Modified()

    def SetShareScan(self, mode: int) -> None:
        self.set_values("ShareScan", [mode])

    def ScanOnAllRanks(self) -> None:
        """A failure is reported by the next update."""
        if not self._is_scan_due:
            return
        if library.hblock_reader_shares_scan(self.handle, vtkProcessModule.GetSymmetricMPIMode()):
            self._is_scan_due = False
            joined = ranks.join(ranks.are_several())
            if joined.size > 1:
                library.hblock_reader_prepare_together(self.handle, joined.handle, None)
            self.Modified()

    def GetGridNames(self) -> Any:
        self._grid_names.Reset()
        for name in python_texts(self._contents().mesh_choices):
            self._grid_names.InsertNextValue(name)
        return self._grid_names

    def GetNumberOfFieldArrays(self) -> int:
        return int(self._contents().fields.count)

    def GetFieldArrayName(self, index: int) -> Optional[str]:
        fields = self._contents().fields
        return decoded(fields.items[index]) if 0 <= index < fields.count else None

    def GetFieldArrayStatus(self, name: str) -> int:
        return int(library.hblock_reader_field_status(self.handle, encoded(name)))

    def SetFieldArrayStatus(self, name: str, status: int) -> None:
        if library.hblock_reader_set_field_status(self.handle, encoded(name), bool(status)):
            self.Modified()

    def ForgetNamedArrays(self) -> None:
        if library.hblock_reader_forget_named_fields(self.handle):
            self.Modified()

    def GetSummary(self) -> str:
        return decoded(self._contents().summary or b"")

    def GetNotes(self) -> str:
        return decoded(self._contents().notes or b"")

    def GetRegionBounds(self) -> List[int]:
        return list(self._contents().region_bounds)

    def GetErrorMessage(self) -> str:
        return decoded(self._outcome.message)

    def GetErrorCode(self) -> int:
        return int(vtkErrorCode.FileFormatError if self._outcome.status else vtkErrorCode.NoError)

    # This pass and the next never fail: a rank that stopped here would leave the others waiting.
    def RequestDataObject(self, _request: Any, _inputs: Any, outputs: Any) -> int:
        self.guard_filters()
        library.hblock_reader_prepare(self.handle, None)
        provide_output(outputs.GetInformationObject(0), self._contents().kind)
        return 1

    def RequestInformation(self, _request: Any, _inputs: Any, outputs: Any) -> int:
        contents = self._contents()
        announce(outputs.GetInformationObject(0),
                 contents.whole_extent[:] if contents.has_whole_extent else (), contents,
                 contents.times[:contents.time_count] if contents.time_count else ())
        return 1

    def RequestData(self, _request: Any, _inputs: Any, outputs: Any) -> int:
        port = outputs.GetInformationObject(0)
        output = vtkDataObject.GetData(port)
        output.Initialize()
        update = update_of(port, self.UpdateProgress)
        joined = ranks.join(self.may_communicate() and ranks.match(update.piece, update.pieces))
        self._outcome = Failure()
        if not library.hblock_reader_repeats(self.handle, byref(update)):
            self._arrays.release_fields()
        library.hblock_reader_read(self.handle, joined.handle, byref(update), byref(self._outcome))
        self._arrays.fill(self.handle, output)
        report_result(self, library.hblock_reader_output(self.handle)[0], self._outcome,
                      joined.rank)
        return 1
