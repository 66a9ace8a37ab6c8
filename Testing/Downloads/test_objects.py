"""Runs and fields as h5py's, as VTK data sets, and written by Python."""
import gc
import multiprocessing
import os
import pickle

import dask.array
import h5py
import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy

import haloblock
import refined
from cases import Case, main
from samples import F, dataset, write

K, J, X = np.indices(F.shape, float)
BENT = dict(x=X + J * J / 8, y=J, z=K + X / 4)


class Objects(Case):
    def test_they_behave_as_h5pys(self):
        write("f.h5", dict(f=dataset(F, chunks=(2, 3, 4)), g=-F))
        with haloblock.open("f.h5") as ours, h5py.File("f.h5") as theirs:
            for ask in (list, len, lambda run: ("f" in run, "h" in run, run.get("h")),
                        lambda run: [(name, field.shape, field.ndim, field.size, field.nbytes,
                                      field.chunks, [plane.sum() for plane in field])
                                     for name, field in run.items()]):
                self.assertEqual(ask(ours), ask(theirs))

    def test_pickles_and_dask(self):
        run = haloblock.open(write("f.h5", dict(f=dataset(F, chunks=(2, 3, 4)))), stride=(2, 1, 1))
        self.same(dask.array.from_array(run["f"], run["f"].chunks).compute(), F[..., ::2])
        os.mkdir("other")
        with multiprocessing.get_context("spawn").Pool(1, os.chdir, ["other"]) as pool:
            self.same(pool.apply(np.asarray, [run["f"]]), F[..., ::2])
            self.assertEqual(pool.apply(list, [run]), ["f"])
        self.assertEqual(pickle.loads(pickle.dumps(run["f"].mesh)).shape, (4, 5, 3))

    def test_descriptions_keep_text_as_text(self):
        run = haloblock.open(write("f.h5", {"<b>\x1b\x9b": F, "<b>\x1b\x9b@units": "<i>"}))
        for shown in run, *run.values():
            self.assertIn("(4, 5, 6)", repr(shown))
            self.assertNotRegex(repr(shown), "[\x1b\x9b]")
            self.assertRegex(shown._repr_html_(), "^<table>.*<td>&lt;b&gt;.*<td>&lt;i&gt;")

    def test_a_refined_file_gives_its_finest_level(self):
        tree = refined.Tree()
        refined.flash("plt", tree)
        self.same(haloblock.open("plt")["dens"], tree.uniform(2))
        blocks = haloblock.open("plt")["dens"].to_vtk()
        self.assertEqual(blocks.GetNumberOfPartitions(), len(tree.leaves))

    def test_positions(self):
        mesh = haloblock.open(write("c.h5", dict(f=F, **BENT)))["f"].mesh
        self.assertTrue(mesh.is_curved)
        self.same(mesh.positions(), np.stack(list(BENT.values()), -1))
        mesh = haloblock.open(write("s.h5", {"f": F, "@origin": [1, 2, 3]}))["f"].mesh
        self.same(mesh.positions(), np.stack([1 + X, 2 + J, 3 + K], -1))

    def test_a_vtk_data_set_outlives_its_run(self):
        for step in 0, 1:
            write(f"s{step}.h5", {"f": F + step, "g": -F, "@time": step, **BENT})
        grid = haloblock.open("s?.h5").to_vtk(-1, ["f"])
        gc.collect()
        self.assertEqual(grid.GetPointData().GetNumberOfArrays(), 1)
        self.same(vtk_to_numpy(grid.GetPointData().GetArray("f")), F.ravel() + 1)
        self.same(vtk_to_numpy(grid.GetPoints().GetData())[:, 0], BENT["x"].ravel())


class Writing(Case):
    def test_what_h5py_finds(self):
        wind = np.stack([X, J, K], -1).astype(">f4")
        with haloblock.create("out.h5", compression="gzip", attributes=dict(code="ü")) as out:
            out.write(dict(f=np.asfortranarray(F), wind=wind, wet=F[0] > 9), 0.5, origin=(1, 2, 3),
                      attributes=dict(f=dict(units="K", limits=[1, 2])))
        with haloblock.create("out.h5", existing="append") as out:
            out.write(dict(f=F + 1), 1, coordinates=dict(z=[0, 1, 3, 7, 9]), on_cells=True)
        with h5py.File("out.h5") as file:
            first, second = file["Step#0/Block"], file["Step#1/Block"]
            self.same(first["f/0"], F)
            self.same(first["wind/1"], J)
            self.same(first["wet/0"], F[:1] > 9)
            self.same(first["f"].attrs["__Origin__"], [1, 2, 3])
            self.same(first["f"].attrs["limits"], [1, 2])
            self.same(second["f"].attrs["__Z_Coordinates__"], [0, 1, 3, 7, 9])
            self.assertEqual((first["f/0"].compression, second.parent.attrs["TIME"]), ("gzip", 1))
        self.assertEqual(haloblock.open("out.h5").steps[0].attributes["code"], "ü")

    def test_a_bad_step_is_dropped_and_nothing_is_replaced(self):
        with haloblock.create("out.h5") as out:
            for fields, options, said in ((dict(f=F, g=1j * F), {}, "must hold numbers"),
                                          (dict(f=F), dict(coordinates=dict(x=[0])), "needs 6"),
                                          (dict(f=F), dict(start=(1, 0, 0)), "leave gaps"),
                                          (dict(f=F[:0]), {}, "from 1 to")):
                with self.assertRaisesRegex(ValueError, said):
                    out.write(fields, **options)
            out.write(dict(f=F))
        with self.assertRaisesRegex(OSError, "exists"):
            haloblock.create("out.h5")
        self.assertEqual(len(haloblock.open("out.h5").steps), 1)


if __name__ == "__main__":
    main()
