"""Files with one defect each, and files at and past the limits."""
import os
import zlib

import h5py
import numpy as np

from harness import Case, Whole, main, read
from samples import F, dataset, formula, write

FIELD = "Step#0/Block/f"


def with_last_chunk(change, **storage):
    """Only the ranks that need that chunk meet the defect."""
    def create(file, name):
        made = file.create_dataset(name, data=F, chunks=(2, 5, 3), **storage)
        made.id.write_direct_chunk((2, 0, 3), change(made.id.read_direct_chunk((2, 0, 3))[1]))
    return write("bad.h5", {"f": create})


def flip_a_byte(stored):
    return stored[:20] + bytes([stored[20] ^ 0x55]) + stored[21:]


class Defects(Case):
    def tearDown(self):
        self.same(Whole(read(write("good.h5", {"f": F}))).points["f"], F)

    def test_a_corrupt_chunk(self):
        for change in flip_a_byte, lambda stored: stored[:-9]:
            self.refused(read(with_last_chunk(change, compression="gzip")),
                         "bad.h5", "/f", "chunk at (2, 0, 3)", "gzip data is corrupt")

    def test_a_bad_checksum(self):
        path = with_last_chunk(flip_a_byte, fletcher32=True)
        self.refused(read(path), "bad.h5", "chunk at (2, 0, 3)", "checksum does not match")
        self.same(Whole(read(path, Region=[0, -1, 0, -1, 0, 1])).points["f"], F[:2])

    def test_a_chunk_that_inflates_to_the_wrong_size(self):
        for size in 0, 239, 241, 50000:
            path = with_last_chunk(lambda _: zlib.compress(bytes(size), 1), compression="gzip")
            self.refused(read(path), "bad.h5", "chunk at (2, 0, 3)", "not expand to 240 bytes")

    def test_attributes_of_the_wrong_type_or_length(self):
        for name in "__Origin__", "__Spacing__":
            for value in ("fine", [1.0, 2.0], np.ones(4), np.ones((3, 3)), h5py.Empty("f8"),
                          np.void(b"abc")):
                reader = read(write("bad.h5", {FIELD + "/0": F, f"{FIELD}@{name}": value}))
                self.refused(reader, "bad.h5", name + " is not three numbers", "OverrideGeometry")
        reader.OverrideGeometry = 1
        self.same(Whole(reader).points["f"], F)

    def test_spacing_that_is_zero_or_no_number(self):
        for bad in 0, np.nan, np.inf:
            for contents in ({FIELD + "/0": F, FIELD + "@__Spacing__": [1.0, bad, 1]},
                             {"f": F, "f@spacing": [1.0, bad, 1]}):
                self.refused(read(write("bad.h5", contents)), "bad.h5", "on y", "spacing")

    def test_components_of_different_sizes(self):
        path = write("bad.h5", {FIELD + "/0": F, FIELD + "/1": F, FIELD + "/2": F[1:]})
        self.refused(read(path), "bad.h5", "components differ in size", "(4, 5, 6)", "(3, 5, 6)")

    def reader_between_requests(self):
        reader = read(write("run.h5", {f"Step#{n}/Block/f/0": formula(20, 20, 20) + n
                                       for n in range(3)}))
        self.same(Whole(reader, 0).points["f"], formula(20, 20, 20))
        return reader

    def test_a_file_cut_short_between_requests(self):
        reader = self.reader_between_requests()
        os.truncate("run.h5", os.path.getsize("run.h5") - 8)
        self.refused(reader, "run.h5", "truncated", time=2)

    def test_a_file_overwritten_between_requests(self):
        for other in F, formula(20, 20, 20).astype("f4"):
            reader = self.reader_between_requests()
            write("run.h5", {"Step#1/Block/f/0": other})
            self.refused(reader, "run.h5", "has changed", "reload", time=1)
            self.refused(reader, "run.h5", "has changed", "reload", time=2)
            reader.reload()
            self.same(Whole(reader, 1).points["f"], other)

    def test_a_file_replaced_between_requests(self):
        other = {"Step#1/Block/f/0": -formula(20, 20, 20), "Step#1/Block/f@__Spacing__": [2] * 3}
        for name in "run.h5", "new.h5":
            reader = self.reader_between_requests()
            os.remove("run.h5")
            os.replace(write(name, other), "run.h5")
            self.refused(reader, "run.h5", "replaced", "reload", time=1)
            reader.reload()
            self.same(Whole(reader, 1).axes[0], 2 * np.arange(20))


class Limits(Case):
    def test_a_tiny_file_that_declares_too_much(self):
        for storage in dict(chunks=(64, 64, 64), compression="gzip"), {}:
            path = write("huge.h5", {"f": dataset(shape=(50000,) * 3, dtype="f4", fillvalue=7,
                                                  **storage)})
            reader = read(path)
            self.refused(reader, "huge.h5", "GiB", "Region", "Stride", "more ranks")
            reader.Region = [49990, -1, 100, 104, 0, 3]
            self.same(Whole(reader).points["f"], np.full((4, 5, 10), 7))

    def test_declared_size(self):
        path = write("vast.h5", {"f": dataset(shape=(2 ** 17,) * 3, dtype="u1", chunks=(8, 8, 8))})
        self.refused(read(path), "vast.h5", "limit of 2^50")

    def test_group_depth(self):
        self.same(Whole(read(write("deep.h5", {"g/" * 63 + "f": F}))).points["f"], F)
        self.refused(read(write("deep.h5", {"g/" * 64 + "f": F})), "deep.h5", "limit of 64")

    def test_dataset_count(self):
        def link_twice(file, name):
            for level in range(40):
                below = file[f"{level - 1}"] if level else file["f"]
                file.create_group(f"{level}").update(a=below, b=below)
        self.refused(read(write("many.h5", {"f": F, "links": link_twice})),
                     "many.h5", "limit of 1000000")


main()
