"""What is read, and by whom, when a script runs on rank 0 as users' scripts do."""
import os

import numpy as np
from paraview import servermanager, simple

from harness import IS_PORTABLE, RANKS, Case, integrals, main, read, times, values_of, write
from samples import formula

COUNTER = """
from vtkmodules.vtkCommonCore import vtkDoubleArray
column = vtkDoubleArray()
with open("/proc/self/io") as counts:
    column.InsertNextValue(int(counts.readline().split()[1]))
self.GetOutputDataObject(0).AddColumn(column)
"""


def bytes_read():
    """By each rank, since it started."""
    source = simple.ProgrammableSource(
        OutputDataSetType="vtkTable", Script=COUNTER,
        ScriptRequestInformation="port = self.GetOutputInformation(0)\n"
                                 "port.Set(self.CAN_HANDLE_PIECE_REQUEST(), 1)")
    counts = [values_of(servermanager.Fetch(source, rank).GetColumn(0))[0] for rank in range(RANKS)]
    simple.Delete(source)
    return np.array(counts)


def counted(action):
    bytes_read()
    before = bytes_read()
    result = action()
    return bytes_read() - before, result


def by_volume(values):
    for _ in range(3):
        values = (values[1:] + values[:-1]).sum(axis=0) / 2
    return values


def write_series(numbers):
    """Each has a megabyte of attributes, which only a scan reads."""
    return [write(f"s{n}.h5", {"f": formula(6, 5, 4) + n, "time": [n / 2],
                               **{f"f@{i}": np.zeros(4096) for i in range(32)}}) for n in numbers]


class Reading(Case):
    def test_a_subset_reads_little_and_other_filters_still_get_all(self):
        field = formula(100, 100, 100)
        path = write("subset.h5", {"f": field})
        for voi in (3, 20, 5, 30, 10, 14), (40, 60, 45, 55, 30, 36), (90, 99, 90, 99, 66, 70):
            reader = read(path)
            subset = simple.ExtractSubset(Input=reader, VOI=voi)
            used, found = counted(lambda: integrals(subset))
            self.assertLess(used.sum(), field.nbytes * (1.1 if IS_PORTABLE else 0.25))
            self.close(found["f"], [by_volume(field[tuple(slice(voi[2 * a], voi[2 * a + 1] + 1)
                                                          for a in (2, 1, 0))])])
            gradient = simple.Gradient(Input=subset, ScalarArray=["POINTS", "f"])
            self.close(integrals(gradient)["Gradient"],
                       np.diff(voi)[::2].prod() * np.array([[1, 10, 100]]))
            if voi[0] < 90:
                simple.Show(reader) if voi[0] == 3 else reader.UpdatePipeline(0)
                # The gradient's ghosts are counted too.
                self.assertGreaterEqual(reader.GetDataInformation().GetNumberOfCells(), 99 ** 3)
            self.close(integrals(reader)["f"], [by_volume(field)])
            subset.VOI = 0, 9, 0, 9, 90, 99
            self.close(integrals(subset)["f"], [by_volume(field[90:, :10, :10])])

    def test_a_filter_before_the_subset_gets_the_whole_field(self):
        reader = read(write("mean.h5", {"f": formula(30, 30, 30)}))
        excess = simple.PythonCalculator(Input=reader, Expression="max(f) - f", ArrayName="g")
        subset = simple.ExtractSubset(Input=excess, VOI=(0, 2, 0, 2, 0, 2))
        self.close(integrals(subset)["g"], [8 * (29 - 1) * 111])

    def test_steps_go_on_after_a_filter_is_gone(self):
        field = formula(6, 5, 4)
        reader = read(write("gone.h5", {f"Step#{n}/Block/f/0": field + n for n in range(4)}))
        for time, use in enumerate([lambda: simple.SaveData("gone.pvd", reader),
                                    lambda: servermanager.Fetch(reader),
                                    lambda: simple.Delete(simple.Slice(Input=reader))]):
            reader.UpdatePipeline(time)
            use()
            self.close(integrals(reader, time + 1)["f"], [by_volume(field + time + 1)])

    def test_a_wider_region_is_not_cropped_to_the_last(self):
        reader = read(write("region.h5", {"f": formula(30, 30, 30)}), Region=[0, 9, 0, 9, 0, 9])
        reader.UpdatePipeline()
        reader.Region = [0, -1, 0, -1, 0, -1]
        reader.UpdatePipeline()
        self.assertEqual(reader.GetDataInformation().GetNumberOfCells(), 29 ** 3)

    def test_a_series_is_dealt_over_the_ranks(self):
        paths = write_series(range(4 * RANKS))
        used, reader = counted(lambda: read(paths))
        self.assertEqual(times(reader), [n / 2 for n in range(4 * RANKS)])
        self.close(used / 2 ** 20, [4] * RANKS, 0.1)

        def change():
            reader.Centering = "Cells"
            return times(reader)
        self.assertLess(counted(change)[0].sum(), 2 ** 18)

        write("s1.h5", {"f": formula(6, 5, 4), "time": [0.75]})
        used, _ = counted(lambda: simple.ReloadFiles(reader))
        self.assertLess(used.sum(), 2 ** 18)
        self.assertEqual(times(reader)[:3], [0, 0.75, 1])
        self.close(integrals(reader, 1)["f"], [(formula(6, 5, 4) + 2).sum()])

    def test_rank_0_alone_is_asked_whether_it_can_read_a_file(self):
        path, = write_series([7])
        self.assertEqual(simple.OpenDataFile(os.path.abspath(path)).GetXMLName(), "HaloBlockReader")


main(globals())
