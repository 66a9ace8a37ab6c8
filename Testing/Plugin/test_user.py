"""Seeded, random acts of a user. After each, some sources must still give the right numbers.

The fields are linear, so a source's integral follows from the box that it should cover.
HALOBLOCK_SEED and HALOBLOCK_ACTS choose another or a longer run.
"""
import os
import random

import numpy as np
from paraview import servermanager, simple

from harness import LOADS_STATES, Case, arrays_of, integrals, main, read, write
from samples import formula

SIZE, STEPS = (13, 11, 9), 4
SEED, ACTS = int(os.environ.get("HALOBLOCK_SEED", 1)), int(os.environ.get("HALOBLOCK_ACTS", 32))
IS_CLIENT = "SERVER_PORT" in os.environ
SUBSET = 1, 3, 0, 2, 1, 2
PLANE_X = 4.25  # Between the samples of every region.


def name_of(source):
    return servermanager.ProxyManager().GetProxyName("sources", source.SMProxy)


def inputs_of(source):
    """It and all that lies upstream, ending with the reader."""
    is_reader = source.GetXMLName() == "HaloBlockReader"
    return [source] + ([] if is_reader else inputs_of(source.Input))


def expected_axes(source):
    """The positions on x, y and z, by the index of the extent."""
    kind = source.GetXMLName()
    if kind == "HaloBlockReader":
        return [dict(enumerate(range(first, last + 1 if last >= 0 else size, stride)))
                for first, last, stride, size
                in zip(source.Region[::2], source.Region[1::2], source.Stride, SIZE)]
    axes = expected_axes(source.Input)
    if kind == "ExtractGrid":
        return [{i: at for i, at in axis.items() if first <= i <= last}
                for axis, first, last in zip(axes, SUBSET[::2], SUBSET[1::2])]
    if kind == "Cut":
        is_cut = min(axes[0].values()) < PLANE_X < max(axes[0].values())
        return [{0: PLANE_X} if is_cut else {}, *axes[1:]]
    return axes


class User(Case):
    def sources(self, fits=lambda source: True):
        return sorted(filter(fits, simple.GetSources().values()), key=name_of)

    def any_source(self, fits=lambda source: True):
        found = self.sources(fits)
        return self.random.choice(found) if found else None

    def any_reader(self):
        return self.any_source(lambda source: len(inputs_of(source)) == 1)

    def any_filter(self):
        return self.any_source(lambda source: len(inputs_of(source)) > 1)

    def add(self):
        source = self.any_source(lambda source: source.GetXMLName() != "Cut")
        kind = self.random.randrange(4)
        if kind == 0:
            simple.Calculator(Input=source, Function="2*f")
        elif kind == 1:
            simple.Gradient(Input=source, ScalarArray=["POINTS", "f"])
        elif kind == 2:
            simple.ExtractSubset(Input=source, VOI=SUBSET)
        else:
            simple.Slice(Input=source).SliceType.Origin = PLANE_X, 0, 0

    def delete(self):
        doomed = self.any_filter()
        for source in sorted(self.sources(lambda source: doomed in inputs_of(source)),
                             key=lambda source: -len(inputs_of(source))):
            simple.Delete(source)

    def reconnect(self):
        moved = self.any_filter()
        if moved is not None:
            moved.Input = self.any_source(
                lambda source: source.GetXMLName() != "Cut" and moved not in inputs_of(source))

    def show(self):
        simple.Show(self.any_source(), self.view)
        simple.Render(self.view)

    def hide(self):
        simple.Hide(self.any_source(), self.view)

    def change_step(self):
        self.view.ViewTime = self.time = self.random.randrange(STEPS)
        self.view.Update()

    def change_setting(self):
        name, values = self.random.choice([
            ("Region", [[0, -1] * 3, [2, 10, 1, 9, 2, 8], [1, -1, 0, 6, 0, -1]]),
            ("Stride", [[1, 1, 1], [2, 1, 1], [2, 2, 2]]), ("GhostLevels", [-1, 0, 1, 2]),
            ("Arrays", [["f"], ["f", "g"]]), ("ExchangeGhosts", [0, 1])])
        setattr(self.any_reader(), name, self.random.choice(values))

    def save_data(self):
        simple.SaveData(os.path.abspath("saved.pvd"), self.any_source())

    def fetch(self):
        self.assertIsNotNone(servermanager.Fetch(self.any_source(), 0))

    def count_points(self):
        source = self.any_source(lambda source: source.GetXMLName() != "Cut")
        bins = simple.Histogram(Input=source, SelectInputArray=["POINTS", "f"])
        bins.UpdatePipeline(self.time)
        counts = arrays_of(servermanager.Fetch(bins, 0).GetRowData())["bin_values"]
        self.assertEqual(counts.sum(), np.prod(list(map(len, expected_axes(source)))))
        simple.Delete(bins)

    def reload(self):
        self.write_run(self.offset + 5000)
        for reader in self.sources(lambda source: len(inputs_of(source)) == 1):
            simple.ReloadFiles(reader)

    def save_and_load_state(self):
        simple.SaveState("saved.pvsm")
        if not LOADS_STATES:
            return
        names = list(map(name_of, self.sources()))
        for source in sorted(self.sources(), key=lambda source: -len(inputs_of(source))):
            simple.Delete(source)
        simple.RemoveViewsAndLayouts()
        servermanager.LoadState("saved.pvsm")
        self.view, = simple.GetRenderViews()
        self.assertEqual(list(map(name_of, self.sources())), names)

    def write_run(self, offset):
        self.offset = offset
        return write("run.h5", {f"Step#{n}/Block/{name}/0": formula(*SIZE) + 1000 * n + offset
                                for n in range(STEPS) for name in "fg"})

    def check(self, source):
        if not all(expected_axes(source)):
            source.UpdatePipeline(self.time)
            self.assertEqual(source.GetDataInformation().GetNumberOfCells(), 0)
            return
        ends = np.array([[min(axis.values()), max(axis.values())]
                         for axis in expected_axes(source)])
        measure = np.prod([last - first for first, last in ends if last > first])
        mean = ends.mean(1) @ (1, 10, 100) + 1000 * self.time + self.offset
        self.close(integrals(source, self.time)["f"], [measure * mean])
        simple.Delete(self.any_source(lambda made: made.GetXMLName() == "IntegrateAttributes"))

    def test_random_acts(self):
        if IS_CLIENT:
            simple.Connect("localhost", int(os.environ["SERVER_PORT"]))
        self.random, self.time = random.Random(SEED), 0
        self.view = simple.CreateRenderView(ViewSize=[60, 60])
        path = self.write_run(0)
        read(path), read(path)
        acts = [self.add] * 3 + [self.change_step, self.change_setting] * 2 + [
            self.delete, self.reconnect, self.reconnect, self.show, self.hide, self.save_data,
            self.fetch, self.count_points, self.reload, self.save_and_load_state]
        for number in range(ACTS):
            if number % len(acts) == 0:
                self.random.shuffle(acts)
            act = acts[number % len(acts)]
            print(number, act.__name__, flush=True)
            act()
            sources = self.sources()
            for source in self.random.sample(sources, 2):
                self.check(source)


main(globals())
