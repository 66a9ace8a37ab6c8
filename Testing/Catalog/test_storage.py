"""The ways in which HDF5 can store a dataset, or lead to one."""
import os

import h5py
import numpy as np

from harness import Case, Whole, main, read
from samples import F, dataset, write


def load(contents):
    return Whole(read(write("f.h5", contents)))


class Storage(Case):
    def test_links_and_a_user_block(self):
        write("other.h5", {"g": dataset(F + 1, chunks=(2, 2, 2))})
        path = write("f.h5", {"f": F, "far": h5py.ExternalLink("other.h5", "g"),
                              "soft": h5py.SoftLink("/f"),
                              "lost": h5py.SoftLink("/none"),
                              "loop/up": lambda file, name: file.__setitem__(name, file["/"])},
                     userblock_size=1024)
        whole = self.warned(read(path), "/lost", "leads nowhere")
        self.assertEqual(set(whole.points), {"f", "far", "soft"})
        self.same(whole.points["far"], F + 1)

    def test_unwritten_chunks_hold_the_fill_value(self):
        def partly(file, name):
            file.create_dataset(name, F.shape, "f4", chunks=(2, 5, 6), fillvalue=-9)[:2] = F[:2]
        self.same(load({"f": partly}).points["f"], np.where(F < 200, F, -9))

    def test_virtual_datasets(self):
        os.mkdir("parts")
        layout = h5py.VirtualLayout(F.shape, "f8")
        for half in 0, 1:
            write(f"parts/{half}.h5", {"g": F[2 * half:2 * half + 2]})
            layout[2 * half:2 * half + 2] = h5py.VirtualSource(f"{half}.h5", "g", (2, 5, 6))
        path = write("parts/all.h5",
                     {"f": lambda file, name: file.create_virtual_dataset(name, layout)})
        self.same(Whole(read(path)).points["f"], F)
        os.remove("parts/1.h5")
        self.refused(read(path), "all.h5", "1.h5", "missing")
        self.same(Whole(read(path, Region=[0, -1, 0, -1, 0, 1])).points["f"], F[:2])

    def test_a_virtual_dataset_through_a_symbolic_link(self):
        os.mkdir("parts")
        layout = h5py.VirtualLayout(F.shape, "f8")
        layout[:] = h5py.VirtualSource("source.h5", "g", F.shape)
        write("parts/source.h5", {"g": F})
        os.symlink(write("parts/all.h5", {
            "f": lambda file, name: file.create_virtual_dataset(name, layout)}), "link.h5")
        self.same(Whole(read("link.h5")).points["f"], F)

    def test_raw_files_lie_beside_their_file(self):
        os.mkdir("run")
        (-F).tofile("T.raw")
        F.tofile("run/T.raw")
        for name in "T.raw", "run/T.raw", os.path.abspath("run/T.raw"):
            reader = read(write("run/T.h5", {"f": dataset(
                shape=F.shape, dtype="f8", external=[(name, 0, h5py.h5f.UNLIMITED)])}))
            self.same(Whole(reader).points["f"], F)
            reader.reload()
        os.truncate("run/T.raw", 500)
        self.refused(reader, "T.raw", "truncated", "500 of 960")
        os.remove("run/T.raw")
        self.refused(read("run/T.h5"), "T.raw", "No such file")

    def test_scales_behind_external_links(self):
        with h5py.File("far.h5", "w") as file:
            file["f"], file["g"], file["across"] = F, -F, np.arange(6) ** 2
            file["across"].make_scale()
            for name in "fg":
                file[name].dims[2].attach_scale(file["across"])
        for names in ["f", "g"], ["f", "g", "across"]:
            reader = read(write("f.h5", {name: h5py.ExternalLink("far.h5", name)
                                         for name in names}))
            self.same(Whole(reader).axes[0], np.arange(6) ** 2)
            self.assertEqual(len(reader.meshes), 1)
            reader.reload()

    def test_a_long_attribute(self):
        path = write("f.h5", {"f": F}, libver="latest")
        with h5py.File(path, "a", libver="latest") as file:
            file.attrs["long"] = wanted = np.arange(2 ** 20 + 1).astype("i1")
        self.same(Whole(read(path)).field["long"], wanted)

    def test_files_in_parts_are_refused_by_name(self):
        for version in "earliest", "latest":
            with h5py.File("f%d.h5", "w", driver="family", memb_size=1024, libver=version) as file:
                file["f"] = F
            self.refused(read("f0.h5"), "family driver")
        with h5py.File("f", "w", driver="split") as file:
            file["f"] = F
        self.refused(read("f-m.h5"), "split or multi driver")


main()
