"""VTK's data sets as the library's blocks."""
import ctypes
from typing import Any, Iterator, List

from ._library import Input, InputBlock, OutputArray, OutputBlock, encoded
from .arrays import CLASSES, FLOAT64, MARKS, address_in
from .blocks import KINDS, SURFACE

_TYPES = {made().GetDataType(): kind for kind, made in enumerate(CLASSES)}


def leaves_of(tree: Any) -> Iterator[Any]:
    """An iterator of VTK's, at each leaf in turn."""
    at = tree.NewIterator()
    at.InitTraversal()
    while not at.IsDoneWithTraversal():
        yield at
        at.GoToNextItem()


def data_sets(data: Any) -> List[Any]:
    found = ((at.GetCurrentDataObject() for at in leaves_of(data))
             if data.IsA("vtkCompositeDataSet") else [data])
    return [leaf for leaf in found if leaf.IsA("vtkDataSet")]


class InputBlocks:
    """With `only_marks`, the blocks have no positions and no other array."""

    def __init__(self, data: Any, only_marks: bool = False) -> None:
        self._only_marks = only_marks
        self._copies: List[Any] = []
        blocks = [self._block(part) for part in data_sets(data) if part.GetNumberOfPoints()]
        self.input = Input((InputBlock * len(blocks))(*blocks), len(blocks))

    def values_of(self, array: Any, kind: int = FLOAT64) -> int:
        if _TYPES.get(array.GetDataType()) != kind or not array.HasStandardMemoryLayout():
            self._copies.append(CLASSES[kind]())
            self._copies[-1].DeepCopy(array)
            array = self._copies[-1]
        return address_in(array.GetVoidPointer(0))

    def _shape(self, data: Any) -> Any:
        kinds = [kind for kind, made in enumerate(KINDS[:SURFACE]) if isinstance(data, made)]
        shape = OutputBlock(kinds[0], data.GetExtent()) if kinds else OutputBlock(
            SURFACE, points=(data.GetNumberOfPoints(), data.GetNumberOfCells()))
        if data.IsA("vtkImageData"):
            shape.origin, shape.spacing = data.GetOrigin(), data.GetSpacing()
            shape.direction = tuple(data.GetDirectionMatrix().GetElement(*divmod(i, 3))
                                    for i in range(9))
        elif data.IsA("vtkRectilinearGrid") and not self._only_marks:
            shape.coordinates = tuple(self.values_of(getattr(data, f"Get{axis}Coordinates")())
                                      for axis in "XYZ")
        elif data.IsA("vtkPointSet") and not self._only_marks:
            shape.positions = self.values_of(data.GetPoints().GetData())
        return shape

    def _block(self, data: Any) -> Any:
        shape, arrays = self._shape(data), []
        for on_cells in 0, 1:
            attributes = data.GetAttributes(on_cells)
            for array in map(attributes.GetArray, range(attributes.GetNumberOfArrays())):
                name = array is not None and array.GetName()
                if name and (name == MARKS or not self._only_marks):
                    kind = _TYPES.get(array.GetDataType(), FLOAT64)
                    arrays.append(OutputArray(
                        encoded(array.GetName()), on_cells, kind, array.GetNumberOfComponents(),
                        samples=array.GetNumberOfTuples(), values=self.values_of(array, kind)))
        shape.array_count = len(arrays)
        self._copies.append(arrays)  # They own their names.
        return InputBlock(ctypes.pointer(shape), (OutputArray * len(arrays))(*arrays))
