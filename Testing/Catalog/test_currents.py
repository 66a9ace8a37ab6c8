"""The winds and currents of models: brought together, listed as vectors, and turned."""
import numpy as np

from harness import Case, Whole, main, read
from netcdf import write_netcdf
from samples import write

K, J, I = np.indices((3, 5, 6)).astype(float)  # noqa: E741
ONE = 1 + 0 * I
EAST, NORTH = dict(units="degrees_east"), dict(units="degrees_north")


def turned_map(i, j):
    """Longitudes and latitudes at the equator, whose first axis is 30 degrees north of east."""
    place = 0.01 * (i + 1j * j) * np.exp(1j * np.pi / 6)
    return place.real, place.imag


def turned(u, v, w=0, angle=np.pi / 6):
    flat = (u + 1j * v) * np.exp(1j * angle)
    return np.stack(np.broadcast_arrays(flat.real, flat.imag, w), -1)


def named(values, name, **more):
    return values, dict(standard_name=name, **more)


def roms(**more):
    lon, lat = turned_map(I[0], J[0])
    return write_netcdf("his.nc", {
        "lon_rho(eta_rho xi_rho)": (lon, EAST), "lat_rho(eta_rho xi_rho)": (lat, NORTH),
        "u(s_rho eta_rho xi_u)": I[..., 1:] - 0.5, "v(s_rho eta_v xi_rho)": 2 * ONE[:, 1:],
        "h(eta_rho xi_rho)": ONE[0], **more})


class Models(Case):
    def near(self, found, wanted):
        np.testing.assert_allclose(found, np.broadcast_to(wanted, found.shape), 0, 1e-4)

    def test_roms_by_its_positions_and_by_its_angle(self):
        u = np.clip(I, 0.5, 4.5)
        path = roms()
        whole = Whole(read(path))
        self.near(whole.points["velocity"], turned(u, 2))
        self.near(whole.positions[0, ..., 0], turned_map(I[0], J[0])[0])
        self.same(whole.points["u"], u)
        self.assertEqual(whole.warnings, [])
        self.near(Whole(read(path, Stride=[2, 2, 1])).points["velocity"], turned(u, 2)[:, ::2, ::2])
        self.near(Whole(read(path, Centering="Cells")).cells["velocity"], turned(u, 2))

    def test_a_stated_angle_wins_and_eastward_parts_stay(self):
        at = "(s_rho eta_rho xi_rho)"
        path = roms(**{"angle(eta_rho xi_rho)": 0.1 * J[0], "u_eastward" + at: ONE,
                       "v_northward" + at: 0 * ONE})
        for vectors in [], ["velocity=u,v"]:
            self.near(Whole(read(path, Vectors=vectors)).points["velocity"],
                      turned(np.clip(I, 0.5, 4.5), 2, angle=0.1 * J))
        whole = Whole(read(path, Vectors=["mine=u_eastward,v_northward"]))
        for name in "mine", "velocity_u_eastward":
            self.near(whole.points[name], [1, 0, 0])

    def test_grid_gives_stored_values_and_back(self):
        reader = read(roms())
        reader.Grid = reader.meshes[0]
        self.assertIn("velocity", Whole(reader).points)
        reader.Grid = "u"
        whole = Whole(reader)
        self.same(whole.points["u"], I[..., 1:] - 0.5)
        self.assertEqual([text for text in whole.warnings if "stagger" in text], [])
        reader.Grid = "Auto"
        self.assertIn("velocity", Whole(reader).points)

    def test_wrf_flat_and_on_the_globe(self):
        lon, lat = turned_map(I[0], J[0])
        planes = dict(XLONG=lon, XLAT=lat, U10=ONE[0], V10=0 * lon, SINALPHA=0.6 * ONE[0],
                      COSALPHA=0.8 * ONE[0])
        reader = read(write_netcdf("wrfout", {
            name + "(south_north west_east)": values for name, values in planes.items()},
            DX=1e3, DY=1e3))
        self.near(Whole(reader).points["wind10"], [1, 0, 0])
        reader.CoordinateSystem = "Globe"
        self.near(Whole(reader).points["wind10"][0, 0, 0], [0, 0.8, 0.6])

    def test_nemo(self):
        def part(kind, name, values, i=0, j=0):
            lon, lat = turned_map(I[0] + i, J[0] + j)
            return write_netcdf(f"run_grid_{kind.upper()}.nc", {
                "time(time)": ([0], dict(units="days since 2000-01-01")),
                "nav_lon(y x)": (lon, EAST), "nav_lat(y x)": (lat, NORTH),
                f"depth{kind}(depth{kind})": np.arange(3) + (kind != "w") / 2,
                f"{name}(time depth{kind} y x)": ([values], dict(coordinates="nav_lat nav_lon"))})

        paths = [part("u", "uoce", I + 0.5, i=0.5), part("v", "voce", J + 0.5, j=0.5),
                 part("w", "woce", K - 0.5), part("t", "toce", I)]
        for count, w in (4, np.minimum(K, 1.5)), (2, 0):
            whole = Whole(read(paths[:count], VerticalScale=1))
            self.near(whole.points["velocity"], turned(np.maximum(I, 0.5), np.maximum(J, 0.5), w))
            self.near(whole.positions[0, ..., 1], turned_map(I[0], J[0])[1])
        self.same(Whole(read(paths, Grid="uoce", VerticalScale=1)).points["uoce"], I + 0.5)

    def test_c_grids_with_lists(self):
        k, j, i = np.indices((4, 6, 7)) - 0.5
        for x, y, z, xf, yf, zf, u, v, w, name in ("xh yh zh xf yf zf u v w wind".split(),
                                                   "X Y Z Xp1 Yp1 Zp1 U V W velocity".split(),
                                                   "xh yh zl xq yq zi u v e velocity".split()):
            lists = zip((x, y, z, xf, yf, zf), "XYZXYZ",
                        (I[0, 0], J[0, :, 0], K[:, 0, 0], i[0, 0], j[0, :, 0], k[:, 0, 0]))
            path = write_netcdf(f"{xf}.nc", {
                **{f"{own}({own})": (values, dict(axis=axis)) for own, axis, values in lists},
                f"p({z} {y} {x})": I, f"{u}({z} {y} {xf})": i[1:, 1:],
                f"{v}({z} {yf} {x})": j[1:, :, 1:], f"{w}({zf} {y} {x})": k[:, 1:, 1:]})
            self.same(Whole(read(path)).points[name], np.stack([I, J, K * (w != "e")], -1))
            self.assertEqual(Whole(read(path, Collocate="Off")).warnings, [])

    def test_mates_on_stated_faces_beside_land(self):
        u = I - 0.5
        u[..., 2:4] = np.nan
        faces = dict(c_grid_axis_shift=-0.5)
        whole = Whole(read(write_netcdf("ecco.nc", {
            "i(i)": I[0, 0], "i_g(i_g)": (I[0, 0], faces), "j(j)": J[0, :, 0],
            "j_g(j_g)": (J[0, :, 0], faces), "TX(k j i_g)": (u, dict(mate="TY")),
            "TY(k j_g i)": (ONE, dict(mate="TX"))})))
        self.same(whole.points["TX_TY"][0, 0, :, 0], [0, 0.5, np.nan, 3.5, 4, 4.5])

    def test_standard_names(self):
        fields = dict(u10=named(I, "eastward_wind"), v10=named(J, "northward_wind"),
                      u99=named(-I, "eastward_wind"), v99=named(-J, "northward_wind"),
                      a=named(I, "sea_water_x_velocity"), b=named(J, "sea_water_y_velocity"),
                      c=named(K, "downward_sea_water_velocity"), wind=K,
                      pm=named(I, "inverse_of_cell_x_size"), pn=named(J, "inverse_of_cell_y_size"),
                      alone=named(K, "northward_heat_flux"))
        reader = read(write_netcdf("cf.nc", {name + "(z y x)": f for name, f in fields.items()}))
        whole = Whole(reader)
        self.assertEqual(set(whole.points) - set(fields),
                         {"wind_u10", "wind_u99", "sea_water_velocity"})
        self.same(whole.points["wind"], K)
        self.same(whole.points["wind_u99"], np.stack([-I, -J, 0 * K], -1))
        reader.GhostLevels = 2
        self.same(Whole(reader).points["sea_water_velocity"], np.stack([I, J, -K], -1))

    def test_cartesian_parts_are_not_turned(self):
        bent = {"x": I + J * J / 9, "y": J + I * I / 9, "z": K + I / 9}
        for name, contents, system in ("bent", bent, "Auto"), ("round", {}, "Spherical"):
            path = write(name, {"vx": ONE, "vy": 2 * ONE, "vz": 3 * ONE, **contents})
            whole = Whole(read(path, Vectors=["v=vx,vy,vz"], CoordinateSystem=system))
            self.assertEqual(whole.kind, "curved")
            self.near(whole.points["v"], [1, 2, 3])

    def test_suggestions_make_sense_and_work(self):
        path = write("f.h5", dict.fromkeys("dx dy dz x_rho y_rho u v u10 v10 Bx By xB yB".split(),
                                           ONE))
        entries = [word for word in Whole(read(path)).notes.split() if "=" in word]
        self.assertEqual(entries, ["B=Bx,By", "velocity=u,v", "velocity_10=u10,v10"])
        self.assertIn("velocity_10", Whole(read(path, Vectors=entries)).points)


main()
