"""Where a field's samples lie."""
from ctypes import byref, c_int64, c_void_p
from typing import Any, Sequence, Tuple

import numpy as np

from ._buffer import array_over
from ._library import Box, Index, MeshInfo, call, decoded, library
from ._scan import Scan


class Mesh:
    """A mesh at one step.

    Attributes:
        name: That of one of its fields.
        shape: The points on z, y and x. A field on cells has one sample less.
        origin, spacing: Of the first point and between points, as x, y and z. Where the mesh
            `is_uneven`, use `coordinates` instead.
        direction: A 3 by 3 matrix whose columns are the directions of the mesh's axes.
        is_curved: If so, `coordinates` gives indices or angles, and `positions` x, y and z.
        levels: 1, unless the mesh is refined.
    """

    def __init__(self, scan: Scan, number: int, step: int) -> None:
        self._scan, self._number, self._step = scan, number, step
        info = MeshInfo()
        call("file_mesh", scan.handle, number, step, byref(info))
        self.name: str = decoded(info.name)
        self.shape: Tuple[int, ...] = tuple(info.points[::-1])
        self.spacing: np.ndarray = np.array(info.spacing)
        self.direction: np.ndarray = np.array(info.direction).reshape(3, 3)
        self.origin: np.ndarray = (np.array(info.origin)
                                   + self.direction @ (self.spacing * info.first_index[:]))
        self.is_uneven: bool = info.uneven
        self.is_curved: bool = info.is_curved
        self.levels: int = info.level_count

    def __reduce__(self) -> Tuple[Any, ...]:
        return Mesh, (self._scan, self._number, self._step)

    def coordinates(self, axis: str) -> np.ndarray:
        """The rising positions of the points along "x", "y" or "z"."""
        number = ("x", "y", "z").index(axis)
        positions = np.empty(self.shape[2 - number])
        call("file_coordinates", self._scan.handle, self._number, self._step, number, c_int64(0),
             c_int64(len(positions)), c_void_p(positions.ctypes.data))
        return positions

    def positions(self) -> np.ndarray:
        """Where each point lies. The axes are z, y and x, and then one with x, y and z."""
        return self._positions((0, 0, 0), self.shape)

    def _positions(self, first: Sequence[int], ends: Sequence[int]) -> np.ndarray:
        buffer = c_void_p()
        try:
            call("file_positions", self._scan.handle, self._number, self._step,
                 Box(Index(*first[::-1]), Index(*ends[::-1])), byref(buffer))
            return array_over(buffer.value, (*np.subtract(ends, first).tolist(), 3), np.dtype("f8"))
        finally:
            library.hblock_buffer_release(buffer)

    def __repr__(self) -> str:
        return f"<haloblock.Mesh {self.name!r} of {self.shape} points>"
