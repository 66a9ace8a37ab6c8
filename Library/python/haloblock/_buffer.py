"""numpy arrays over the library's buffers, which fill faster than numpy's own, unaligned memory."""
import math
from ctypes import c_size_t, c_void_p
from typing import Optional, Tuple

import numpy as np

from ._library import OutOfMemoryError, library


class _Buffer:
    """The base of an array, which numpy keeps until the last view is gone."""

    def __init__(self, address: int, shape: Tuple[int, ...], dtype: np.dtype) -> None:
        self.__array_interface__ = dict(version=3, data=(address, False), shape=shape,
                                        typestr=dtype.str)
        self._release, self._address = library.hblock_buffer_release, c_void_p(address)

    def __del__(self) -> None:
        self._release(self._address)


def array_over(address: Optional[int], shape: Tuple[int, ...], dtype: np.dtype) -> np.ndarray:
    """Shares a buffer, which may be None if the shape is empty."""
    if not address:
        return np.empty(shape, dtype)
    library.hblock_buffer_retain(c_void_p(address))
    return np.asarray(_Buffer(address, shape, dtype))


def new_array(shape: Tuple[int, ...], dtype: np.dtype) -> np.ndarray:
    size = math.prod(shape) * dtype.itemsize
    address = library.hblock_buffer_create(c_size_t(size))
    if not address:
        raise OutOfMemoryError(f"there is no memory for the {size:,} bytes of an array of {shape}")
    return np.asarray(_Buffer(address, shape, dtype))
