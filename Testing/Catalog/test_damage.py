"""Refined and curved files with a wrong number in them are read or refused, and never crash."""
import h5py
import numpy as np

import refined
from harness import Case, Refusal, main, read
from samples import F, write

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
            try:
                reader.describe()
                reader.request("read", step=0)
                outcomes.add("read")
            except Refusal as refusal:
                self.assertIn("damaged.h5", str(refusal))
                outcomes.add("refused")
            reader.reload()
        self.assertEqual(outcomes, {"read", "refused"})


main()
