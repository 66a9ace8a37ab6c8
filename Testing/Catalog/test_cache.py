"""Chunks that hold several steps are decoded once, as far as the cache has room."""
import os

import numpy as np

from connection import RANKS
from harness import Case, Whole, main, read
from programs import run
from samples import dataset, write

STEPS = np.random.default_rng(0).integers(0, 1000, (24, 12, 64, 96), "i4")


def write_steps(values=STEPS, libver=None, **storage):
    return write("steps.h5", {"f": dataset(values, **storage), "time": np.arange(24.0)},
                 libver=libver)


class Cache(Case):
    def play(self, reader, order=range(24)):
        """Gives the bytes that were read and the chunks that were decoded."""
        costs = []
        for step in order:
            whole = Whole(reader, step=step)
            self.same(whole.points["f"], STEPS[step])
            costs += [(cost["bytes_read"], cost["chunks_decoded"]) for cost in whole.costs["f"]]
        return np.sum(costs, axis=0)

    def test_each_chunk_is_decoded_once_on_every_path(self):
        gzip = dict(compression="gzip", shuffle=True)
        for storage in (gzip, dict(gzip, dtype=">i4"), dict(scaleoffset=0),
                        dict(gzip, libver="latest", maxshape=(24, None, 64, 96))):
            with self.subTest(storage):
                reader = read(write_steps(chunks=(12, 5, 32, 40), **storage))
                self.assertEqual(self.play(reader)[1], 2 * 3 * 2 * 3)
                reader.reload()

    def test_the_file_is_read_once_in_either_direction(self):
        for storage in (dict(chunks=(12, 4, 32, 32), compression="gzip"),
                        dict(chunks=(12, 4, 32, 32)), dict(chunks=(12, 2, 4, 4))):
            with self.subTest(storage):
                reader = read(write_steps(**storage))
                self.assertLess(self.play(reader, range(23, -1, -1))[0],
                                1.3 * os.path.getsize("steps.h5"))
                reader.reload()

    def test_a_small_cache_saves_its_share(self):
        path = write_steps(chunks=(12, 4, 32, 32), compression="gzip")
        self.assertEqual(self.play(read(path, CacheSize=0))[1], 24 * 18)
        # A MiB holds five of the eighteen chunks that a step needs.
        self.assertEqual(self.play(read(path, CacheSize=1))[1], 24 * 18 - 22 * 5 * RANKS)

    def test_the_commands_follow_the_chunks(self):
        path = write_steps(chunks=(12, 5, 32, 40), compression="gzip")

        def bytes_read(*words):
            """A child's reads are added to ours when it ends."""
            def so_far():
                with open("/proc/self/io") as counts:
                    return int(counts.readline().split()[1])
            before = so_far()
            run("haloblock", *words)
            return so_far() - before
        start, size = bytes_read("info", path), os.path.getsize(path)
        self.assertLess(bytes_read("convert", path, "out.h5") - start, 1.3 * size)
        self.same(Whole(read("out.h5"), step=13).points["f"], STEPS[13])
        self.assertLess(bytes_read("profile", path, "--array", "f", "--axis", "z") - start,
                        1.3 * size / 2)


main()
