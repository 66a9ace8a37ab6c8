"""Blocks that each have an origin and a spacing: Carpet, CarpetX, WABBIT, GDF and unknown codes."""
import h5py
import numpy as np

import adios
from harness import Case, Whole, main, place_of, read, times


def formula(x, y, z):
    """Linear along each axis, so interpolating points or averaging cells gives it exactly."""
    return 1 + x + 10 * y + 100 * z + x * y


def samples(origin, spacing, counts, offset=0):
    """The formula on a box, with x last."""
    axes = [low + spacing * (np.arange(n) + offset) for low, n in zip(origin, counts)]
    z, y, x = np.meshgrid(*(axes + [np.zeros(1)])[2::-1], indexing="ij")
    return formula(x, y, z).reshape(counts[::-1])


class Placed(Case):
    def check(self, reader, name, volume, on_cells=False, step=0, plus=0):
        """Own cells and all points have the formula's value, and the blocks fill the domain."""
        whole, total = Whole(reader, step=step), 0
        self.assertEqual(whole.warnings, [])
        self.assertEqual(reader.fields[name]["on_cells"], on_cells)
        for block in whole.blocks:
            axes = [block[axis] for axis in "zyx"]
            owned = block["owned_cells"]
            total += np.prod(owned[3:] - owned[:3]) * np.prod(
                [at[1] - at[0] for at in axes if len(at) > 1])
            if on_cells:
                axes = [(at[1:] + at[:-1]) / 2 if len(at) > 1 else at for at in axes]
            z, y, x = np.meshgrid(*axes, indexing="ij")
            own = place_of(owned - np.tile(block["cells"][:3], 2)) if on_cells else ...
            self.close(block["arrays"][name].reshape(x.shape)[own], formula(x, y, z)[own] + plus,
                       1e-12)
        self.close(total, volume, 1e-12)
        return whole


def carpet(path, boxes, files=1):
    """A box has its iteration, level, values, origin and spacing, and further attributes."""
    with h5py.File(path, "w") as file:
        file.create_group("Parameters and Global Attributes").attrs["nioprocs"] = files
        for c, (it, level, values, origin, spacing, more) in enumerate(boxes):
            box = file.create_dataset(f"HYDRO::rho it={it} tl=0 rl={level} c={c}", data=values)
            box.attrs.update(origin=origin, delta=[spacing] * len(origin), time=it / 256, **more)
    return path


def box(level, origin, counts, plus=0, it=0, **more):
    return it, level, samples(origin, 2 / 2 ** level, counts) + plus, origin, 2 / 2 ** level, more


class Carpet(Placed):
    def test_steps_and_a_level_that_ends_within_a_cell(self):
        path = carpet("rho.xy.h5", [box(level, origin, (6, 5), plus=it, it=it) for it in (0, 128)
                                    for level, origin in enumerate([(-5, -4), (-1, -2)])])
        self.assertEqual(times(read(path)), [0, 0.5])
        for level in -1, 0, 1:
            self.check(read(path, Level=level), "rho", 80, step=1, plus=128)
        self.check(read(path, GhostLevels=2), "rho", 80)
        self.check(read(path, Level=1, Stride=[3, 2, 1]), "rho", 72)
        self.refused(read(path, Periodic=[1, 0, 0]), "Level")

    def test_the_finest_sample_wins(self):
        path = carpet("rho.xz.h5", [box(0, (0, 0), (5, 4)), box(1, (2, 2), (3, 3), plus=0.25)])
        wanted = samples((0, 0), 1, (9, 7))
        wanted[2:5, 2:5] += 0.25
        for level, step in (0, 2), (1, 1):
            whole = Whole(read(path, Level=level))
            self.same(whole.points["rho"][:, 0], wanted[::step, ::step])
            self.same(whole.axes[2], np.arange(0.0, 7, step))

    def test_a_set_of_files_with_buffers(self):
        for rank, (coarse, fine, planes) in enumerate([(0, 1, 4), (6, 5, 6)]):
            last = 4 if rank == 0 else 8
            active = f"{{([0,0,0]:[0,0,0]:[1,1,1]/[2,2,{max(fine, 2)}]:[6,6,{last}]/[1,1,1]/1)}}"
            buffered = box(1, (1, 1, fine), (7, 7, planes), iorigin=[1, 1, fine], active=active)
            buffered[2][:, 0] = buffered[2][:, :, -1] = -1
            carpet(f"rho.file_{rank}.h5", [box(0, (0, 0, coarse), (5, 5, 3)), buffered], 2)
        for paths in "rho.file_1.h5", ["rho.file_0.h5", "rho.file_1.h5"]:
            self.check(read(paths), "rho", 640)
        self.check(read(paths, Level=1), "rho", 640)
        self.check(read(paths, Region=[0, -1, 2, 2, 0, -1]), "rho", 80)
        lone = carpet("lone.file_0.h5", [box(0, (0, 0, 0), (3, 3, 3))], 2)
        self.warned(read(lone), "1 of the 2 files")

    def test_stale_ghosts(self):
        left, right = (box(0, (x, 0), (6, 4), cctk_nghostzones=[1, 0]) for x in (0, 8))
        left[2][:, -1] = right[2][:, 0] = -1
        self.check(read(carpet("ghosts.xy.h5", [left, right])), "rho", 108)

    def test_centres_of_cells(self):
        path = carpet("cells.xy.h5", [box(0, (1, 1), (4, 4)), box(1, (2.5, 2.5), (3, 4)),
                                      box(1, (5.5, 2.5), (1, 4))])
        self.check(read(path), "rho", 64, on_cells=True)

    def test_blocks_that_do_not_fit(self):
        for origin, words in (0.3, "whole cells"), (np.nan, "origin"), (2.0 ** 60, "whole cells"):
            self.refused(read(carpet(f"bad{origin}.xy.h5", [box(0, (0, 0), (4, 4)),
                                                            box(1, (origin, 0), (3, 3))])), words)


# The origins and spacings of leaves that are four cells wide.
LEAVES = [((0, 0), 1), ((4, 0), 0.5), ((6, 0), 0.5), ((4, 2), 0.5), ((6, 2), 0.5)]


class Arrays(Placed):
    def test_wabbit(self):
        with h5py.File("ux_000002500000.h5", "w") as file:
            file["blocks"] = [samples(origin, h, (5, 5)) for origin, h in LEAVES]
            file["blocks"].attrs.update({"domain-size": [8.0, 4], "time": [2.5]})
            file["coords_origin"] = [origin[::-1] for origin, h in LEAVES]
            file["coords_spacing"] = [(h, h) for origin, h in LEAVES]
        for level in -1, 0, 1:
            self.check(read("ux_000002500000.h5", Level=level), "ux", 32)

    def test_an_unknown_code(self):
        for on_cells in False, True:
            with h5py.File(f"stack{on_cells}.h5", "w") as file:
                file["u1"] = [samples(origin, h, (5 - on_cells,) * 2, on_cells / 2)
                              for origin, h in LEAVES]
                file["block_origins"] = [origin for origin, h in LEAVES]
                file["dx"] = [h for origin, h in LEAVES]
            self.check(read(f"stack{on_cells}.h5"), "u1", 32, on_cells)


class Datasets(Placed):
    def write(self, path, boxes):
        with h5py.File(path, "w") as file:
            for name, origin, spacing, counts in boxes:
                file[name] = samples(origin, spacing, counts)
                file[name].attrs.update(origin=origin, spacing=[spacing] * 2)
        return read(path)

    def test_groups_in_steps(self):
        with h5py.File("groups.h5", "w") as file:
            for step in 2, 10:
                for n, (origin, h) in enumerate(LEAVES):
                    group = file.create_group(f"step_{step}/patch_{n}")
                    group.attrs.update(x0=origin[0], y0=origin[1], dx=h, dy=h)
                    group["B1"] = samples(origin, h, (4, 4), 0.5) + step
                    group["B2"] = np.zeros((4, 4))
        self.assertEqual(times(read("groups.h5")), [2, 10])
        self.check(read("groups.h5"), "B1", 32, on_cells=True, step=1, plus=10)

    def test_one_level(self):
        self.check(self.write("two.h5", [(f"rho_block{n}", (4 * n, 0), 1, (4, 3)) for n in (0, 1)]),
                   "rho", 14)

    def test_what_is_no_list_of_blocks(self):
        for case, second in enumerate([((0, 0), 1, (8, 8)), ((1, 0), 1, (8, 8)),
                                       ((0, 0), 2, (4, 4)), ((900, 900), 1, (8, 8)),
                                       ((8.3, 0), 1, (8, 8))]):
            reader = self.write(f"apart{case}.h5", [("s0", (0, 0), 1, (8, 8)), ("s1", *second)])
            reader.describe()
            self.assertEqual(sorted(reader.fields), ["s0", "s1"])

    def test_gdf(self):
        grids = [(0, (0, 0, 0), (1, 4, 2)), (0, (0, 0, 2), (1, 4, 2)), (1, (0, 2, 2), (1, 2, 4))]
        for ordering in 0, 1:
            with h5py.File(f"gdf{ordering}.h5", "w") as file:
                file.create_group("gridded_data_format")
                file.create_group("simulation_parameters").attrs.update(
                    domain_left_edge=[0.0, -2, 1], domain_right_edge=[1.0, 2, 5], refine_by=2,
                    domain_dimensions=[1, 4, 4], current_time=2.5, field_ordering=ordering)
                file["grid_level"], file["grid_left_index"], file["grid_dimensions"] = zip(*grids)
                for n, (level, first, counts) in enumerate(grids):
                    h = 0.5 ** level
                    values = samples((0.5 - h / 2, first[1] * h - 2, first[2] * h + 1), h, counts,
                                     0.5)
                    file[f"data/grid_{n:010d}/density"] = values if ordering else values.T
            self.check(read(f"gdf{ordering}.h5"), "density", 16, on_cells=True)


class CarpetX(Placed):
    def test_boxes_that_the_file_lists(self):
        for on_cells in False, True:
            with h5py.File(f"carpetx{on_cells}.h5", "w") as file:
                file.attrs.update(openPMD="1.1.0", basePath="/data/%T/", meshesPath="meshes/")
                step = file.create_group("data/0")
                for level, (lo, hi) in enumerate([((0, 0, 0), (2, 4, 4)), ((0, 2, 4), (2, 6, 8))]):
                    h, suffix = 0.5 ** level, f"_patch00_lev0{level}"
                    step.attrs["chunkInfo" + suffix] = lo + hi
                    mesh = step.create_group("meshes/wave_state" + suffix)
                    mesh.attrs.update(axisLabels=np.array(list("zyx"), "S"), gridSpacing=[h] * 3,
                                      gridGlobalOffset=[0.0] * 3)
                    values = samples((0, 0, 0), h, tuple(n * 2 ** level + 1 for n in (4, 4, 2)),
                                     on_cells / 2)
                    part = tuple(slice(a, b + 1 - on_cells) for a, b in zip(lo, hi))
                    for name in "wave_u", "wave_v":
                        mesh.create_dataset(name, values.shape, "f8")[part] = values[part]
                        mesh[name].attrs["position"] = [on_cells / 2] * 3
            self.check(read(f"carpetx{on_cells}.h5"), "wave_u", 32, on_cells)

    @adios.needs_adios2
    def test_points_that_were_written(self):
        contents = {"@openPMD": "1.1.0", "@basePath": "/data/%T/", "@meshesPath": "fields/"}
        fine = adios.Blocks((9, 9), *(((2, x), samples((x / 2, 1), 0.5, (3, 5))) for x in (2, 4)))
        for name, values, h in ("u_lev00", samples((0, 0), 1, (5, 5)), 1.0), ("u_lev01", fine, 0.5):
            path = "/data/0/fields/" + name
            contents.update({path: values, f"@{path}/axisLabels": ["y", "x"],
                             f"@{path}/gridSpacing": [h] * 2})
        adios.write("points.bp", contents)
        self.check(read("points.bp"), "u", 16)


main()
