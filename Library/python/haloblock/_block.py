"""One rank's share of a field."""
import math
from ctypes import byref, c_int64, c_size_t, c_void_p
from typing import Any, Sequence, Tuple, Union

import numpy as np

from ._buffer import new_array
from ._library import Ghosts, Handle, Index, LayoutSpec, call, library
from ._ranks import Ranks
from ._scan import Scan

_PERIODIC = 2


def _on_xyz(values: Any) -> Tuple[int, ...]:
    return tuple(np.broadcast_to(values, 3)[::-1].tolist())


class Block:
    """What Field.block gives. If there are more ranks than samples, some blocks are empty.

    Attributes:
        values: The array, with ghosts. Change it in place.
        owned: The slices of `values` that leave out the ghosts.
        place: The slices of the field that those samples are.
    """

    def __init__(self, comm: Any, shape: Tuple[int, ...], dtype: np.dtype,
                 ghosts: Union[int, Sequence[int]], periodic: Union[bool, Sequence[bool]]) -> None:
        self._ranks = Ranks(comm)
        self._ghosts = Ghosts(Index(*_on_xyz(ghosts)),
                              tuple(_PERIODIC * bool(wraps) for wraps in _on_xyz(periodic)))
        self._layout, self._halo = Handle("layout_destroy"), Handle("halo_destroy")
        call("layout_create", byref(LayoutSpec(Index(*shape[2::-1]), self._ranks.size)),
             byref(self._layout))
        call("halo_create", self._ranks.handle, self._layout, byref(self._ghosts),
             c_size_t(dtype.itemsize * math.prod(shape[3:])), byref(self._halo))
        inner, outer = (library.hblock_layout_box(self._layout, self._ranks.rank, c_int64(0), added)
                        for added in (None, byref(self._ghosts)))
        axes = 2, 1, 0
        self._values = new_array((*(outer.hi[a] - outer.lo[a] for a in axes), *shape[3:]), dtype)
        self._addresses = (c_void_p * 1)(self._values.ctypes.data)
        self.place: Tuple[slice, ...] = tuple(slice(inner.lo[a], inner.hi[a]) for a in axes)
        self.owned: Tuple[slice, ...] = tuple(
            slice(inner.lo[a] - outer.lo[a], inner.hi[a] - outer.lo[a]) for a in axes)

    @property
    def values(self) -> np.ndarray:
        return self._values

    @values.setter
    def values(self, values: np.ndarray) -> None:
        self._values[...] = values  # The library keeps its address.

    def _read(self, scan: Scan, step: int, name: bytes) -> None:
        call("read", self._ranks.handle, scan.handle, step, name, self._layout,
             byref(self._ghosts), self._addresses, None, None)

    def exchange(self) -> None:
        """Fills the ghosts from the neighbours' present values. All ranks must call it."""
        call("halo_begin", self._halo, self._addresses)
        call("halo_end", self._halo)
