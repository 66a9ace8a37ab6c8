"""The reader's arrays give the ranges that VTK's own arrays give, and never a stale one."""
import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import VTK_DOUBLE, vtkDataArray

from harness import IS_PORTABLE, RANKS, Case, main, output, read, write
from samples import F, formula

KINDS = "i1 u1 i2 u2 i4 u4 i8 u8 f4 f8".split()


def draw(random, kind, shape):
    if kind[0] != "f":
        limits = np.iinfo(kind)
        return random.integers(limits.min, limits.max, shape, kind, endpoint=True)
    values = (random.standard_normal(shape) * 10.0 ** random.integers(-3, 9)).astype(kind)
    for special in np.nan, np.inf, -np.inf, -0.0, np.finfo(kind).max:
        values[random.random(shape) < random.choice([0, 0, 0.0005, 0.3])] = special
    return values


def ranges_of(data, name):
    array, found = data.GetArray(name), []
    for component in range(-1, array.GetNumberOfComponents()):
        found += [array.GetRange(component), array.GetFiniteRange(component)]
        for ask in data.GetRange, data.GetFiniteRange:  # These pass over ghosts.
            found.append([0.0, 0.0])
            ask(name, found[-1], component)
    return found


def plain_copy(data):
    """New arrays of VTK's own, which have no range yet."""
    copy = data.NewInstance()
    copy.SetGhostsToSkip(data.GetGhostsToSkip())
    for array in map(data.GetArray, range(data.GetNumberOfArrays())):
        # VTK 9.6 squares integers in their own type, so their magnitudes overflow.
        is_whole = vtk_to_numpy(array).dtype.kind != "f" and array.GetNumberOfComponents() > 1
        is_widened = is_whole and not IS_PORTABLE  # Its ranges are VTK's.
        plain = vtkDataArray.CreateDataArray(VTK_DOUBLE if is_widened else array.GetDataType())
        plain.UnRegister(None)
        plain.SetName(array.GetName())
        plain.SetNumberOfComponents(array.GetNumberOfComponents())
        plain.SetNumberOfTuples(array.GetNumberOfTuples())
        vtk_to_numpy(plain)[...] = vtk_to_numpy(array)
        copy.AddArray(plain)
    return copy


class Ranges(Case):
    def check(self, data):
        wanted = plain_copy(data)
        for name in map(data.GetArrayName, range(data.GetNumberOfArrays())):
            kind = vtk_to_numpy(data.GetArray(name)).dtype
            if kind.kind == "f":
                self.assertEqual(data.GetArray(name).GetClassName(),
                                 wanted.GetArray(name).GetClassName())
            np.testing.assert_array_equal(ranges_of(data, name), ranges_of(wanted, name), name)

    def test_every_type_with_nan_infinities_and_ghosts(self):
        random = np.random.default_rng(11)
        for shape, centering in ((5, 6, 70), "Points"), ((40, 7, 5), "Cells"):
            contents = {f"{kind}_{n}_{trial}": draw(random, kind, shape + (n,)) for kind in KINDS
                        for n in (1, 2, 3, 4, 9) for trial in range(3 if "f" in kind else 1)}
            for special in np.nan, np.inf, -np.inf:
                contents[f"only {special}"] = np.full(shape + (2,), special, "f4")
            reader = read(write("f.h5", contents), AxisOrder="zyxc", Centering=centering,
                          GhostLevels=2)
            reader.UpdatePipeline()
            data = output(reader).GetAttributes(int(centering == "Cells"))
            self.assertEqual(data.GetNumberOfArrays(), len(contents) + (RANKS > 1))
            self.check(data)
            data.SetGhostsToSkip(1)
            data.Modified()
            self.check(data)

    def test_an_array_that_threads_share(self):
        values = np.random.default_rng(12).standard_normal((130, 90, 80), "f4")
        reader = read(write("f.h5", {"f": values}), GhostLevels=1, Threads=3)
        reader.UpdatePipeline()
        output(reader).GetPointData().SetGhostsToSkip(1)
        self.check(output(reader).GetPointData())

    def test_modified_values_and_marks(self):
        reader = read(write("f.h5", {"f": formula(9, 8, 12)}), GhostLevels=1)
        reader.UpdatePipeline()
        data = output(reader).GetPointData()
        data.SetGhostsToSkip(0xff)
        for name, value in ("f", -5), ("vtkGhostType", 2), ("f", np.inf):
            self.check(data)
            if data.HasArray(name):
                vtk_to_numpy(data.GetArray(name))[:100] = value
                data.GetArray(name).Modified()
        data.GetArray("f").InsertNextValue(-7)
        data.GetArray("f").Modified()
        self.assertEqual(data.GetArray("f").GetRange(), (-7, np.inf))

    def test_copies_have_ranges_of_their_own(self):
        reader = read(write("f.h5", {"f": F}))
        reader.UpdatePipeline()
        array = output(reader).GetPointData().GetArray("f")
        copy = array.NewInstance()
        copy.DeepCopy(array)
        copy.Fill(3)
        copy.Modified()
        self.assertEqual(copy.GetFiniteRange(), (3, 3))
        for source in (simple.ExtractSubset(Input=reader, VOI=[1, 3, 0, 4, 0, 3]),
                       simple.Threshold(Input=reader, LowerThreshold=100, UpperThreshold=300)):
            source.UpdatePipeline()
            self.check(output(source).GetPointData())

    def test_an_execution_that_changes_nothing_keeps_the_arrays(self):
        reader = read(write("f.h5", {f"Step#{n}/Block/{name}/0": formula(9, 8, 12) + n
                                     for n in (0, 1) for name in "fg"}), GhostLevels=1)

        def state(time):
            reader.GetClientSideObject().Modified()
            reader.SMProxy.MarkDirty(None)
            reader.UpdatePipeline(time)
            data = output(reader).GetPointData()
            self.check(data)
            return {data.GetArrayName(i): data.GetArray(i).GetMTime()
                    for i in range(data.GetNumberOfArrays())}
        first = state(0)
        self.assertEqual(state(0.25), first)
        reader.Arrays = ["f"]
        self.assertEqual(state(0)["f"], first["f"])
        later = state(1)
        self.assertGreater(later["f"], first["f"])
        self.assertEqual(later.get("vtkGhostType"), first.get("vtkGhostType"))


main(globals())
