"""Slices, projections and contours, which are made while a field is read."""
import ctypes
import warnings
from ctypes import byref
from typing import Any, Dict, List, NamedTuple, Optional, Sequence, Tuple

import numpy as np

from ._buffer import array_over
from ._library import Handle, call, decoded, encoded, library, place_in, python_texts
from ._scan import Scan, numpy_type, update_at

_SLICE, _CONTOUR, _PROJECTION = range(3)
_FLOAT32, _FLOAT64, _INT32 = map(np.dtype, ("f4", "f8", "i4"))


class Image(NamedTuple):
    """`values[j, i]` lies at `origin + u[i] * axes[0] + v[j] * axes[1]`, where x, y and z are the
    last axis. For cells that is their centre. A value is NaN outside the mesh."""

    values: np.ndarray
    u: np.ndarray
    v: np.ndarray
    origin: np.ndarray
    axes: np.ndarray


class Surface(NamedTuple):
    """Each row of `triangles` names three rows of `points`. `values` has each field at those."""

    points: np.ndarray
    triangles: np.ndarray
    normals: Optional[np.ndarray]
    values: Dict[str, np.ndarray]


def _run(scan: Scan, step: int, kind: int, properties: Dict[str, Sequence[Any]]) -> Any:
    """The output lasts until the scan's next filter of that kind."""
    reader = scan.picture()
    if kind not in scan.filters:
        scan.filters[kind] = Handle("filter_destroy")
        call("filter_create", kind, byref(scan.filters[kind]))
    handle = scan.filters[kind]
    for name in b"Fields", b"Isosurfaces":
        library.hblock_filter_clear(handle, name)
    for key, values in properties.items():
        if all(isinstance(value, str) for value in values):
            for text in values:
                library.hblock_filter_put_text(handle, encoded(key), encoded(text))
        else:
            library.hblock_filter_set_numbers(handle, encoded(key),
                                              (ctypes.c_double * len(values))(*values),
                                              ctypes.c_size_t(len(values)))
    call("filter_prepare", handle, reader)
    call("filter_run", handle, reader, None,
         byref(update_at(library.hblock_filter_contents_of(handle)[0], step)))
    result = library.hblock_filter_output_of(handle)[0]
    for warning in python_texts(result.output.warnings):
        warnings.warn(warning, stacklevel=4)
    return result


def _values_of(array: Any, shape: Tuple[int, ...]) -> np.ndarray:
    return array_over(array.values, (*shape, *[array.components][:array.components > 1]),
                      numpy_type(array.type))


def _image_of(result: Any) -> Image:
    shape, array = result.shape[0], result.arrays[0]
    flat = max(range(3), key=lambda a: (shape.points[a] <= 1, a))
    positions: List[np.ndarray] = []
    for a in range(3):
        at = (array_over(shape.coordinates[a], (shape.points[a],), _FLOAT64)
              if shape.coordinates[a]
              else shape.spacing[a] * np.arange(shape.extent[2 * a], shape.extent[2 * a + 1] + 1))
        positions.append((at[1:] + at[:-1]) / 2 if array.on_cells and len(at) > 1 else at)
    axes = np.reshape(shape.direction[:], (3, 3)).T
    start = np.zeros(3) if shape.coordinates[0] else axes @ shape.origin[:]
    u, v = (start[a] + positions[a] for a in range(3) if a != flat)
    return Image(_values_of(array, (len(v), len(u))), u, v,
                 (start[flat] + positions[flat][0]) * axes[flat], np.delete(axes, flat, 0))


def slice_of(scan: Scan, step: int, name: str, origin: Sequence[float], normal: Sequence[float],
             resolution: int) -> Image:
    return _image_of(_run(scan, step, _SLICE, dict(Fields=[name], Origin=origin, Normal=normal,
                                                   Resolution=[resolution])))


def projection_of(scan: Scan, step: int, name: str, axis: str, method: str) -> Image:
    return _image_of(_run(scan, step, _PROJECTION, dict(
        Fields=[name], Axis=[place_in("x y z", axis)],
        Method=[place_in("integral mean min max", method)])))


def contour_of(scan: Scan, step: int, name: str, values: Sequence[float], fields: Sequence[str],
               normals: bool) -> Surface:
    result = _run(scan, step, _CONTOUR, dict(ContourBy=[name], Isosurfaces=values, Fields=fields,
                                             ComputeNormals=[normals]))
    shape = result.shape[0]
    arrays = result.arrays[:shape.array_count]
    made = [(decoded(array.name), _values_of(array, (shape.points[0],))) for array in arrays]
    return Surface(array_over(result.points, (shape.points[0], 3), _FLOAT32),
                   array_over(result.corners, (shape.points[1], 3), _INT32),
                   made.pop()[1] if normals else None, dict(made))
