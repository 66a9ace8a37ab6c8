"""Files with a wrong number or a wrong byte in them are read or refused, and never crash."""
import os
import pathlib

import h5py
import numpy as np

import refined
from harness import Case, Refusal, Whole, is_offered, main, read, times
from samples import F, dataset, write

WRONG = [0, -1, 1, 2, 3, 7, 2 ** 20, 2 ** 31 - 1, -2 ** 31, 1e300, np.nan, np.inf]
TREE = refined.Tree((2, 1, 1), (2, 2, 2), refines=lambda level, low, high: level < 1 and low[0] < 0)


def bent(path, tree):
    k, j, i = np.indices(F.shape, float)
    return write(path, dict(f=F, x=i + np.sin(j), y=j, z=k * (1 + i)))


def damage(path, random):
    """Changes one number of a dataset or an attribute, or drops its last row."""
    with h5py.File(path, "a") as file:
        objects = [file]
        file.visititems(lambda _, found: objects.append(found))
        places = [(one.attrs, name) for one in objects for name in one.attrs]
        places += [(file, one.name) for one in objects if isinstance(one, h5py.Dataset)]
        holder, name = places[random.integers(len(places))]
        values = np.array(holder[name])
        numbers = values[random.choice(values.dtype.names)] if values.dtype.names else values
        if numbers.dtype.kind not in "iuf":
            return
        if values.ndim and random.random() < 0.2:
            values = values[:-1]
        else:
            with np.errstate(all="ignore"):
                numbers.flat[random.integers(numbers.size)] = np.array(random.choice(WRONG)).astype(
                    numbers.dtype)
        del holder[name]
        holder[name] = values


def outcome(reader, name):
    try:
        reader.describe()
        reader.request("read", step=0)
        return "read"
    except Refusal as refusal:
        assert name in str(refusal), refusal
        return "refused"
    finally:
        reader.reload()


class Damage(Case):
    def test_each_layout(self):
        random, outcomes = np.random.default_rng(0), set()
        for writer in (refined.flash, refined.athena, refined.parthenon, refined.amrex,
                       refined.vtkhdf, bent) * 40:
            path = writer("damaged.h5", TREE)
            damage(path, random)
            reader = read(path, Level=int(random.integers(-1, 2)), Region=[0, 5, 0, 5, 0, 5],
                          Periodic=random.integers(0, 2, 3),
                          CoordinateSystem=random.choice(["Auto", "Spherical", "Globe"]))
            outcomes.add(outcome(reader, "damaged.h5"))
        self.assertEqual(outcomes, {"read", "refused"})


def with_text(path, time=0.0):
    """Its text lies in a global heap, which HDF5 does not check."""
    with h5py.File(path, "w") as file:
        file.attrs["time"] = time
        file.create_dataset("f", data=F + time).attrs["units"] = "K"
    return pathlib.Path(path).read_bytes()


def flipped(path, contents, place, bits=0xff):
    changed = bytearray(contents)
    changed[place] ^= bits
    pathlib.Path(path).write_bytes(changed)
    return path


class WrongBytes(Case):
    def test_a_file_that_ends_or_stalls_hdf5_is_left_out(self):
        """Which of these do so depends on HDF5's release; in 1.10 the one spins for ever."""
        good = with_text("s0.h5")
        with_text("s3.h5", 3.0)
        heap = good.index(b"GCOL")
        reader = read(["s0.h5", flipped("s1.h5", good, heap + 27),
                       flipped("s2.h5", good, heap + 48), "s3.h5"])
        whole = Whole(reader, 3)
        self.same(whole.points["f"], F + 3)
        self.assertEqual(times(reader), [0, 3])
        self.assertEqual(len(whole.warnings), 2)
        for name, warning in zip(("s1.h5", "s2.h5"), whole.warnings):
            self.assertRegex(warning, f"^Left out .*{name}")
        self.refused(read("s1.h5"), "s1.h5")
        self.assertFalse(is_offered("s1.h5"))

    def test_a_wrong_size_of_a_number(self):
        write("good.h5", {"f": F, "n": dataset(F.astype("<i2"), chunks=(2, 5, 6))})
        good = pathlib.Path("good.h5").read_bytes()
        signed_short = bytes([0x10, 8, 0, 0, 2, 0, 0, 0])
        path = flipped("bad.h5", good, good.index(signed_short) + 5, 0x80)
        self.same(self.warned(read(path), "Left out /n").points["f"], F)

    def test_a_wrong_shape_of_a_chunk(self):
        write("good.h5", {"n": dataset(F.astype("<i2"), chunks=(2, 5, 6), scaleoffset=0)})
        good = pathlib.Path("good.h5").read_bytes()
        shape = good.index(np.array([2, 5, 6, 2], "<u4").tobytes())
        self.refused(read(flipped("bad.h5", good, shape + 6, 0xd7)), "bad.h5")

    def test_single_wrong_bytes(self):
        """WRONG_BYTES asks for more of them."""
        write("good.h5", {"f": dataset(F, chunks=(2, 5, 6), compression="gzip"), "g": -F,
                          "x": dataset(np.arange(6.0), chunks=(3,))})
        with h5py.File("good.h5", "a") as file:
            file["x"].make_scale("x")
            file["f"].dims[2].attach_scale(file["x"])
            file["f"].attrs["units"] = "K"
        good = pathlib.Path("good.h5").read_bytes()
        places = [place for place in range(len(good)) if any(good[place:place + 8])]
        random, outcomes = np.random.default_rng(1), set()
        for _ in range(int(os.environ.get("WRONG_BYTES", 40))):
            reader = read(flipped("bad.h5", good, random.choice(places), random.integers(1, 256)),
                          Region=[0, 9] * 3)
            outcomes.add(outcome(reader, "bad.h5"))
        self.assertEqual(outcomes, {"read", "refused"})


main()
