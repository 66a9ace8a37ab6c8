"""Opening a run."""
import itertools
import os
import warnings
from ctypes import byref
from typing import Any, Dict, Iterable, Iterator, List, Mapping, NamedTuple, Optional, Tuple, Union

import numpy as np

from ._field import Field
from ._library import ArrayInfo, Note, StepInfo, decoded, encoded, library
from ._mesh import Mesh
from ._scan import Scan, attributes_of
from ._tables import html_table
from ._vtk import data_set

Path = Union[str, bytes, os.PathLike]


class Step(NamedTuple):
    """`time` is None in a run that has no times. `path` is a file that holds the step."""

    time: Optional[float]
    path: str
    attributes: Dict[str, Any]


class Run(Mapping[str, Field]):
    """The files that were opened together. It is a mapping from names to fields, as in h5py.

    Attributes:
        steps: In the order of time.
        dates: For each step, a text such as "2005-08-28 12:00", or None.
        fields: By name, each at the first step that has it.
        meshes: By name, each at the first step that has it.
        dialect: The layouts and containers of the files, as in "openPMD in HDF5".
        notes: What was guessed, and what was left out.
    """

    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self.steps: List[Step] = []
        self.dates: List[Optional[str]] = []
        self.fields: Dict[str, Field] = {}
        self.meshes: Dict[str, Mesh] = {}
        self.dialect: str = decoded(library.hblock_file_dialect(scan.handle))
        self.notes: List[str] = []
        step, array, note = StepInfo(), ArrayInfo(), Note()
        has_time = library.hblock_file_has_time(scan.handle)
        while library.hblock_file_step(scan.handle, len(self.steps), byref(step)):
            self.steps.append(Step(step.time if has_time else None, os.fsdecode(step.path), {
                **attributes_of(step.file_attributes), **attributes_of(step.attributes)}))
            self.dates.append(decoded(step.date) or None)
        for number in range(library.hblock_file_array_count(scan.handle)):
            for first in itertools.islice(
                    (s for s in range(len(self.steps))
                     if library.hblock_file_array(scan.handle, number, s, byref(array))
                     and array.is_chosen and array.size[0]), 1):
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

    def __iter__(self) -> Iterator[str]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self.fields)

    def __hash__(self) -> int:
        return id(self)

    def __reduce__(self) -> Tuple[Any, ...]:
        return Run, (self._scan,)

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, *_: Any) -> None:
        """No file is held open, so there is nothing to close."""

    def to_vtk(self, step: int = 0, fields: Iterable[str] = ()) -> Any:
        """The VTK data set that ParaView would show. Its arrays are read in place, not copied.

        Without `fields`, it has all those of the main mesh. A refined mesh comes as its blocks,
        unless the run was opened with a `level`.
        """
        return data_set(self._scan, self._scan.step_number(step),
                        [fields] if isinstance(fields, str) else fields)

    def _title(self) -> str:
        ends = [self.dates[end] or self.steps[end].time for end in (0, -1)]
        if len(self.steps) == 1:
            return f"{self.dialect}, 1 step" + f" at {ends[0]}" * (ends[0] is not None)
        return f"{self.dialect}, {len(self.steps)} steps from {ends[0]} to {ends[1]}"

    def __repr__(self) -> str:
        rows = ["  {Field}: {Shape} {Type} on {On}".format(**field._facts())
                for field in self.fields.values()]
        return "\n".join([f"<haloblock.Run: {self._title()}>", *rows])

    def _repr_html_(self) -> str:
        return html_table(self._title(), [field._facts() for field in self.fields.values()])


def _texts_of(name: str, value: Any) -> List[str]:
    """Numbers make one text. A list of names or paths gets a text for each."""
    items = [value] if np.ndim(value) == 0 else list(value)
    if all(isinstance(item, (str, bytes, os.PathLike)) for item in items):
        return [f"{name}={os.fsdecode(item)}" for item in items]
    numbers = items[::-1] if name == "stored_ghost_layers" else items
    return [f"{name}=" + ",".join(repr(float(number)) for number in numbers)]


def open(paths: Union[Path, Iterable[Path]], comm: Any = None, **settings: Any) -> Run:
    """Opens one file, the files of a run, or those that match a pattern such as "u?_*.h5".

    With an mpi4py communicator, all its ranks must make the call, and each file is scanned by one
    of them. The settings are the ParaView reader's properties, as in `level=2`, `stride=(2, 2, 1)`
    or `vectors=["wind=u,v"]`. Their numbers are for x, y and z, but those of `stored_ghost_layers`
    are for z, y and x. A refined mesh is given as one uniform mesh, by default its finest.
    """
    listed = list(map(os.fsdecode, [paths] if isinstance(paths, (str, bytes, os.PathLike))
                      else paths))
    texts = [encoded(text) for name, value in settings.items() for text in _texts_of(name, value)]
    return Run(Scan(listed, texts, comm))
