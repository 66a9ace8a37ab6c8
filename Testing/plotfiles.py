"""AMReX plotfiles."""
import os

import numpy as np

FORMATS = {8: "64 11 52 0 1 12 0 1023", 4: "32 8 23 0 1 9 0 127"}


def words(numbers, separator=" "):
    return separator.join(map(str, np.ravel(numbers).tolist()))


def box_text(lo, hi, nodal=0):
    return "((" + ") (".join(words(n, ",") for n in (lo, hi, 0 * lo + nodal)) + "))"


def write_level(prefix, boxes, kind="<f8", nodal=0, ghosts=0, version=1, files=3):
    """Each box is its first index, and its values by component, z, y and x, with their ghosts."""
    kind, lines, places = np.dtype(kind), [], []
    order = np.arange(kind.itemsize)[::1 if kind.byteorder == ">" else -1] + 1
    number_type = f"((8, ({FORMATS[kind.itemsize]})),({kind.itemsize}, ({words(order)})))"
    for number, (lo, values) in enumerate(boxes):
        hi = lo + values.shape[::-1][:len(lo)] - 1 - 2 * ghosts
        lines.append(box_text(lo, hi, nodal))
        name = f"{prefix}_D_{(len(boxes) - number) % files:05}"
        with open(name, "ab") as file:
            places.append(f"FabOnDisk: {os.path.basename(name)} {file.tell()}")
            if version == 1:
                file.write(f"FAB {number_type}{box_text(lo - ghosts, hi + ghosts, nodal)} "
                           f"{len(values)}\n".encode())
            file.write(values.astype(kind).tobytes())
    count = len(boxes[0][1])
    lines = [version, 1, count, ghosts, f"({len(boxes)} 0", *lines, ")", len(boxes), *places, ""]
    for extreme in (np.min, np.max) * (version % 2):
        lines += [f"{len(boxes)},{count}",
                  *(words(extreme(values, (1, 2, 3)), ",") + "," for _, values in boxes), ""]
    with open(prefix + "_H", "w") as file:
        print(*lines, *[number_type] * (version > 1), sep="\n", file=file)


def write(path, low, high, sizes, sets, time=1.5, step=7, first=0, system=0, **options):
    """`sizes` has each level's cells. `sets` maps a name such as Cell to its variables' names, its
    boxes on each level, and its centring. Level 0 counts its cells from `first`."""
    low, high, sizes = np.array(low, float), np.array(high, float), np.array(sizes)
    starts = first * sizes // sizes[0]
    (_, (names, levels, _)), *further = sets.items()
    lines = ["HyperCLaw-V1.1", len(names), *names, len(low), time, len(sizes) - 1, words(low),
             words(high), words(sizes[1:, 0] // sizes[:-1, 0]),
             " ".join(box_text(lo, lo + size - 1) for lo, size in zip(starts, sizes)),
             words([step] * len(sizes)), *map(words, (high - low) / sizes), system, 0]
    for level, boxes in enumerate(levels):
        os.makedirs(f"{path}/Level_{level}")
        lines += [f"{level} {len(boxes)} {time}", step]
        for lo, values in boxes:
            ends = [lo, lo + values.shape[::-1][:len(lo)] - 2 * options.get("ghosts", 0)]
            lines += map(words, (low + (high - low) / sizes[level] * ends).T)
        lines.append(f"Level_{level}/Cell")
    lines += [len(further)] * bool(further)
    for name, (names, levels, _) in further:
        lines += [len(names), *names, *(f"Level_{n}/{name}" for n in range(len(levels)))]
    for name, (_, levels, nodal) in sets.items():
        for level, boxes in enumerate(levels):
            write_level(f"{path}/Level_{level}/{name}",
                        [(lo + starts[level], values) for lo, values in boxes], nodal=nodal,
                        **options)
    with open(f"{path}/Header", "w") as file:
        print(*lines, sep="\n", file=file)
    return path


def of_tree(path, tree, further=(), **options):
    """The variables are dens and its negative. `further` maps a set's name to the formulas of its
    variables, which lie on nodes."""
    axes = int((tree.cells > 1).sum())

    def levels(values):
        return [[((block[1:] * tree.cells)[:axes], values(block)) for block in tree.blocks
                 if block[0] == level] for level in range(tree.finest + 1)]

    def on_nodes(formulas, block):
        z, y, x = np.meshgrid(*tree.faces(block)[::-1], indexing="ij")
        return np.array([formula(x, y, z) + 0 * x for formula in formulas])[:, :1 + 99 * (axes > 2)]

    signs = np.array([1, -1])[:, None, None, None]
    sets = dict(Cell=(["dens", "Y(H2O)"],
                      levels(lambda block: signs * tree.values(block, options.get("ghosts", 0))),
                      0))
    for name, formulas in dict(further).items():
        sets[name] = (list(formulas), levels(lambda block: on_nodes(formulas.values(), block)), 1)
    return write(path, tree.low[:axes], tree.high[:axes],
                 [tree.size(level)[:axes] for level in range(tree.finest + 1)], sets, **options)
