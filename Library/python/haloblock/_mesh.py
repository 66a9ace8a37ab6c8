"""Where a field's samples lie."""
from ctypes import byref, c_int64, c_void_p
from typing import Tuple

import numpy as np

from ._library import MeshInfo, call, decoded
from ._scan import Scan


class Mesh:
    """A mesh at one step.

    Attributes:
        name: That of one of its fields.
        shape: The points on z, y and x. A field on cells has one sample less.
        origin, spacing: Of the first point and between points, as x, y and z. Where the mesh
            `is_uneven`, use `coordinates` instead.
        direction: A 3 by 3 matrix whose columns are the directions of the mesh's axes.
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
        self.levels: int = info.level_count

    def coordinates(self, axis: str) -> np.ndarray:
        """The rising positions of the points along "x", "y" or "z"."""
        number = ("x", "y", "z").index(axis)
        positions = np.empty(self.shape[2 - number])
        call("file_coordinates", self._scan.handle, self._number, self._step, number, c_int64(0),
             c_int64(len(positions)), c_void_p(positions.ctypes.data))
        return positions

    def __repr__(self) -> str:
        return f"<haloblock.Mesh {self.name!r} of {self.shape} points>"
