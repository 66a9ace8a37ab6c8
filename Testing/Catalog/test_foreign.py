"""Files from other people get no bytes from outside their folder, and open no pipe."""
import os
import pathlib
import unittest

import h5py
import numpy as np

import adios
from harness import Case, Whole, is_offered, main, read
from samples import F, dataset, write


def raw(*names):
    size = F.nbytes // len(names)
    return dataset(shape=F.shape, dtype="f8", external=[(name, 0, size) for name in names])


def virtual(source, name="f"):
    layout = h5py.VirtualLayout(F.shape, "f8")
    layout[:] = h5py.VirtualSource(source, name, F.shape)
    return lambda file, own: file.create_virtual_dataset(own, layout)


def numbered_planes(pattern):
    """A virtual dataset that takes a plane from each file, for as long as there are any."""
    def create(file, name):
        plane, endless = (1, *F.shape[1:]), h5py.h5s.UNLIMITED
        space = h5py.h5s.create_simple(plane, (endless, *plane[1:]))
        space.select_hyperslab((0, 0, 0), (endless, 1, 1), (1, 1, 1), plane)
        creation = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        creation.set_virtual(space, pattern.encode(), b"f", h5py.h5s.create_simple(plane))
        h5py.h5d.create(file.id, name.encode(), h5py.h5t.NATIVE_DOUBLE, space, creation)
    return create


def sidecar(text, form="Binary", path="shared/a.xmf"):
    values = (f'<DataItem Format="{form}" Precision="8" Dimensions="4 5 6">{text}</DataItem>'
              if form else f'<xi:include href="{text}"/>')
    pathlib.Path(path).write_text(
        '<Xdmf xmlns:xi="http://www.w3.org/2001/XInclude"><Domain><Grid>'
        '<Topology TopologyType="3DCoRectMesh" Dimensions="4 5 6"/>'
        f'<Attribute Name="f">{values}</Attribute></Grid></Domain></Xdmf>')
    return path


class Folders(Case):
    def setUp(self):
        for folder in "shared/below", "shared-not", "private":
            os.makedirs(folder)
            F.astype("f8").tofile(folder + "/f.raw")
        os.symlink("../private/f.raw", "shared/link.raw")
        os.symlink("../private", "shared/door")
        self.secret = os.path.realpath("private/f.raw")

    def needs_folder(self, path, folder="private", name="f.raw"):
        self.refused(read(path, DataFolders=[""]), f"/{folder}/{name}", "DataFolders")
        self.assertTrue(is_offered(path))
        self.same(Whole(read(path, DataFolders=["/nowhere", folder])).points["f"], F)

    def test_each_way_to_name_a_raw_file_elsewhere(self):
        for name in ("../private/f.raw", self.secret, "link.raw", "door/f.raw",
                     "below/../../private/f.raw", "door/../private/f.raw"):
            self.needs_folder(sidecar(name))
            self.needs_folder(write("shared/a.h5", {"f": raw(name)}))
        self.needs_folder(sidecar("../shared-not/f.raw"), "shared-not")

    def test_folders_below_are_allowed(self):
        os.symlink("shared", "alias")
        for name in "below/f.raw", "../shared/below/f.raw":
            for path in sidecar(name), write("shared/a.h5", {"f": raw(name)}):
                self.same(Whole(read(path.replace("shared", "alias"))).points["f"], F)

    def test_a_later_raw_file_counts_too(self):
        self.refused(read(write("shared/a.h5", {"f": raw("below/f.raw", self.secret)})),
                     "private/f.raw", "DataFolders")

    def test_raw_files_behind_other_files(self):
        write("shared/inner.h5", {"f": raw(self.secret)})
        write("shared/middle.h5", {"f": virtual("inner.h5")})
        for outer in (h5py.ExternalLink("inner.h5", "f"), virtual("inner.h5"), virtual("middle.h5"),
                      h5py.ExternalLink("middle.h5", "f")):
            self.needs_folder(write("shared/a.h5", {"f": outer}))
        self.needs_folder(sidecar("inner.h5:/f", "HDF"))

    def test_a_source_gets_nothing_from_the_working_folder(self):
        F.astype("f8").tofile("f.raw")
        F.astype("f8").tofile("shared/f.raw")
        write("shared/inner.h5", {"f": raw("f.raw")})
        self.refused(read(write("shared/a.h5", {"f": virtual("inner.h5")})), "DataFolders")

    def test_a_raw_file_that_becomes_a_link_after_the_scan(self):
        reader = read(write("shared/a.h5", {"f": raw("below/f.raw")}))
        reader.describe()
        os.remove("shared/below/f.raw")
        os.symlink(self.secret, "shared/below/f.raw")
        self.refused(reader, "private/f.raw", "DataFolders")

    def test_a_scale_behind_a_link(self):
        with h5py.File("shared/inner.h5", "w") as file:
            file["f"] = F
            file.create_dataset("x", (6,), "f8", external=[(self.secret, 0, 48)]).make_scale()
            file["f"].dims[2].attach_scale(file["x"])
        self.needs_folder(write("shared/a.h5", {"f": h5py.ExternalLink("inner.h5", "f")}))

    def test_includes(self):
        pathlib.Path("private/part.xml").write_text(
            '<DataItem Format="Binary" Precision="8" Dimensions="4 5 6">f.raw</DataItem>')
        for name in "../private/part.xml", "door/part.xml":
            self.needs_folder(sidecar(name, None), name="part.xml")

    def test_links_to_hdf5_files_are_followed_with_a_note(self):
        write("private/far.h5", {"f": F})
        write("shared/below/near.h5", {"f": F})
        for name, is_far in ("../private/far.h5", True), ("below/near.h5", False):
            for path in (write("shared/a.h5", {"f": h5py.ExternalLink(name, "f")}),
                         write("shared/b.h5", {"f": virtual(name)}), sidecar(name + ":/f", "HDF")):
                reader = read(path)
                whole = Whole(reader)
                self.same(whole.points["f"], F)
                self.assertEqual(whole.warnings, [])
                self.assertEqual("HDF5 files in" in whole.notes, is_far)
                self.assertEqual(os.path.realpath("private") in whole.notes, is_far)
                reader.reload()


class Pipes(Case):
    def setUp(self):
        os.mkdir("shared")
        os.mkfifo("shared/pipe")

    def test_each_way_to_name_one(self):
        write("shared/inner.h5", {"f": h5py.ExternalLink("pipe", "f")})
        for field in (h5py.ExternalLink("pipe", "f"), h5py.ExternalLink("inner.h5", "f"),
                      h5py.ExternalLink("/nowhere/pipe", "f"), virtual("pipe"), virtual("inner.h5"),
                      raw("pipe")):
            reader = read(write("shared/a.h5", {"f": field}))
            self.refused(reader, "pipe or device")
            reader.reload()
        for text, form in ("pipe", "Binary"), ("pipe:/f", "HDF"), ("pipe", None):
            self.refused(read(sidecar(text, form)), "pipe or device")

    @unittest.skipUnless("ADIOS2_LIBRARY" in os.environ, "built without ADIOS2")
    def test_in_a_bp_folder(self):
        adios.write("a.bp", {"f": F})
        os.rename("shared/pipe", "a.bp/data.0")
        self.refused(read("a.bp"), "data.0", "pipe or device")

    def test_among_numbered_sources(self):
        for number in range(4):
            write(f"shared/{number}.h5", {"f": F[number:number + 1]})
        path = write("shared/a.h5", {"f": numbered_planes("%b.h5")})
        self.same(Whole(read(path)).points["f"], np.array(F))
        os.rename("shared/pipe", "shared/2.h5")
        self.refused(read(path), "2.h5", "pipe or device")


main()
