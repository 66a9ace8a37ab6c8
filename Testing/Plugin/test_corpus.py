"""Files that other programs wrote, against the contents that their manifest records."""
import json

import numpy as np

from harness import Case, Whole, corpus, main, read, times, vtk_messages


def manifest():
    with open(corpus("manifest.json")) as file:
        contents = json.load(file)
    return contents["generated"] + contents["public"]


def statistics(values):
    k, j, i = np.indices(values.shape)
    values = values.astype(float)
    return dict(min=values.min(), max=values.max(), sum=values.sum(),
                index_weighted_sum=(values * (i + 100 * j + 10000 * k)).sum())


class Corpus(Case):
    def check_values(self, values, wanted):
        for name, got in statistics(values).items():
            scale = np.abs(values).sum(dtype=float) * (1e6 if name == "index_weighted_sum" else 1)
            self.assertAlmostEqual(got, wanted[name], delta=1e-13 * scale, msg=(name, wanted))

    def check_h5block(self, sample):
        reader = read(corpus(sample["open"]))
        steps = {int(step["group"].split("#")[1]): step for step in sample["steps"]}
        time_of = {number: step.get("TIME", number) for number, step in sorted(steps.items())}
        self.assertEqual(times(reader), list(time_of.values()))
        for number, time in time_of.items():
            listed, found = [d for d in sample["datasets"] if d["step"] == number], {}
            for grid in reader.Grid.Available[1:]:
                reader.Grid = grid
                whole = Whole(reader, time)
                found.update({name: (whole, values)
                              for name, values in {**whole.points, **whole.cells}.items()})
            self.assertEqual(set(found), {d["path"].split("/")[3] for d in listed})
            for wanted in listed:
                whole, values = found[wanted["path"].split("/")[3]]
                values = values[..., wanted["component"]] if values.ndim == 4 else values
                self.assertEqual(values.dtype, np.dtype(wanted["dtype"]))
                self.assertEqual(list(values.shape[::-1]), wanted["dims_xyz"])
                self.check_values(values, wanted)
                self.check_geometry(whole, wanted)

    def check_geometry(self, whole, wanted):
        for a, positions in enumerate(whole.axes):
            if "origin_xyz" in wanted:
                self.assertAlmostEqual(positions[0], wanted["origin_xyz"][a])
            if "spacing_xyz" in wanted:
                np.testing.assert_allclose(np.diff(positions), wanted["spacing_xyz"][a])

    def test_every_h5block_file(self):
        samples = [sample for sample in manifest() if "steps" in sample]
        self.assertGreaterEqual(len(samples), 25)
        for sample in samples:
            with vtk_messages() as messages:
                self.check_h5block(sample)
            self.assertFalse([text for text in messages if "ERROR" in text])


main(globals())
