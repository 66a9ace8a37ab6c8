"""Imaris, BigDataViewer, DREAM.3D, EMD, MINC and WRF keep their geometry in their own ways."""
import numpy as np

from harness import Case, Whole, main, read, times
from netcdf import write_netcdf
from samples import F, dataset, write


def ends(whole):
    return [axis[[0, -1]] for axis in whole.axes]


def letters(text):
    return np.frombuffer(str(text).encode(), "S1")


def imaris(text=letters):
    contents = {f"DataSetInfo/Image@{name}{a}": text(value) for name, values in
                (("ExtMin", (10, 20, -30)), ("ExtMax", (13, 22.5, -22)))
                for a, value in enumerate(values)}
    for t, clock in enumerate(("23:59:45.000", "23:59:59.500")):
        contents[f"DataSetInfo/TimeInfo@TimePoint{t + 1}"] = text("2020-01-01 " + clock)
        for c in range(2):
            channel = f"DataSet/ResolutionLevel 0/TimePoint {t}/Channel {c}"
            padded = np.pad(F + 1000 * t + 10000 * c, [(0, 4), (0, 3), (0, 2)]).astype("u2")
            contents[channel + "/Data"] = dataset(padded, chunks=(8, 8, 8), compression="gzip")
            contents.update({f"{channel}@ImageSize{axis}": text(size)
                             for axis, size in zip("XYZ", (6, 5, 4))})
    return contents


class Imaris(Case):
    def test_channels_without_their_padding(self):
        for text in letters, str:
            reader = read(write("a.ims", imaris(text)))
            self.assertEqual(times(reader), [0, 14.5])
            whole = Whole(reader, 14.5)
            self.same([whole.cells["Channel 0"], whole.cells["Channel 1"]], [F + 1000, F + 11000])
            self.same(ends(whole), [[10, 13], [20, 22.5], [-30, -22]])
            reader.reload()

    def test_a_size_beyond_the_data(self):
        channel = "DataSet/ResolutionLevel 0/TimePoint 1/Channel 1"
        self.warned(read(write("a.ims", {**imaris(), channel + "@ImageSizeX": letters(1e30)})),
                    channel, "ImageSize")


class BigDataViewer(Case):
    def place(self, *transforms):
        listed = "".join(f"<ViewTransform><affine>{one}</affine></ViewTransform>"
                         for one in transforms)
        with open("a.xml", "w") as file:
            file.write('<SpimData><ViewRegistrations><ViewRegistration timepoint="1" setup="0">'
                       f"{listed}</ViewRegistration></ViewRegistrations></SpimData>")

    def test_the_xml_places_the_finest_level(self):
        contents = {"s00/resolutions": [[1, 1, 1], [2, 2, 1]], "s00/subdivisions": [[4] * 3] * 2}
        values = (F * 150).astype("u2")
        for t in range(2):
            contents.update({f"t0000{t}/s00/0/cells": (values + t).view("i2"),
                             f"t0000{t}/s00/1/cells": values[:, ::2, ::2].copy().view("i2")})
        reader = read(write("a.h5", contents))
        self.assertEqual(list(reader.fields), ["cells"])
        self.assertIn("no XML", Whole(reader).notes)
        self.place("0 -1 0 5 1 0 0 6 0 0 1 7", "1 0 0 1 0 2 0 0 0 0 10 0")
        reader.reload()
        whole = Whole(reader, step=1)
        self.same(whole.points["cells"], values + 1)
        self.same([whole.origin, whole.spacing], [[5, 7, 7], [1, 2, 10]])
        self.same(whole.direction, [0, -1, 0, 1, 0, 0, 0, 0, 1])

    def test_a_finest_level_that_is_coarse(self):
        self.place("1 0 0 5 0 2 0 6 0 0 10 7")
        whole = Whole(read(write("a.h5", {
            "s00/resolutions": [[4, 2, 1]], "s00/subdivisions": [[4] * 3],
            "t00001/s00/0/cells": F.astype("i2")})))
        self.same([whole.origin, whole.spacing], [[6.5, 7, 7], [4, 4, 10]])


class Minc(Case):
    IMAGE = "minc-2.0/image/0/image"

    def write(self, order, values, least, most):
        contents = {self.IMAGE: values.astype("i2"), self.IMAGE + "@dimorder": order,
                    self.IMAGE + "@valid_range": [-100.0, 900.0],
                    self.IMAGE + "-min": least, self.IMAGE + "-max": most}
        for name, start, step, cosines in (("xspace", 5, 1, [0.8, 0.6, 0]), ("time", 3, 2, []),
                                           ("yspace", 10, 2, [-0.6, 0.8, 0]),
                                           ("zspace", 7, -1, [0, 0, 1])):
            axis = "minc-2.0/dimensions/" + name
            contents.update({axis: 0, axis + "@start": start, axis + "@step": step,
                             axis + "@direction_cosines": cosines})
        return write("a.mnc", contents)

    def test_oblique_axes_and_a_scale_for_each_slice(self):
        least, most = np.arange(4.0), np.array([10, 50, 20, 90.0])
        reader = read(self.write("zspace,yspace,xspace", F, least, most))
        wanted = ((F.T + 100) / 1000 * (most - least) + least).T[::-1]
        whole = Whole(reader)
        self.close(whole.points["image"], wanted)
        self.close(whole.direction, [0.8, -0.6, 0, 0.6, 0.8, 0, 0, 0, 1])
        self.close(whole.origin, [-2, 11, 4])
        reader.Region, reader.Stride = [0, -1, 0, -1, 0, 2], [1, 1, 2]
        self.close(Whole(reader).points["image"], wanted[1::2])
        reader.Region, reader.Stride, reader.ApplyScaling = [0, -1] * 3, [1] * 3, 0
        self.same(Whole(reader).points["image"], F[::-1])

    def test_an_irregular_axis(self):
        axes = "minc-2.0/dimensions/"
        whole = Whole(read(write("a.mnc", {
            self.IMAGE: F, self.IMAGE + "@dimorder": "zspace,yspace,xspace",
            axes + "xspace": 0, axes + "xspace@start": 5, axes + "yspace": 0,
            axes + "zspace": [1.0, 2, 4, 8], axes + "zspace@start": 1})))
        self.same(whole.axes[2], [1, 2, 4, 8])
        self.same(whole.axes[0], 5 + np.arange(6))

    def test_frames(self):
        most = np.arange(1.0, 13).reshape(2, 6)
        reader = read(self.write("time,xspace,yspace,zspace", np.array([F.T] * 2), 0 * most, most))
        self.assertEqual(times(reader), [3, 5])
        self.close(Whole(reader, 5).points["image"], (F[::-1] + 100) / 1000 * most[1])

    def test_ranges_that_do_not_fit(self):
        self.refused(read(self.write("zspace,yspace,xspace", F, [0, 0], [1, 2])), "image-min")


class Dream3D(Case):
    def check(self, contents, cells, values):
        whole = Whole(read(write("a.dream3d", {
            **contents, cells + "/FeatureIds": values[..., None].astype("i4"),
            cells + "/EulerAngles": values[..., None] + [0, 1e4, 2e4]})))
        self.same(whole.cells["FeatureIds"], values)
        self.same(whole.cells["EulerAngles"][..., 2], values + 2e4)
        self.same(ends(whole), [[10, 11.5], [20, 22.5], [30, 30 + 2 * len(values)]])

    def test_both_versions_and_a_slice(self):
        geometry = dict(ORIGIN=np.float32([10, 20, 30]), SPACING=np.float32([0.25, 0.5, 2]))
        for values in F, F[:1]:
            self.check({"@FileVersion": "7.0", **{f"DataContainers/V/_SIMPL_GEOMETRY/{name}": value
                                                  for name, value in geometry.items()}},
                       "DataContainers/V/CellData", values)
            self.check({"@FileVersion": "8.0", **{f"DataStructure/V@_{name}": value
                                                  for name, value in geometry.items()}},
                       "DataStructure/V/Cell Data", values)

    def test_numbered_bounds(self):
        grid, bounds = "DataStructure/Grid", [np.arange(n + 1.0) ** 2 for n in (6, 5, 4)]
        contents = {"@FileVersion": "8.0", grid + "/Cell Data/Phases": F[..., None]}
        for a, faces in enumerate(bounds):
            contents.update({f"{grid}/list{a}": faces[:, None], f"{grid}/list{a}@ObjectId": 9 - a,
                             f"{grid}@{'XYZ'[a]} Bounds ID": 9 - a})
        whole = Whole(read(write("a.dream3d", contents)))
        self.same(whole.cells["Phases"], F)
        self.same(np.concatenate(whole.axes), np.concatenate(bounds))


class EMD(Case):
    def test_a_stack_has_its_labels_first_or_last(self):
        for first, values in (0, F), (1, np.moveaxis(F, 0, -1)):
            lists = [0, 10.0], [0, 2.0], np.array(list("abcd"), "S1")
            whole = Whole(read(write(f"{first}.emd", {
                "strain/data": values, "strain@emd_group_type": "array",
                **{f"strain/dim{first + d}": one for d, one in enumerate(lists)}})))
            self.same([whole.points[name][0] for name in "abcd"], F)
            self.same(ends(whole), [[0, 10], [0, 40], [0, 0]])

    def test_lists_of_two_and_of_all_positions(self):
        for first in 0, 1:
            contents = {"data/tomo/data": F.T, "data/tomo@emd_group_type": 1}
            for d, positions in enumerate(([1, 1.5], [0, 1, 3, 7, 9], [-4, -2])):
                contents.update({f"data/tomo/dim{first + d}": positions,
                                 f"data/tomo/dim{first + d}@name": "xyz"[d]})
            whole = Whole(read(write("a.emd", contents)))
            self.same(whole.points["data"], F)
            self.same(ends(whole), [[1, 3.5], [0, 9], [-4, 2]])


class WRF(Case):
    def test_spacings_and_the_default_mesh(self):
        def hour(n):
            return write_netcdf(f"wrfout_d01_2020-01-01_{22 + n}:00:00", {
                "XTIME(Time)": ([60 * n], dict(units="minutes since 2020-01-01 22:00:00")),
                "T(Time bottom_top south_north west_east)": [F + n],
                "U(Time bottom_top south_north west_east_stag)": np.ones((1, 4, 5, 7)),
                "FIRE(Time south_north_subgrid west_east_subgrid)": np.ones((1, 12, 14))},
                unlimited=["Time"], DX=1000.0, DY=500.0)
        reader = read([hour(0), hour(1)], Arrays=["T", "U"])
        self.assertEqual(times(reader), [0, 60])
        whole = Whole(reader, 60)
        self.same(whole.points["T"], F + 1)
        self.same(ends(whole), [[0, 5000], [0, 2000], [0, 3]])
        self.assertIn("z is indices", whole.notes)
        reader.Arrays, reader.Collocate = ["U"], 0
        self.same(ends(Whole(reader))[0], [-500, 5500])
        reader.Arrays = ["FIRE"]
        self.same(Whole(reader).spacing[:2], [500, 250])


main()
