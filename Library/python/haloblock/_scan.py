"""What the objects of one run share."""
import ctypes
import functools
import operator
import os
import uuid
import weakref
from typing import Any, Dict, Sequence, Tuple

import numpy as np

from ._library import (TEXT, ArgumentError, Handle, Texts, Update, c_texts, call, decoded, library,
                       memory_at, python_texts)
from ._ranks import Ranks

_open_scans: "weakref.WeakValueDictionary[str, Scan]" = weakref.WeakValueDictionary()


def _list_of(settings: Sequence[bytes]) -> Any:
    return (ctypes.c_char_p * (len(settings) + 1))(*settings)


class Scan:
    """The library's hblock_file. It holds no descriptor, so it need not be closed."""

    def __init__(self, paths: Sequence[str], settings: Sequence[bytes], comm: Any = None,
                 token: str = "") -> None:
        self.handle = Handle("file_close")
        self.filters: Dict[int, Handle] = {}
        self._paths = tuple(os.path.abspath(path) for path in paths)
        self._settings = tuple(settings)
        self._reader = Handle("reader_destroy")
        names, ranks = c_texts(paths), Ranks(comm)
        try:
            call("run_open", ranks.handle, names.items, ctypes.c_size_t(names.count),
                 _list_of(settings), ctypes.byref(self.handle))
        finally:
            ranks.close()
        call("file_take_finest_level", self.handle)
        self.token = token or uuid.uuid4().hex
        _open_scans[self.token] = self

    def __reduce__(self) -> Tuple[Any, ...]:
        return _scan_again, (self._paths, self._settings, self.token)

    def new_reader(self) -> Handle:
        """A reader of the same run, which places its samples in space."""
        reader = Handle("reader_destroy")
        call("reader_create_with", c_texts(self._paths), _list_of(self._settings),
             ctypes.byref(reader))
        return reader

    def picture(self) -> Handle:
        """The one that the filters share."""
        self._reader = self._reader or self.new_reader()
        return self._reader

    def step_number(self, step: int) -> int:
        count = library.hblock_file_step_count(self.handle)
        if not -count <= operator.index(step) < count:
            raise ArgumentError(f"there is no step {step} among the run's {count}")
        return int(step % count)


@functools.lru_cache(maxsize=8)
def _scan_once(paths: Tuple[str, ...], settings: Tuple[bytes, ...], token: str) -> Scan:
    return Scan(paths, settings, token=token)


def _scan_again(paths: Tuple[str, ...], settings: Tuple[bytes, ...], token: str) -> Scan:
    """A worker that is sent many parts of one run scans it once."""
    return _open_scans.get(token) or _scan_once(paths, settings, token)


def update_at(contents: Any, step: int) -> Any:
    """What asks a reader or a filter with these contents for the step."""
    has_time = step < contents.time_count
    return Update(has_time=has_time, time=contents.times[step] if has_time else 0)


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
