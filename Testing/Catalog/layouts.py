"""Holds what a picture shows against the figures in the manifest of the corpus's `codes`."""
import json
import os

import numpy as np

from cases import corpus
from harness import Whole, read, times


def entry_named(name):
    with open(corpus("codes/manifest.json")) as manifest:
        return next(entry for entry in json.load(manifest) if entry["name"] == name)


def between(positions, axis):
    count = positions.shape[axis]
    return positions if count == 1 else (positions.take(range(count - 1), axis)
                                         + positions.take(range(1, count), axis)) / 2


def samples_of(whole, name, on_cells):
    """The positions and values of the finite samples, each once. A vector gives its first part."""
    found = []
    for block in whole.blocks:
        if len(block["positions"]):
            at = block["positions"].reshape(*(len(block[axis]) for axis in "zyx"), 3)
        else:
            at = np.stack(np.meshgrid(*(block[axis] for axis in "zyx"), indexing="ij")[::-1], -1)
        for axis in range(3 * on_cells):
            at = between(at, axis)
        at = at.reshape(-1, 3)
        rows = np.c_[at, block["arrays"][name].reshape(len(at), -1)[:, 0]]
        marks = block.get("cell_marks" if on_cells else "point_marks", np.zeros(len(at)))
        found.append(rows[(marks == 0) & np.isfinite(rows[:, 3])])
    rows = np.concatenate(found)
    rows = rows[np.unique(rows[:, :3].astype("f4"), axis=0, return_index=True)[1]]
    return rows[:, :3], rows[:, 3]


def check_entry(case, name, array=None, **settings):
    """`array` is our name for the manifest's array, if that differs."""
    entry = entry_named(name)
    if ".bp" in entry["open"][0] and "ADIOS2_LIBRARY" not in os.environ:
        case.skipTest("built without ADIOS2")
    wanted = entry["expect"]
    array = array or wanted["array"]
    reader = read([corpus("codes/" + path) for path in entry["open"]], **settings)
    if wanted["times"]:
        case.close(times(reader), wanted["times"])
    at, values = samples_of(Whole(reader, step=wanted["step"]), array,
                            reader.fields[array]["on_cells"])
    case.assertEqual(len(values), wanted["count"])
    case.close(values.sum(), wanted["sum"], 1e-5)
    for axis, (least, most) in enumerate(np.reshape(wanted["bounds"], (3, 2))):
        if least is None or least == most:
            continue
        case.close([at[:, axis].min(), at[:, axis].max()], [least, most], 1e-5)
        if "moments" in wanted:
            case.close(values @ (at[:, axis] - least) / (most - least), wanted["moments"][axis],
                       1e-4)
