"""What vtkHaloBlockPlaneAverage is to the compiled plugin."""
import ctypes
import itertools
from typing import Any, Dict, Iterator, List, Sequence

from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from . import ranks
from ._library import (Error, Failure, Handle, Input, InputBlock, OutputArray, OutputBlock,
                       TableRequest, c_texts, call, encoded, library)
from .arrays import CLASSES, FLOAT64, address_in, wrap
from .blocks import KINDS
from .messages import report
from .proxies import with_setters

_TYPES = {made().GetDataType(): kind for kind, made in enumerate(CLASSES)}


def _data_sets(data: Any) -> Iterator[Any]:
    if not data.IsA("vtkCompositeDataSet"):
        yield data
        return
    leaves = data.NewIterator()
    leaves.InitTraversal()
    while not leaves.IsDoneWithTraversal():
        if leaves.GetCurrentDataObject().IsA("vtkDataSet"):
            yield leaves.GetCurrentDataObject()
        leaves.GoToNextItem()


class _Input:
    """This rank's blocks, as the library takes them."""

    def __init__(self, data: Any) -> None:
        self.blocks: List[Any] = []
        self.failure = Failure()
        self._copies: List[Any] = []
        for part in _data_sets(data):
            if part.GetNumberOfPoints():
                self._add(part)

    def values_of(self, array: Any, kind: int = FLOAT64) -> int:
        if _TYPES.get(array.GetDataType()) != kind or not array.HasStandardMemoryLayout():
            self._copies.append(CLASSES[kind]())
            self._copies[-1].DeepCopy(array)
            array = self._copies[-1]
        return address_in(array.GetVoidPointer(0))

    def _add(self, data: Any) -> None:
        kinds = [kind for kind, made in enumerate(KINDS) if isinstance(data, made)]
        if not kinds:
            self.failure = Failure(1, encoded(f"a {data.GetClassName()} has no planes to average"))
            return
        shape = OutputBlock(kinds[0], data.GetExtent())
        if data.IsA("vtkImageData"):
            shape.origin, shape.spacing = data.GetOrigin(), data.GetSpacing()
            shape.direction = tuple(data.GetDirectionMatrix().GetElement(*divmod(i, 3))
                                    for i in range(9))
        elif data.IsA("vtkRectilinearGrid"):
            shape.coordinates = tuple(self.values_of(getattr(data, f"Get{axis}Coordinates")())
                                      for axis in "XYZ")
        else:
            shape.positions = self.values_of(data.GetPoints().GetData())
        arrays = []
        for on_cells in 0, 1:
            attributes = data.GetAttributes(on_cells)
            for array in map(attributes.GetArray, range(attributes.GetNumberOfArrays())):
                if array is not None and array.GetName():
                    kind = _TYPES.get(array.GetDataType(), FLOAT64)
                    arrays.append(OutputArray(
                        encoded(array.GetName()), on_cells, kind, array.GetNumberOfComponents(),
                        samples=array.GetNumberOfTuples(), values=self.values_of(array, kind)))
        shape.array_count = len(arrays)
        self._copies.append(arrays)  # They own their names.
        self.blocks.append(
            InputBlock(ctypes.pointer(shape), (OutputArray * len(arrays))(*arrays)))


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
        found = _Input(data)
        request = TableRequest(self.settings["Axis"][0], self.settings["Weights"][0],
                               c_texts(pair or "" for pair in self.settings["Covariances"]))
        given = Input((InputBlock * len(found.blocks))(*found.blocks), len(found.blocks),
                      failure=ctypes.pointer(found.failure))
        period = data.GetFieldData().GetArray("HaloBlockPeriod")
        if period is not None and period.GetNumberOfTuples() == 3:
            given.period = tuple(int(period.GetComponent(a, 0)) for a in range(3))
        latitudes = data.GetFieldData().GetArray("HaloBlockLatitudes")
        if latitudes is not None:
            given.latitudes = found.values_of(latitudes)
            given.latitude_count = latitudes.GetNumberOfValues()

        average = Handle("table_destroy")
        try:
            call("table_of_input", joined.handle, ctypes.byref(request), ctypes.byref(given),
                 ctypes.byref(average))
        except Error as error:
            if joined.rank == 0:
                report(self, "Error", str(error))
            return 1
        columns = (library.hblock_table_column(average, i) for i in itertools.count())
        for column in itertools.takewhile(bool, columns if joined.rank == 0 else ()):
            vtkDataObject.GetData(port).AddColumn(wrap(column[0]))
        return 1
