"""Hundreds of reloads and time changes leave three ranks of pvserver as they were."""
import os

import numpy as np
from paraview import servermanager, simple

from harness import Case, error_of, integrals, main, read, values_of, vtk_messages, write
from samples import formula

# It runs in the server. HDF5 numbers its ids in order within each kind, and MPI gives out the
# lowest free number for a communicator.
CENSUS = """
import ctypes, os
from mpi4py import MPI
from vtkmodules.vtkCommonCore import vtkDoubleArray
library = next(line.split()[-1] for line in open("/proc/self/maps") if "libhdf5_openmpi." in line)
hdf5, hid = ctypes.CDLL(library), ctypes.c_int64
hdf5.H5Screate.restype = hdf5.H5Pcreate.restype = hid
hdf5.H5open()
ids = hdf5.H5Fget_obj_count(hid(0x1f), 0x1f)
for newest in hdf5.H5Screate(0), hdf5.H5Pcreate(hid.in_dll(hdf5, "H5P_CLS_FILE_ACCESS_ID_g")):
    hdf5.H5Idec_ref(hid(newest))
    for old in range(newest >> 56 << 56, newest):
        ids += hdf5.H5Iis_valid(hid(old)) > 0
spare = MPI.COMM_SELF.Dup()
counts = [int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGESIZE") / 2 ** 20,
          len(os.listdir("/proc/self/fd")), ids, spare.py2f()]
spare.Free()
column = vtkDoubleArray()
column.SetName("counts")
for count in counts:
    column.InsertNextValue(count)
self.GetOutputDataObject(0).AddColumn(column)
"""


def census():
    """Each rank's memory in MiB, descriptors, HDF5 ids and communicators."""
    source = simple.ProgrammableSource(
        OutputDataSetType="vtkTable", Script=CENSUS,
        ScriptRequestInformation="port = self.GetOutputInformation(0)\n"
                                 "port.Set(self.CAN_HANDLE_PIECE_REQUEST(), 1)")
    counts = [values_of(servermanager.Fetch(source, rank).GetColumn(0)) for rank in range(3)]
    simple.Delete(source)
    return np.array(counts)


class LongSession(Case):
    def test_nothing_grows(self):
        simple.Connect("localhost", int(os.environ["SERVER_PORT"]))
        field = formula(40, 40, 40)
        steps = {f"Step#{n}/Block/f/0": field + n for n in range(3)}
        steps["Step#3/Block/f/0"], steps["Step#3/Block/f/1"] = field, field[1:]
        reader = read(write("run.h5", steps), GhostLevels=1)

        def work(rounds):
            with vtk_messages():
                for number in range(rounds):
                    simple.ReloadFiles(reader)
                    reader.UpdatePipeline(number % 4)
                    self.assertEqual(bool(error_of(reader)), number % 4 == 3)
                    reader.UpdatePipeline(number % 3)

        census()
        work(50)
        before = census()
        work(300)
        after = census()
        print(before, after, sep="\n")
        self.same(after[:, 1:], before[:, 1:])
        self.assertLess(max(after[:, 0] - before[:, 0]), 1.2)
        self.close(integrals(reader, 2)["f"], [(field.mean() + 2) * 39 ** 3])


main(globals())
