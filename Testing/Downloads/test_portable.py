"""What only the portable plugin has to prove."""
import gc
import os
import pathlib
import shutil
import sys
from unittest import mock

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

from harness import Case, Whole, main, on_rank_0, output, read, vtk_messages, write
from samples import F, formula


def is_mapped(address):
    ranges = (line.split()[0].split("-") for line in open("/proc/self/maps"))
    return any(int(first, 16) <= address < int(end, 16) for first, end in ranges)


class Portable(Case):
    def test_a_buffer_lives_as_long_as_any_array_uses_it(self):
        reader = read(write("f.h5", dict(f=formula(200, 200, 100))))
        reader.UpdatePipeline()
        array = output(reader).GetPointData().GetArray("f")
        wanted, address = vtk_to_numpy(array).copy(), vtk_to_numpy(array).ctypes.data
        copy = array.NewInstance()
        copy.ShallowCopy(array)
        simple.Delete(reader)
        del reader, array
        gc.collect()
        self.assertEqual(vtk_to_numpy(copy).ctypes.data, address)
        self.same(vtk_to_numpy(copy), wanted)
        del copy
        gc.collect()
        self.assertFalse(is_mapped(address))

    def test_without_mpi4py_ghosts_come_from_the_file(self):
        path = write("f.h5", dict(f=F))
        with mock.patch.dict(sys.modules, {"mpi4py": None, "mpi4py.MPI": None}):
            reader = read(path, GhostLevels=2)
            reader.UpdatePipeline()
            with vtk_messages() as messages:
                simple.HaloBlockPlaneAverage(Input=reader).UpdatePipeline()
        whole = Whole(reader)
        self.same(whole.points["f"], F)
        self.assertTrue(all(np.any(block["points"]["vtkGhostType"]) for block in whole.blocks))
        self.assertRegex("".join(messages), "^Error.*needs a ParaView that has mpi4py$")

    def test_bp_is_refused_by_name(self):
        def make():
            shutil.rmtree("f.bp", ignore_errors=True)
            os.mkdir("f.bp")
            for name in "md.0", "mmd.0":
                pathlib.Path("f.bp", name).touch()
            pathlib.Path("f.bp/md.idx").write_bytes(b"ADIOS-BP v2.10.0".ljust(36, b"\0")
                                                    + bytes([0, 5, 2, 0]).ljust(28, b"\0"))
        on_rank_0(make)
        self.refused(read("f.bp"), "BP5", "portable plugin")


main(globals())
