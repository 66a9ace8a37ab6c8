"""Writing a run."""
import math
import os
from ctypes import addressof, byref, c_double, c_void_p
from typing import Any, Dict, List, Mapping, Optional, Sequence

import numpy as np

from ._block import Block
from ._library import (TEXT, Attribute, Attributes, Box, Error, Handle, Index, Vector,
                       WriterOptions, WrittenField, c_texts, call, encoded, place_in)
from ._ranks import Ranks
from ._run import Path
from ._scan import numpy_type

_TYPES = {numpy_type(number): number for number in range(TEXT)}
_WIDER: Dict[Any, Any] = {np.dtype(bool): np.dtype("u1"), np.dtype("f2"): np.dtype("f4")}
Named = Optional[Mapping[str, Any]]


def _plain(values: Any) -> np.ndarray:
    array = np.asarray(values)
    kind = array.dtype.newbyteorder("=")
    return np.ascontiguousarray(array, _WIDER.get(kind, kind))


def _attributes(named: Named, kept: List[Any]) -> Any:
    """`kept` gets what they point to."""
    items = []
    for name, value in (named or {}).items():
        values = _plain(value)
        if values.dtype.kind in "US":
            kept.append(c_texts(map(os.fsdecode, values.ravel().tolist())))
            kind, address = TEXT, addressof(kept[-1].items.contents)
        else:
            kept.append(values)
            kind, address = _TYPES.get(values.dtype, -1), values.ctypes.data
        items.append(Attribute(encoded(name), kind, values.size, address))
    kept.append(items)
    return Attributes((Attribute * len(items))(*items), len(items))


class Writer:
    """What `create` gives. With a communicator, all its ranks must make every call."""

    def __init__(self, path: Path, comm: Any, options: Any, kept: List[Any]) -> None:
        self._handle, self._ranks, self._kept = Handle("writer_close", None), Ranks(comm), kept
        call("writer_open", self._ranks.handle, encoded(os.fsdecode(path)), byref(options),
             byref(self._handle))

    def write(self, fields: Mapping[str, Any], time: Optional[float] = None, *,
              start: Sequence[int] = (0, 0, 0), origin: Sequence[float] = (0, 0, 0),
              spacing: Sequence[float] = (1, 1, 1), coordinates: Named = None,
              on_cells: bool = False, attributes: Named = None) -> None:
        """Adds one step, which readers see whole or not at all.

        Each field is an array with the axes y and x, or z, y and x and perhaps components. `start`
        is the index on z, y and x at which this rank's arrays begin. A field may also be a Block,
        which knows its place. `origin` and `spacing` are x, y and z. `coordinates` gives the points
        of uneven axes, as in {"z": heights}. `attributes` is by field, as in {"T": {"units": "K"}}.
        """
        if not self._handle:
            raise ValueError("the writer is closed")
        lists = [np.ascontiguousarray((coordinates or {}).get(axis, ()), "f8") for axis in "xyz"]
        kept: List[Any] = []
        parts = []
        for name, given in fields.items():
            values = _plain(given.values[given.owned] if isinstance(given, Block) else given)
            first = [part.start for part in given.place] if isinstance(given, Block) else start
            shape = (1,) * (3 - values.ndim) + values.shape
            field = WrittenField(
                encoded(name), _TYPES.get(values.dtype, TEXT), math.prod(shape[3:]), None, None,
                Vector(*origin), Vector(*spacing),
                tuple(listed.ctypes.data if listed.size else None for listed in lists), on_cells,
                _attributes((attributes or {}).get(name), kept))
            parts.append((field, values, Box(Index(*first[::-1]),
                                             Index(*np.add(first, shape[:3]).tolist()[::-1]))))
        call("writer_begin_step", self._handle, c_double(math.nan if time is None else time))
        try:
            for field, values, box in parts:
                call("write_box", self._handle, byref(field), Index(*map(np.size, lists)), box,
                     c_void_p(values.ctypes.data))
        except Error:
            pass  # The step fails alike at its end, which also drops it.
        call("writer_end_step", self._handle)

    def close(self) -> None:
        try:
            call("writer_close", byref(self._handle))
        finally:
            self._ranks.close()

    def __enter__(self) -> "Writer":
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()

    def __del__(self) -> None:
        self._handle.close()  # While its ranks are still there.


def create(path: Path, comm: Any = None, *, existing: str = "refuse", compression: str = "none",
           file_per_step: bool = False, attributes: Named = None) -> Writer:
    """Starts a run, alone or on all the ranks of an mpi4py communicator.

    `existing` is "refuse", "append" or "replace", and `compression` "none", "gzip" or "zstd".
    `attributes` are those of the file.
    """
    kept: List[Any] = []
    options = WriterOptions(file_per_step, place_in("refuse append replace", existing),
                            place_in("none gzip zstd", compression),
                            attributes=_attributes(attributes, kept))
    return Writer(path, comm, options, [*kept, options])
