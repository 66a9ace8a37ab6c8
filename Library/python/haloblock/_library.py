"""The C library, through ctypes. The structs and calls are those of its headers."""
import ctypes
import os
import threading
from ctypes import (CFUNCTYPE, POINTER, c_bool, c_char, c_char_p, c_double, c_int, c_int64,
                    c_size_t, c_void_p)
from typing import Any, Iterable, List

library = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "libhaloblock.so"))
_turn = threading.RLock()  # HDF5 serves one thread at a time.
_PAUSE_SOFT = 1


def _before_fork() -> None:
    """A child has none of OpenMP's threads, and would wait for them for ever."""
    _turn.acquire()
    library.omp_pause_resource_all(_PAUSE_SOFT)


def _renew_turn() -> None:
    global _turn
    _turn = threading.RLock()


os.register_at_fork(before=_before_fork, after_in_parent=lambda: _turn.release(),
                    after_in_child=_renew_turn)

TEXT = 10  # The type that follows the numbers.
Index = c_int64 * 3
Vector = c_double * 3
Progress = CFUNCTYPE(None, c_double, c_void_p)
Reduce = CFUNCTYPE(c_int, c_void_p, c_bool, c_int, c_void_p, c_int)
Broadcast = CFUNCTYPE(c_int, c_void_p, c_int, c_void_p, c_int)
Start = CFUNCTYPE(c_int, c_void_p, c_bool, c_int, c_int, c_void_p, c_int, POINTER(c_int64))
Wait = CFUNCTYPE(c_int, c_void_p, c_int64)
STRUCTS = {}


def struct(c_name: str, /, **members: Any) -> Any:
    made = type(c_name, (ctypes.Structure,), {"_fields_": list(members.items())})
    STRUCTS["hblock_" + c_name] = made
    return made


Failure = struct("error", status=c_int, message=c_char * 1024)
Box = struct("box", lo=Index, hi=Index)
Host = struct("host", context=c_void_p, rank=c_int, size=c_int, reduce=Reduce,
              broadcast=Broadcast, start=Start, wait=Wait)
LayoutSpec = struct("layout_spec", size=Index, ranks=c_int, grid=c_int * 3, chunk=Index,
                    rule=c_int * 3, block_size=Index, shift=c_int, z_fastest_ranks=c_bool)
Ghosts = struct("ghosts", radius=Index, boundary=c_int * 3)
Texts = struct("texts", items=POINTER(c_char_p), count=c_size_t)
Attribute = struct("attribute", name=c_char_p, type=c_int, count=c_size_t, values=c_void_p,
                   width=c_int)
Attributes = struct("attributes", items=POINTER(Attribute), count=c_size_t)

StepInfo = struct("step_info", time=c_double, path=c_char_p, attributes=Attributes,
                  file_attributes=Attributes, date=ctypes.c_char * 32)
ArrayInfo = struct("array_info", name=c_char_p, grid=c_int, on_cells=c_bool, type=c_int,
                   components=c_int, component_names=POINTER(c_char_p), size=Index,
                   attributes=Attributes, is_chosen=c_bool)
Note = struct("note", text=c_char_p, is_warning=c_bool)
MeshInfo = struct("mesh", name=c_char_p, points=Index, first_index=Index, origin=Vector,
                  spacing=Vector, direction=c_double * 9, uneven=c_bool, is_curved=c_bool,
                  has_latitudes=c_bool, system=c_int, periodic=c_int * 3, has_blocks=c_bool,
                  level_count=c_int, block_count=c_int64)
ReadOptions = struct("read_options", reference_path=c_bool, progress=Progress,
                     progress_context=c_void_p)
Slice = struct("slice", first=Index, count=Index, stride=Index)
Storage = struct("storage", chunk=Index, filters=c_char * 256)
Variable = struct("variable", dimensions=c_char_p * 4, attributes=Attributes * 4,
                  has_axis=c_bool * 4, is_placed=c_bool * 3, is_float32=c_bool * 3,
                  is_dimensions_own=c_bool * 3, is_reversed=c_bool * 3, step_count=c_int,
                  moves=c_bool)
WriterOptions = struct("writer_options", file_per_step=c_bool, existing=c_int, compression=c_int,
                       level=c_int, chunk=Index, attributes=Attributes)
WrittenField = struct("field", name=c_char_p, type=c_int, components=c_int, layout=c_void_p,
                      ghosts=c_void_p, origin=Vector, spacing=Vector, coordinates=c_void_p * 3,
                      on_cells=c_bool, attributes=Attributes)

Contents = struct("contents", fields=Texts, mesh_choices=Texts, notes=c_char_p,
                  times=POINTER(c_double), time_count=c_int, kind=c_int, has_whole_extent=c_bool,
                  whole_extent=c_int * 6, origin=Vector, spacing=Vector, direction=c_double * 9,
                  may_communicate=c_bool, summary=c_char_p, region_bounds=c_int * 6)
Update = struct("update", piece=c_int, pieces=c_int, ghost_levels=c_int, has_time=c_bool,
                time=c_double, options=ReadOptions, failure=POINTER(Failure), has_extent=c_bool,
                extent=c_int * 6)
Output = struct("output", has_time=c_bool, time=c_double, ghost_levels=c_int, block_count=c_int64,
                field_data=Attributes, warnings=Texts, costs=Texts, threads=c_int,
                fails_again=c_bool, piece=c_int, pieces=c_int)
OutputBlock = struct("output_block", kind=c_int, extent=c_int * 6, origin=Vector, spacing=Vector,
                     direction=c_double * 9, coordinates=c_void_p * 3, points=Index,
                     array_count=c_int, positions=c_void_p)
OutputArray = struct("output_array", name=c_char_p, on_cells=c_bool, type=c_int, components=c_int,
                     component_names=POINTER(c_char_p), role=c_int, samples=c_int64,
                     values=c_void_p)
FilterContents = struct("filter_contents", fields=Texts, scalars=Texts, first_field=c_char_p,
                        times=POINTER(c_double), time_count=c_int, bounds=c_double * 6,
                        shape=OutputBlock)
FilterOutput = struct("filter_output", output=Output, shape=POINTER(OutputBlock),
                      arrays=POINTER(OutputArray), points=c_void_p, corners=c_void_p)
TableRequest = struct("table_request", axis=c_int, weights=c_int, covariances=Texts)
InputBlock = struct("input_block", shape=POINTER(OutputBlock), arrays=POINTER(OutputArray))
Input = struct("input", blocks=POINTER(InputBlock), block_count=c_int64, field_data=Attributes,
               failure=POINTER(Failure), left_out=Texts)
Guard = struct("guard", filter=c_char_p, ghost_levels=c_int, steps=c_int * 5,
               reach=c_int, until_vtk=c_int, questions=c_char_p * 2)
GuardRequest = struct("guard_request", step=c_int, answers=c_char_p * 2, is_composite=c_bool,
                      is_structured=c_bool, has_whole_extent=c_bool, is_surface=c_bool,
                      whole_extent=c_int * 6, input=Input)
BlockChange = struct("block_change", is_emptied=c_bool, is_unstructured=c_bool, doomed=c_void_p,
                     marks=c_void_p * 2, is_unmarked=c_bool, is_cropped=c_bool,
                     is_thinned=c_bool, extent=c_int * 6)
Changes = struct("changes", blocks=POINTER(BlockChange), is_emptied=c_bool, strips_empty=c_bool,
                 unstructures_empty=c_bool, gathers_surface=c_bool, adds_ghosts=c_bool,
                 spreads=c_bool, is_hushed=c_bool, grid=InputBlock, has_whole_extent=c_bool,
                 whole_extent=c_int * 6, expression=c_char_p, warning=c_char_p)

# The other calls return an int or nothing. Callers wrap what is not an int, as in c_int64(block).
for _name, _result in dict(
        version=c_char_p, type_name=c_char_p, type_size=c_size_t, layout_box=Box,
        file_has_time=c_bool, file_step=c_bool, file_array=c_bool, file_note=c_bool,
        file_attribute_holds=c_bool, file_seconds=c_char_p,
        file_dialect=c_char_p, reader_offers=c_bool, reader_set_numbers=c_bool,
        reader_clear_texts=c_bool, reader_put_text=c_bool, reader_forget_named_fields=c_bool,
        reader_set_field_status=c_bool, reader_field_status=c_bool, reader_shares_scan=c_bool,
        reader_repeats=c_bool, reader_contents=POINTER(Contents), reader_output=POINTER(Output),
        reader_block=POINTER(OutputBlock), reader_array=POINTER(OutputArray),
        pieces_match_ranks=c_bool, table_column=POINTER(OutputArray), table_shows=c_bool,
        buffer_create=c_void_p, reader_need_ghosts=c_bool, guard_at=POINTER(Guard),
        still_draws=c_bool, filter_set_numbers=c_bool, filter_put_text=c_bool, filter_clear=c_bool,
        filter_has_field=c_bool, filter_contents_of=POINTER(FilterContents),
        filter_output_of=POINTER(FilterOutput)).items():
    getattr(library, "hblock_" + _name).restype = _result


class Error(Exception):
    """A call of the library has failed. The subclasses are also Python's usual exceptions."""


class ArgumentError(Error, ValueError):
    """The request makes no sense, or not for this run."""


class FileError(Error, OSError):
    """A file cannot be opened or read."""


class FormatError(Error):
    """A file's contents are damaged, ambiguous or not supported."""


class OutOfMemoryError(Error, MemoryError):
    """There is too little memory."""


def call(name: str, *arguments: Any) -> None:
    """Makes a call whose last argument is an hblock_error, and raises that."""
    failure = Failure()
    with _turn:
        status = getattr(library, "hblock_" + name)(*arguments, ctypes.byref(failure))
    if status:
        kinds = {1: ArgumentError, 2: FileError, 3: FormatError, 4: OutOfMemoryError}
        raise kinds.get(status, Error)(decoded(failure.message))


class Handle(c_void_p):
    """An object of the library, which is destroyed with this one."""

    def __init__(self, destroyer: str, *arguments: Any) -> None:
        super().__init__()
        self._arguments = arguments
        self._destroy, self._address = getattr(library, "hblock_" + destroyer), ctypes.byref

    def close(self) -> None:
        self._destroy(self._address(self), *self._arguments)

    __del__ = close


def encoded(text: str) -> bytes:
    if "\0" in text:
        raise ArgumentError(f"{text!r} has a null character")
    return text.encode(errors="surrogateescape")


def decoded(text: bytes) -> str:
    return text.decode(errors="replace")


def c_texts(texts: Iterable[str]) -> Any:
    items = [encoded(text) for text in texts]
    return Texts((c_char_p * len(items))(*items), len(items))


def place_in(words: str, word: str) -> int:
    """The library refuses -1."""
    return words.split().index(word.lower()) if word.lower() in words.split() else -1


def python_texts(texts: Any) -> List[str]:
    return [decoded(text) for text in texts.items[:texts.count]]


def memory_at(address: int, size: int) -> Any:
    return (c_char * size).from_address(address or 0)
