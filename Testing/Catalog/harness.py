"""Reads files as ParaView's plugins do, on all ranks. See docs/developing.md."""
import itertools
import os
import sys

import numpy as np

import cases
from connection import RANKS, Server

_server = None
_readers = {}


class Refusal(Exception):
    """The error that the library gave, which was the same on every rank."""


def server():
    """One server answers all the cases of a script. A crash or a hang fails only its own case."""
    global _server
    if not _server or not _server.is_running():
        _server = Server()
    return _server


def ask(requests):
    replies = server().ask(requests)
    outcomes = [(reply["status"], reply["message"]) for reply in replies]
    assert len(set(outcomes)) == 1, f"the ranks' outcomes differ: {outcomes}"
    if replies[0]["status"]:
        raise Refusal(replies[0]["message"])
    return replies


def is_offered(path):
    """Whether ParaView would offer this reader for the file."""
    return bool(ask([dict(action="probe", path=os.fspath(path))] * RANKS)[0]["is_offered"])


def by_name(attributes):
    return {attribute["name"]: attribute["values"] for attribute in attributes}


class Reader:
    """A run and its settings. Attributes that begin with a capital are settings, and may change.

    The files are opened when something is first asked, and stay so until `reload`.
    """

    def __init__(self, files, **settings):
        files = [files] if isinstance(files, (str, os.PathLike)) else files
        self.paths_by_rank = [list(map(os.fspath, files))] * RANKS
        self.number = self.description = None
        self.sent, self.is_reference = {}, settings.pop("ReferencePath", False)
        vars(self).update({"GhostLevels": 1, **settings})
        assert all(name[0].isupper() for name in settings), "settings begin with a capital"

    def settings(self):
        return {name: np.atleast_1d(value).tolist()
                for name, value in vars(self).items() if name[0].isupper()}

    def request(self, action, **details):
        return ask([dict(action=action, reader=self.number, **details)] * RANKS)

    def describe(self):
        """Passes on the settings that have changed, as ParaView does."""
        if set(self.sent) - set(self.settings()):  # A deleted setting gets its default again.
            self.reload()
        changes = {name: value for name, value in self.settings().items()
                   if value != self.sent.get(name)}
        paths = [{}] * RANKS
        if self.number is None:
            self.number = next(n for n in itertools.count() if n not in _readers)
            _readers[self.number] = self
            paths = [dict(FileName=own) for own in self.paths_by_rank]
        if changes or self.description is None:
            self.description, self.sent = None, self.settings()
            first, *others = ask([dict(action="open", reader=self.number,
                                       settings={**changes, **own}) for own in paths])
            for other in others:
                np.testing.assert_equal(other, first, "the ranks describe the run differently")
            self.description = first
        return self.description

    def reload(self):
        """Closes the run, so that the next question scans the files again."""
        if self.number is not None:
            if _server.is_running():
                self.request("close")
            del _readers[self.number]
        self.number, self.description, self.sent = None, None, {}

    @property
    def meshes(self):
        return [mesh["name"] for mesh in self.describe()["meshes"]]

    @property
    def fields(self):
        """By name, the mesh, on_cells, type, components, component_names and size of each."""
        return {field["name"]: field for field in self.describe()["fields"]}


read = Reader


def times(reader):
    description = reader.describe()
    return [step["time"] for step in description["steps"]] if description["has_time"] else []


def planes(reader, axis, covariance=""):
    """The columns of the plane average of the first step."""
    Whole(reader)
    first, *others = reader.request("table", axis="xyz".index(axis), covariance=covariance)
    for other in others:
        np.testing.assert_equal(other, first, "the ranks have different tables")
    return by_name(first["columns"])


def place_of(box):
    """The slices of a box in an array whose axes are z, y and x."""
    return tuple(slice(box[a], box[3 + a]) for a in (2, 1, 0))


def join(shape, parts, what):
    """Puts (place, values) pairs together. They must cover the shape, and agree on overlaps."""
    whole, seen = np.zeros(shape, parts[0][1].dtype), np.zeros(shape, bool)
    for place, values in parts:
        values, again = values.reshape(whole[place].shape), seen[place]
        np.testing.assert_array_equal(values[again], whole[place][again],
                                      f"the blocks disagree about {what}")
        whole[place], seen[place] = values, True
    assert seen.all(), f"the blocks leave gaps in {what}"
    return whole


class Whole:
    """One step, read by all ranks and put together. Give its exact time, its number, or neither.

    points, cells   The arrays by name. Their axes are z, y, x, and then components if several.
    kind            "image", "rectilinear" or "curved".
    positions       On a curved mesh, x, y and z of each point. `hidden` marks cells.
    margins         The ghosts beyond a periodic mesh. `padded` has the arrays with them.
    dimensions      The points on x, y and z. `axes` has their positions.
    first, origin, spacing, direction   As in hblock_mesh.
    field           Attributes of the file and the step by name, and of arrays as "array/name".
    notes           All notes as one text. `warnings` lists those that are warnings.
    blocks          Each has its rank, and boxes (x0, y0, z0, x1, y1, z1) of its points and cells.
    costs           For each array, each rank's path, bytes_read and chunks_decoded.
    """

    def __init__(self, reader, time=None, step=0):
        if time is not None:
            step = (times(reader) or [0]).index(time)
        reader.describe()
        replies = reader.request("read", step=step, reference_path=bool(reader.is_reference))
        first = replies[0]
        self.kind, self.dimensions = first["kind"], tuple(first["points"])
        self.first, self.origin, self.spacing, self.direction = (
            first[key] for key in ("first_index", "origin", "spacing", "direction"))
        self.notes = "\n".join(note["text"] for note in first["notes"])
        self.warnings = [note["text"] for note in first["notes"] if note["is_warning"]]
        self.field = by_name(first["field_data"])
        self.costs = {}
        for i, field in enumerate(first["fields"]):
            self.costs[field["name"]] = [reply["fields"][i] for reply in replies]
        self.blocks = [dict(block, rank=rank, arrays=by_name(block["arrays"]))
                       for rank, reply in enumerate(replies) for block in reply["blocks"]]
        self.points, self.cells, self.axes = {}, {}, [np.zeros(0)] * 3
        if all(self.dimensions) and not first["has_blocks"]:
            self.join_blocks(first["fields"])

    def join_blocks(self, fields):
        shapes = dict(points=self.dimensions[::-1],
                      cells=tuple(max(size - 1, 1) for size in self.dimensions[::-1]))
        owners = np.zeros(shapes["cells"], "u2")
        for block in self.blocks:
            owners[place_of(block["owned_cells"])] += 1
        assert (owners == 1).all(), "some cells have no owner, or several"
        self.margins = -np.min([block["cells"][:3] for block in self.blocks], axis=0)
        shift = np.tile(self.margins, 2)
        self.axes = [join(self.dimensions[a] + 2 * margin,
                          [(place_of(block["points"] + shift)[2 - a], block[axis])
                           for block in self.blocks], axis)[margin:margin + self.dimensions[a]]
                     for a, (axis, margin) in enumerate(zip("xyz", self.margins))]
        self.padded = {}

        def put_together(name, where, components, values_of):
            shape = tuple(shapes[where] + 2 * self.margins[::-1]) + (components,) * (components > 1)
            self.padded[name] = join(shape, [(place_of(block[where] + shift), values_of(block))
                                             for block in self.blocks], name)
            return self.padded[name][place_of(shift + (0, 0, 0, *shapes[where][::-1]))]

        if self.kind == "curved":
            self.place_curved(put_together)
        if self.kind == "image" and np.array_equal(self.direction, np.eye(3).ravel()):
            # ParaView places an image by its origin and spacing, so they must say the same.
            for a, positions in enumerate(self.axes):
                wanted = self.origin[a] + self.spacing[a] * (self.first[a]
                                                             + np.arange(len(positions)))
                np.testing.assert_allclose(positions, wanted, 0, 1e-12 * np.abs(wanted).max())
        for field in fields:
            name, where = field["name"], "cells" if field["on_cells"] else "points"
            getattr(self, where)[name] = put_together(name, where, field["components"],
                                                      lambda block: block["arrays"][name])

    def place_curved(self, put_together):
        def positions(block):
            values = block["positions"].reshape(-1, 3).copy()
            values[np.flatnonzero(np.uint8(block.get("point_marks", [])) & 2)] = np.nan
            return values

        def hidden(block):
            marks = np.zeros(np.prod(block["cells"][3:] - block["cells"][:3]), bool)
            marks[np.flatnonzero(np.uint8(block.get("cell_marks", [])) & 32)] = True
            return marks

        self.positions = put_together("positions", "points", 3, positions)
        self.hidden = put_together("hidden", "cells", 1, hidden)


class Case(cases.Case):
    def doCleanups(self):
        for reader in list(_readers.values()):
            reader.reload()
        return super().doCleanups()

    def says(self, message, reader, words):
        """A word that is not a file's name must be in the message apart from the files' paths."""
        paths = {os.path.abspath(path) for paths in reader.paths_by_rank for path in paths}
        names, rest = set(map(os.path.basename, paths)), message
        for name in sorted(paths | names | {os.getcwd()}, key=len, reverse=True):
            rest = rest.replace(name, "FILE")
        for word in words:
            self.assertIn(word, message if any(name in word for name in names) else rest)

    def refused(self, reader, *words, time=None):
        """Every rank gets the same error, which has these words. Gives the message."""
        with self.assertRaises(Refusal) as caught:
            Whole(reader, time)
        self.says(str(caught.exception), reader, words)
        return str(caught.exception)

    def warned(self, reader, *words, time=None):
        """The step is read with one warning, which has these words. Gives the Whole."""
        whole = Whole(reader, time)
        self.assertEqual(len(whole.warnings), 1, whole.warnings)
        self.says(whole.warnings[0], reader, words)
        return whole


def main():
    try:
        cases.main()
    finally:
        if _server and _server.is_running() and _server.stop() != 0:
            sys.exit("the server failed as it ended; see its output above")
