"""A field at one step, which is read by slicing it."""
import math
import operator
from ctypes import byref, c_void_p
from typing import Any, Dict, List, Optional, Sequence, Tuple, Union

import numpy as np

from ._block import Block
from ._buffer import new_array
from ._filters import Image, Surface, contour_of, projection_of, slice_of
from ._library import ArgumentError, ArrayInfo, Slice, Storage, call, decoded, library
from ._mesh import Mesh
from ._scan import Scan, attributes_of, numpy_type
from ._tables import html_table
from ._vtk import data_set


def _one_for_each_axis(key: Any, axes: int) -> List[Any]:
    parts = list(key) if isinstance(key, tuple) else [key]
    gaps = [place for place, part in enumerate(parts) if part is Ellipsis]
    if len(gaps) > 1 or len(parts) - len(gaps) > axes:
        raise IndexError(f"too many indices for a field of {axes} axes")
    gap = gaps[0] if gaps else len(parts)
    parts[gap:gap + 1] = [slice(None)] * (axes - len(parts) + len(gaps))
    if any(isinstance(part, (bool, np.bool_)) for part in parts):
        raise TypeError("a field takes integers and slices, not masks")
    return [part if isinstance(part, slice) else operator.index(part) for part in parts]


def _field_named(scan: Scan, name: bytes, step: int) -> "Field":
    number = library.hblock_file_find_array(scan.handle, name)
    if number < 0:
        raise ArgumentError(f"the run no longer has the field {decoded(name)}")
    return Field(scan, number, step)


class Field:
    """A field at one step. Slicing it, as in `field[0, 10:20, ::2]`, reads only that part.

    Attributes:
        name, step, dtype, attributes: As the run has them. `attrs` is h5py's word for the last.
        shape: The samples on z, y and x, and then the components if there are several.
        ndim, size, nbytes: As for an array of that shape.
        on_cells: Whether the values fill cells, or else lie on points.
        mesh: Where they lie.
    """

    def __init__(self, scan: Scan, number: int, step: int) -> None:
        self._scan, self._number = scan, number
        info = ArrayInfo()
        if not library.hblock_file_array(scan.handle, number, step, byref(info)):
            library.hblock_file_array(scan.handle, number, -1, byref(info))
            raise ArgumentError(f"step {step} has no field {decoded(info.name)}")
        self._c_name: bytes = info.name
        self.name: str = decoded(info.name)
        self.step: int = step
        self.dtype: np.dtype = numpy_type(info.type)
        self.shape: Tuple[int, ...] = (*info.size[::-1], *[info.components][:info.components > 1])
        self.ndim: int = len(self.shape)
        self.size: int = math.prod(self.shape)
        self.nbytes: int = self.size * self.dtype.itemsize
        self.on_cells: bool = info.on_cells
        self.attributes: Dict[str, Any] = attributes_of(info.attributes)
        self.attrs = self.attributes
        self.mesh: Mesh = Mesh(scan, info.grid, step)

    def __reduce__(self) -> Tuple[Any, ...]:
        return _field_named, (self._scan, self._c_name, self.step)

    def __dask_tokenize__(self) -> Tuple[str, str, int]:
        return self._scan.token, self.name, self.step

    @property
    def chunks(self) -> Optional[Tuple[int, ...]]:
        """The shape of a stored chunk, or None if the field has none."""
        stored = Storage()
        call("file_storage", self._scan.handle, self._number, self.step, byref(stored))
        if not stored.chunk[0]:
            return None
        return (*np.minimum(stored.chunk[::-1], self.shape[:3]).tolist(), *self.shape[3:])

    def at(self, step: int) -> "Field":
        """The same field at another step. The last is -1."""
        return Field(self._scan, self._number, self._scan.step_number(step))

    def __getitem__(self, key: Any) -> Any:
        parts = _one_for_each_axis(key, len(self.shape))
        rising, afterwards = [], list(parts)
        for axis, (part, size) in enumerate(zip(parts[:3], self.shape)):
            if isinstance(part, slice):
                taken = range(size)[part]
                order = 1 if taken.step > 0 else -1
                rising.append(taken[::order])
                afterwards[axis] = slice(None, None, order)
            elif -size <= part < size:
                rising.append(range(part % size, part % size + 1))
                afterwards[axis] = 0
            else:
                raise IndexError(f"index {part} is outside the {size} samples on {'zyx'[axis]}")
        values = new_array((*map(len, rising), *self.shape[3:]), self.dtype)
        if values.size:
            wanted = Slice()
            for axis, taken in enumerate(rising[::-1]):
                wanted.first[axis], wanted.count[axis] = taken.start, len(taken)
                wanted.stride[axis] = taken.step
            call("read_slice", self._scan.handle, self.step, self._c_name, byref(wanted),
                 c_void_p(values.ctypes.data), None)
        return values[tuple(afterwards)]

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return np.asarray(self[...], dtype)

    def __len__(self) -> int:
        return self.shape[0]

    def block(self, comm: Any = None, ghosts: Union[int, Sequence[int]] = 0,
              periodic: Union[bool, Sequence[bool]] = False) -> Block:
        """Reads this rank's block. All ranks of the mpi4py communicator `comm` must call it.

        `ghosts` is the number of layers, and `periodic` whether they wrap round the field's edge,
        where they otherwise stop. Each is one value, or one for each of z, y and x.
        """
        block = Block(comm, self.shape, self.dtype, ghosts, periodic)
        block._read(self._scan, self.step, self._c_name)
        return block

    def slice(self, origin: Sequence[float], normal: Sequence[float], resolution: int = 0) -> Image:
        """The plane through `origin`, in x, y and z. Only what it meets is read."""
        if len(origin) != 3 or len(normal) != 3:
            raise ArgumentError("the origin and the normal are each x, y and z")
        return slice_of(self._scan, self.step, self.name, origin, normal, resolution)

    def projection(self, axis: str = "z", method: str = "integral") -> Image:
        """The "integral", "mean", "min" or "max" along "x", "y" or "z"."""
        return projection_of(self._scan, self.step, self.name, axis, method)

    def contour(self, values: Union[float, Sequence[float]], fields: Sequence[str] = (),
                normals: bool = True) -> Surface:
        """The isosurfaces, with the values of other `fields` on them."""
        return contour_of(self._scan, self.step, self.name, np.ravel(values).tolist(),
                          [fields] if isinstance(fields, str) else fields, normals)

    def to_vtk(self) -> Any:
        """As Run.to_vtk, with this field alone."""
        return data_set(self._scan, self.step, [self.name])

    def _facts(self) -> Dict[str, Any]:
        return {"Field": self.name, "Shape": self.shape, "Type": self.dtype,
                "On": "cells" if self.on_cells else "points", "Mesh": self.mesh.name,
                "Units": self.attributes.get("units", "")}

    def __repr__(self) -> str:
        return (f"<haloblock.Field {self.name!r} at step {self.step}: {self.shape} {self.dtype} "
                f"on {self._facts()['On']}>")

    def _repr_html_(self) -> str:
        return html_table(f"A field at step {self.step}", [self._facts()])
