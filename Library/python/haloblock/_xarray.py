"""xarray's engine "haloblock"."""
import functools
import itertools
import math
from ctypes import byref, c_void_p
from typing import Any, Dict, Hashable, Iterable, List, Optional, Sequence, Tuple

import numpy as np
import xarray
from xarray.core import indexing

from . import _run
from ._field import Field
from ._lazy import LazyArray, Reading, coordinates_of, positions_of, values_of
from ._library import ArrayInfo, Error, Variable, call, decoded, library
from ._scan import attributes_of

_MOST_CHUNK_BYTES = 128 << 20
_OF_TIME = {"TIME", "time_units", "time_calendar"}
_OF_SCALES = {"CLASS", "NAME", "bounds", "scale_factor", "add_offset", "missing_value"}


def _chunks_of(field: Field) -> List[int]:
    """The file's, or else slabs. A field that cannot be read fails only when it is asked for."""
    try:
        chunks = list(field.chunks or field.shape)
    except Error:
        chunks = list(field.shape)
    while math.prod(chunks) * field.dtype.itemsize > _MOST_CHUNK_BYTES:
        axis = next(a for a, width in enumerate(chunks) if width > 1)
        chunks[axis] = (chunks[axis] + 1) // 2
    return chunks


class _Axis:
    """One of a field's, where `number` is 0 for z."""

    def __init__(self, field: Field, about: Any, number: int) -> None:
        a = 2 - number
        self.field, self.number, self.path = field, number, decoded(about.dimensions[a] or b"")
        self.is_placed, self.is_dimensions_own = about.is_placed[a], about.is_dimensions_own[a]
        self.moves = about.moves and not field.mesh.is_curved
        self.read = functools.partial(coordinates_of, number)
        self.positions = self.read(field, (slice(None),) * 3).ravel().astype(
            "f4" if about.is_float32[a] else "f8")
        self.attributes = {key: value for key, value in attributes_of(about.attributes[a]).items()
                           if key not in _OF_SCALES and key[0] != "_" and np.size(value)}
        self._kind = (self.path or number, len(self.positions), about.is_reversed[a],
                      self.moves and not self.path and field.mesh.name)

    def agrees(self, other: "_Axis") -> bool:
        return np.array_equal(self.positions, other.positions)

    def joins(self, other: "_Axis") -> bool:
        return self._kind == other._kind and (bool(self.path) and not self.is_dimensions_own
                                              or self.agrees(other))


class _Builder:
    def __init__(self, run: _run.Run) -> None:
        self.run = run
        self.coords: Dict[str, Any] = {}
        self.time = ""
        self.dimensions: Dict[Tuple[Field, int], str] = {}
        self._names: Dict[Hashable, str] = {}

    def name(self, wanted: str, *meaning: Hashable) -> str:
        """One meaning has one name, and no field has it."""
        if (wanted, meaning) not in self._names:
            choices = itertools.chain([wanted], (f"{wanted}_{n}" for n in itertools.count(1)))
            self._names[wanted, meaning] = next(
                name for name in choices
                if name not in self.run and name not in self._names.values())
        return self._names[wanted, meaning]

    def add_time(self, wanted: str, decodes: bool) -> None:
        run, seconds = self.run, np.empty(len(self.run.steps))
        self.time = self.name(wanted, "steps")
        calendar = library.hblock_file_seconds(run._scan.handle, c_void_p(seconds.ctypes.data))
        if calendar:
            units = dict(units=f"seconds since {run.dates[0]}", calendar=decoded(calendar))
            times = xarray.Dataset(coords={self.time: (self.time, seconds, units)})
            times = xarray.decode_cf(times, decode_times=decodes)
            self.coords[self.time] = times.variables[self.time]
        elif run.steps[0].time is not None:
            self.coords[self.time] = (self.time, [step.time for step in run.steps])

    def lazy(self, field: Field, read: Reading, dimensions: Dict[int, str], has_time: bool,
             dtype: Any) -> Any:
        steps = len(self.run.steps) if has_time else None
        return xarray.Variable([self.time] * has_time + list(dimensions.values()),
                               indexing.LazilyIndexedArray(
                                   LazyArray(field, read, list(dimensions), steps, dtype)))

    def name_axes(self, axes: Sequence[_Axis]) -> None:
        """Fields share a dimension of the file, even if their meshes place it in other ways."""
        groups: Dict[Hashable, List[_Axis]] = {}
        for axis in sorted(axes, key=lambda axis: not axis.is_dimensions_own):
            kin = next((key for key, group in groups.items() if axis.joins(group[0])), len(groups))
            groups.setdefault(kin, []).append(axis)
        for number, group in groups.items():
            name = self.name(group[0].path.rpartition("/")[2] or "zyx"[group[0].number], number)
            self.dimensions.update({(axis.field, axis.number): name for axis in group})
            self.add_coordinate(name, [axis for axis in group if axis.is_placed])

    def add_coordinate(self, name: str, placed: Sequence[_Axis]) -> None:
        for first in sorted(placed, key=lambda axis: not axis.moves)[:1]:
            if first.moves:
                moving = self.coords[self.name(name + "_position", name)] = self.lazy(
                    first.field, first.read, {first.number: name}, True, "f8")
                moving.attrs = first.attributes
            elif first.is_dimensions_own or all(map(first.agrees, placed)):
                self.coords[name] = (name, first.positions, first.attributes)

    def axes_of(self, field: Field) -> Dict[int, str]:
        return {a: self.dimensions[field, a] for a in range(3) if (field, a) in self.dimensions}

    def positions(self, field: Field, moves: bool) -> Dict[str, Any]:
        axes = self.axes_of(field)
        return {self.name(letter + "_position", *axes.values()):
                self.lazy(field, functools.partial(positions_of, number), axes, moves, "f8")
                for number, letter in enumerate("xyz")}

    def variable(self, field: Field, about: Any) -> Any:
        handle, info = field._scan.handle, ArrayInfo()
        library.hblock_file_array(handle, field._number, field.step, byref(info))
        dimensions = self.axes_of(field)
        if field.ndim > 3:
            parts = tuple(map(decoded, info.component_names[:info.components * bool(
                info.component_names)]))
            dimensions[3] = self.name("component", info.components, parts)
            self.coords.update({dimensions[3]: list(parts)} if parts else {})
        has_gaps = about.step_count < len(self.run.steps)
        made = self.lazy(field, values_of, dimensions, about.has_axis[3],
                         np.result_type(field.dtype, "f4") if has_gaps else field.dtype)
        made.attrs = {decoded(item.name): field.attributes[decoded(item.name)]
                      for item in info.attributes.items[:info.attributes.count]
                      if library.hblock_file_attribute_holds(handle, field._number, byref(item))
                      and item.name != b"coordinates"}
        chunks = _chunks_of(field)
        made.encoding["preferred_chunks"] = {
            self.time: 1, **{name: chunks[axis] for axis, name in dimensions.items()}}
        return made


def _coordinates_of(field: Field) -> Sequence[str]:
    return str(field.attributes.get("coordinates", "")).split()


def _about(field: Field) -> Any:
    about = Variable()
    call("file_variable", field._scan.handle, field._number, field.step, byref(about))
    return about


def dataset_of(run: _run.Run, dropped: Iterable[str], decodes_times: bool) -> Any:
    fields = {field: _about(field) for name, field in run.items() if name not in dropped}
    builder = _Builder(run)
    builder.add_time(next((decoded(about.dimensions[3]).rpartition("/")[2]
                           for about in fields.values() if about.dimensions[3]), "time"),
                     decodes_times)
    builder.name_axes([_Axis(field, about, number) for field, about in fields.items()
                       for number in range(3) if about.has_axis[2 - number]])
    variables = {field.name: builder.variable(field, about) for field, about in fields.items()}
    first, last = run.steps[0].attributes, run.steps[-1].attributes
    made = xarray.Dataset(variables, builder.coords, {
        key: value for key, value in first.items()
        if key[0] != "_" and key not in _OF_TIME and key in last
        and np.array_equal(value, last[key])})
    made = made.set_coords({name for field in fields for name in _coordinates_of(field)
                            if name in variables})
    for field, about in fields.items():
        if field.mesh.is_curved and all(each.ndim < 2 for each in made[field.name].coords.values()):
            made = made.assign_coords(builder.positions(field, about.moves))
    return made.drop_vars(dropped, errors="ignore")


class Engine(xarray.backends.BackendEntrypoint):  # type: ignore[misc]
    description = "Opens the structured fields of a simulation's run, in one file or many"
    open_dataset_parameters = ("filename_or_obj", "drop_variables", "decode_times",
                               "mask_and_scale")

    def open_dataset(self, filename_or_obj: Any, *, drop_variables: Optional[Iterable[str]] = None,
                     decode_times: bool = True, mask_and_scale: bool = True,
                     **settings: Any) -> Any:
        stored = {} if mask_and_scale else dict(apply_scaling=False, mask="None")
        dropped = [drop_variables] if isinstance(drop_variables, str) else drop_variables or ()
        return dataset_of(_run.open(filename_or_obj, **{**stored, **settings}), list(dropped),
                          decode_times)
