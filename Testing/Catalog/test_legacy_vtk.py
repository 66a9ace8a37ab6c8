"""Legacy VTK files, as simulation codes write them."""
import os
import pathlib

import numpy as np

from harness import Case, Whole, is_offered, main, read, times
from resaved import each_way, replace

F = np.fromfunction(lambda k, j, i: i + 10 * j + 100 * k, (4, 6, 8))


def write(path, *parts, title="a run", kind="STRUCTURED_POINTS", is_binary=True):
    """Each part is a heading or an array."""
    def encoded(part):
        if isinstance(part, str):
            return part.encode()
        return (np.asarray(part, ">f4").tobytes() if is_binary
                else " ".join(map(str, np.ravel(part))).encode())
    pathlib.Path(path).write_bytes(b"\n".join(map(encoded, [
        "# vtk DataFile Version 2.0", title, "BINARY" if is_binary else "ASCII", "DATASET " + kind,
        *parts])))
    return path


def cells(path, values=F, name="rho", origin=(0, 0, 0), spacing=1, before=(), **options):
    return write(path, *before, "DIMENSIONS %d %d %d" % tuple(np.add(values.shape[::-1], 1)),
                 "ORIGIN %e %e %e " % tuple(origin), "SPACING %e %e %e" % ((spacing,) * 3),
                 f"CELL_DATA {values.size} ", f"SCALARS {name} float", "LOOKUP_TABLE default",
                 values, **options)


class Runs(Case):
    def test_each_codes_time(self):
        for n, (options, time) in enumerate([
                (dict(title="CONSERVED vars at time= 6.000000e+02, level= 0, domain= 0"), 600),
                (dict(title="# Athena++ data at time=3.0e+14  cycle=3"), 3e14),
                (dict(before=["FIELD FieldData 2", "PERIODICITY 1 3 float", [0, 1, 0],
                              "TIME 1 1 float", [2.5]]), 2.5)]):
            self.assertEqual(times(read(cells(f"{n}.vtk", **options))), [time])

    def test_pluto_has_a_file_for_each_variable_and_lists_its_times(self):
        pathlib.Path("vtk.out").write_text("0 0.0 1e-4 0 multiple_files little rho prs\n"
                                           "1 2.5e-1 1e-3 99 multiple_files little rho prs\n")
        for step in 0, 1:
            for name, sign in ("rho", 1), ("prs", -1):
                cells(f"{name}.{step:04}.vtk", sign * F + step, name, title="PLUTO 4.4 VTK Data")
        reader = read("*.vtk")
        self.assertEqual(times(reader), [0, 0.25])
        found = Whole(reader, 0.25).cells
        self.same([found["rho"], found["prs"]], [F + 1, 1 - F])

    def test_athena_has_a_file_for_each_block(self):
        for step, n in np.ndindex(2, 4):
            x, y = 4 * (n % 2), 3 * (n // 2)
            os.makedirs(f"id{n}", exist_ok=True)
            cells(f"id{n}/run{f'-id{n}' * (n > 0)}.{step:04}.vtk", F[:, y:y + 3, x:x + 4] + step,
                  origin=np.array([x, y, 0]) / 7 - 1 / 3, spacing=1 / 7,
                  title=f"PRIMITIVE vars at time= {step / 2}, level= 0")
        self.same(Whole(read("id*/*.vtk"), 0.5).cells["rho"], F + 1)

    def test_text_is_parsed_only_where_it_is_needed(self):
        wide = np.arange(8 * 64 * 64.0).reshape(8, 64, 64)
        path = cells("run.vtk", wide, is_binary=False)
        self.same(Whole(read(path)).cells["rho"], wide)
        whole = Whole(read(path, Region=[0, -1, 0, -1, 3, 3], GhostLevels=0))
        self.same(whole.cells["rho"], wide[3:4])
        self.assertLess(max(cost["bytes_read"] for cost in whole.costs["rho"]),
                        os.path.getsize(path) / 4)

    def test_text_saved_in_other_ways(self):
        path = cells("run.vtk", is_binary=False)
        replace(path, b"SCALARS rho float", b"scalars rho FLOAT 1")
        replace(path, b" 10.0 ", b" 1.0D+01 ")
        for _ in each_way(path):
            self.same(Whole(read(path)).cells["rho"], F)

    def test_values_that_look_like_a_heading_and_counts_that_overflowed(self):
        odd = F.astype(">f4")
        odd.flat[:4] = np.frombuffer(b"\n \nSCALARS a int", ">f4")
        replace(cells("run.vtk", odd), b"CELL_DATA 192", b"CELL_DATA -2147483648")
        self.same(Whole(read("run.vtk")).cells["rho"], odd)

    def test_a_file_that_is_rewritten_is_not_read_at_its_old_places(self):
        reader = read(cells("run.vtk"))
        reader.describe()
        cells("run.vtk", title="a longer title")
        self.refused(reader, "reload")


class Damage(Case):
    def test_unstructured_files_are_left_to_paraview(self):
        path = write("mesh.vtk", "POINTS 1 float", [0, 0, 0], kind="POLYDATA")
        self.assertFalse(is_offered(path))
        self.refused(read(path), "POLYDATA", "ParaView's own")

    def test_each_fault_is_named(self):
        for is_binary in True, False:
            os.truncate(cells("cut.vtk", is_binary=is_binary), 400)
            self.refused(read("cut.vtk"), "truncated", "rho")
        for old, new, word in ((b"9 7 5", b"9 7 4", "heading"), (b"9 7 5", b"9 7 0", "limits"),
                               (b"9 7 5", b"2000000000 " * 3, "limit"), (b"float", b"quad", "quad"),
                               (b" 12.0", b" ****", "****"), (b"ASCII", b"TEXT", "third line")):
            with self.subTest(word):
                replace(cells("bad.vtk", is_binary=False), old, new)
                self.refused(read("bad.vtk"), word)


main()
