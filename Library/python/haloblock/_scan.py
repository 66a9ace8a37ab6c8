"""What the objects of one run share."""
import ctypes
import operator
import os
from typing import Any, Dict, Sequence

import numpy as np

from ._library import (TEXT, ArgumentError, Handle, Texts, c_texts, call, decoded, library,
                       memory_at, python_texts)


class Scan:
    """The library's hblock_file. It holds no descriptor, so it need not be closed."""

    def __init__(self, paths: Sequence[str], settings: Sequence[bytes]) -> None:
        self.handle = Handle("file_close")
        self.paths = c_texts(map(os.path.abspath, paths))
        self.settings = (ctypes.c_char_p * (len(settings) + 1))(*settings)
        self.filters: Dict[int, Handle] = {}
        self._reader = Handle("reader_destroy")

    def picture(self) -> Handle:
        """A reader of the same run, which places its samples in space."""
        if not self._reader:
            call("reader_create_with", self.paths, self.settings, ctypes.byref(self._reader))
        return self._reader

    def step_number(self, step: int) -> int:
        count = library.hblock_file_step_count(self.handle)
        if not -count <= operator.index(step) < count:
            raise ArgumentError(f"there is no step {step} among the run's {count}")
        return int(step % count)


def numpy_type(number: int) -> np.dtype:
    return np.dtype(decoded(library.hblock_type_name(number)))


def attributes_of(attributes: Any) -> Dict[str, Any]:
    found = {}
    for item in attributes.items[:attributes.count]:
        values: Any
        if item.type == TEXT:
            values = python_texts(
                Texts(ctypes.cast(item.values, ctypes.POINTER(ctypes.c_char_p)), item.count))
        else:
            kind = numpy_type(item.type)
            values = np.frombuffer(memory_at(item.values, item.count * kind.itemsize), kind).copy()
        found[decoded(item.name)] = values[0] if item.count == 1 else values
    return found
