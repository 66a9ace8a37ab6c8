"""VTK's data sets as the library's blocks."""
import ctypes
import os
from typing import Any, Iterable, Iterator, List

from ._library import (TEXT, Attribute, Attributes, Input, InputBlock, OutputArray, OutputBlock,
                       c_texts, encoded)
from ._vtk_arrays import CLASSES, FLOAT64, MARKS, address_in
from ._vtk_blocks import KINDS, SURFACE

_TYPES = {(array.GetDataTypeMin(), array.GetDataTypeMax()): kind
          for kind, array in enumerate(made() for made in CLASSES)}


def _type_of(array: Any) -> int:
    return _TYPES.get((array.GetDataTypeMin(), array.GetDataTypeMax()), FLOAT64)


def _names_of_others(block: Any) -> List[str]:
    """Of the arrays that do not hold numbers."""
    return [os.fsdecode(arrays.GetArrayName(i)) for arrays in map(block.GetAttributes, (0, 1))
            for i in range(arrays.GetNumberOfArrays())
            if arrays.GetArray(i) is None and arrays.GetArrayName(i)]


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
        parts = [part for part in data_sets(data) if part.GetNumberOfPoints()]
        blocks = list(map(self._block, parts))
        values = [] if only_marks else list(self._field_data(data.GetFieldData()))
        self._copies.append(values)
        self.input = Input((InputBlock * len(blocks))(*blocks), len(blocks),
                           Attributes((Attribute * len(values))(*values), len(values)),
                           left_out=c_texts(_names_of_others(parts[0]) if parts else []))

    def _texts(self, texts: Iterable[Any]) -> Any:
        """VTK gives bytes for a text that is not UTF-8."""
        self._copies.append(c_texts(map(os.fsdecode, texts)))
        return self._copies[-1].items

    def _field_data(self, data: Any) -> Iterator[Any]:
        for array in map(data.GetAbstractArray, range(data.GetNumberOfArrays())):
            name, count = os.fsencode(array.GetName() or ""), array.GetNumberOfValues()
            if name and array.IsA("vtkStringArray"):
                yield Attribute(name, TEXT, count, ctypes.cast(
                    self._texts(map(array.GetValue, range(count))), ctypes.c_void_p))
            elif name and array.IsA("vtkDataArray"):
                yield Attribute(name, _type_of(array), count,
                                self.values_of(array, _type_of(array)))

    def values_of(self, array: Any, kind: int = FLOAT64) -> int:
        if (array.GetDataType() != CLASSES[kind]().GetDataType()
                or not array.HasStandardMemoryLayout()):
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
                    kind = _type_of(array)
                    parts = list(map(array.GetComponentName, range(array.GetNumberOfComponents())))
                    arrays.append(OutputArray(
                        encoded(name), on_cells, kind, len(parts),
                        None if None in parts else self._texts(parts),
                        samples=array.GetNumberOfTuples(), values=self.values_of(array, kind)))
        shape.array_count = len(arrays)
        self._copies.append(arrays)  # They own their names.
        return InputBlock(ctypes.pointer(shape), (OutputArray * len(arrays))(*arrays))
