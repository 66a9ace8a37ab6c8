"""BP files that ADIOS2 itself writes."""
import os
import pathlib
import shutil

import numpy as np

import adios
from adios import Blocks, LocalArrays, LocalValues, in_blocks, needs_adios2
from connection import RANKS
from harness import Case, Whole, is_offered, main, read, times
from samples import F, formula


def write(name, *steps, **options):
    adios.write(name, *steps, **options)
    return os.path.abspath(name)


class AnyVersion:
    def write(self, *steps, **options):
        name = f"{self._testMethodName}_{self.version}.bp"
        return write(name, *steps, version=self.version, **options)

    def test_the_four_shapes(self):
        writers = 1 if self.version == 5 else 3  # BP5 keeps one local value for each process.
        reader = read(self.write(*(
            {"f": in_blocks(F + n, 3, 2, 4), "time": n / 4, "title": f"Wärme {n}" * 2000,
             "load": LocalValues([n, 7, 9][:writers]), "host": LocalValues(["a", "bb"][:writers]),
             "ids": LocalArrays([np.arange(3), np.arange(5)]), "@f/unit": "K", "@code": "heat"}
            for n in range(3))))
        self.assertEqual(times(reader), [0, 0.25, 0.5])
        for n in 2, 0, 1:
            whole = Whole(reader, n / 4)
            self.assertEqual(list(whole.points), ["f"])
            self.same(whole.points["f"], F + n)
            self.same(whole.field["load"], [n, 7, 9][:writers])
            self.assertEqual([whole.field[name] for name in ("title", "host", "f/unit", "code")],
                             [[f"Wärme {n}" * 2000], ["a", "bb"][:writers], ["K"], ["heat"]])
            self.assertRegex(whole.notes, r"\bids\b.*local array")

    def test_a_variable_that_skips_a_step_or_grows(self):
        larger = formula(7, 6, 5)
        reader = read(self.write({"f": F, "g": -F, "n": 1}, {"f": F + 1},
                                 {"f": larger, "g": -larger, "n": 3}))
        self.same(Whole(reader, 2).points["g"], -larger)
        whole = Whole(reader, 1)
        self.same(whole.points["f"], F + 1)
        self.assertNotIn("g", whole.points)
        self.assertNotIn("n", whole.field)

    def test_a_local_array_with_an_empty_first_block_is_no_value(self):
        whole = Whole(read(self.write({"f": F, "ids": LocalArrays([np.arange(0), np.arange(2)])})))
        self.assertNotIn("ids", whole.field)
        self.assertIn("local array", whole.notes)

    def test_no_gaps_between_eight_blocks(self):
        path = self.write({"f": in_blocks(formula(8, 8, 8), 4, 4, 4)})
        self.same(Whole(read(path)).points["f"], formula(8, 8, 8))
        self.same(Whole(read(path, Centering="Cells")).cells["f"], formula(8, 8, 8))

    def test_types(self):
        kinds = {kind: (F % 100).astype(kind) for kind in adios.TYPES}
        kinds["c8"] += 2j * F
        points = Whole(read(self.write({"as_" + k + "_": v for k, v in kinds.items()}))).points
        for kind, values in kinds.items():
            wanted = np.stack([values.real, values.imag], -1) if kind[0] == "c" else values
            self.same(points[f"as_{kind}_"], wanted)
            self.assertEqual(points[f"as_{kind}_"].dtype, "f8" if kind == "g" else wanted.dtype)

    def test_region_stride_and_axis_order(self):
        values = formula(13, 11, 9)
        path = self.write({"f": in_blocks(values, 4, 5, 6)})
        whole = Whole(read(path, Region=[1, 11, 0, -1, 2, 8], Stride=[2, 3, 1], GhostLevels=2))
        self.same(whole.points["f"], values[2:9, ::3, 1:12:2])
        self.same(Whole(read(path, AxisOrder="xyz", Distribution="Cyclic")).points["f"], values.T)

    def test_compressed_blocks(self):
        values = formula(40, 30, 20)
        path = self.write({"f": in_blocks(values, 10, 15, 40)}, operator=b"bzip2")
        self.same(Whole(read(path)).points["f"], values)

    def test_a_hole_is_an_error_and_the_rest_can_be_read(self):
        overlapping = Blocks(F.shape, *[((0, 0, 0), F[:, :, :4])] * 2)
        reader = read(self.write({"f": overlapping}))
        self.refused(reader, "/f", "no block")
        reader.Region = [0, 3, 0, -1, 0, -1]
        self.same(Whole(reader).points["f"], F[:, :, :4])

    def test_a_column_major_writer(self):
        as_in_fortran = Blocks((6, 5, 4), *(((0, 0, k), F[k:k + 2].reshape(6, 5, 2))
                                            for k in (0, 2)))
        whole = Whole(read(self.write({"f": as_in_fortran}, column_major=True)))
        self.same(whole.points["f"], F)

    def test_damage(self):
        good = self.write(*({"f": in_blocks(formula(20, 20, 20) + n, 10, 20, 20), "time": n}
                            for n in range(2)))
        members = {3: ["", ".dir/bad.bp.0"], 4: ["/data.0", "/md.0", "/md.idx"],
                   5: ["/data.0", "/md.0", "/md.idx", "/mmd.0"]}[self.version]
        harms = [os.remove, lambda path: os.truncate(path, 90)]
        noise = [lambda path: path.write_bytes(path.read_bytes()[:64] + np.random.default_rng(
            1).bytes(path.stat().st_size - 64))]
        for member in members:
            for harm in harms + noise * (not member.endswith(("data.0", "bp.0"))):
                copy_with_harm(good, member, harm)
                self.refused(read("bad.bp"), "bad.bp")
        self.same(Whole(read(good), 0).points["f"], formula(20, 20, 20))


def copy_with_harm(good, member, harm):
    for old in pathlib.Path().glob("bad.bp*"):
        shutil.rmtree(old) if old.is_dir() else old.unlink()
    if os.path.isdir(good):
        shutil.copytree(good, "bad.bp")
    else:
        os.mkdir("bad.bp.dir")
        shutil.copy(good, "bad.bp")
        shutil.copy(f"{good}.dir/{os.path.basename(good)}.0", "bad.bp.dir/bad.bp.0")
    harm(pathlib.Path("bad.bp" + member))


@needs_adios2
class Version3(AnyVersion, Case):
    version = 3


@needs_adios2
class Version4(AnyVersion, Case):
    version = 4


@needs_adios2
class Version5(AnyVersion, Case):
    version = 5


@needs_adios2
class Meaning(Case):
    def test_the_folder_or_its_index(self):
        path = write("named.bp5", {"f": F})
        for name in path, path + "/", path + "/md.idx":
            self.assertTrue(is_offered(name))
            self.same(Whole(read(name)).points["f"], F)

    def test_a_foreign_folder(self):
        os.mkdir("foreign.bp")
        self.refused(read("foreign.bp"), "foreign.bp", "no md.idx")
        self.assertFalse(is_offered("foreign.bp"))

    def test_cuts_follow_the_writers_blocks(self):
        path = write("cuts.bp", {"f": in_blocks(formula(4, 4, 62), 22, 4, 4)})
        blocks = Whole(read(path, Centering="Cells", GhostLevels=0)).blocks
        self.assertEqual([block["points"][2] for block in blocks], [0, 22, 44][:RANKS])

    def test_fides_uniform(self):
        reader = read(write("uniform.bp", *(
            {"u": F, "c": F[1:, 1:, 1:], "step": 10 * n, "@Fides_Data_Model": "uniform",
             "@Fides_Origin": [1.0, 2, 3], "@Fides_Spacing": [0.5, 0.25, 2],
             "@Fides_Dimension_Variable": "u", "@Fides_Time_Variable": "step",
             "@Fides_Variable_List": ["u", "c"],
             "@Fides_Variable_Associations": ["points", "cell_set"]} for n in (1, 2))))
        self.assertEqual(times(reader), [10, 20])
        whole = Whole(reader, 20)
        self.same(whole.cells["c"], F[1:, 1:, 1:])
        self.same(whole.axes[0], 1 + 0.5 * np.arange(6))
        self.same(whole.axes[2], 3 + 2 * np.arange(4))

    def test_fides_coordinates_from_the_first_step(self):
        lists = {name: np.arange(n) ** 2.0 for name, n in (("a", 6), ("b", 5), ("c", 4))}
        named = {f"@Fides_{axis}_Variable": name for axis, name in zip("XYZ", lists)}
        whole = Whole(read(write("uneven.bp", {"f": F, **lists, **named}, {"f": 2 * F})), 1)
        self.same(whole.points["f"], 2 * F)
        for got, wanted in zip(whole.axes, lists.values()):
            self.same(got, wanted)

    def test_openpmd_with_a_group_for_each_iteration(self):
        def iteration(n):
            mesh = f"/data/{n}/meshes/rho"
            return {"@/openPMD": "1.1.0", "@/basePath": "/data/%T/", "@/meshesPath": "meshes/",
                    f"@/data/{n}/time": n / 2, f"@/data/{n}/timeUnitSI": 2.0, mesh: F + n,
                    f"@{mesh}/axisLabels": ["x", "y", "z"], f"@{mesh}/dataOrder": "C",
                    f"@{mesh}/geometry": "cartesian", f"@{mesh}/gridSpacing": [1.0, 2, 3],
                    f"@{mesh}/gridGlobalOffset": [5.0, 6, 7], f"@{mesh}/gridUnitSI": 10.0,
                    f"@{mesh}/unitSI": 2.0, f"@{mesh}/position": [0.0, 0, 0]}
        for version in 4, 5:
            reader = read(write(f"pmd{version}.bp", iteration(100), iteration(200),
                                version=version))
            self.assertEqual(times(reader), [100, 200])
            whole = Whole(reader, 200)
            self.same(whole.points["rho"], 2 * (F + 200).T)
            self.close(whole.axes[2], 70 + 30 * np.arange(6))

    def test_a_series_with_time_attributes(self):
        reader = read([write(f"out.{n}.bp", {"f": F + n, "@time": n / 2}) for n in (10, 9)])
        self.assertEqual(times(reader), [4.5, 5])
        self.same(Whole(reader, 5).points["f"], F + 10)

    def test_reloading_finds_a_running_writers_steps(self):
        for version in 4, 5:
            writer = adios.Writer(f"live{version}.bp", version=version)
            writer.step({"f": F, "time": 1})
            reader = read(f"live{version}.bp")
            self.same(Whole(reader).points["f"], F)
            writer.step({"f": 2 * F, "time": 2})
            reader.reload()
            self.assertEqual(times(reader), [1, 2])
            whole = Whole(reader, 2)
            self.same(whole.points["f"], 2 * F)
            self.assertEqual(whole.warnings, [])
            writer.close()


main()
