"""Files that other programs wrote, against the contents that their manifest records."""
import glob
import json

import h5py
import numpy as np

from adios import needs_adios2
from cases import corpus
from copies import CopyCase
from harness import Whole, main, read, times


REFUSALS = {"data00000200.h5": "thetaMode", "Common.s390x.bp": "big-endian"}
COARSER_COPY = "/t00000/s00/1/cells"
SETTINGS = {"seed_halo_2x2x2.h5": dict(AxisOrder="czyx"), "Common.2.10.bp": dict(AxisOrder="yx")}
SETTINGS["small.mnc"] = dict(ApplyScaling=0)  # The manifest has the stored integers.
if h5py.version.hdf5_version_tuple == (1, 14, 5):  # Its scale-offset filter rejects these chunks.
    REFUSALS["example.h5"] = "filter returned failure"


def manifest():
    with open(corpus("manifest.json")) as file:
        contents = json.load(file)
    return contents["generated"] + contents["public"]


def statistics(values):
    k, j, i = np.indices(values.shape)[:3]
    values = values.astype(float)
    return dict(min=values.min(), max=values.max(), sum=values.sum(),
                index_weighted_sum=(values * (i + 100 * j + 10000 * k)).sum())


class Corpus(CopyCase):
    def check_values(self, values, wanted):
        unit = wanted.get("unitSI", 1)
        values, rounding = (values, 1e-13) if unit == 1 else (values.astype(float) / unit, 2e-7)
        for name, got in statistics(values).items():
            scale = np.abs(values).sum(dtype=float) * (1e6 if name == "index_weighted_sum" else 1)
            scale = abs(wanted[name]) if name in ("min", "max") else scale
            self.assertAlmostEqual(got, wanted[name], delta=rounding * scale, msg=(name, wanted))

    def check_h5block(self, sample):
        reader = read(corpus(sample["open"]), Collocate=0)
        steps = {int(step["group"].split("#")[1]): step for step in sample["steps"]}
        time_of = {number: step.get("TIME", number) for number, step in sorted(steps.items())}
        self.assertEqual(times(reader), list(time_of.values()))
        for number, time in time_of.items():
            listed, found = [d for d in sample["datasets"] if d["step"] == number], {}
            for mesh in reader.meshes:
                reader.Grid = mesh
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
            if "x_coords" in wanted and "y_coords" in wanted:
                self.same(positions, wanted["xyz"[a] + "_coords"])
            if "gridSpacing" in wanted:
                along = wanted["axisLabels"].index("xyz"[a])
                self.close(positions, wanted["gridUnitSI"] * (wanted["gridGlobalOffset"][along]
                           + wanted["gridSpacing"][along] * np.arange(len(positions))))
            if "spacing_xyz" in wanted:
                np.testing.assert_allclose(np.diff(positions), wanted["spacing_xyz"][a])

    def test_every_h5block_file(self):
        samples = [sample for sample in manifest() if "steps" in sample]
        self.assertGreaterEqual(len(samples), 25)
        for sample in samples:
            with self.subTest(sample["open"]):
                self.check_h5block(sample)

    def everything_in(self, reader):
        """Each mesh of each step, with its arrays."""
        found = []
        for mesh in reader.meshes:
            reader.Grid = mesh
            for time in times(reader) or [None]:
                whole = Whole(reader, time)
                found += [(name, whole, values) for name,
                          values in {**whole.points, **whole.cells}.items()]
        return found

    def check_dataset(self, wanted, found):
        path = wanted["path"]
        if path[-2:].lower() in ("/x", "/y", "/z"):
            path, component = path[:-2], "xyz".index(path[-1].lower())
        else:
            component = None
        matches = [(whole, values) for name, whole, values in found if f"/{name}/" in f"/{path}/"]
        self.assertTrue(matches, wanted)
        whole, values = matches[wanted.get("relative_step", 0)]
        if wanted["axes_on_disk"].endswith("t"):
            values = np.stack([one for _, one in matches], axis=-1)
        if component is not None:
            values = np.split(values, 3, axis=-1)[component]
        self.assertEqual(list(values.shape[2::-1]), wanted["dims_xyz"], wanted)
        if "real" in wanted:
            self.check_values(values[..., 0], wanted["real"])
            self.check_values(values[..., 1], wanted["imag"])
        elif wanted["path"] == "/never_written":  # The manifest has HDF5's zeros.
            self.assertTrue(np.isnan(values).all())
        elif "sum" in wanted:
            self.check_values(values, wanted)
        self.check_geometry(whole, wanted)

    def not_refused(self, samples):
        for sample in samples:
            name = sample["open"].split("/")[-1]
            reader = read(corpus(sample["open"]), Collocate=0, **SETTINGS.get(name, {}))
            if name in REFUSALS:
                self.refused(reader, name, REFUSALS[name])
            else:
                yield sample, name, reader

    def test_every_other_hdf5_file(self):
        samples = [s for s in manifest() if "steps" not in s and ".bp" not in s["open"]]
        self.assertGreaterEqual(len(samples), 15)
        for sample, name, reader in self.not_refused(samples):
            if name == "storage.h5":
                reader.Arrays = ["vds_missing"]
                self.refused(reader, "source")
                reader.Arrays = [one for one in reader.fields if one != "vds_missing"]
            found = self.everything_in(reader)
            for wanted in sample["datasets"]:
                if wanted["path"] not in ("/vds_missing", COARSER_COPY):
                    self.check_dataset(wanted, found)

    @needs_adios2
    def test_every_bp_file(self):
        samples = [sample for sample in manifest() if ".bp" in sample["open"]]
        self.assertGreaterEqual(len(samples), 9)
        for sample, name, reader in self.not_refused(samples):
            if name.startswith("blocks_"):
                self.assertEqual(times(reader), [0, 0.125, 0.25])
                reader.Arrays = ["holes"]
                self.refused(reader, "no block")
                reader.Arrays = ["rho", "skips_step1"]
                self.assertEqual(list(Whole(reader, 0.125).points), ["rho"])
            found = self.everything_in(reader)
            for wanted in sample["datasets"]:
                if "idProvider" in wanted["path"]:  # Counters, with one label for three axes.
                    self.assertIn("idProvider: it has 1 axisLabels", found[0][1].notes)
                else:
                    self.check_dataset(wanted, found)

    def test_true_meshes_and_times(self):
        ggcm = corpus("public/plain/openggcm_xdmf/sample_xdmf.3d.001200_p000000.h5")
        whole = Whole(read(ggcm))
        self.assertIn("bx", whole.cells)
        with h5py.File(ggcm) as file:
            self.close(whole.axes[0], file["crd/x-0"][:])
        whole = Whole(read(corpus("public/plain/pluto/data.0001.dbl.h5")))
        self.assertIn("Bx1s", whole.cells)
        self.close(whole.axes[0], np.linspace(0, 2 * np.pi, 9))
        self.assertIn("rho", whole.cells)

    def test_copies_of_public_files(self):
        paths = [path for kind in ("netcdf", "vtkhdf", "plain")
                 for path in glob.glob(corpus(f"public/{kind}*/**/*"), recursive=True)
                 if path.endswith((".nc", ".hdf", ".vtkhdf", ".h5"))
                 and path.split("/")[-1] not in REFUSALS]
        self.assertGreater(len(paths), 4)
        for path in sorted(paths):
            self.check_copy(path)


main()
