"""Reads large structured fields into numpy, on threads and on MPI ranks.

    run = haloblock.open("run/step_*.h5")
    plane = run["density"].at(-1)[10, :, ::2]

Arrays have the axes z, y and x, and then the components if there are several.
"""
from ._block import Block
from ._field import Field
from ._filters import Image, Surface
from ._library import (ArgumentError, Error, FileError, FormatError, OutOfMemoryError, decoded,
                       library)
from ._mesh import Mesh
from ._run import Run, Step, open
from ._writer import Writer, create

__all__ = ["ArgumentError", "Block", "Error", "Field", "FileError", "FormatError", "Image", "Mesh",
           "OutOfMemoryError", "Run", "Step", "Surface", "Writer", "create", "open"]
__version__ = decoded(library.hblock_version())
