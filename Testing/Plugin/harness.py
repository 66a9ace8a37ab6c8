"""What the plugin's tests share. Under --symmetric, every rank runs the script."""
import contextlib
import os
import sys
import unittest

import numpy as np
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkLogger, vtkOutputWindow, vtkStringOutputWindow

import samples
from cases import Comparisons, clear_folder

PROCESS = servermanager.vtkProcessModule.GetProcessModule()
RANK, RANKS = PROCESS.GetPartitionId(), PROCESS.GetNumberOfLocalPartitions()
SYMMETRIC = PROCESS.GetSymmetricMPIMode() and RANKS > 1
IS_PORTABLE = "HALOBLOCK_IS_PORTABLE" in os.environ
# ParaView 6's pvbatch hangs when it loads any state on several ranks.
LOADS_STATES = RANKS == 1 or servermanager.vtkSMProxyManager.GetVersionMajor() < 6
if SYMMETRIC:
    from mpi4py import MPI


def gather(value):
    return MPI.COMM_WORLD.allgather(value) if SYMMETRIC else [value]


def on_rank_0(action, *arguments):
    gather(None)
    if RANK == 0:
        action(*arguments)
    gather(None)


def write(path, contents, mode="w", **file_options):
    on_rank_0(lambda: samples.write(path, contents, mode, **file_options))
    return os.path.abspath(path)


@contextlib.contextmanager
def vtk_messages():
    """Gives a list that, afterwards, holds the errors and warnings of all ranks."""
    window, before, found = vtkStringOutputWindow(), vtkOutputWindow.GetInstance(), []
    vtkOutputWindow.SetInstance(window)
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
    try:
        yield found
    finally:
        vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_INFO)
        vtkOutputWindow.SetInstance(before)
    found += [text for output in gather(window.GetOutput()) for text in output.split("\n\n")
              if text.strip()]


def read(files, **properties):
    reader = simple.HaloBlockReader(FileName=files)
    for name, value in properties.items():
        setattr(reader, name, value)
    return reader


def times(reader):
    reader.UpdatePipelineInformation()
    values = reader.GetProperty("TimestepValues").SMProperty
    return [values.GetElement(i) for i in range(values.GetNumberOfElements())]


def error_of(reader):
    reader.UpdatePropertyInformation()
    return reader.GetProperty("ErrorMessage").SMProperty.GetElement(0)


def is_offered(path):
    return servermanager.vtkSMReaderFactory.CanReadFile(path, read(path).SMProxy)


def output(source):
    return source.GetClientSideObject().GetOutputDataObject(0)


def values_of(array):
    if array.IsNumeric():
        return vtk_to_numpy(array).copy()
    return [array.GetValue(i) for i in range(array.GetNumberOfValues())]


def arrays_of(data):
    return {data.GetArrayName(i): values_of(data.GetAbstractArray(i))
            for i in range(data.GetNumberOfArrays())}


def describe_block(block):
    extent = block.GetExtent()
    if block.IsA("vtkRectilinearGrid"):
        axes = [values_of(getattr(block, f"Get{axis}Coordinates")()) for axis in "XYZ"]
    else:
        axes = [block.GetOrigin()[a]
                + block.GetSpacing()[a] * np.arange(extent[2 * a], extent[2 * a + 1] + 1)
                for a in range(3)]
    return dict(extent=extent, axes=axes, points=arrays_of(block.GetPointData()),
                cells=arrays_of(block.GetCellData()))


class Whole:
    """All ranks' blocks put together. Where blocks overlap, ghosts included, they must agree."""

    def __init__(self, source, time=None):
        source.UpdatePipeline(time)
        data = output(source)
        self.kind = data.GetClassName()
        self.field = arrays_of(data.GetFieldData())
        self.notes = "\n".join(self.field.get("HaloBlockNotes", []))
        own = [data]
        if data.IsA("vtkPartitionedDataSet"):
            own = [data.GetPartition(i) for i in range(data.GetNumberOfPartitions())]
        own = [describe_block(block) for block in own if block.GetNumberOfPoints()]
        self.blocks = [block for blocks in gather(own) for block in blocks]
        self.points, self.cells, self.dimensions = {}, {}, (0, 0, 0)
        if not self.blocks:
            return
        extents = np.array([block["extent"] for block in self.blocks])
        self.first = extents[:, ::2].min(axis=0)
        self.dimensions = tuple(extents[:, 1::2].max(axis=0) - self.first + 1)
        self.axes = [np.full(size, np.nan) for size in self.dimensions]
        for block in self.blocks:
            for a, start in enumerate(block["extent"][::2] - self.first):
                self.axes[a][start:start + len(block["axes"][a])] = block["axes"][a]
        self.points, self.cells = self.assemble("points", 0), self.assemble("cells", 1)

    def assemble(self, where, shorter):
        shape = tuple(max(size - shorter, 1) for size in self.dimensions[::-1])
        arrays = {}
        for name, first in self.blocks[0][where].items():
            if name == "vtkGhostType":
                continue
            whole, seen = np.zeros(shape + first.shape[1:], first.dtype), np.zeros(shape, bool)
            for block in self.blocks:
                starts = block["extent"][::2] - self.first
                place = tuple(slice(start, start + max(len(axis) - shorter, 1))
                              for start, axis in zip(starts, block["axes"]))[::-1]
                values = block[where][name].reshape(whole[place].shape)
                np.testing.assert_array_equal(values[seen[place]], whole[place][seen[place]])
                whole[place], seen[place] = values, True
            assert seen.all(), f"the blocks leave gaps in {name}"
            arrays[name] = whole
        return arrays


def integrals(source, time=None):
    integrator = simple.IntegrateVariables(Input=source)
    integrator.UpdatePipeline(time)
    data = output(integrator) if PROCESS.GetSymmetricMPIMode() else servermanager.Fetch(integrator)
    return gather({**arrays_of(data.GetPointData()), **arrays_of(data.GetCellData())})[0]


class Case(Comparisons):
    def refused(self, reader, *words, time=None):
        """One error is shown, every rank knows it, and the output is empty."""
        with vtk_messages() as messages:
            whole = Whole(reader, time)
        self.assertEqual(len(messages), 1, messages)
        for text in messages + gather(error_of(reader)):
            for word in words:
                self.assertIn(word, text)
        self.assertEqual(whole.blocks, [])

    def warned(self, make_reader, *words):
        with vtk_messages() as messages:
            whole = Whole(make_reader())
        self.assertEqual(len(messages), 1, messages)
        for word in ("Warning",) + words:
            self.assertIn(word, messages[0])
        return whole


class AbortingResult(unittest.TextTestResult):
    """A rank that stopped alone would leave the others waiting until the time-out."""

    def stopTest(self, test):
        super().stopTest(test)
        if SYMMETRIC and not self.wasSuccessful():
            self.printErrors()
            MPI.COMM_WORLD.Abort(1)


def main(names):
    """Ends without sys.exit, which fails a job under mpirun."""
    on_rank_0(clear_folder)
    cases = [case for case in names.values() if isinstance(case, type) and issubclass(case, Case)]
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{word}*"
                               for word in os.environ.get("HALOBLOCK_CASES", "").split(",")]
    suite = unittest.TestSuite(map(loader.loadTestsFromTestCase, cases))
    result = unittest.TextTestRunner(sys.__stderr__, verbosity=2,
                                     resultclass=AbortingResult).run(suite)
    if not result.wasSuccessful() or result.testsRun == len(result.skipped):
        raise RuntimeError("tests failed")
