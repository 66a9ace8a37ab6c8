"""What models of the ocean and the air, and satellites, state in their netCDF files."""
import os

import numpy as np

from harness import Case, Whole, main, read, times
from netcdf import write_netcdf
from samples import F, formula, write

K, J, I = np.indices(F.shape)  # noqa: E741
LON, LAT = 10 + I[0] + 0.1 * J[0], 50 + J[0] - 0.1 * I[0]
FORMS = "NETCDF4", "NETCDF3_64BIT_OFFSET"


def text(whole, name):
    return "".join(whole.field[name])


class Heights(Case):
    s, h = (np.arange(4) - 3.5) / 4, 100.0 + 10 * I[0]
    c = -s ** 2
    old = 20 * s[K] + (h - 20) * c[K]
    new = h * (20 * s[K] + h * c[K]) / (20 + h)

    def ocean(self, name, variables={}, **attributes):
        return write_netcdf(name, {
            "h(eta_rho xi_rho)": self.h, "zeta(time eta_rho xi_rho)": [0.0 * I[0]],
            "temp(time s_rho eta_rho xi_rho)": [F], **variables}, **attributes)

    def test_formula_terms_win_over_vtransform(self):
        for transform in 1, 2:
            whole = Whole(read(self.ocean(f"{transform}.nc", {
                "s_rho(s_rho)": (self.s, dict(
                    standard_name="ocean_s_coordinate_g2",
                    formula_terms="s: s_rho C: curve eta: zeta depth: h depth_c: hc")),
                "curve(s_rho)": self.c, "hc()": 20.0, "Vtransform()": transform})))
            self.close(whole.positions[..., 2], self.new, 1e-12)
            self.assertEqual(len(whole.warnings), transform == 1)

    def test_the_stretching_in_attributes(self):
        for n, (attributes, wanted) in enumerate((
                ({}, self.new), (dict(Tcline=20.0), self.old),
                (dict(Tcline=20.0, VertCoordType="NEW"), self.new))):
            path = self.ocean(f"{n}.nc", hc=20.0, Cs_r=self.c, **attributes)
            self.close(Whole(read(path)).positions[..., 2], wanted, 1e-12)
        self.close(Whole(read(path, Region=[0, -1, 0, -1, 1, 3], Stride=[1, 1, 2])
                         ).positions[..., 2], self.new[1::2], 1e-12)
        self.assertEqual(Whole(read(path, Centering="Cells")).positions.shape, (5, 6, 7, 3))
        short = self.ocean("short.nc", hc=20.0, Cs_r=[1, 2])
        self.assertIn("true heights", Whole(read(short)).notes)

    def test_hybrid_heights(self):
        a, b = np.array([20.0, 80, 180, 320]), np.array([0.9, 0.6, 0.3, 0])
        whole = Whole(read(write_netcdf("um.nc", {
            "lev(lev)": (a, dict(standard_name="atmosphere_hybrid_height_coordinate",
                                 formula_terms="a: lev b: b orog: orog")),
            "b(lev)": b, "orog(lat lon)": self.h, "cl(lev lat lon)": F})))
        self.close(whole.positions[..., 2], a[K] + b[K] * self.h, 1e-12)


class Places(Case):
    def test_tiles_of_which_only_some_are_curved(self):
        lon = 10 + I[0] + 0.3 * np.maximum(J[0] - 2, 0) ** 2
        lat = 50 + J[0] + 0.1 * I[0] * (J[0] > 2)
        for name, named, settings in (("stated", dict(coordinates="glon glat"), {}),
                                      ("chosen", {}, dict(Coordinates=["glon", "glat", ""]))):
            for n, rows in enumerate((slice(0, 3), slice(3, 5))):
                path = write_netcdf(f"{name}.nc.000{n}", {
                    "x(x)": np.arange(6.0),
                    "y(y)": (np.arange(5.0)[rows], dict(
                        domain_decomposition=np.int32([1, 5, rows.start + 1, rows.stop]))),
                    "glon(y x)": lon[rows], "glat(y x)": lat[rows],
                    "sst(y x)": (F[0, rows], named)}, NumFilesInSet=2)
            self.close(Whole(read(path, **settings)).positions[0, ..., :2],
                       np.stack([lon, lat], -1), 1e-12)

    def test_a_rotated_pole_on_the_globe(self):
        path = write_netcdf("tas.nc", {
            "rlon(rlon)": np.arange(6.0), "rlat(rlat)": np.arange(5.0),
            "pole()": (0, dict(grid_mapping_name="rotated_latitude_longitude")),
            "tas(rlat rlon)": (F[0], dict(grid_mapping="pole"))})
        self.assertEqual(Whole(read(path)).warnings, [])
        self.warned(read(path, CoordinateSystem="Globe"), "rotated pole")

    def test_longitudes_that_are_named_and_missing(self):
        path = write_netcdf("mom.nc", {"sst(yh xh)": (F[0], dict(coordinates="geolon geolat"))})
        self.assertIn("geolon", Whole(read(path)).notes)

    def test_a_swath_with_its_positions_in_another_group(self):
        whole = Whole(read(write("l2.h5", {"Data/ozone": F[0], "Geolocation/Longitude": LON,
                                           "Geolocation/Latitude": LAT})))
        self.close(whole.positions[0, ..., :2], np.stack([LON, LAT], -1), 1e-12)

    def test_bounds_are_no_fields(self):
        reader = read(write_netcdf("nemo.nc", {
            "nav_lon(y x)": (LON, dict(bounds="bounds_lon")), "nav_lat(y x)": LAT,
            "bounds_lon(y x nvertex)": np.ones((5, 6, 4)), "sst(y x)": F[0]}))
        self.assertEqual(sorted(reader.fields), ["nav_lat", "nav_lon", "sst"])
        self.assertNotIn("axis order", Whole(reader).notes)

    def test_metrics_do_not_choose_the_mesh(self):
        for n, (metric, named) in enumerate((("pm(s eta_rho xi_rho)", {}), ("e3t(s j i)", {}),
                                             ("vol(s j i)", dict(cell_measures="volume: vol")))):
            path = write_netcdf(f"{n}.nc", {metric: F, "ssh(y x)": (F[0, :3, :3], named)})
            self.assertEqual(list(Whole(read(path)).points), ["ssh"])

    def test_unstructured_meshes_are_refused_by_name(self):
        values = np.ones((1, 5, 30))
        for name, variables in {
                "ICON": {"t(time level cell)": (values, dict(CDI_grid_type="unstructured"))},
                "MPAS": {"t(Time nVertLevels nCells)": values},
                "UGRID": {"t(time k n)": values, "mesh()": (0, dict(cf_role="mesh_topology"))},
                "CF": {"t(time k n)": values, "corners(n v)": np.ones((30, 6)),
                       "lon(n)": (np.ones(30), dict(units="degrees_east", bounds="corners"))},
                "cubed sphere": {"t(nf Ydim Xdim)": np.ones((6, 5, 5))}}.items():
            self.refused(read(write_netcdf(f"{len(name)}{name[0]}.nc", variables)), name)
        remapped = write_netcdf("map.nc", {"t(lev lat lon)": F, "area(ncol)": np.ones(30)})
        self.same(Whole(read(remapped)).points["t"], F)


class Scaling(Case):
    def test_only_as_cf_spells_it(self):
        for name, factor in ("scale_factor", 100), ("Scale_Factor", 1):
            whole = Whole(read(write(f"{factor}.h5", {"f": F.astype("i2"), "f@" + name: 100.0})))
            self.same(whole.points["f"], factor * F)
            self.assertIn(name, whole.notes)


class Dates(Case):
    def hour(self, name, time, **attributes):
        return write_netcdf(name, {"time(time)": (time, attributes),
                                   "f(time y x)": [F[0]] * len(time)})

    def test_epochs_without_separators(self):
        epochs = "20000101", "2000-01-01T0600", "20000101T123000Z", "2000/01/02", "200002"
        paths = [self.hour(f"{n}.nc", [0], units="hours since " + epoch)
                 for n, epoch in enumerate(epochs)]
        self.assertEqual(times(read(paths)), [0, 6, 12.5, 24, 744])

    def test_dates_as_numbers(self):
        reader = read(self.hour("cdo.nc", [20000228.5, 20000301], units="day as %Y%m%d.%f"))
        self.assertEqual(times(reader), [0.5, 2])
        self.assertEqual(text(Whole(reader), "time_units"), "days since 2000-02-28")

    def test_the_calendars_of_nemo(self):
        self.assertEqual(times(read([
            self.hour(f"{year}.nc", [0], units=f"days since {year}-01-01", calendar="360d")
            for year in (1, 2)])), [0, 360])

    def test_a_counter_beside_the_times(self):
        self.assertEqual(times(read([write_netcdf(f"nemo_{n}.nc", {
            "time_counter(time_counter)": ([0], dict(axis="T")),
            "time_centered(time_counter)": ([time], dict(units="seconds since 1900-01-01")),
            "tos(time_counter y x)": ([F[0]], dict(coordinates="time_centered"))})
            for n, time in enumerate((500, 900))])), [500, 900])

    def test_a_grid_file_with_a_record_holds_for_all_times(self):
        for n, rows in enumerate((slice(0, 3), slice(3, 5))):
            grid = write_netcdf(
                f"mesh_mask_000{n}.nc", {"time_counter(t)": [0], "e1t(t y x)": F[1:2, rows]},
                DOMAIN_number_total=2, DOMAIN_size_global=[6, 5], DOMAIN_size_local=[6, 3 - n],
                DOMAIN_position_first=[1, rows.start + 1])
        run = self.hour("run.nc", [3, 4], units="days since 2000-01-01")
        reader = read([grid, run], Arrays=["e1t", "f"])
        self.assertEqual(times(reader), [3, 4])
        self.same(Whole(reader, 4).points["e1t"], F[1:2])

    def test_air_quality(self):
        flags = np.int32([[2020366, 220000], [2020366, 233000], [2021001, 10000]])
        reader = read(write_netcdf("cmaq.nc", {
            "TFLAG(TSTEP VAR DATE-TIME)": np.stack([flags] * 2, 1),
            "O3(TSTEP LAY ROW COL)": [F, F + 1, F + 2]}, FORMS[1], ["TSTEP"], TSTEP=13000,
            XORIG=-12e3, YORIG=20e3, XCELL=4e3, YCELL=2e3))
        self.assertEqual(list(reader.fields), ["O3"])
        self.assertEqual(times(reader), [8782, 8783.5, 8785])
        whole = Whole(reader, step=2)
        self.assertEqual(text(whole, "time_units"), "hours since 2020-01-01 00:00:00")
        self.same(whole.points["O3"], F + 2)
        self.same([whole.axes[0][1], whole.axes[1][2]], [-6e3, 25e3])


class WRF(Case):
    plane = "Time south_north west_east"

    def test_dates_as_text(self):
        dates = np.array([list("2005-08-28_12:00:00"), list("2005-08-29_00:30:00")], "S1")
        for form in FORMS:
            reader = read(write_netcdf(form, {
                "Times(Time DateStrLen)": dates, f"T2({self.plane})": F[:2]}, form, ["Time"],
                DX=1.0, DY=1.0, SIMULATION_START_DATE="2005-08-28_00:00:00"))
            self.assertEqual(times(reader), [720, 1470])
            self.assertEqual(text(Whole(reader), "time_units"), "minutes since 2005-08-28 00:00:00")

    def test_patches(self):
        heights, u = 100.0 * formula(6, 5, 5), formula(7, 5, 4) - 0.5
        for rank, (first, end) in enumerate(((0, 2), (2, 4), (4, 6))):
            mass, part = "Time bottom_top south_north west_east", np.s_[None, ..., first:end]
            faces = mass.replace("top", "top_stag")
            path = write_netcdf(f"wrfout_d01_2020-01-01_00:00:00_000{rank}", {
                "XTIME(Time)": ([0], dict(units="minutes since 2020-01-01")),
                f"T({mass})": F[part], f"U({mass}_stag)": u[None, ..., first:end + (end == 6)],
                f"PH({faces})": 0 * heights[part], f"PHB({faces})": 9.81 * heights[part]},
                DX=1000.0, DY=500.0, **{
                    "WEST-EAST_GRID_DIMENSION": 7, "SOUTH-NORTH_GRID_DIMENSION": 6,
                    "WEST-EAST_PATCH_START_UNSTAG": first + 1, "WEST-EAST_PATCH_END_UNSTAG": end,
                    "SOUTH-NORTH_PATCH_START_UNSTAG": 1, "SOUTH-NORTH_PATCH_END_UNSTAG": 5})
        whole = Whole(read(path, Collocate=True, Arrays=["T", "U"]))
        self.same(whole.points["T"], F)
        self.same(whole.points["U"], F)
        self.close(whole.positions,
                   np.stack([1000 * I, 500 * J, (heights[1:] + heights[:-1]) / 2], -1), 1e-6)
        whole = Whole(read(path, Collocate=False, Grid="U"))
        self.same(whole.points["U"], u)
        self.same(whole.axes[0], 1000 * np.arange(7) - 500)
        os.remove(path)
        self.refused(read(path[:-1] + "0"), "missing")

    def test_a_nest_that_moves(self):
        """The inverse projections are those of Snyder's manual."""
        radius, true = 6370e3, np.radians([30, 60])

        def mercator(x, y):
            scale = radius * np.cos(true[0])
            return x / scale, np.arctan(np.sinh(y / scale))

        def polar(x, y):
            return (np.arctan2(x, -y),
                    np.pi / 2 - 2 * np.arctan(np.hypot(x, y) / radius / (1 + np.sin(true[0]))))

        def lambert(x, y):
            t = np.tan(np.pi / 4 + true / 2)
            n = np.log(np.cos(true[0]) / np.cos(true[1])) / np.log(t[1] / t[0])
            f = radius * np.cos(true[0]) * t[0] ** n / n
            return np.arctan2(x, -y) / n, 2 * np.arctan((f / np.hypot(x, y)) ** (1 / n)) - np.pi / 2

        moves = np.array([[0, 0], [3, -6], [90, 60]])
        for kind, inverse in enumerate((lambert, polar, mercator), 1):
            lon, lat = np.degrees(inverse(1e6 + 9e3 * (I[0] + moves[:, 0, None, None]),
                                          -6e6 + 9e3 * (J[0] + moves[:, 1, None, None])))
            reader = read([write_netcdf(f"{kind}_{part.start}.nc", {
                "XTIME(Time)": (np.arange(3.0)[part], dict(units="minutes since 2020-01-01")),
                f"T2({self.plane})": F[:3][part],
                f"XLONG({self.plane})": np.float32(lon[part] - 90),
                f"XLAT({self.plane})": np.float32(lat[part])}, DX=9e3, DY=9e3, GRID_ID=2,
                MAP_PROJ=kind, TRUELAT1=30.0, TRUELAT2=60.0, STAND_LON=-90.0)
                for part in (slice(0, 2), slice(2, 3))])
            for step, move in enumerate(moves):
                self.same(Whole(reader, step=step).origin[:2], 9e3 * move)


main()
