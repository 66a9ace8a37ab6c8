"""Refined meshes from a formula, in the layouts of the codes that write them."""
import itertools

import h5py
import numpy as np

import samples


def formula(x, y, z):
    return 3 + np.sin(2 * x + 1) * np.cos(3 * y) + z * z


class Tree:
    """Blocks of one size. Each is (level, i, j, k), and is cut in two on its wide axes if refined.

    `refines` gets a block's level and its two corners.
    """

    def __init__(self, roots=(3, 2, 2), cells=(4, 4, 4), low=(-1, 0, 0.5), high=(2, 1, 2.5),
                 refines=lambda level, low, high: level < 2 and low.sum() < 1.3 - level / 2):
        self.roots, self.cells, self.low, self.high = map(np.array, (roots, cells, low, high))
        self.ratio = np.where(self.cells > 1, 2, 1)
        self.blocks, self.leaves = [], []
        for place in itertools.product(*map(range, self.roots[::-1])):
            self.grow((0, *place[::-1]), refines)
        self.finest = max(block[0] for block in self.blocks)
        self.formula = formula

    def grow(self, block, refines):
        self.blocks.append(block)
        faces = self.faces(block)
        if not refines(block[0], *(np.array([f[end] for f in faces]) for end in (0, -1))):
            self.leaves.append(block)
            return
        for corner in itertools.product(*map(range, self.ratio[::-1])):
            self.grow((block[0] + 1, *(block[1:] * self.ratio + corner[::-1])), refines)

    def size(self, level):
        return self.roots * self.cells * self.ratio ** level

    def faces(self, block, ghosts=0):
        steps = (self.high - self.low) / self.size(block[0])
        return [self.low[a] + steps[a] * (block[1 + a] * self.cells[a] + np.arange(
            -width, self.cells[a] + 1 + width)) for a,
                width in enumerate(ghosts * (self.ratio - 1))]

    def values(self, block, ghosts=0):
        """Covered blocks and stored ghosts get a value that no reader may show."""
        z, y, x = np.meshgrid(*((f[1:] + f[:-1]) / 2 for f in self.faces(block)[::-1]),
                              indexing="ij", sparse=True)
        values = self.formula(x, y, z) + 0 * (x + y + z)
        if len(self.blocks) > len(self.leaves) and block not in self.leaves:
            values[:] = -1e6
        if not ghosts:
            return values
        return np.pad(values, [(width, width) for width in ghosts * (self.ratio[::-1] - 1)],
                      constant_values=-1e6)

    def uniform(self, level, weights=None):
        """The field at one level. `weights` has the volume of each of the finest cells."""
        finest = np.zeros(self.size(self.finest)[::-1])
        for block in self.leaves:
            spread = self.ratio ** (self.finest - block[0])
            first = block[1:] * self.cells * spread
            place = tuple(slice(lo, lo + n) for lo, n in zip(first, self.cells * spread))
            finest[place[::-1]] = np.kron(self.values(block), np.ones(spread[::-1]))
        shape = np.ravel([self.size(level)[::-1], self.ratio[::-1] ** (self.finest - level)], "F")
        weights = np.broadcast_to(1.0 if weights is None else weights, finest.shape)
        return ((finest * weights).reshape(shape).sum((1, 3, 5))
                / weights.reshape(shape).sum((1, 3, 5)))

    def integral(self):
        return self.uniform(0).mean() * np.prod((self.high - self.low)[self.cells > 1])


def table(kind, **entries):
    return np.array([(name.replace("_", " ").ljust(80), value) for name, value in entries.items()],
                    [("name", "S80"), ("value", kind)])


def flash(path, tree, time=1.5, geometry="cartesian", kind="f8"):
    blocks, axes = tree.blocks, int((tree.cells > 1).sum())
    numbers = {block: n + 1 for n, block in enumerate(blocks)}
    family = np.full((len(blocks), 2 * axes + 1 + 2 ** axes), -1, "i4")
    for n, (level, *place) in enumerate(blocks):
        if level:
            parent = numbers[(level - 1, *(np.array(place) // tree.ratio))]
            family[n, 2 * axes] = parent
            family[parent - 1, 2 * axes + 1 + np.dot(np.array(place) % 2, (1, 2, 4))] = n + 1
    limits = {f"{axis}{end}": corner[a] for a, axis in enumerate("xyz")
              for end, corner in (("min", tree.low), ("max", tree.high))}
    sizes = dict(zip(("nxb", "nyb", "nzb"), tree.cells))
    return samples.write(path, {
        "unknown names": np.array([[b"dens"]]), "file format version": np.array([9], "i4"),
        "dens": np.array([tree.values(block) for block in blocks], kind),
        "bounding box": np.array([[f[[0, -1]] for f in tree.faces(block)] for block in blocks],
                                 kind),
        "refine level": np.array([block[0] + 1 for block in blocks], "i4"), "gid": family,
        "node type": np.array([1 if block in tree.leaves else 2 for block in blocks], "i4"),
        "integer scalars": table("i4", **sizes, dimensionality=axes, globalnumblocks=len(blocks),
                                 iprocs=1, jprocs=1, kprocs=1),
        "integer runtime parameters": table(
            "i4", **dict(zip(("nblockx", "nblocky", "nblockz"), tree.roots)), lrefine_min=1),
        "real scalars": table("f8", time=time), "real runtime parameters": table("f8", **limits),
        "string scalars": table("S80", geometry=geometry.ljust(80))})


def athena(path, tree, time=1.5, system="cartesian", ghosts=0, kind="f8", vector=None):
    """`vector` gives the three components of a velocity."""
    leaves, names = tree.leaves, ["dens"] + ["vel1", "vel2", "vel3"] * bool(vector)
    values = np.array([tree.values(block, ghosts) for block in leaves], kind)
    contents = {
        "prim": np.array([values] + [np.full_like(values, part) for part in vector or ()]),
        "Levels": np.array([block[0] for block in leaves], ">i4"),
        "LogicalLocations": np.array([block[1:] for block in leaves], ">i8"),
        "@MeshBlockSize": np.array(values.shape[:0:-1], ">i4"), "@Time": time,
        "@RootGridSize": tree.size(0).astype(">i4"), "@NumMeshBlocks": len(leaves),
        "@DatasetNames": np.array([b"prim"], "S21"), "@VariableNames": np.array(names, "S21"),
        "@NumVariables": [len(names)], "@Coordinates": np.bytes_(system), "@MaxLevel": tree.finest}
    faces = [tree.faces(block, ghosts) for block in leaves]
    for a in range(3):
        own = contents[f"x{a + 1}f"] = np.array([f[a] for f in faces])
        contents[f"x{a + 1}v"] = (own[:, 1:] + own[:, :-1]) / 2
        contents[f"@RootGridX{a + 1}"] = [tree.low[a], tree.high[a], 1.0]
    return samples.write(path, contents)


def parthenon(path, tree, time=1.5, ghosts=0):
    leaves = tree.leaves
    values = np.array([tree.values(block, ghosts) for block in leaves])
    return samples.write(path, {
        "dens": samples.dataset(values, chunks=(1, *values.shape[1:]), compression="gzip"),
        "Levels": [block[0] for block in leaves],
        "LogicalLocations": [block[1:] for block in leaves],
        "Info@NumMeshBlocks": len(leaves), "Info@OutputDatasetNames": ["dens"], "Info@Time": time,
        "Info@ComponentNames": ["dens"], "Info@NumComponents": [1], "Info@NGhost": ghosts,
        "Info@IncludesGhost": int(ghosts > 0), "Info@MeshBlockSize": values.shape[:0:-1],
        "Info@RootGridSize": tree.size(0), "Info@Coordinates": "UniformCartesian",
        "Info@RootGridDomain": np.ravel([tree.low, tree.high, np.ones(3)], "F")})


def by_level(tree):
    """Each level's blocks, and their first and last cells."""
    for level in range(tree.finest + 1):
        blocks = [block for block in tree.blocks if block[0] == level]
        first = np.array([block[1:] for block in blocks]) * tree.cells
        yield level, blocks, first, first + tree.cells - 1


def chombo(path, tree, time=1.5, ghosts=0, is_amrex=False):
    """Chombo's own cells are cubes, and start at 0. A second component holds twice the first."""
    axes = int((tree.cells > 1).sum())
    box = np.dtype([(f"{end}_{index}", "i4") for end in ("lo", "hi") for index in "ijk"[:axes]])
    contents = {"Chombo_global@SpaceDim": np.int32(axes), "@num_levels": tree.finest + 1,
                "@time": time, "@num_components": 2, "@component_0": np.bytes_("dens"),
                "@component_1": np.bytes_("twice")}
    for level, blocks, first, last in by_level(tree):
        group, steps = f"level_{level}", ((tree.high - tree.low) / tree.size(level))[:axes]
        values = np.array([[tree.values(block, ghosts) * n for n in (1, 2)] for block in blocks])
        contents.update({
            f"{group}/boxes": np.array([(*lo[:axes], *hi[:axes]) for lo, hi in zip(first, last)],
                                       box),
            f"{group}/data:datatype=0": values.ravel(), f"{group}@dx": steps[0],
            f"{group}/data:offsets=0": np.arange(len(blocks) + 1) * values[0].size,
            f"{group}@ref_ratio": 2, f"{group}/data_attributes@comps": 2,
            f"{group}@prob_domain": np.array((*[0] * axes, *tree.size(level)[:axes] - 1), box),
            f"{group}/data_attributes@outputGhost": np.array(
                (ghosts,) * axes, [(f"intvect{index}", "i4") for index in "ijk"[:axes]])})
        if is_amrex:
            contents.update({f"{group}@Vec_dx": steps, f"{group}@prob_lo": tree.low[:axes] * 1.0})
    return samples.write(path, contents)


def amrex(path, tree):
    return chombo(path, tree, is_amrex=True)


def vtkhdf(path, tree):
    kind = np.array(b"OverlappingAMR", h5py.string_dtype("ascii", 14))
    contents = {"VTKHDF@Type": kind, "VTKHDF@Version": [1, 0], "VTKHDF@Origin": tree.low * 1.0}
    for level, blocks, first, last in by_level(tree):
        group = f"VTKHDF/Level{level}"
        last = last - (tree.cells == 1)
        contents.update({
            f"{group}/AMRBox": np.stack([first, last], 2).reshape(-1, 6).astype("i4"),
            f"{group}/CellData/dens": np.ravel([tree.values(block) for block in blocks]),
            f"{group}@Spacing": (tree.high - tree.low) / tree.size(level)})
    return samples.write(path, contents)
