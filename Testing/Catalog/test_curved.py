"""Curved meshes. Positions come from a formula."""
import numpy as np

import refined
from harness import Case, Whole, main, read
from netcdf import write_netcdf
from samples import F, write

K, J, I = np.indices(F.shape)  # noqa: E741
RADIUS = 6371e3


def bent(i, j, k):
    return np.stack([i + 0.2 * np.sin(j), j + 0.1 * i * k, k + 0.05 * i * j], -1)


def on_sphere(r, theta, phi):
    r, theta, phi = np.broadcast_arrays(r, theta, phi)
    return np.stack([r * np.sin(theta) * np.cos(phi), r * np.sin(theta) * np.sin(phi),
                     r * np.cos(theta)], -1)


def arrays(positions, names="xyz", group=""):
    return {group + name: positions[..., a] for a, name in enumerate(names)}


class Curved(Case):
    def lies_at(self, whole, positions, tolerance=1e-12):
        self.assertEqual(whole.kind, "curved")
        np.testing.assert_allclose(whole.positions, positions, 0,
                                   tolerance * np.nanmax(np.abs(positions)))


class Arrays(Curved):
    def test_beside_the_fields(self):
        for names, group in ("xyz", ""), ("XYZ", "grid/"):
            path = write(f"{names}.h5", {"f": F, **arrays(bent(I, J, K), names, group)})
            whole = Whole(read(path))
            self.lies_at(whole, bent(I, J, K))
            self.same(whole.points["f"], F)
            self.assertEqual(Whole(read(path, CoordinateSystem="Stored")).kind, "image")
        self.lies_at(Whole(read(path, Region=[1, 5, 0, -1, 1, 2], Stride=[2, 1, 1], Arrays=["f"])),
                     bent(I, J, K)[1:3, :, 1::2])
        self.lies_at(Whole(read(path, Distribution="Cyclic", VerticalScale=-3)),
                     bent(I, J, K)[::-1] * (1, 1, -3))

    def test_corners_make_cells(self):
        corners = bent(*np.indices((5, 6, 7))[::-1])
        whole = Whole(read(write("pluto.h5", {
            "Timestep_0/vars/f": F, **arrays(corners, "XYZ", "node_coords/"),
            **arrays(bent(I + 0.5, J + 0.5, K + 0.5), "XYZ", "cell_coords/")})))
        self.lies_at(whole, corners)
        self.same(whole.cells["f"], F)

    def test_centres_of_cells(self):
        sheared = np.array([[1, 0.5, 0], [0, 1, 0.25], [0.125, 0, 1]])
        path = write("f.h5", {"f": F, **arrays(np.stack([I, J, K], -1) @ sheared)})
        self.lies_at(Whole(read(path, Centering="Cells")),
                     (np.stack(np.indices((5, 6, 7))[::-1], -1) - 0.5) @ sheared)

    def test_a_plane_under_a_list(self):
        plane = bent(I, J, 1 + 0 * K)
        whole = Whole(read(write("f.h5", {"f": F, "z": [0, 1, 4, 9.0], **arrays(plane[0], "xy")}),
                           Grid="f"))
        self.lies_at(whole, np.concatenate([plane[..., :2], K[..., None] ** 2], -1))

    def test_arrays_that_change_along_one_axis(self):
        x, y, z = np.meshgrid(np.arange(5.0) ** 2, np.arange(4.0), np.arange(6.0))
        whole = Whole(read(write("f.h5", {"f": x + 10 * y + 100 * z, "x": x, "y": y, "z": z})))
        self.assertEqual((whole.kind, whole.dimensions), ("rectilinear", (5, 4, 6)))
        self.assertEqual(whole.points["f"][3, 2, 4], 16 + 20 + 300)

    def test_vectors_stay_vectors(self):
        folded = np.stack([np.sin(I + J), np.cos(2 * J + K), np.sin(K * I)], -1)
        for contents in arrays(folded), arrays(bent(I, J, K), group="E/"):
            self.assertEqual(Whole(read(write("f.h5", {"f": F, **contents}))).kind, "image")

    def test_the_coordinates_setting(self):
        path = write("f.h5", {"f": F, "height": bent(I, J, K)[..., 2], "a": np.arange(6.0) ** 2,
                              "small": np.ones((3, 3, 3))})
        whole = Whole(read(path, Coordinates=["a", "", "height"], Arrays=["f"]))
        self.lies_at(whole, np.stack([I ** 2, J, bent(I, J, K)[..., 2]], -1))
        self.refused(read(path, Coordinates=["small", "", ""], Arrays=["f"]), "does not fit")

    def test_xdmf(self):
        positions = bent(I, J, K)
        write("heavy.h5", {"f": F, "all": positions.reshape(-1, 3), **arrays(positions, "abc")})
        item = '<DataItem Format="HDF" Dimensions="{}">heavy.h5:/{}</DataItem>'.format
        for kind, items in (("XYZ", item("120 3", "all")),
                            ("X_Y_Z", "".join(item("4 5 6", name) for name in "abc"))):
            with open(kind + ".xmf", "w") as file:
                file.write('<Xdmf><Domain><Grid>'
                           '<Topology TopologyType="3DSMesh" Dimensions="4 5 6"/>'
                           f'<Geometry GeometryType="{kind}">{items}</Geometry><Attribute Name="f">'
                           f'{item("4 5 6", "f")}</Attribute></Grid></Domain></Xdmf>')
            self.lies_at(Whole(read(kind + ".xmf")), positions)

    def test_periodic_arrays(self):
        def channel(i, j, k):
            return np.stack([i + 0.0, j + 0.2 * np.sin(i * np.pi / 3), k + 0.0], -1)

        def ring(i, j, k):
            return np.stack([(2 + j) * np.sin(i * np.pi / 3), (2 + j) * np.cos(i * np.pi / 3), k],
                            -1)

        k, j, i = np.indices((4, 5, 9))
        for shape in channel, ring:
            path = write(f"{shape.__name__}.h5", {"f": F, **arrays(shape(I, J, K))})
            whole = Whole(read(path, Periodic=[1, 0, 0]))
            np.testing.assert_allclose(whole.padded["positions"], shape(i - 1, j, k), 0, 1e-12)


def ocean(name, lon=10 + I[0] + 0.1 * J[0], lat=50 + J[0] - 0.1 * I[0], variables={}):
    return write_netcdf(name, {
        "lon(j i)": (lon, dict(units="degrees_east")),
        "lat(j i)": (lat, dict(units="degrees_north")),
        "f(time s j i)": ([F, F], dict(coordinates="time lat lon")), **variables})


class Conventions(Curved):
    def test_longitude_and_latitude(self):
        whole = Whole(read(ocean("ocean.nc", variables={"s(s)": [5, 20, 60, 200]})))
        self.lies_at(whole, np.stack([10 + I + 0.1 * J, 50 + J - 0.1 * I,
                                      np.array([5, 20, 60, 200])[K]], -1))
        self.assertFalse(whole.hidden.any())

    def test_a_region_across_the_date_line_is_one_piece(self):
        lon = 177 + I[0] + 0.1 * J[0]
        whole = Whole(read(ocean("ocean.nc", (lon + 180) % 360 - 180)))
        self.close(whole.positions[0, ..., 0], lon, 1e-12)
        self.assertFalse(whole.hidden.any())

    def test_no_cell_spans_the_seam(self):
        lon = (60 * I[0] + 40 * J[0] + 100) % 360
        whole = Whole(read(ocean("ocean.nc", lon)))
        x = whole.positions[0, ..., 0]
        self.close(x % 360, lon, 1e-12)
        corners = np.array([x[:-1, :-1], x[1:, :-1], x[:-1, 1:], x[1:, 1:]])
        self.same(whole.hidden[0], np.ptp(corners, 0) > 180)
        self.assertTrue(0 < whole.hidden.mean() < 0.5)

    def test_fill_values_hide_their_cells(self):
        lon = np.ma.masked_where((I[0] == 5) & (J[0] == 2), 10 + I[0] + 0.1 * J[0])
        whole = Whole(read(ocean("ocean.nc", lon)))
        self.same(np.argwhere(whole.hidden[0]), [[1, 4], [2, 4]])
        self.same(np.isnan(whole.positions[0, ..., 0]), lon.mask)

    def test_ocean_formulas(self):
        s, depth = (np.arange(4) - 3.5) / 4, 100.0 + 10 * I[0] + J[0]
        eta = np.array([0.1 * I[0], -0.2 * J[0]])
        S, C = s[K], -s[K] ** 2
        stretched = 0.6 * np.sinh(5 * S) / np.sinh(5) + 0.4 * (
            np.tanh(5 * (S + 0.5)) / (2 * np.tanh(2.5)) - 0.5)
        at_rest = 20 * S + (depth - 20) * C
        for name, terms, height in (
                ("sigma_coordinate", "sigma: s", lambda e: e + S * (depth + e)),
                ("s_coordinate", "s: s a: a b: b depth_c: hc",
                 lambda e: e * (1 + S) + 20 * S + (depth - 20) * stretched),
                ("s_coordinate_g1", "s: s C: Cs depth_c: hc",
                 lambda e: at_rest + e * (1 + at_rest / depth)),
                ("s_coordinate_g2", "s: s C: Cs depth_c: hc",
                 lambda e: e + (e + depth) * (20 * S + depth * C) / (20 + depth))):
            reader = read(ocean(name + ".nc", variables={
                "h(j i)": depth, "zeta(time j i)": eta, "Cs(s)": -s ** 2, "hc()": 20.0, "a()": 5.0,
                "b()": 0.4, "s(s)": (s, dict(standard_name="ocean_" + name, positive="up",
                                             formula_terms=terms + " eta: zeta depth: h"))}))
            for step in 0, 1:
                self.close(Whole(reader, step=step).positions[..., 2], height(eta[step]), 1e-12)

    def test_other_formulas_get_a_note(self):
        path = ocean("air.nc", variables={"s(s)": ([1, 2, 3, 4], dict(
            standard_name="atmosphere_sigma_coordinate", formula_terms="sigma: s ps: ps"))})
        self.assertIn("formula_terms of s", Whole(read(path)).notes)

    def test_roms_with_a_grid_file(self):
        s, plane = (np.arange(4) - 3.5) / 4, "eta_rho xi_rho"
        grid = write_netcdf("grid.nc", {f"h({plane})": 100.0 + 10 * I[0],
                                        f"lon_rho({plane})": I[0] + 0.1 * J[0],
                                        f"lat_rho({plane})": J[0]})
        history = write_netcdf("his.nc", {
            "ocean_time(ocean_time)": ([0.0], dict(units="seconds since 2001-01-01")),
            "s_rho(s_rho)": s, "Cs_r(s_rho)": s, "hc()": 5.0, "Vtransform()": 2,
            f"temp(ocean_time s_rho {plane})": [F], f"zeta(ocean_time {plane})": [0.0 * I[0]],
            "u(ocean_time s_rho eta_u xi_u)": [F[..., 1:]]})
        self.assertIn("grid file", Whole(read(history)).notes)
        self.lies_at(Whole(read([grid, history])),
                     np.stack([I + 0.1 * J, J, s[K] * (100 + 10 * I)], -1))
        self.lies_at(Whole(read([grid, history], Grid="u")),
                     np.stack([I + 0.5 + 0.1 * J, J, s[K] * (105 + 10 * I)], -1)[:, :, :5])

    def test_wrf(self):
        k, j, i = np.indices((5, 5, 6))
        heights = np.array([100.0 * k ** 2 + 10 * i + 50 * step * k for step in range(2)])
        mass, plane = "Time bottom_top south_north west_east", "Time south_north west_east"
        faces = mass.replace("top", "top_stag")
        path = write_netcdf("wrfout", {
            f"T({mass})": [F, F], f"Q({mass})": [F, F],
            f"U({mass}_stag)": np.zeros((2, 4, 5, 7)), f"PH({faces})": 9.81 * heights / 4,
            f"PHB({faces})": 9.81 * heights * 3 / 4, f"XLONG({plane})": [I[0] + 0.1 * J[0]] * 2,
            f"XLAT({plane})": [40.0 + J[0]] * 2}, DX=1000.0, DY=500.0)
        middles = (heights[:, 1:] + heights[:, :-1]) / 2
        for step in 0, 1:
            self.lies_at(Whole(read(path), step=step),
                         np.stack([1000 * I, 500 * J, middles[step]], -1))
        self.close(Whole(read(path, Grid="PH")).positions[..., 2], heights[0], 1e-12)
        self.close(Whole(read(path, Grid="U")).positions[0, 0, :, 2], 45 + 10 * np.arange(7), 1e-12)
        self.lies_at(Whole(read(path, Collocate=True)),
                     np.stack([1000 * I, 500 * J, middles[0]], -1))
        self.lies_at(Whole(read(path, CoordinateSystem="Globe", VerticalScale=20)),
                     on_sphere(RADIUS + 20 * middles[0], np.radians(50 - J),
                               np.radians(I + 0.1 * J)))


class Systems(Curved):
    r, theta, phi = 2.0 ** np.arange(6), np.pi / 6 * np.arange(1, 6), np.pi / 2 * np.arange(4)

    def test_names_get_a_note(self):
        whole = Whole(read(write("f.h5",
                                 {"f": F, "r": self.r, "theta": self.theta, "phi": self.phi})))
        self.assertEqual(whole.kind, "rectilinear")
        self.assertIn("CoordinateSystem", whole.notes)

    def test_a_shell_closes_and_its_vectors_turn(self):
        lists = {"r": self.r, "theta": self.theta, "phi": self.phi}
        outward = np.broadcast_to([2.0, 0, 0], (4, 5, 6, 3))
        wanted = on_sphere(self.r, self.theta[:, None], np.pi / 2 * np.arange(-1, 6)[:, None, None])
        for name, contents, settings in (("chosen", {}, dict(CoordinateSystem="Spherical")),
                                         ("stated", {"@geometry": "Spherical"}, {})):
            reader = read(write(name, {"f": F, "v": outward, **lists, **contents}), **settings)
            whole = Whole(reader)
            self.lies_at(whole, wanted[1:-1])
            self.same(whole.points["f"], F[[0, 1, 2, 3, 0]])
            self.same(whole.points["v"][:4], outward)
            self.close(whole.padded["v_xyz"] + 3, 2 * wanted / self.r[:, None] + 3, 1e-12)

    def test_any_order_of_axes_in_degrees(self):
        path = write_netcdf("shell.nc", {
            "r(r)": self.r, "theta(theta)": (np.degrees(self.theta), dict(units="degrees")),
            "phi(phi)": ([0, 10, 20, 30.0], dict(units="degrees")), "f(r theta phi)": F.T})
        whole = Whole(read(path, CoordinateSystem="Spherical"))
        wanted = on_sphere(self.r[:, None, None], self.theta[:, None], np.radians([0, 10, 20, 30]))
        self.lies_at(whole, wanted[::-1])  # So that the cells are not inside out.
        self.same(whole.points["f"], F.T[::-1])

    def test_openpmd_says_so(self):
        mesh, turn = "data/0/meshes/B", np.pi / 8
        whole = Whole(read(write("f.h5", {
            "@openPMD": "1.1.0", "@basePath": "/data/%T/", "@meshesPath": "meshes/",
            mesh + "/r": F + 1, mesh + "/t": 0 * F, mesh + "/p": 0 * F,
            mesh + "@geometry": "spherical",
            mesh + "@axisLabels": ["p", "t", "r"], mesh + "@gridSpacing": [turn, turn, 1],
            mesh + "@gridGlobalOffset": [0, turn, 1]})))
        self.lies_at(whole, on_sphere(1 + I, turn * (1 + J), turn * K))
        self.close(whole.points["B"], on_sphere(F + 1, turn * (1 + J), turn * K), 1e-12)

    def test_a_cylinder(self):
        path = write("f.h5", {"f": F, "v": np.broadcast_to([0, 1, 5], (4, 5, 6, 3))})
        whole = Whole(read(path, CoordinateSystem="Cylindrical", Centering="Cells",
                           OverrideGeometry=True, Origin=[1, 0, 0], Spacing=[1, 0.5, 2]))
        k, j, i = np.indices((5, 6, 7))
        self.lies_at(whole, np.stack([(1 + i) * np.cos(j / 2), (1 + i) * np.sin(j / 2), 2 * k], -1))
        angle = (J + 0.5) / 2
        self.close(whole.cells["v_xyz"], np.stack([-np.sin(angle), np.cos(angle), 5 + 0 * J], -1),
                   1e-12)

    def test_one_cell_round_the_axis_is_a_plane(self):
        tree = refined.Tree((2, 1, 1), (4, 4, 1), (1, 0, 0), (2, np.pi, 2 * np.pi),
                            lambda *_: False)
        whole = Whole(read(refined.athena("plane", tree, system="spherical_polar")))
        self.lies_at(whole,
                     on_sphere(np.linspace(1, 2, 9), np.linspace(0, np.pi, 5)[:, None], 0)[None])

    def globe(self, name, z, **attributes):
        return write_netcdf(name, {
            "lon(lon)": (60.0 * np.arange(6), dict(units="degrees_east")),
            "lat(lat)": ([60, 30, 0, -30, -60.0], dict(units="degrees_north")),
            "lev(lev)": (z, attributes), "f(lev lat lon)": F})

    def test_a_globe_closes(self):
        path = self.globe("air.nc", [0, 1, 2, 4.0], units="km", positive="up")
        self.assertEqual(Whole(read(path)).kind, "rectilinear")
        whole = Whole(read(path, CoordinateSystem="Globe", VerticalScale=50))
        self.lies_at(whole, on_sphere(RADIUS + 5e4 * np.array([0, 1, 2, 4])[:, None, None],
                                      np.radians([150, 120, 90, 60, 30])[:, None],
                                      np.radians(60 * np.arange(7))))
        self.same(whole.points["f"], F[:, ::-1, [0, 1, 2, 3, 4, 5, 0]])

    def test_up_is_upwards_on_a_globe(self):
        for name, z, attributes in (("sea.nc", [5, 20, 60, 200.0],
                                     dict(units="m", positive="down")),
                                    ("air.nc", [200, 500, 850, 1000.0], dict(units="hPa"))):
            whole = Whole(read(self.globe(name, z, **attributes), CoordinateSystem="Globe"))
            heights = np.linalg.norm(whole.positions[:, 0, 0], axis=1) - RADIUS
            self.close(heights, -np.array(z[::-1]) if name == "sea.nc"
                       else 7500 * np.log(1013.25 / np.array(z[::-1])), 1e-8)
            self.same(whole.points["f"][:, -1, 0], F[::-1, 0, 0])

    def test_a_curved_globe_closes(self):
        whole = Whole(read(ocean("ocean.nc", (60.0 * I[0] + 10 * J[0] + 100) % 360),
                           CoordinateSystem="Globe"))
        self.assertEqual(whole.dimensions, (7, 5, 4))
        self.assertFalse(whole.hidden.any())
        np.testing.assert_allclose(whole.positions[:, :, 6], whole.positions[:, :, 0], 0, 1e-6)


main()
