"""What vtkHaloBlockWriter is to the compiled plugin."""
import math
import os
from ctypes import byref, c_char_p, c_double
from typing import Any, Dict, Optional, Sequence

from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from . import ranks
from ._library import Error, Handle, call, decoded
from ._ranks import Ranks
from .inputs import InputBlocks
from .messages import report
from .proxies import with_setters


@with_setters("HaloBlockWriter")
class Writer(VTKPythonAlgorithmBase):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(nInputPorts=1, nOutputPorts=1, inputType="vtkDataObject",
                         outputType="vtkPolyData")
        self._settings: Dict[str, Any] = {"FileName": "", "Compression": 0, "WriteTimeSteps": 0}
        self._message = ""

    def set_values(self, name: str, values: Sequence[Any]) -> bool:
        self._settings[name] = values[0]
        return True

    def GetErrorMessage(self) -> str:
        return self._message

    def _update_input(self, joined: Ranks, time: Optional[float]) -> Any:
        port = self.GetInputInformation()
        port.Set(Pipeline.UPDATE_PIECE_NUMBER(), joined.rank)
        port.Set(Pipeline.UPDATE_NUMBER_OF_PIECES(), joined.size)
        port.Set(Pipeline.UPDATE_NUMBER_OF_GHOST_LEVELS(), 0)
        if port.Has(Pipeline.WHOLE_EXTENT()):
            port.Set(Pipeline.UPDATE_EXTENT(), port.Get(Pipeline.WHOLE_EXTENT()), 6)
        if time is not None:
            port.Set(Pipeline.UPDATE_TIME_STEP(), time)
        self.GetInputAlgorithm().Update(self.GetInputConnection(0, 0).GetIndex())
        return self.GetInputDataObject(0, 0)

    def _save(self, joined: Ranks, saving: Handle) -> None:
        if joined.size == 1 and ranks.are_several():
            raise Error("on several ranks this needs a ParaView that has mpi4py")
        steps = self.GetInputInformation().Get(Pipeline.TIME_STEPS())
        times = steps if steps and self._settings["WriteTimeSteps"] else [None]
        call("saving_begin", joined.handle, os.fsencode(self._settings["FileName"] or ""),
             self._settings["Compression"], len(times), byref(saving))
        for done, time in enumerate(times, 1):
            data, warning = self._update_input(joined, time), c_char_p()
            if time is None and steps and data.GetInformation().Has(vtkDataObject.DATA_TIME_STEP()):
                time = data.GetInformation().Get(vtkDataObject.DATA_TIME_STEP())
            blocks = InputBlocks(data)
            call("saving_add", saving, byref(blocks.input),
                 c_double(math.nan if time is None else time), byref(warning))
            if warning.value and joined.rank == 0:
                report(self, "Warning", decoded(warning.value))
            self.UpdateProgress(done / len(times))

    # Its output stays empty. With its input's extent, the pipeline would take it for a grid.
    def RequestInformation(self, _request: Any, _inputs: Any, outputs: Any) -> int:
        outputs.GetInformationObject(0).Remove(Pipeline.WHOLE_EXTENT())
        return 1

    def RequestData(self, _request: Any, _inputs: Any, _outputs: Any) -> int:
        joined, saving, self._message = ranks.join(ranks.are_several()), Handle("saving_end"), ""
        try:
            self._save(joined, saving)
        except Error as error:
            self._message = str(error)
        finally:
            saving.close()
            joined.close()
        if self._message and joined.rank == 0:
            report(self, "Error", self._message)
        return 1
