r"""Names and texts whose bytes cannot be shown, which become \xNN, and the names of dialects."""
import pathlib

import h5py
import numpy as np

import adios
import refined
from harness import Case, Whole, main, read, times
from netcdf import write_netcdf
from samples import F, dataset, write

# What is stored, and what is shown.
NAMES = {b"temp\xe8": r"temp\xe8", b"temp\xe9": r"temp\xe9", b"two\nlines": r"two\x0alines",
         "wärme".encode(): "wärme", rb"both\xff": r"both\xff", b"both\xff": r"both\xff_",
         b"rho\x80100": r"rho\x80100", b"a\x81": r"a\x81", b"a\x82": r"a\x82"}
STEPS = np.array([0, 1, 3, 7, 15, 31.0])


def write_names(path="a.h5", **options):
    with h5py.File(path, "w") as file:
        for number, name in enumerate(NAMES):
            file.create_dataset(name, data=F + number, **options)
    return path


def respell(path, spellings):
    """Libraries refuse to write some names. Each takes the place of one that is as long."""
    contents = pathlib.Path(path).read_bytes()
    for old, new in spellings.items():
        assert len(old) == len(new) and old in contents, old
        contents = contents.replace(old, new)
    pathlib.Path(path).write_bytes(contents)
    return path


def sidecar(sources, path="a.xmf"):
    pathlib.Path(path).write_text(
        '<Xdmf><Domain><Grid><Topology TopologyType="3DCoRectMesh" Dimensions="4 5 6"/>'
        '<Geometry GeometryType="Origin_DxDyDz"><DataItem Dimensions="3">0 0 0</DataItem>'
        '<DataItem Dimensions="3">1 1 1</DataItem></Geometry>'
        + "".join(f'<Attribute Name="{name}"><DataItem Format="HDF" Dimensions="4 5 6">{source}'
                  '</DataItem></Attribute>' for name, source in sources.items())
        + "</Grid></Domain></Xdmf>", "utf-8")
    return path


class Names(Case):
    def check(self, path, names=NAMES.values(), **settings):
        whole = Whole(read(path, **settings))
        self.assertCountEqual(whole.points, names)
        for number, name in enumerate(names):
            self.same(whole.points[name], F + number)
        return whole

    def test_hdf5(self):
        self.check(write_names())
        self.check(write_names("b.h5"), ReferencePath=True)
        self.check(write_names("c.h5", compression="gzip"))

    def test_netcdf3(self):
        spellings = {chr(ord("A") + n).encode() * len(name): name for n, name in enumerate(NAMES)}
        path = write_netcdf("a.nc", {f"{name.decode()}(z y x)": np.int16(F + number)
                                     for number, name in enumerate(spellings)},
                            "NETCDF3_CLASSIC", title="cafe\nbar")
        respell(path, {**spellings, b"title": b"titl\xe9", b"cafe": b"caf\xe9"})
        self.assertEqual(self.check(path).field[r"titl\xe9"], ["caf\\xe9\nbar"])
        self.check(path, ReferencePath=True)

    @adios.needs_adios2
    def test_bp(self):
        adios.write("a.bp", {"gr\x01/f\x02": F, "g\n": F + 1, "sa\x03id": "b\x04c",
                             "@g\n/un\x05it": "K\x06"})
        whole = self.check("a.bp", [r"f\x02", r"g\x0a"])
        self.assertEqual(whole.field[r"sa\x03id"], [r"b\x04c"])
        self.assertEqual(whole.field[r"g\x0a/un\x05it"], [r"K\x06"])

    def test_xdmf(self):
        write("a.h5", {"t\tab/f": F, "d\x85el": F + 1, r"back\xe9": F + 2})
        self.check(sidecar({"b&#10;c": "a.h5:/t&#9;ab/f", "n\x85": "a.h5:/d\x85el",
                            r"b\x0ac": r"a.h5:/back\xe9"}),
                   [r"b\x0ac_", r"n\xc2\x85", r"b\x0ac"])

    def test_xdmf_finds_a_file_whose_name_cannot_be_shown(self):
        write("d\x7fata.h5", {"f": F})
        self.check(sidecar({"f": "d\x7fata.h5:/f"}), ["f"])

    def test_groups_attributes_and_texts(self):
        with h5py.File("a.h5", "w") as file:
            for number in 0, 1:
                group = file.create_group(b"step\xe9_%d" % number)
                group.attrs["time"] = 0.5 * number
                field = group.create_dataset("f", data=F + number, chunks=True)
                field.attrs[b"unit\xe8"], field.attrs[b"unit\xe9"] = np.bytes_(b"\xb0C\tdry"), 2
        reader = read("a.h5")
        self.assertEqual(times(reader), [0, 0.5])
        whole = Whole(reader, 0.5)
        (name, values), = whole.points.items()
        self.same(values, F + 1)
        self.assertEqual(whole.field[name + r"/unit\xe8"], ["\\xb0C\tdry"])
        self.same(whole.field[name + r"/unit\xe9"], [2])

    def test_the_digits_of_a_shown_byte_number_no_steps(self):
        with h5py.File("a.h5", "w") as file:
            file[b"gas\xe8/f"], file[b"gas\xe9/f"] = F, F + 1
        self.check("a.h5", [r"gas\xe8", r"gas\xe9"])

    def test_components(self):
        field = "Step#0/Block/v"
        path = write("a.h5", {field + "/0": F, field + "/1": F, field + "@__Components__":
                              np.array([b"\xe9", b"a\nb"])})
        self.assertEqual(read(path).fields["v"]["component_names"], [r"\xe9", r"a\x0ab"])

    def test_names_that_are_stored_as_texts(self):
        refined.athena("a.athdf", refined.Tree())
        with h5py.File("a.athdf", "a") as file:
            names = file.attrs["VariableNames"]
            file.attrs["VariableNames"] = np.array([b"\xe9\n", *names[1:]])
        self.assertIn(r"\xe9\x0a", read("a.athdf").fields)
        with h5py.File(refined.flash("a.h5", refined.Tree()), "a") as file:
            file["unknown names"][0, 0] = b"d\xe9ns"
            file[b"d\xe9ns"] = file["dens"][...]
        self.assertIn(r"d\xe9ns", read("a.h5").fields)


class References(Case):
    def test_a_dimension_scale(self):
        with h5py.File("a.h5", "w") as file:
            file["f"], file[b"\xe9cart"] = F, STEPS
            file[b"\xe9cart"].make_scale()
            file["f"].dims[2].attach_scale(file[b"\xe9cart"])
        self.same(Whole(read("a.h5")).axes[0], STEPS)

    def test_a_coordinates_attribute(self):
        y, x = np.indices((5, 6)) + 0.0
        path = write_netcdf("a.nc", {
            "f(row column)": (F[0], dict(coordinates="eastA northA")),
            "eastA(row column)": (x + y / 4, dict(units="degrees_east")),
            "northA(row column)": (y + x / 8, dict(units="degrees_north"))}, "NETCDF3_CLASSIC")
        wanted = Whole(read(path)).positions
        respelled = pathlib.Path("b.nc")
        respelled.write_bytes(pathlib.Path(path).read_bytes())
        respell(respelled, {b"eastA": b"east\xe9", b"northA": b"north\xe9"})
        self.same(Whole(read(respelled)).positions, wanted)
        self.same(wanted[0, ..., :2], np.stack([x + y / 4, y + x / 8], -1))

    def test_settings_take_the_names_that_are_shown(self):
        with h5py.File(write_names(), "a") as file:
            file.create_dataset(b"\xe9cart\n", data=STEPS)
        whole = Whole(read("a.h5", Vectors=[r"v=temp\xe9,two\x0alines"],
                           Coordinates=[r"\xe9cart\x0a", "", ""]))
        self.same(whole.points["v"], np.stack([F + 1, F + 2, 0 * F], -1))
        self.same(whole.axes[0], STEPS)

    def test_a_stored_state_spells_a_byte_as_latin_1(self):
        whole = Whole(read(write_names(), Arrays=["tempé"]))
        self.assertEqual(list(whole.points), ["tempé"])
        self.same(whole.points["tempé"], F + 1)


class Dialects(Case):
    def check(self, path, name):
        self.assertIn(f"Read as {name}.", read(path).describe()["summary"])

    def test_containers(self):
        self.check(write("a.h5", {"f": F}), "plain HDF5")
        self.check(write_netcdf("a.nc", {"f(z y x)": F}, "NETCDF3_CLASSIC"), "plain netCDF-3")
        self.check(sidecar({"f": "a.h5:/f"}), "XDMF")

    def test_refined_formats(self):
        for name, writer in {"FLASH": refined.flash, "Athena++": refined.athena,
                             "Parthenon": refined.parthenon, "Chombo": refined.chombo,
                             "VTKHDF AMR": refined.vtkhdf}.items():
            writer(name + ".h5", refined.Tree())
            self.check(name + ".h5", name + " in HDF5")

    def test_the_others(self):
        channel, mesh = "DataSet/ResolutionLevel 0/TimePoint 0/Channel 0", "data/0/meshes/f"
        for name, contents in {
            "H5Block": {"Step#0/Block/f/0": F},
            "openPMD": {mesh: F, "@openPMD": "1.1.0", "@basePath": "/data/%T/",
                        "@meshesPath": "meshes/", mesh + "@axisLabels": list("zyx")},
            "VTKHDF": {"VTKHDF/PointData/f": F, "VTKHDF@Type": "ImageData",
                       "VTKHDF@Version": [2, 0], "VTKHDF@WholeExtent": [0, 5, 0, 4, 0, 3]},
            "Imaris": {channel + "/Data": F, **{f"{channel}@ImageSize{axis}": size
                                                for axis, size in zip("XYZ", "654")}},
            "FMS": {"f": F, "x": STEPS, "@NumFilesInSet": 2,
                    "x@domain_decomposition": [1, 12, 1, 6]},
            "NEMO": {"f": F, "@DOMAIN_number_total": 2, "@DOMAIN_size_global": [12, 5],
                     "@DOMAIN_size_local": [6, 5], "@DOMAIN_position_first": [1, 1]},
            "ROMS": {"f": F, "@partition": [0, 2, 1, 1]},
            "BOUT++": {"f": F, "NXPE": 1, "MXSUB": 4, "MYSUB": 5},
            "Cholla": {"f": F.T, "@dims": [6, 5, 4], "@cholla": 1},
            "WRF": {"f": F, "west_east": STEPS, "south_north": STEPS[:5], "@DX": 1.0},
            "DREAM.3D": {"DataStructure/V/Cell Data/f": F[..., None], "@FileVersion": "8.0"},
            "EMD": {"tomo/data": F, "tomo@emd_group_type": 1},
            "Fides": {"f": F, "@Fides_Data_Model": "uniform"},
            "MINC": {"image": F, "image@dimorder": "zspace,yspace,xspace",
                     "dimensions/xspace": 0},
            "PSC": {"f": dataset(F[None]), "@im": [6, 5, 4]},
        }.items():
            with self.subTest(name):
                self.check(write(name + ".h5", contents), name + " in HDF5")


main()
