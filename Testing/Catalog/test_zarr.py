"""Stores that zarr-python and xarray have written, through write_zarr.py."""
import json
import os
import pathlib
import shutil
import tarfile

import numpy as np

from cases import DATA
from extracts import PROJECTION, Image
from harness import Case, Whole, is_offered, main, read, times
from resaved import each_way, replace

F = np.fromfunction(lambda k, j, i: i + 10 * j + 100 * k, (5, 7, 9))


def store(name):
    shutil.rmtree(name, ignore_errors=True)
    with tarfile.open(DATA + "/zarr.tar.xz") as archive:
        archive.extractall(members=[own for own in archive if own.name.startswith("./" + name)])
    return name


class Values(Case):
    def test_each_codec(self):
        for version, count in (2, 7), (3, 9):
            path = store(f"codecs{version}.zarr")
            whole = Whole(read(path))
            part = Whole(read(path, Region=[1, 8, 2, 6, 0, 4], Stride=[3, 1, 2]))
            self.assertEqual((len(whole.points), whole.warnings), (count, []))
            for name in whole.points:
                with self.subTest(name, version=version):
                    self.same(whole.points[name], F)
                    self.same(part.points[name], F[::2, 2:, 1::3])
            for name, values in Image(read(path), PROJECTION, Fields=list(whole.points),
                                      Method=3).points.items():
                self.same(values[0], F[-1])

    def test_absent_chunks_hold_the_fill_value(self):
        for version in 2, 3:
            found = Whole(read(store(f"gaps{version}.zarr"))).points
            for name, fill in dict(nan=np.nan, half=-1.5, huge=2 ** 62 + 1, pair=(1, 2)).items():
                with self.subTest(name, version=version):
                    self.same(found[name][:2].reshape(2, 7, 9, -1)[..., 0], F[:2])
                    self.same(found[name][2:], np.broadcast_to(fill, found[name][2:].shape))

    def test_xarrays_conventions(self):
        for version in 2, 3:
            reader = read(store(f"xarray{version}.zarr"))
            self.assertEqual(times(reader), [0, 2])
            whole = Whole(reader, 2)
            for name in "f", "packed":
                self.same(whole.points[name], np.where(F == 11, np.nan, F + 1))
            self.same(whole.points["turned"], F)
            self.close([whole.origin, whole.spacing], [[1, 2, 3], [0.5, 0.25, 2]])
            self.assertEqual((list(whole.field["f/units"]), whole.warnings), (["K"], []))

    def test_an_image_and_its_coarser_copy(self):
        reader = read(store("cells.ome.zarr"))
        self.close(times(reader), [0, 0.1])
        whole = Whole(reader, step=1)
        self.same([whole.points["red"], whole.points["channel_1"]], [F + 2000, F + 3000])
        self.close([whole.origin, whole.spacing], [[1, 2, 3], [0.5, 0.25, 2]])
        reader.Preview = 5
        whole = Whole(reader)
        self.same(whole.points["red"], F[:, ::2, ::2] + 1)  # Its writer added 1 to that copy.
        self.close(whole.spacing, [1, 0.5, 2])
        self.same(Image(reader, PROJECTION, Fields="red", Method=3).points["red"][0], F[-1])

    def test_a_bare_array_by_any_of_its_names(self):
        for _ in each_way(store("f.zarr") + "/zarr.json"):
            for name in "f.zarr/", "f.zarr/zarr.json":
                self.assertTrue(is_offered(name))
                self.same(Whole(read(name)).points["f"], F)

    def test_a_vast_store_costs_only_what_is_read(self):
        path = pathlib.Path(store("gaps3.zarr"), "half/zarr.json")
        path.write_text(json.dumps(json.loads(path.read_text()) | dict(shape=[100000] * 3)))
        self.same(Whole(read(path, Preview=2)).points["half"].ravel(), [0] + [-1.5] * 7)


class Damage(Case):
    def test_a_codec_that_is_lacking(self):
        self.refused(read(store("delta.zarr")), "codec delta")
        replace(store("codecs3.zarr") + "/zstd/zarr.json", b'"zstd"', b'"zfp"')
        self.assertEqual(len(self.warned(read("codecs3.zarr"), "codec zfp").points), 8)

    def test_a_chunk_that_is_cut(self):
        for name in "zstd", "blosc", "gzip", "bare", "sharded", "first":
            with self.subTest(name):
                chunk = f"{store('codecs3.zarr')}/{name}/c/0/0/0"
                os.truncate(chunk, os.path.getsize(chunk) - 5)
                self.refused(read("codecs3.zarr"), f"{name}/c/0/0/0")

    def test_metadata_that_is_damaged_or_past_a_limit(self):
        for old, new, word in ((b'"shape"', b'shape', "JSON"), (b" 5,", b" 5e99,", "shape"),
                               (b" 5,", b" 999999999999999999,", "limit"),
                               (b" 4,", b" 400000000000,", "limit"), (b" 2,", b" 3,", "divide")):
            with self.subTest(word):
                replace(store("f.zarr") + "/zarr.json", old, new)
                self.refused(read("f.zarr"), word)

    def test_an_array_that_is_removed_gives_no_fill_values(self):
        reader = read(store("codecs2.zarr"))
        reader.describe()
        shutil.rmtree("codecs2.zarr/zlib")
        self.refused(reader, "zlib", "reload")

    def test_chunks_outside_the_store_need_data_folders(self):
        for name in "bare/c/1", "bare/c/1/1/1", "sharded/c/0/0/1":
            with self.subTest(name):
                moved = f"{store('codecs3.zarr')}/{name}"
                os.mkdir(folder := os.path.abspath(name.replace("/", "_")))
                os.symlink(shutil.move(moved, folder), moved)
                reader = read("codecs3.zarr")
                self.refused(reader, "DataFolders")
                reader.DataFolders = folder
                self.same(Whole(reader).points[name.split("/")[0]], F)


main()
