"""What Athena++, Parthenon, FLASH, Chombo, Cholla and BOUT++ write on request."""
import h5py
import numpy as np

import refined
from harness import Case, Whole, main, read
from netcdf import write_netcdf
from refined import Tree
from samples import F, dataset, write


def level_0(roots=(1, 1, 2), cells=(4, 4, 4), low=(2, 1, 0), high=(4, 2, 3)):
    return Tree(roots, cells, low, high, lambda *block: False)


def changed(path, contents, without=()):
    with h5py.File(path, "a") as file:
        for name in [*without, *contents]:
            if name.startswith("@"):
                file.attrs.pop(name[1:], None)
            else:
                file.pop(name, None)
    return read(write(path, contents, "a"))


def ends(whole):
    return [axis[[0, -1]] for axis in whole.axes]


def constants(tree, values):
    """The shape is (block, the axes of `values`, z, y, x)."""
    return np.multiply.outer(np.multiply.outer(np.ones(len(tree.leaves)), values),
                             np.ones(tree.cells[::-1]))


def athena(system, **values):
    tree = level_0()
    return changed(refined.athena("a.athdf", tree, system=system), {
        "prim": constants(tree, list(values.values())).swapaxes(0, 1),
        "@VariableNames": np.array(list(values), "S21"), "@NumVariables": [len(values)]})


def parthenon(tree, system, values, **options):
    labels = [f"f_{i}" for i in range(np.size(values))]
    return changed(refined.parthenon(f"{system}{tree.cells[2]}.phdf", tree), {
        "f": dataset(constants(tree, values), **options), "Info@OutputDatasetNames": ["f"],
        "Info@Coordinates": system, "Info@ComponentNames": labels,
        "Info@NumComponents": [len(labels)]})


class Athena(Case):
    def test_cartesian_vectors_are_not_turned_again(self):
        whole = Whole(athena("spherical_polar", vel_xyz1=1, vel_xyz2=2, vel_xyz3=3))
        self.same(np.unique(whole.cells["vel_xyz"].reshape(-1, 3), axis=0), [[1, 2, 3]])

    def test_rates_of_angles_make_no_vector(self):
        whole = Whole(athena("kerr-schild", vel1=0, vel2=0, vel3=0.001))
        self.assertEqual(set(whole.cells), {"vel1", "vel2", "vel3"})
        self.assertIn("No vector", whole.notes)

    def test_species_and_tensors_are_no_vectors(self):
        names = [*(f"r{i}" for i in range(4)), "g001", "g002", "g003", "Fr01", "Fr02", "Fr03",
                 *(f"Pr{i}{j}" for i in "123" for j in "123"),
                 *(f"T{i}{j}" for i in "xyz" for j in "xyz")]
        reader = athena("spherical_polar", **dict.fromkeys(names, 1))
        self.assertEqual(set(reader.fields), {*names, "Fr0"})

    def sums(self, tree, axis, kind="f8"):
        path = refined.athena(f"sum{axis}.athdf", tree)
        sums = np.array([[tree.values(block) for block in tree.leaves]], kind).sum(
            4 - axis, keepdims=True)
        return changed(path, {"prim": sums, "@MeshBlockSize": sums.shape[:1:-1]})

    def test_the_sums_of_a_column_are_added(self):
        tree = level_0(roots=(3, 2, 2))
        for axis, kind in (0, "f4"), (2, "f8"):
            whole = Whole(self.sums(tree, axis, kind))
            self.close(whole.cells["dens"], tree.uniform(0).sum(2 - axis, keepdims=True))
            self.close(ends(whole), np.transpose([tree.low, tree.high]))

    def test_sums_on_several_levels(self):
        self.refused(self.sums(Tree(), 2), "x3_sum")

    def test_without_its_mesh(self):
        path = refined.athena("a.athdf", level_0())
        self.refused(changed(path, {}, ["@MeshBlockSize", "@RootGridSize"]), "mesh_data")


class Parthenon(Case):
    def test_a_cylinder_has_r_z_and_phi(self):
        sides = dict(roots=(1, 2, 1), low=(0, -2, 0), high=(1, 2, 2 * np.pi))
        flat = Whole(parthenon(level_0(cells=(4, 4, 1), **sides), "UniformCylindrical", 1))
        self.close(ends(flat), [[0, 1], [-2, 2], [0, 0]])
        solid = Whole(parthenon(level_0(cells=(4, 4, 8), **sides), "UniformCylindrical", [0, 1, 0]))
        self.close(np.ptp(solid.positions.reshape(-1, 3), axis=0), [2, 2, 4])
        self.close(solid.cells["f"], np.zeros((8, 8, 4, 3)) + [0, 0, 1])

    def test_a_tensor(self):
        values = np.arange(6.0).reshape(2, 3)
        for options in {}, dict(chunks=(1, 1, 1, 4, 4, 4), compression="gzip"):
            reader = parthenon(level_0(), "UniformCartesian", values, **options)
            whole = Whole(reader)
            self.same([whole.cells[f"f_{i}"] for i in range(6)],
                      np.multiply.outer(values.ravel(), np.ones((8, 4, 4))))
            reader.reload()

    def test_a_guessed_vector_keeps_its_parts(self):
        whole = Whole(parthenon(level_0(), "UniformSpherical", [1, 2, 3]))
        self.same([np.unique(whole.cells[f"f_{i}"]) for i in range(3)], [[1], [2], [3]])
        self.close(np.linalg.norm(whole.cells["f"], axis=-1), np.full((8, 4, 4), 14 ** 0.5))
        self.assertIn("Guessed vector", whole.notes)


class Flash(Case):
    def test_variables_that_are_not_listed(self):
        tree = level_0()
        reader = changed(refined.flash("chk", tree),
                         {"om  ": constants(tree, 7), "fcx1": np.ones((2, 4, 4, 5))})
        self.same(self.warned(reader, "fcx1").cells["om"], np.full((8, 4, 4), 7))

    def test_values_on_corners(self):
        self.refused(changed(refined.flash("crn", level_0()), {"dens": np.ones((2, 5, 5, 5))}),
                     "corners")


class Chombo(Case):
    def test_nodes_and_faces(self):
        """Two components on the faces of 2 x 2 cells are as many values as six on the cells."""
        tree = level_0(roots=(1, 1, 1), cells=(2, 2, 1))
        faces = {"level_0/data:datatype=0": np.ones(24)}
        for n, (contents, words) in enumerate((
                ({"@data_centering": 3}, "nodes"), (faces, "a value for each cell"),
                ({**faces, "level_0/data_attributes@objectType": "FluxBox"}, "FluxBox"))):
            self.refused(changed(refined.chombo(f"{n}.h5", tree), contents), words)

    def test_the_origin_and_aspect_of_the_root(self):
        reader = changed(refined.chombo("a.h5", level_0()),
                         {"@origin": [1, 2, 3.0], "@aspect_ratio": [1, 2, 0.5]})
        self.same(ends(Whole(reader)), [[1, 3], [2, 6], [3, 5]])


CHOLLA = {"@cholla": "", "@dims": [6, 5, 4], "@dx": [1, 2, 4.0], "@bounds": [-3, 0, 10.0],
          "@domain": [6, 10, 16.0], "@t": [0.5], "@n_step": [7]}


class Cholla(Case):
    def check_slices(self, path):
        for name, axis, position in ("d_xy", 2, 20), ("d_xz", 1, 5), ("d_yz", 0, 0.5):
            whole = Whole(read(path, Arrays=[name]))
            self.assertEqual((list(whole.axes[axis]), whole.warnings), ([position], []))
            self.same(whole.cells[name], F.take([F.shape[2 - axis] // 2], 2 - axis))

    def test_slices_go_through_the_middle(self):
        self.check_slices(write("0_slice.h5", {
            **CHOLLA, "d_xy": F[2].T, "d_xz": F[:, 2].T, "d_yz": F[:, :, 3].T}))

    def test_slices_from_each_rank(self):
        for rank, (z, y, x) in enumerate(np.ndindex(2, 2, 2)):
            own = F[2 * z:2 * z + 2, 2 * y:2 + 3 * y, 3 * x:3 * x + 3]
            path = write(f"0_slice.h5.{rank}", {
                **CHOLLA, "@nprocs": [2, 2, 2], "@offset": [3 * x, 2 * y, 2 * z],
                "@dims_local": own.shape[::-1], "d_xy": own[0].T * z, "d_xz": own[:, 0].T * y,
                "d_yz": own[:, :, 0].T * x})
        self.check_slices(path)

    def test_a_rotated_projection(self):
        whole = Whole(read(write("0_rot_proj.h5", {
            **CHOLLA, "d_xzr": F[0].T, "@Lx": [12.0], "@Lz": [5.0]})))
        self.same(ends(whole), [[-6, 6], [-2.5, 2.5], [0, 0]])
        self.same(whole.cells["d_xzr"], F[:1])


class Bout(Case):
    def test_z_is_an_angle(self):
        sizes = dict(NXPE=1, NYPE=1, MXSUB=4, MYSUB=3, MXG=1, MYG=1, ZMIN=0.0, ZMAX=0.5)
        steps = {f"d{axis}(x y)": np.full((6, 5), 0.25) for axis in "xyz"}
        for path, stated, dz in ("new.nc", steps, 0.25), ("old.nc", {}, np.pi / 4):
            whole = Whole(read(write_netcdf(path, {
                **{f"{name}()": value for name, value in sizes.items()}, **stated,
                "t_array(t)": [0.0], "n(t x y z)": F.T[None]})))
            self.close(whole.axes[2], dz * np.arange(4))
            self.assertNotIn("Vectors", whole.notes)


main()
