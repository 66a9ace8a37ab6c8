"""What vtkHaloBlockPlaneAverage is to the compiled plugin."""
import ctypes
import itertools
from typing import Any, Dict, List, Sequence

from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from . import ranks
from ._library import Error, Handle, TableRequest, c_texts, call, library
from ._vtk_arrays import wrap
from .inputs import InputBlocks
from .messages import report
from .proxies import with_setters


@with_setters("HaloBlockPlaneAverage")
class PlaneAverage(VTKPythonAlgorithmBase):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(nInputPorts=1, nOutputPorts=1, outputType="vtkTable")
        self.settings: Dict[str, List[Any]] = {"Axis": [2], "Weights": [2], "Covariances": []}

    def set_values(self, name: str, values: Sequence[Any]) -> bool:
        before, self.settings[name] = self.settings[name], list(values)
        return before != self.settings[name]

    def add_value(self, name: str, value: Any) -> bool:
        return self.set_values(name, [*self.settings[name], value])

    def FillInputPortInformation(self, _number: int, port: Any) -> int:
        port.Remove(self.INPUT_REQUIRED_DATA_TYPE())
        for kind in "ImageData", "RectilinearGrid", "StructuredGrid", "CompositeDataSet":
            port.Append(self.INPUT_REQUIRED_DATA_TYPE(), "vtk" + kind)
        return 1

    # A table has no extent. With its input's, the pipeline would take it for a grid.
    def RequestInformation(self, _request: Any, _inputs: Any, outputs: Any) -> int:
        outputs.GetInformationObject(0).Remove(Pipeline.WHOLE_EXTENT())
        return 1

    def RequestData(self, _request: Any, inputs: Any, outputs: Any) -> int:
        port, data = outputs.GetInformationObject(0), vtkDataObject.GetData(inputs[0])
        piece = port.Get(Pipeline.UPDATE_PIECE_NUMBER())
        is_spread = ranks.match(piece, port.Get(Pipeline.UPDATE_NUMBER_OF_PIECES()))
        joined = ranks.join(is_spread)
        if is_spread and joined.size == 1:
            if piece == 0:
                report(self, "Error", "on several ranks this needs a ParaView that has mpi4py")
            return 1
        found = InputBlocks(data)
        request = TableRequest(self.settings["Axis"][0], self.settings["Weights"][0],
                               c_texts(pair or "" for pair in self.settings["Covariances"]))
        average = Handle("table_destroy")
        try:
            call("table_of_input", joined.handle, ctypes.byref(request), ctypes.byref(found.input),
                 ctypes.byref(average))
        except Error as error:
            if joined.rank == 0:
                report(self, "Error", str(error))
            return 1
        columns = (library.hblock_table_column(average, i) for i in itertools.count())
        for column in itertools.takewhile(bool, columns if joined.rank == 0 else ()):
            vtkDataObject.GetData(port).AddColumn(wrap(column[0]))
        return 1
