"""XDMF sidecars of structured grids."""
import os
import pathlib

import numpy as np

from harness import Case, Whole, is_offered, main, read, times
from samples import F, dataset, write

IMAGE = ('<Topology TopologyType="3DCoRectMesh" Dimensions="{}"/>'
         '<Geometry GeometryType="Origin_DxDyDz"><DataItem Dimensions="3">{}</DataItem>'
         '<DataItem Dimensions="3">{}</DataItem></Geometry>')
POINTS = IMAGE.format("4 5 6", "3 2 1", "2 1 0.5")


def sidecar(domain, name="a.xmf", doctype=""):
    pathlib.Path(name).write_text(
        f'<?xml version="1.0" ?>\n{doctype}<Xdmf xmlns:xi="http://www.w3.org/2001/XInclude" '
        f'Version="2.0"><Domain>{domain}</Domain></Xdmf>')
    return name


def item(text, form="HDF", dimensions="4 5 6", more=""):
    return f'<DataItem Format="{form}" Dimensions="{dimensions}" {more}>\n {text} </DataItem>'


def grid(values, mesh=POINTS, time=None, name="f", center="Node", label="g"):
    when = "" if time is None else f'<Time Value="{time}"/>'
    return (f'<Grid Name="{label}">{when}{mesh}'
            f'<Attribute Name="{name}" Center="{center}">{values}</Attribute></Grid>')


def collection(kind, *members):
    return f'<Grid GridType="Collection" CollectionType="{kind}">{"".join(members)}</Grid>'


def slab(numbers, source):
    return f'<DataItem ItemType="HyperSlab">{item(numbers, "XML", "3 9")}{source}</DataItem>'


def written_out(values):
    return item(" ".join(map(str, np.ravel(values))), "XML", np.size(values))


class Values(Case):
    def check(self, values, wanted=F, **options):
        reader = read(sidecar(grid(values, **options)))
        whole = Whole(reader)
        self.same(whole.points[options.get("name", "f")], wanted)
        reader.Region, reader.Stride = [1, -1, 1, 3, 1, -1], [2, 1, 2]
        self.same(Whole(reader).points[options.get("name", "f")], wanted[1::2, 1:4, 1::2])
        reader.reload()
        return whole

    def test_hdf5(self):
        write("a.h5", {"g/f": F})
        for text in "a.h5:/g/f", "././/a.h5:g/f", os.path.abspath("a.h5") + ":/g/f":
            whole = self.check(item(text), name="phase/F / 1")
            self.same([whole.origin, whole.spacing], [[1, 2, 3], [0.5, 1, 2]])

    def test_binary(self):
        for kind, more in ((">f8", 'Precision="8" Endian="Big"'), ("<f4", ""),
                           ("<u2", 'DataType="UInt" Precision="2" Endian="little"')):
            pathlib.Path("a.raw").write_bytes(b"head" + F.astype(kind).tobytes())
            whole = self.check(item("a.raw", "Binary", more=more + ' Seek="4"'))
            self.assertEqual(whole.points["f"].dtype, kind[1:])
            self.assertEqual(whole.costs["f"][0]["path"], "direct")

    def test_written_out(self):
        self.check(written_out(F))

    def test_another_shape_with_the_same_count(self):
        tensor = F[..., None] + 1000 * np.arange(9)
        write("a.h5", {"flat": F.ravel(),
                       "t": dataset(tensor.reshape(120, 3, 3), compression="gzip")})
        self.check(item("a.h5:/flat"))
        self.check(item("a.h5:/t", dimensions="4 5 6 9"), tensor)

    def test_hyperslabs(self):
        stack = np.zeros((2, 5, 10, 6, 4))
        stack[1, 1:, ::2, :, 1:3] = np.stack([F, -F], axis=-1)
        write("a.h5", {"s": stack})
        stack.astype("f4").tofile("a.raw")
        for source in item("a.h5:/s"), item("a.raw", "Binary", "2 5 10 6 4"):
            self.check(slab("1 1 0 0 2  1 1 2 1 1  1 4 5 6 1", source), -F)
            self.check(slab("1 1 0 0 1  1 1 2 1 1  1 4 5 6 2", source), np.stack([F, -F], axis=-1))

    def test_a_hyperslab_of_flat_values(self):
        write("a.h5", {"rows": np.stack([-F.ravel(), F.ravel()]), "all": np.r_[1:8, F.ravel(), 9]})
        self.check(slab("1 0 1 1 1 120", item("a.h5:/rows")))
        self.check(slab("7 1 120", item("a.h5:/all")))
        np.r_[1:8, F.ravel()].astype("f4").tofile("a.raw")
        self.check(slab("7 1 120", item("a.raw", "Binary", "127")))

    def test_a_part_that_follows_a_bar(self):
        wide = np.zeros((5, 5, 12))
        wide[1:, :, 1::2] = F
        write("a.h5", {"wide": wide, "|f|": F})
        self.check(item("a.h5:/wide|1 0 1:1 1 2:4 5 6:5 5 12"))
        self.check(item("a.h5:/|f|"))
        self.refused(read(sidecar(grid(item("a.h5:/wide|2 0 1:1 1 2:4 5 6:5 5 12")))), "(5, 5, 12)")

    def test_a_symmetric_tensor_takes_the_order_of_vtk(self):
        write("a.h5", {"t": F[..., None] + 1000 * np.array([11, 12, 13, 22, 23, 33])})
        reader = read(sidecar(grid(item("a.h5:/t"), center='Node" AttributeType="Tensor6')))
        self.same(Whole(reader).points["f"],
                  F[..., None] + 1000 * np.array([11, 22, 33, 12, 23, 13]))
        self.assertEqual(list(reader.fields["f"]["component_names"]), "XX YY ZZ XY YZ XZ".split())

    def test_dimensions_with_x_first(self):
        lists = [np.arange(count) ** 2 for count in (6, 5, 4)]
        write("a.h5", {"f": F})
        whole = self.check(item("a.h5:f"), mesh=(
            '<Topology Type="3DRectMesh" Dimensions="6 5 4"/>'
            f'<Geometry Type="VXVYVZ">{"".join(map(written_out, lists))}</Geometry>'))
        self.same(np.concatenate(whole.axes), np.concatenate(lists))

    def test_ghost_offsets(self):
        write("a.h5", {"f": np.pad(F, [(0, 1), (2, 0), (1, 3)], constant_values=999)})
        ghosts = '<Information Name="GhostOffsets" Value="0 1 2 0 1 3"/>'
        whole = self.check(item("a.h5:f"), mesh=IMAGE.format("5 7 10", "0 -2 -1", "1 1 1") + ghosts)
        self.same(whole.origin, [0, 0, 0])
        blocks = [grid(item("a.h5:f"), IMAGE.format("6 8 11", f"0 -2 {x}", "1 1 1") + ghosts,
                       center="Cell") for x in (-1, 5)]
        whole = Whole(read(sidecar(collection("Spatial", *blocks))))
        self.same(whole.cells["f"], np.concatenate([F, F], axis=2))
        self.same(whole.axes[0], np.arange(13))
        z, y, x = np.indices((5, 7, 10))
        curved = ('<Topology Type="3DSMesh" Dimensions="5 7 10"/><Geometry Type="XYZ">'
                  f'{written_out(np.stack([x + y, y, z], -1))}</Geometry>')
        whole = self.check(item("a.h5:f"), mesh=curved + ghosts)
        self.same(whole.positions[..., 0], (x + y)[:-1, 2:, 1:-3])
        self.warned(read(sidecar(grid(written_out(F), POINTS + ghosts.replace("3", "9")))),
                    "GhostOffsets")

    def test_joined_components(self):
        write("a.h5", {"u": F, "v": -F})
        self.check(f'<DataItem ItemType="Function" Function="JOIN($0, $1)">{item("a.h5:/u")}'
                   f'{item("a.h5:/v")}</DataItem>', np.stack([F, -F], axis=-1))


class Grids(Case):
    def setUp(self):
        write("a.h5", {"f": F, "g": -F, "x": np.arange(7.0) ** 2, "plane": F[0],
                       "X": np.indices((5, 6))[1] ** 2.0, "Y": np.indices((5, 6))[0] * 2.0})

    def test_lists_of_faces(self):
        mesh = ('<Topology TopologyType="3DRectMesh" NumberOfElements="5 6 7"/><Geometry '
                f'Type="VXVYVZ">{item("a.h5:/x")}{written_out(range(6))}'
                f'{written_out([0, 1, 3, 4, 9])}</Geometry>')
        whole = Whole(read(sidecar(grid(item("a.h5:/f"), mesh, center="Cell"))))
        self.same(whole.cells["f"], F)
        self.same(whole.axes[0], np.arange(7) ** 2)
        self.same(whole.axes[2], [0, 1, 3, 4, 9])

    def test_whole_arrays_of_positions(self):
        mesh = ('<Topology TopologyType="2DSMesh" Dimensions="5 6"/>'
                '<Geometry GeometryType="X_Y">{}{}</Geometry>')
        flat = grid(item("a.h5:/plane"), mesh.format(item("a.h5:/X"), item("a.h5:/Y")))
        self.same(Whole(read(sidecar(flat))).axes[0], np.arange(6) ** 2)
        self.assertEqual(Whole(read(sidecar(flat.replace("/X", "/plane")))).kind, "curved")

    def test_each_way_to_give_times(self):
        first, second = item("a.h5:/f"), item("a.h5:/g")
        listed = '<Time TimeType="{}">{}</Time>'
        for members, wanted in (
                ([grid(first, time=2), grid(second, time=5)], [2, 5]),
                ([listed.format("List", written_out([2, 5])), grid(first), grid(second)], [2, 5]),
                ([listed.format("HyperSlab", item("<!-- c --> 2 3", "XML", 3)), grid(first),
                  grid(second)], [2, 5]),
                ([grid(first), grid(second)], [0, 1])):
            reader = read(sidecar(collection("Temporal", *members)))
            self.assertEqual(times(reader), wanted)
            self.same(Whole(reader, step=1).points["f"], -F)
            reader.reload()

    def test_the_later_of_two_members_at_one_time_wins(self):
        reader = read(sidecar(collection("Temporal", *(
            grid(item("a.h5:/g" if n == 3 else "a.h5:/f"), time=time)
            for n, time in enumerate([0, 1, 2, 1, 3])))))
        self.assertEqual(times(reader), [0, 1, 2, 3])
        whole = Whole(reader, 1)
        self.same(whole.points["f"], -F)
        self.assertTrue(whole.warnings)

    def test_a_reference_for_each_step(self):
        forms = ['/Xdmf/Domain/DataItem[@Name="d{}"]', "//DataItem[@Name = 'd{}']",
                 "/Xdmf/Domain[1]/DataItem[{}]", "/Xdmf/*[1]/*[{}]",
                 '/Xdmf/Domain/Information[@Name="i{}"]/DataItem[2]',
                 "/Xdmf/Domain/Information[{}]/DataItem[last()]",
                 "(//Information/DataItem[2])[{}]", '//Information[@Kind="k"]/*[@Name="e{}"]']
        numbers = range(1, 2 * len(forms) + 1)

        def values(n, name):
            return item(f"{n} {n}", "XML", 2, f'Name="{name}{n}"')
        items = [values(n, "d") for n in numbers] + [
            f'<Information Name="i{n}" Kind="k">{values(0, "z")}{values(n, "e")}</Information>'
            for n in numbers]
        steps = [grid(f'<DataItem Reference="XML">{forms[n % len(forms)].format(n)}</DataItem>',
                      IMAGE.format("1 1 2", "0 0 0", "1 1 1"), n) for n in numbers]
        reader = read(sidecar("".join(items) + collection("Temporal", *steps)))
        for n in numbers:
            self.same(Whole(reader, n).points["f"], [[[n, n]]])

    def test_includes_references_and_entities(self):
        os.mkdir("sub")
        sidecar(collection("Spatial", '<Time Value="1"/>', grid(item("../a.h5:/g"))), "sub/b.xmf")
        shared = ('<Topology Reference="/Xdmf/Domain/Topology[1]"/>'
                  '<Geometry Reference="XML">/Xdmf/Domain/Geometry[1]</Geometry>')
        reader = read(sidecar(
            POINTS.replace("4 5 6", "&size;") + collection(
                "Temporal", grid("&values;", shared, 0),
                '<xi:include href="sub/b.xmf" xpointer="xpointer(//Xdmf/Domain/Grid)"/>',
                '<xi:include href="later.xmf"/>'),
            doctype='<!DOCTYPE Xdmf SYSTEM "Xdmf.dtd" [<!ENTITY size "4 5 6"><!ENTITY heavy "a.h5">'
                    f"<!ENTITY values '{item('&heavy;:/f')}'>]>"))
        self.assertEqual(times(reader), [0, 1])
        self.same(Whole(reader, 0).points["f"], F)
        self.same(self.warned(reader, "later.xmf", time=1).points["f"], -F)

    def test_a_spatial_collection_is_one_field(self):
        patches = [grid(item(f"a.h5:/{name}"), IMAGE.format("5 6 7", f"0 0 {x}", "1 1 0.0555556"),
                        center="Cell") for name, x in (("f", 0), ("g", 0.333333), ("f", 0.666667))]
        whole = Whole(read(sidecar(collection("Spatial", *patches))))
        self.same(whole.cells["f"], np.concatenate([F, -F, F], axis=2))
        self.close(whole.axes[0], np.linspace(0, 1, 19), 1e-5)

    def test_grids_that_do_not_fit(self):
        reader = read(sidecar(grid(item("a.h5:/f"), label="fine") + grid(
            item("a.h5:/g"), IMAGE.format("4 5 6", "0 0 0", "3 3 3"), label="coarse")))
        self.warned(reader, "do not fit")
        self.assertEqual(set(reader.fields), {"fine/f", "coarse/f"})

    def test_the_heavy_file_names_its_sidecar(self):
        sidecar(grid(item("a.h5:/f")))
        self.assertIn("a.xmf lies beside", Whole(read("a.h5")).notes)


class Misfits(Case):
    def load(self, values, **options):
        return read(sidecar(grid(values, **options)))

    def test_a_raw_file_of_another_precision(self):
        for stored, said in ("f8", 4), ("f4", 8):
            F.astype(stored).tofile("a.raw")
            self.refused(self.load(item("a.raw", "Binary", more=f'Precision="{said}"')), "a.raw",
                         "Precision", f" {stored[1]}.")

    def test_a_fortran_record(self):
        for order, mark in ("<", "i4"), (">", "i4"), ("<", "i8"):
            length = np.array(4 * F.size, order + mark).tobytes()
            record = length + F.astype(order + "f4").tobytes() + length
            pathlib.Path("a.raw").write_bytes(2 * record)
            for seek in "", 'Seek="0"', f'Seek="{len(length)}"':
                endian = "Big" if order == ">" else "Little"
                whole = Whole(self.load(item("a.raw", "Binary", more=f'{seek} Endian="{endian}"')))
                self.same(whole.points["f"], F)
                self.assertEqual(whole.warnings, [])
        self.refused(self.load(item("a.raw", "Binary", more='Precision="8"')), "Precision is 4")

    def test_a_header_that_the_sidecar_does_not_mention(self):
        pathlib.Path("a.raw").write_bytes(b"header" + F.astype("f4").tobytes())
        self.refused(self.load(item("a.raw", "Binary")), "486 bytes", "need 480", "Seek")

    def test_a_raw_file_that_holds_two_steps(self):
        np.stack([F, -F]).astype("f4").tofile("a.raw")
        paths = [sidecar(grid(item("a.raw", "Binary", more=seek), time=n), f"s{n}.xmf")
                 for n, seek in enumerate(["", 'Seek="480"'])]
        for n, wanted in enumerate([F, -F]):
            whole = Whole(read(paths), n)
            self.same(whole.points["f"], wanted)
            self.assertEqual(whole.warnings, [])

    def test_reversed_dimensions(self):
        write("a.h5", {"f": F, "first": np.stack([F] * 3)})
        mesh = IMAGE.format("6 5 4", "0 0 0", "1 1 1")
        self.refused(self.load(item("a.h5:/f", dimensions="6 5 4"), mesh=mesh), "(4, 5, 6)",
                     "(6, 5, 4)", "reversed")
        self.refused(self.load(item("a.h5:/first", dimensions="3 4 5 6")), "(3, 4, 5, 6)")
        self.same(Whole(self.load(item("a.h5:/f", dimensions="120"), mesh=mesh)).points["f"],
                  F.reshape(6, 5, 4))
        F.astype("f4").tofile("a.raw")
        self.warned(self.load(item("a.raw", "Binary", "6 5 4")), "reversed")

    def test_commas(self):
        for words, dimensions, wanted in (
                ([f"{v:.0f},5" for v in F.flat], "4 5 6", F + 0.5),
                ([f"{v:.0f}," for v in F.flat], "4 5 6", F),
                ([",".join(f"{v:.0f}" for v in F.flat)], "4 5 6", F),
                ([f"{v:.0f},5" for v in F.flat], "4 5 6 2", np.stack([F, 0 * F + 5], axis=-1))):
            whole = Whole(self.load(item(" ".join(words), "XML", dimensions)))
            self.same(whole.points["f"], wanted)
        reader = self.load(written_out(F), mesh=IMAGE.format("4 5 6", "3 2 1,5", "2 1 0,5"),
                           time="0,25")
        self.assertEqual(times(reader), [0.25])
        self.same([Whole(reader).origin, Whole(reader).spacing], [[1.5, 2, 3], [0.5, 1, 2]])

    def test_a_scalar_with_more_numbers_than_it_declares(self):
        self.refused(self.load(item("1.0,0 " * F.size, "XML")), "240 numbers", "120")

    def test_fortran_exponents(self):
        reader = self.load(item(" ".join(f"{v:.0f}.d+1" for v in F.flat), "XML"), time="5.0D-01")
        self.assertEqual(times(reader), [0.5])
        self.same(Whole(reader).points["f"], 10 * F)

    def test_a_text_of_more_than_ten_million_bytes(self):
        values = grid(item((" " * 90000).join(map(str, F.flat)), "XML"))
        self.same(Whole(read(sidecar(values))).points["f"], F)


class Faults(Case):
    def refuse(self, domain, *words, **options):
        self.refused(read(sidecar(domain, **options)), "a.xmf", *words)
        self.assertFalse(is_offered("a.xmf"))

    def test_other_topologies_are_declined(self):
        self.refuse(grid(written_out(F), '<Topology TopologyType="Tetrahedron"/>'), "Tetrahedron")

    def test_missing_values_are_named(self):
        write("a.h5", {"f": F})
        self.refuse(grid(item("gone.h5:/f")), "gone.h5", "No such file")
        self.refuse(grid(item("a.h5:/g")), "no dataset /g")
        self.refuse(grid(item("a.h5:/f"), IMAGE.format("4 5 7", "0 0 0", "1 1 1")), "do not fit")
        self.refuse(grid(slab("0 0 0 1 1 1 4 5 7", item("a.h5:/f"))), "HyperSlab")

    def test_a_binary_file_that_is_too_short(self):
        F[1:].astype("f4").tofile("a.raw")
        self.refused(read(sidecar(grid(item("a.raw", "Binary")))), "a.raw", "truncated")

    def test_truncated_xml(self):
        text = pathlib.Path(sidecar(grid(written_out(F)))).read_text()
        for length in range(10, len(text), 131):
            pathlib.Path("a.xmf").write_text(text[:length])
            self.refused(read("a.xmf"), "a.xmf", "damaged or truncated")

    def test_external_entities_are_not_read(self):
        pathlib.Path("values.txt").write_text("1 " * 120)
        self.refuse(grid(item("&outside;", "XML")), "external entities",
                    doctype='<!DOCTYPE Xdmf [<!ENTITY outside SYSTEM "values.txt">]>')

    def test_what_would_never_end_is_refused(self):
        self.refuse('<xi:include href="a.xmf"/><Grid><xi:include href="a.xmf"/></Grid>', "cycle")
        self.refuse('<Grid Reference="/Xdmf/Domain/Grid"/>', "cycle")
        entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
        self.refuse(grid(item("&e12;", "XML")),
                    doctype=f'<!DOCTYPE Xdmf [<!ENTITY e0 "1 ">{entities}]>')
        self.refuse(grid(item("a.raw", "Binary"), IMAGE.format("1e9 1e9 1e9", "0 0 0", "1 1 1")),
                    "limit")


main()
