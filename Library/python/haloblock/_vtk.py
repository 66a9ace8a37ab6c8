"""A step as a VTK data set."""
import warnings
from ctypes import byref
from typing import Any, Iterable

from ._library import call, encoded, library, python_texts
from ._scan import Scan, update_at


def data_set(scan: Scan, step: int, fields: Iterable[str]) -> Any:
    from ._vtk_blocks import KINDS, OutputArrays  # VTK is optional.
    reader, wanted = scan.new_reader(), list(fields)
    call("reader_prepare", reader)
    if wanted:
        for name in *python_texts(library.hblock_reader_contents(reader)[0].fields), *wanted:
            library.hblock_reader_set_field_status(reader, encoded(name), name in wanted)
        call("reader_prepare", reader)
    contents = library.hblock_reader_contents(reader)[0]
    call("reader_read", reader, None, byref(update_at(contents, step)))
    for warning in python_texts(library.hblock_reader_output(reader)[0].warnings):
        warnings.warn(warning, stacklevel=3)
    output = KINDS[contents.kind]()
    OutputArrays().fill(reader, output)
    return output
