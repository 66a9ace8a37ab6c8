"""Runs the slice, the contour and the projection on all ranks, as ParaView's plugins do."""
import re

import numpy as np

from harness import by_name

SLICE, CONTOUR, PROJECTION = range(3)


class Extract:
    """A reader keeps one filter of each kind, with the properties that it was last given.

    bytes_read, chunks_decoded  Of all ranks together.
    notes, warnings             Lists of texts.
    """

    def __init__(self, reader, kind, step, aborts, properties):
        reader.describe()
        self.replies = reader.request("filter", kind=kind, step=step, aborts=aborts, properties={
            name: np.atleast_1d(value).tolist() for name, value in properties.items()})
        self.bytes_read, self.chunks_decoded = np.sum(
            [list(map(int, re.findall(r"\d+", reply["costs"][0]))) for reply in self.replies], 0)
        self.notes = list(self.replies[0].get("filter_notes", []))
        self.warnings = list(self.replies[0]["warnings"])


class Image(Extract):
    """points, cells  The arrays by name, with the axes z, y, x of the image, and then components.
    positions         x, y and z in space of each point, with the same axes. `centres` are cells'.
    """

    def __init__(self, reader, kind, step=0, aborts=False, **properties):
        super().__init__(reader, kind, step, aborts, properties)
        own = self.replies[0]
        self.is_rectilinear = len(own["x"]) > 0
        axes = [own[name] if self.is_rectilinear
                else own["spacing"][a] * np.arange(*own["extent"][2 * a:2 * a + 2] + [0, 1])
                for a, name in enumerate("xyz")]

        def placed(along):
            at = np.stack(np.meshgrid(*along[::-1], indexing="ij")[::-1], -1)
            return (at if self.is_rectilinear
                    else own["origin"] + at @ own["direction"].reshape(3, 3).T)

        self.positions = placed(axes)
        self.centres = placed([(at[1:] + at[:-1]) / 2 if len(at) > 1 else at for at in axes])
        self.points, self.cells = (
            {name: values.reshape(*at.shape[:3], *[-1][:values.size > at.size // 3])
             for name, values in by_name(own.get(key, [])).items()}
            for key, at in (("point_arrays", self.positions), ("cell_arrays", self.centres)))


class Surface(Extract):
    """All ranks' parts, one after the other. `shares` counts each rank's triangles."""

    def __init__(self, reader, step=0, aborts=False, **properties):
        super().__init__(reader, CONTOUR, step, aborts, properties)
        parts = [reply["points"].reshape(-1, 3) for reply in self.replies]
        starts = np.cumsum([0, *map(len, parts)])
        self.points = np.concatenate(parts)
        self.triangles = np.concatenate([reply["corners"].reshape(-1, 3) + start
                                         for reply, start in zip(self.replies, starts)])
        self.shares = [len(reply["corners"]) // 3 for reply in self.replies]
        arrays = [by_name(reply["point_arrays"]) for reply in self.replies]
        self.values = {name: np.concatenate([own[name] for own in arrays]) for name in arrays[0]}
        for name, values in self.values.items():
            if values.size > len(self.points):
                self.values[name] = values.reshape(len(self.points), -1)
