"""Blocks with ghosts, on every rank. Under `python -m mpi4py` an exception ends the job."""
import itertools

import h5py
import numpy as np
from mpi4py import MPI

import haloblock
from samples import dataset, formula, write

WORLD = MPI.COMM_WORLD
V = np.stack([formula(13, 9, 7) + 1000 * c for c in range(2)], -1)
if WORLD.rank == 0:
    write("f.h5",
          dict(v=dataset(V, chunks=(3, 4, 5, 2), compression="gzip"), tiny=V[:1, :2, :2, 0]))
WORLD.Barrier()
run = haloblock.open("f.h5", WORLD)


def with_ghosts(values, block):
    axes = zip(block.values.shape, block.place, block.owned, values.shape)
    return values[np.ix_(*((np.arange(width) + place.start - owned.start) % size
                           for width, place, owned, size in axes))]


for comm, ghosts, periodic in itertools.product(
        (WORLD, WORLD.Split(WORLD.rank % 2)), (0, 2, (1, 0, 3)),
        (False, True, (True, False, False))):
    block = run["v"].block(comm, ghosts, periodic)
    np.testing.assert_array_equal(block.values, with_ghosts(V, block))
    assert comm.allreduce(block.values[block.owned].sum()) == V.sum()
    for place, owned, layers, wraps in zip(block.place, block.owned, np.broadcast_to(ghosts, 3),
                                           np.broadcast_to(periodic, 3)):
        assert owned.start == (layers if wraps else min(layers, place.start))
    block.values[block.owned] *= -2
    block.exchange()
    np.testing.assert_array_equal(block.values, with_ghosts(-2 * V, block))

spare = run["tiny"].block(WORLD, 1)
spare.exchange()
assert WORLD.allreduce(spare.values[spare.owned].size) == 4

with np.testing.assert_raises_regex(haloblock.Error, "absent.h5"):
    haloblock.open("absent.h5" if WORLD.rank == WORLD.size - 1 else "f.h5", WORLD)
if WORLD.size > 1:
    with np.testing.assert_raises_regex(haloblock.Error, "different layouts or ghosts"):
        run["v"].block(WORLD, WORLD.rank)

block = run["v"].block(WORLD, 1)
block.values *= 3
rows = np.linspace(0, 3, WORLD.size + 1).astype(int)[WORLD.rank:] * 3  # Some ranks have none.
with haloblock.create("out.h5", WORLD, existing="replace") as out:
    out.write(dict(v=V[:, rows[0]:rows[1]], thrice=block), start=(0, rows[0], 0))
    if WORLD.size > 1:
        with np.testing.assert_raises_regex(haloblock.Error, "overlap"):
            out.write(dict(v=V))
with h5py.File("out.h5", locking=False) as file:
    np.testing.assert_array_equal(file["Step#0/Block/v/1"], V[..., 1])
    np.testing.assert_array_equal(file["Step#0/Block/thrice/0"], 3 * V[..., 0])
