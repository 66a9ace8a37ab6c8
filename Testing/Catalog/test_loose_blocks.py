"""Blocks that join into no one mesh, which a picture shows together."""
import pathlib

import numpy as np

from connection import RANKS
from harness import Case, Whole, main, read
from layouts import samples_of
from samples import write


def formula(at):
    return at @ [1, 10, 100]


def lattice(size, origin, spacing=1):
    """The positions of `size` points, with the axes z, y, x and coordinate."""
    return origin + np.multiply(spacing, np.indices(size[::-1])[::-1].transpose(1, 2, 3, 0))


def centres(at):
    return (at[:-1, :-1, :-1] + at[1:, 1:, 1:]) / 2


def sheared(size, origin):
    at = lattice(size, np.float64(origin))
    at[..., 0] += at[..., 1] / 4
    return at


def item(values):
    return (f'<DataItem Precision="8" Dimensions="{" ".join(map(str, np.shape(values)))}">'
            f'{" ".join(map(str, np.ravel(values)))}</DataItem>')


def grid(at, curved, positions=None):
    """It has the formula on its points as p, and on its cells as c."""
    kind, geometry = ("3DSMesh", f'"XYZ">{positions or item(at)}') if curved else (
        "3DCoRectMesh",
        f'"ORIGIN_DXDYDZ">{item(at[0, 0, 0, ::-1])}{item((at[1, 1, 1] - at[0, 0, 0])[::-1])}')
    return (f'<Grid><Topology Type="{kind}" Dimensions="{" ".join(map(str, at.shape[:3]))}"/>'
            f'<Geometry Type={geometry}</Geometry>'
            f'<Attribute Name="p">{item(formula(at))}</Attribute>'
            f'<Attribute Name="c" Center="Cell">{item(formula(centres(at)))}</Attribute></Grid>')


def sidecar(*steps, name="a.xmf"):
    members = "".join(f'<Grid GridType="Collection"><Time Value="{time}"/>{"".join(grids)}</Grid>'
                      for time, grids in enumerate(steps))
    pathlib.Path(name).write_text(
        '<Xdmf><Domain><Grid GridType="Collection" CollectionType="Temporal">'
        f'{members}</Grid></Domain></Xdmf>')
    return name


def in_order(at):
    return np.unique(np.concatenate([part.reshape(-1, 3) for part in at]), axis=0)


class Loose(Case):
    def check(self, reader, blocks, step=0, scale=1):
        whole = Whole(reader, step=step)
        self.assertEqual(whole.warnings, [])
        for name, wanted in ("p", blocks), ("c", list(map(centres, blocks))):
            at, values = samples_of(whole, name, name == "c")
            self.close(in_order([at / [1, 1, scale]]), in_order(wanted))
            self.close(values, formula(at / [1, 1, scale]))
        owned = sum(np.prod(np.diff(block["owned_cells"].reshape(2, 3), axis=0))
                    for block in whole.blocks)
        self.assertEqual(owned, sum(centres(at).size // 3 for at in blocks))
        return whole

    def test_curved_blocks_of_one_size(self):
        blocks = [sheared((4, 3, 5), [0, 0, 4 * n]) for n in range(4)]
        write("a.h5", {f"x{n}": at.reshape(-1, 3) if n % 2 else at for n, at in enumerate(blocks)})
        reader = read(sidecar([grid(at, True, f'<DataItem Format="HDF">a.h5:/x{n}</DataItem>')
                               for n, at in enumerate(blocks)]))
        self.assertEqual(set(reader.fields), {"p", "c"})
        for reader.GhostLevels in 1, 2, 0:
            whole = self.check(reader, blocks)
        self.assertEqual(len({block["rank"] for block in whole.blocks}), RANKS)
        for reader.VerticalScale in -2, 3:
            self.check(reader, blocks, scale=reader.VerticalScale)

    def test_unrelated_spacings(self):
        blocks = [lattice((5, 5, 5), [0, 0, 0]), lattice((7, 4, 3), [4, 0, 0], [0.5, 1.25, 1.75])]
        reader = read(sidecar([grid(at, False) for at in blocks]))
        self.assertEqual(self.check(reader, blocks).kind, "image")
        reader.VerticalScale = -2
        self.check(reader, blocks, scale=-2)
        reader.VerticalScale, reader.Vectors = 1, ["v=c,c"]
        at, values = samples_of(Whole(reader), "v", True)
        self.close(values, formula(at))

    def test_a_region_counts_within_each_block(self):
        blocks = [sheared((n, 3, 3), [10 * n, 0, 0]) for n in (2, 5, 7)]
        reader = read(sidecar([grid(at, True) for at in blocks]), Region=[2, -1, 0, 1, 0, -1])
        self.check(reader, [at[:, :2, 2:] for at in blocks[1:]])
        del reader.Region
        reader.Preview = 7
        self.check(reader, blocks)

    def test_blocks_that_move_and_change_in_number(self):
        steps = [[sheared((3, 3, 3), [0, 0, 0]), lattice((3, 4, 2), [x, 0, 0])] for x in (5, 6)]
        steps.append(steps[0][:1])
        reader = read(sidecar(*[[grid(at, not n) for n, at in enumerate(own)] for own in steps]))
        for step in 0, 1, 2, 0:
            self.assertEqual(self.check(reader, steps[step], step).kind, "curved")

    def test_blocks_far_apart_take_no_more_room_than_their_values(self):
        blocks = [lattice((3, 3, 3), [4 * n] * 3) for n in range(40)]
        self.check(read(sidecar([grid(at, False) for at in blocks])), blocks)

    def test_blocks_in_several_sidecars(self):
        blocks = [sheared((3, 3, 3), [0, 3 * n, 0]) for n in range(3)]
        grids = [grid(at, True) for at in blocks]
        self.check(read([sidecar(grids[:2], grids[:2]),
                         sidecar(grids[2:], grids[2:], name="b.xmf")]), blocks)

    def test_plain_files_side_by_side(self):
        blocks = [lattice((3, 3, 3), [5 * n, 0, 0], 1 + n / 2) for n in range(2)]
        reader = read([write(f"t{time}_m{n}.h5", {"p": formula(at), "@time": time,
                                                  "@origin": at[0, 0, 0],
                                                  "@spacing": [1 + n / 2] * 3})
                       for n, at in enumerate(blocks) for time in (0, 1)])
        at, values = samples_of(Whole(reader), "p", False)
        self.close(at, in_order(blocks))
        self.close(values, formula(at))

    def test_overlaps_are_told(self):
        self.warned(read(sidecar([grid(lattice((3, 3, 3), [0, 0, 0], spacing), False)
                                  for spacing in (1, 0.7)])), "overlap")

    def test_curved_grids_with_other_fields_share_a_mesh_only_in_one_place(self):
        grids = [grid(sheared((3, 3, 3), [x, 0, 0]), True).replace('Name="', f'Name="{name}')
                 for name, x in (("a", 0), ("b", 0), ("c", 9))]
        fields = read(sidecar(grids)).fields
        self.assertEqual(fields["ap"]["mesh"], fields["bp"]["mesh"])
        self.assertNotEqual(fields["ap"]["mesh"], fields["cp"]["mesh"])


main()
