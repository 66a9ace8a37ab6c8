"""Opening a run."""
import ctypes
import itertools
import os
import warnings
from ctypes import byref
from typing import Any, Dict, Iterable, List, NamedTuple, Optional, Sequence, Union

from ._field import Field
from ._library import (ArgumentError, ArrayInfo, FileOptions, Index, Note, RunOptions, StepInfo,
                       c_texts, call, decoded, encoded, library)
from ._mesh import Mesh
from ._ranks import Ranks
from ._scan import Scan, attributes_of

Path = Union[str, bytes, os.PathLike]
_CENTERINGS = "auto", "points", "cells"
_STORED_SYSTEM = 1


class Step(NamedTuple):
    """`time` is None in a run that has no times. `path` is a file that holds the step."""

    time: Optional[float]
    path: str
    attributes: Dict[str, Any]


class Run:
    """The files that were opened together. `run["name"]` is short for `run.fields["name"]`.

    Attributes:
        steps: In the order of time.
        fields: By name, each at the first step that has it.
        meshes: By name, each at the first step that has it.
        notes: What was guessed, and what was left out.
    """

    def __init__(self, scan: Scan) -> None:
        self.steps: List[Step] = []
        self.fields: Dict[str, Field] = {}
        self.meshes: Dict[str, Mesh] = {}
        self.notes: List[str] = []
        step, array, note = StepInfo(), ArrayInfo(), Note()
        has_time = library.hblock_file_has_time(scan.handle)
        while library.hblock_file_step(scan.handle, len(self.steps), byref(step)):
            self.steps.append(Step(step.time if has_time else None, os.fsdecode(step.path), {
                **attributes_of(step.file_attributes), **attributes_of(step.attributes)}))
        for number in range(library.hblock_file_array_count(scan.handle)):
            for first in itertools.islice(
                    (s for s in range(len(self.steps))
                     if library.hblock_file_array(scan.handle, number, s, byref(array))), 1):
                field = Field(scan, number, first)
                self.fields[field.name] = field
        for field in sorted(self.fields.values(), key=lambda field: field.step):
            self.meshes.setdefault(field.mesh.name, field.mesh)
        while library.hblock_file_note(scan.handle, len(self.notes), byref(note)):
            self.notes.append(decoded(note.text))
            if note.is_warning:
                warnings.warn(self.notes[-1], stacklevel=3)

    def __getitem__(self, name: str) -> Field:
        if name not in self.fields:
            raise KeyError(f"the run has no field {name!r}, but {', '.join(self.fields)}")
        return self.fields[name]

    def __repr__(self) -> str:
        return f"<haloblock.Run of {len(self.steps)} steps: {', '.join(self.fields)}>"


def open(paths: Union[Path, Iterable[Path]], comm: Any = None, *, threads: int = 0,
         axis_order: str = "", centering: str = "auto", level: int = 0, extra_index: int = 0,
         vectors: Sequence[str] = (), collocate: bool = False, apply_scaling: bool = True,
         stored_ghost_layers: Sequence[int] = (0, 0, 0),
         data_folders: Iterable[Path] = ()) -> Run:
    """Opens one file, the files of a run, or those that match a pattern such as "u?_*.h5".

    With an mpi4py communicator, all its ranks must make the call, and each file is scanned by one
    of them. The other settings are the ParaView reader's properties of the same names, except that
    `stored_ghost_layers` is for z, y and x. A refined mesh is given as one uniform mesh at `level`.
    """
    if centering.lower() not in _CENTERINGS:
        raise ArgumentError(f"centering is auto, points or cells, not {centering!r}")
    names = c_texts(map(os.fsdecode, [paths] if isinstance(paths, (str, bytes, os.PathLike))
                        else paths))
    recipes = c_texts([vectors] if isinstance(vectors, str) else vectors)
    folders = c_texts(map(os.fsdecode, data_folders))
    options = RunOptions(
        ctypes.sizeof(RunOptions),
        FileOptions(_CENTERINGS.index(centering.lower()), encoded(axis_order),
                    stored_ghosts=Index(*stored_ghost_layers[::-1]),
                    skip_scaling=not apply_scaling, collocate=collocate),
        extra_index=extra_index, has_level=True, level=level, system=_STORED_SYSTEM,
        vectors=recipes.items, vector_count=recipes.count, data_folders=folders.items,
        data_folder_count=folders.count)
    scan, ranks = Scan(threads), Ranks(comm)
    try:
        call("run_open", ranks.handle, names.items, ctypes.c_size_t(names.count), byref(options),
             byref(scan.handle))
    finally:
        ranks.close()
    return Run(scan)
