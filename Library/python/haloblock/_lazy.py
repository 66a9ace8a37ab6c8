"""The arrays that xarray reads when it needs them."""
from ctypes import byref, c_void_p
from typing import Any, Callable, List, Optional, Sequence, Tuple

import numpy as np
from xarray.backends import BackendArray
from xarray.core import indexing

from ._buffer import new_array
from ._field import Field
from ._library import ArgumentError, ArrayInfo, call, library

Reading = Callable[[Field, Tuple[slice, ...]], np.ndarray]


def values_of(field: Field, part: Tuple[slice, ...]) -> np.ndarray:
    return np.asarray(field[part])


def coordinates_of(axis: int, field: Field, part: Tuple[slice, ...]) -> np.ndarray:
    """Of the samples along z, y or x, as an array with three axes."""
    along = np.empty(field.shape[axis])
    call("file_sample_coordinates", field._scan.handle, field._number, field.step, 2 - axis,
         c_void_p(along.ctypes.data))
    return along[part[axis]].reshape([-1 if a == axis else 1 for a in range(3)])


def positions_of(coordinate: int, field: Field, part: Tuple[slice, ...]) -> np.ndarray:
    """x, y or z of each sample. A cell lies at the mean of its corners."""
    taken = [range(size)[along] for size, along in zip(field.shape[:3], part)]
    widths = [int(field.on_cells and points > 1) for points in field.mesh.shape]
    found = field.mesh._positions([along[0] for along in taken],
                                  [along[-1] + 1 + width for along, width in zip(taken, widths)])
    found = found[..., coordinate]
    for axis in np.flatnonzero(widths):
        found = (np.delete(found, 0, axis) + np.delete(found, -1, axis)) / 2
    return found[tuple(slice(None, None, along.step) for along in taken)]


class LazyArray(BackendArray):  # type: ignore[misc]
    """What `read` gives for a field, with its steps first if `steps` counts them.

    It has those of the field's axes that `axes` numbers. A step that lacks the field is NaN.
    """

    def __init__(self, field: Field, read: Reading, axes: Sequence[int], steps: Optional[int],
                 dtype: Any) -> None:
        self._field, self._read, self._axes, self._steps = field, read, axes, steps
        self.shape = (*([] if steps is None else [steps]), *(field.shape[a] for a in axes))
        self.dtype = np.dtype(dtype)

    def __getitem__(self, key: Any) -> Any:
        return indexing.explicit_indexing_adapter(key, self.shape, indexing.IndexingSupport.BASIC,
                                                  self._take)

    def _at(self, step: int, part: Tuple[slice, ...], shape: List[int]) -> np.ndarray:
        first = self._field
        if 0 in shape or not library.hblock_file_array(first._scan.handle, first._number, step,
                                                       byref(ArrayInfo())):
            return np.full(shape, np.nan).astype(self.dtype)
        field = first if step == first.step else first.at(step)
        if field.shape != first.shape or not np.can_cast(field.dtype, first.dtype):
            raise ArgumentError(f"{field!r} does not fit in one variable with {first!r}; open "
                                "those steps apart, or use haloblock.open")
        return self._read(field, part).reshape(shape).astype(self.dtype, copy=False)

    def _take(self, key: Tuple[Any, ...]) -> np.ndarray:
        ranges = [range(size)[part] for size, part in zip(self.shape, key)]
        kept: Tuple[Any, ...] = tuple(slice(None) if isinstance(at, range) else 0 for at in ranges)
        ranges = [at if isinstance(at, range) else range(at, at + 1) for at in ranges]
        steps = range(self._field.step, self._field.step + 1)
        if self._steps is None:
            kept = (0, *kept)
        else:
            steps = ranges.pop(0)
        part = [slice(None)] * self._field.ndim
        for axis, along in zip(self._axes, ranges):
            part[axis] = slice(along.start, along.stop, along.step)
        shape = list(map(len, ranges))
        if len(steps) == 1:  # It then needs no copy.
            return np.asarray(self._at(steps[0], tuple(part), shape)[None][kept])
        values = new_array((len(steps), *shape), self.dtype)
        for place, step in enumerate(steps):
            values[place] = self._at(step, tuple(part), shape)
        return np.asarray(values[kept])
