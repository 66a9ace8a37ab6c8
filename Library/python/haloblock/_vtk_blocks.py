"""A reader's output as VTK data sets."""
import ctypes
import math
from typing import Any, Dict, Tuple

from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import (vtkCellArray, vtkDataObject, vtkImageData,
                                           vtkPartitionedDataSet, vtkPolyData, vtkRectilinearGrid,
                                           vtkStructuredGrid)

from ._library import Handle, library
from ._vtk_arrays import FLOAT32, FLOAT64, INT32, MARKS, copy_attribute, share_buffer, wrap

KINDS = [vtkImageData, vtkRectilinearGrid, vtkStructuredGrid, vtkPartitionedDataSet, vtkPolyData]
SURFACE = KINDS.index(vtkPolyData)
_SCALARS, _VECTORS, _NORMALS = 1, 2, 3
ByBuffer = Dict[int, Tuple[Any, int]]


def set_geometry(block: Any, data: Any) -> None:
    data.SetExtent(block.extent[:])
    if isinstance(data, vtkRectilinearGrid):
        for axis, positions, count in zip("XYZ", block.coordinates, block.points):
            getattr(data, f"Set{axis}Coordinates")(share_buffer(None, FLOAT64, 1, positions, count))
    elif isinstance(data, vtkStructuredGrid):
        points = vtkPoints()
        points.SetData(
            share_buffer(b"Points", FLOAT64, 3, block.positions, math.prod(block.points)))
        data.SetPoints(points)
    else:
        data.SetOrigin(block.origin[:])
        data.SetSpacing(block.spacing[:])
        data.SetDirectionMatrix(block.direction[:])


def _set_surface(result: Any, surface: Any) -> None:
    points, triangles, counts = vtkPoints(), vtkCellArray(), result.shape[0].points
    points.SetData(share_buffer(b"Points", FLOAT32, 3, result.points, counts[0]))
    if counts[1]:
        triangles.SetData(3, share_buffer(None, INT32, 1, result.corners, 3 * counts[1]))
    surface.SetPoints(points)
    surface.SetPolys(triangles)


def _finish(result: Any, output: Any) -> None:
    for index in range(result.field_data.count):
        output.GetFieldData().AddArray(copy_attribute(result.field_data.items[index]))
    # Empty ranks record these too, or they alone would execute again for the next filter.
    information = output.GetInformation()
    information.Set(vtkDataObject.DATA_NUMBER_OF_GHOST_LEVELS(), result.ghost_levels)
    if result.has_time:
        information.Set(vtkDataObject.DATA_TIME_STEP(), result.time)


class OutputArrays:
    """Wraps what a reader has read. A buffer that it gives again gets the same array."""

    def __init__(self) -> None:
        self._arrays: ByBuffer = {}

    def release_fields(self) -> None:
        """Keeps only the ghost marks, so that the next read can use the fields' memory."""
        self._arrays = {buffer: held for buffer, held in self._arrays.items()
                        if held[0].GetName() == MARKS}

    def _add(self, array: Any, before: ByBuffer, data: Any) -> None:
        values, made = before.get(array.values, (None, 0))
        if values is None or values.GetMTime() != made:
            values = wrap(array)
        if array.values:
            self._arrays[array.values] = values, values.GetMTime()
        attributes = data.GetAttributes(int(array.on_cells))
        attributes.AddArray(values)
        if array.role == _SCALARS:
            attributes.SetActiveScalars(array.name)
        if array.role == _NORMALS:
            attributes.SetActiveNormals(array.name)
        if array.role == _VECTORS:
            attributes.SetActiveVectors(array.name)

    def fill(self, reader: Handle, output: Any) -> None:
        before, self._arrays = self._arrays, {}
        result = library.hblock_reader_output(reader)[0]
        has_partitions = isinstance(output, vtkPartitionedDataSet)
        for number in map(ctypes.c_int64, range(result.block_count)):
            block = library.hblock_reader_block(reader, number)[0]
            data = KINDS[block.kind]() if has_partitions else output
            set_geometry(block, data)
            for index in range(block.array_count):
                self._add(library.hblock_reader_array(reader, number, index)[0], before, data)
            if has_partitions:
                output.SetPartition(number.value, data)
        _finish(result, output)

    def fill_from_filter(self, result: Any, output: Any) -> None:
        if isinstance(output, vtkPolyData):
            _set_surface(result, output)
        else:
            set_geometry(result.shape[0], output)
        for index in range(result.shape[0].array_count):
            self._add(result.arrays[index], {}, output)
        _finish(result.output, output)
