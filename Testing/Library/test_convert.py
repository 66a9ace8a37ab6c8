"""A copy never harms its original, is whole or absent, and knows where its fields lie."""
import csv
import json
import os
import pathlib

import h5py
import numpy as np

import adios
from cases import Case, main
from programs import run
from samples import write

K, J, X = np.indices((4, 5, 6), float)
U = X + 10 * J + 100 * K


def convert(*words, **options):
    return run("haloblock", "convert", *words, **options)


def contents():
    return {path: path.read_bytes() for path in pathlib.Path().rglob("*") if path.is_file()}


def sidecar(*items):
    fields = "".join(f'<Attribute Name="f{n}">{item}</Attribute>' for n, item in enumerate(items))
    pathlib.Path("a.xmf").write_text(
        '<Xdmf xmlns:xi="http://www.w3.org/2001/XInclude"><Domain><Grid>'
        '<Topology TopologyType="3DCoRectMesh" Dimensions="4 5 6"/>'
        '<Geometry GeometryType="ORIGIN_DXDYDZ"><DataItem Dimensions="3">0 0 0</DataItem>'
        f'<DataItem Dimensions="3">1 1 1</DataItem></Geometry>{fields}</Grid></Domain></Xdmf>')


def item(kind, source):
    return f'<DataItem Dimensions="4 5 6" Precision="8" Format="{kind}">{source}</DataItem>'


class Refusals(Case):
    def refused(self, reason, *words, ranks=1):
        before = contents()
        self.assertIn(reason, convert(*words, "--overwrite", status=1, ranks=ranks).stderr)
        self.assertEqual(contents(), before)

    def kept(self, source, *inputs, ranks=1):
        for path in inputs:
            with self.subTest(path):
                self.refused("its own input", source, path, ranks=ranks)

    def test_a_named_file_by_any_path(self):
        write("s0.h5", {"u": U, "particles/x": np.arange(100.0)})
        write("s1.h5", {"u": U})
        os.symlink("s0.h5", "soft.h5")
        os.link("s0.h5", "hard.h5")
        os.symlink(".", "here")
        self.kept("s0.h5", "s0.h5", "soft.h5", "hard.h5", "here/s0.h5")
        self.kept("soft.h5", "s0.h5")
        self.kept("s?.h5", "s1.h5", ranks=3)

    def test_a_tile_that_was_not_named(self):
        for n in 0, 1:
            write(f"t.{n:04}", {
                "u": U[0], "x": X[0, 0] + 6 * n, "y": J[0, :, 0], "@NumFilesInSet": 2,
                "x@domain_decomposition": [1, 12, 6 * n + 1, 6 * n + 6]})
            with h5py.File(f"t.{n:04}", "a") as file:
                for axis, name in enumerate("yx"):
                    file[name].make_scale(name)
                    file["u"].dims[axis].attach_scale(file[name])
        self.kept("t.0000", "t.0001")

    def test_the_files_of_a_sidecar(self):
        write("heavy.h5", {"u": U})
        U.tofile("values.bin")
        pathlib.Path("part.xml").write_text(item("HDF", "heavy.h5:/u"))
        sidecar(item("Binary", "values.bin"), '<xi:include href="part.xml"/>')
        self.kept("a.xmf", "a.xmf", "heavy.h5", "values.bin", "part.xml")

    def test_the_files_behind_an_hdf5_file(self):
        for name in "end", "source":
            write(name + ".h5", {"u": U})
        for name, source in ("inner", "source"), ("a", "inner"):
            layout = h5py.VirtualLayout(U.shape, U.dtype)
            layout[:] = h5py.VirtualSource(source + ".h5", "u", U.shape)
            with h5py.File(name + ".h5", "w") as file:
                file.create_virtual_dataset("u", layout)
        with h5py.File("middle.h5", "w") as file:
            file["u"] = h5py.ExternalLink("end.h5", "u")
        U.tofile("values.bin")
        with h5py.File("a.h5", "a") as file:
            file["v"] = h5py.ExternalLink("middle.h5", "u")
            file.create_dataset("w", U.shape, U.dtype, external=[("values.bin", 0, U.nbytes)])
        self.kept("a.h5", "end.h5", "middle.h5", "inner.h5", "source.h5", "values.bin")
        self.kept("a.h5", "source.h5", ranks=3)

    @adios.needs_adios2
    def test_a_member_of_a_bp_folder(self):
        adios.write("a.bp", {"u": adios.in_blocks(U, 4, 5, 6)})
        os.symlink("a.bp/data.0", "link.h5")
        self.kept("a.bp", "a.bp/md.0", "link.h5")

    def test_the_name_of_another_format(self):
        write("a.h5", {"u": U})
        for name in "copy.nc", "copy.BP", "copy.vtkhdf":
            self.refused("end its name in .h5", "a.h5", name)

    def test_a_file_that_cannot_be_read(self):
        for t in range(3):
            write(f"s{t}.h5", {"u": U + t, "@time": t})
        os.truncate("s1.h5", 900)
        self.refused("not be whole", "s*.h5", "all.h5", ranks=3)
        write("all.h5", {"old": U})
        self.refused("not be whole", "s*.h5", "all.h5", "--array=u")

    def test_a_step_that_cannot_be_read(self):
        write("a.h5", {"step_0/u": U, "step_2/u": U})
        with h5py.File("a.h5", "a") as file:
            file["step_1"] = h5py.ExternalLink("gone.h5", "/")
        self.refused("step_1", "a.h5", "b.h5")
        self.refused("not be whole", "a.h5", "b.h5", "--array=u")

    def test_a_field_that_cannot_be_read_matters_if_it_is_asked_for(self):
        write("a.h5", {"step_0/u": U, "step_0/v": U, "step_1/u": U + 1})
        with h5py.File("a.h5", "a") as file:
            file["step_1/v"] = h5py.ExternalLink("gone.h5", "v")
        self.refused("not be whole", "a.h5", "b.h5")
        self.refused("not be whole", "a.h5", "b.h5", "--array=v")
        convert("a.h5", "b.h5", "--array=u")
        with h5py.File("b.h5") as file:
            self.same(file["Step#1/Block/u/0"], U + 1)

    def test_a_heavy_file_that_is_gone(self):
        write("heavy.h5", {"u": U})
        sidecar(item("HDF", "heavy.h5:/u"), item("HDF", "gone.h5:/u"))
        self.refused("gone.h5", "a.xmf", "b.h5")
        convert("a.xmf", "b.h5", "--array=f0")


class Staggering(Case):
    """Each field holds its own true x, so collocating must give the x of the common mesh."""

    def collocated(self, source, *words, ranks=1):
        convert(source, "b.h5", "--overwrite", *words, ranks=ranks)
        self.assertIn("staggered", run("haloblock", "info", "b.h5").stdout)
        convert("b.h5", "c.h5", "--overwrite", "--collocate", ranks=ranks)
        self.assertNotIn("staggered", run("haloblock", "info", "c.h5").stdout)
        info = json.loads(run("haloblock", "info", "--json", "c.h5").stdout)
        self.assertEqual(len(info["grids"]), 1)
        with h5py.File("c.h5") as file:
            return {f"{name}/{c}": field[c][:] for name, field in file["Step#0/Block"].items()
                    for c in field}

    def test_stated_positions(self):
        with h5py.File("a.h5", "w") as file:
            file.attrs.update(openPMD="1.1.0", basePath="/data/%T/", meshesPath="meshes/")
            record = file.create_group("data/0/meshes/E")
            record.attrs.update(geometry="cartesian", dataOrder="C", gridSpacing=[1.0] * 3,
                                axisLabels=np.array(list("zyx"), "S1"), gridGlobalOffset=[0.0] * 3)
            for name, position in zip("xyz", np.eye(3)[::-1] / 2):
                record[name] = X + position[2]
                record[name].attrs["position"] = position
        for ranks, stride in (1, 1), (3, 1), (1, 2):
            found = self.collocated("a.h5", f"--stride={stride},1,1", ranks=ranks)
            for c in range(3):
                self.same(found[f"E/{c}"][..., 1:], X[..., ::stride][..., 1:])

    def test_fields_on_faces(self):
        faces = {"bx": np.indices((4, 5, 7))[2] - 0.5, "by": np.indices((4, 6, 6))[2] * 1.0,
                 "bz": np.indices((5, 5, 6))[2] * 1.0}
        for fields in faces, {**faces, "rho": X}, {"b/" + k[1]: v for k, v in faces.items()}:
            found = self.collocated(write("a.h5", fields))
            self.assertEqual(len(found), len(fields))
            for values in found.values():
                self.same(values, X)

    def test_dimensions_of_faces(self):
        for centres, faces in ((X[0, 0], np.arange(7) - 0.5), (X[0, 0], np.arange(6) + 0.5),
                               (X[0, 0, ::-1], np.arange(6)[::-1] + 0.5),
                               (X[0, 0, ::-1], np.arange(7)[::-1] - 0.5)):
            with h5py.File("a.h5", "w") as file:
                for name, values in ("y", J[0, :, 0]), ("xh", centres), ("xq", faces):
                    file[name] = values
                    file[name].make_scale(name)
                    file[name].attrs["axis"] = name[0].upper()
                for name, along in ("h", "xh"), ("t", "xh"), ("u", "xq"):
                    file[name] = np.tile(file[along], (5, 1))
                    for axis, scale in enumerate(("y", along)):
                        file[name].dims[axis].attach_scale(file[scale])
            self.same(self.collocated("a.h5")["u/0"][0, :, 1:], X[0, :, 1:])


class Latitudes(Case):
    def test_a_copy_is_weighed_by_area_too(self):
        latitudes = np.array([-10.0, 10, 30, 50, 70])
        with h5py.File("a.h5", "w") as file:
            file["u"] = J
            file["lat"] = latitudes
            file["lat"].make_scale("lat")
            file["lat"].attrs["units"] = "degrees_north"
            file["u"].dims[1].attach_scale(file["lat"])
        convert("a.h5", "b.h5")
        printed = run("haloblock", "profile", "b.h5", "--array=u", "--axis=z").stdout
        self.close(float(next(csv.DictReader(printed.splitlines()))["u_mean"]),
                   np.average(range(5), weights=np.cos(np.radians(latitudes))))


main()
