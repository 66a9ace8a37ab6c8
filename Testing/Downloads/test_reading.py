"""haloblock.open, and slices."""
import concurrent.futures
import gc
import mmap
import multiprocessing
import pathlib
import sys
import threading

import h5py
import numpy as np

import haloblock
import refined
from cases import DATA, Case, main
from samples import F, dataset, formula, write

V = np.stack([formula(9, 7, 5) + 1000 * c for c in range(3)], -1).astype("f4")


def mean_of(path):
    return haloblock.open(path, threads=2)["f"][...].mean()


class Slices(Case):
    def test_any_slice_equals_numpys(self):
        random = np.random.default_rng(1)

        def part(size):
            ends = random.integers(-size - 1, size + 2, 2)
            return [random.integers(-size, size), slice(None),
                    slice(*ends, random.choice([-3, -1, 1, 1, 2]))][random.integers(3)]
        for storage in {}, dict(chunks=(2, 3, 4, 3), compression="gzip", dtype=">f4"):
            field = haloblock.open(write("f.h5", dict(v=dataset(V, **storage))), threads=2)["v"]
            self.assertEqual((field.shape, field.dtype), (V.shape, np.float32))
            for _ in range(200):
                key = tuple(map(part, V.shape[:random.integers(5)]))
                self.same(field[key], V[key])
            for key in np.s_[..., 1], np.s_[1, ..., 2, :], np.s_[...], np.s_[3], np.s_[::10**30]:
                self.same(field[key], V[key])
        self.same(np.asarray(field), V)

    def test_falling_coordinates_and_another_axis_order(self):
        path = write("f.h5", dict(f=F.T, x=-np.arange(6.0) ** 2))
        field = haloblock.open(path, axis_order="xyz")["f"]
        self.same(field[1:, :, 1::2], F[..., ::-1][1:, :, 1::2])
        self.same(field.mesh.coordinates("x"), -np.arange(6.0)[::-1] ** 2)

    def test_every_codec(self):
        fields = haloblock.open(DATA + "/Compressed/formula.h5").fields
        self.assertEqual(len(fields), 9)
        for field in fields.values():
            self.same(field[:], F)

    def test_szip_and_a_sidecar_in_another_encoding(self):
        write("f.h5", dict(f=dataset(F, compression="szip", chunks=F.shape)))
        pathlib.Path("f.xmf").write_text(
            '<?xml version="1.0" encoding="windows-1252"?><Xdmf><Domain><Grid>'
            '<Topology TopologyType="3DCoRectMesh" Dimensions="4 5 6"/>'
            '<Geometry GeometryType="ORIGIN_DXDYDZ"><DataItem Dimensions="3">3 2 1</DataItem>'
            '<DataItem Dimensions="3">1 1 1</DataItem></Geometry><Attribute Name="€">'
            '<DataItem Format="HDF" Dimensions="4 5 6">f.h5:/f</DataItem></Attribute>'
            '</Grid></Domain></Xdmf>', "cp1252")
        field = haloblock.open("f.xmf")["€"]
        self.same(field[:], F)
        self.same(field.mesh.origin, [1, 2, 3])

    def test_pythons_threads_may_share_a_field(self):
        field = haloblock.open(write("f.h5", dict(v=dataset(V, compression="gzip"))))["v"]
        gc.collect()
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            self.same(list(pool.map(field.__getitem__, list(range(5)) * 20)), list(V) * 20)

    def test_forked_workers_read_after_their_parent(self):
        path = write("f.h5", dict(f=formula(96, 96, 96)))
        self.assertEqual(mean_of(path), 47.5 * 111)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            self.same(pool.map_async(mean_of, [path] * 2).get(60), [47.5 * 111] * 2)
        self.assertEqual(mean_of(path), 47.5 * 111)

    def test_other_threads_run_during_a_read(self):
        """With so long an interval, the watcher runs only where the reader lets go of Python."""
        path = write("f.h5", dict(f=dataset(formula(200, 200, 100), compression="gzip")))
        field, reader, seen = haloblock.open(path)["f"], threading.get_ident(), set()

        def watch():
            while not done.wait(1e-4):
                seen.add(sys._current_frames()[reader].f_locals.get("name"))
        done, watcher = threading.Event(), threading.Thread(target=watch)
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        watcher.start()
        for _ in range(5):
            field[...]
        done.set()
        watcher.join()
        self.assertIn("read_slice", seen)

    def test_memory_lives_as_long_as_a_view_and_no_longer(self):
        def resident():
            return int(pathlib.Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE
        large = formula(256, 256, 128).astype("f4")
        field = haloblock.open(write("f.h5", dict(f=large)))["f"]
        view = field[:][5].T
        before = resident()
        for _ in range(10):
            field[:].fill(0)
        self.assertLess(resident() - before, large.nbytes)
        self.same(view, large[5].T)

    def test_a_slice_larger_than_memory(self):
        with h5py.File("f.h5", "w") as file:
            file.create_dataset("f", (2**16,) * 3, "f8", chunks=(8, 8, 8), fillvalue=7)
        field = haloblock.open("f.h5")["f"]
        self.assertRaises(MemoryError, field.__getitem__, ...)
        self.same(field[-1, 9, :2], [7, 7])


class Runs(Case):
    def test_steps_meshes_fields_and_notes(self):
        for step in range(3):
            write(f"run_{step}.h5", {"f": F + step, "@time": 0.5 * step, "f@units": "K",
                                     **({"g": F[:2]} if step else {})})
        for paths in "run_*.h5", sorted(pathlib.Path().iterdir()):
            run = haloblock.open(paths)
            self.assertEqual([step.time for step in run.steps], [0, 0.5, 1])
            self.assertTrue(run.steps[2].path.endswith("run_2.h5"))
            self.assertEqual(sorted(mesh.shape for mesh in run.meshes.values()),
                             [(2, 5, 6), (4, 5, 6)])
            self.assertEqual((run["g"].step, run["f"].attributes), (1, {"units": "K"}))
            self.same(run["f"].at(-1)[:], F + 2)
            self.assertIn("zyx", " ".join(run.notes))
        self.assertRaisesRegex(ValueError, "step 0 has no field g", run["g"].at, 0)
        self.assertRaisesRegex(ValueError, "no step 3", run["f"].at, 3)

    def test_settings(self):
        run = haloblock.open(write("f.h5", dict(u=F, v=-F)), vectors="wind=u,v", centering="Cells",
                             stored_ghost_layers=(0, 1, 2))
        self.same(run["wind"][:], np.stack([F, -F, 0 * F], -1)[:, 1:-1, 2:-2])
        self.assertEqual((run["u"].on_cells, run["u"].mesh.shape), (True, (5, 4, 3)))

    def test_a_refined_mesh_at_a_level(self):
        refined.athena("f.athdf", refined.Tree())
        coarse, fine = (next(iter(haloblock.open("f.athdf", level=level).fields.values()))
                        for level in (0, 1))
        self.assertGreater(fine.mesh.levels, 1)
        self.same(fine.shape, 2 * np.array(coarse.shape))
        self.close(fine[:].reshape(np.ravel([[n, 2] for n in coarse.shape])).mean((1, 3, 5)),
                   coarse[:])
        self.same(fine[3::3, 1:7, ::-2], fine[:][3::3, 1:7, ::-2])

    def test_errors_are_exceptions(self):
        self.assertRaisesRegex(OSError, "absent.h5", haloblock.open, "absent.h5")
        self.assertRaisesRegex(haloblock.Error, "filter 307",
                               lambda: haloblock.open(DATA + "/Compressed/bzip2.h5")["f"][:])
        run = haloblock.open(write("f.h5", dict(f=F)))
        self.assertRaisesRegex(KeyError, "no field 'g', but f", run.__getitem__, "g")
        for key, kind in zip((4, (0,) * 4, [1], True), [IndexError] * 2 + [TypeError] * 2):
            self.assertRaises(kind, run["f"].__getitem__, key)

    def test_h5py_may_have_the_file_open(self):
        with h5py.File(write("f.h5", dict(f=F))) as file:
            self.same(haloblock.open("f.h5")["f"][:], file["f"][:])


main()
