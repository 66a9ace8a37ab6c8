"""Imaris, DREAM.3D, Berkeley EMD and WRF: layouts that keep their geometry in their own ways."""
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


class EMD(Case):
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
        reader.Arrays = ["U"]
        self.same(ends(Whole(reader))[0], [-500, 5500])
        reader.Arrays = ["FIRE"]
        self.same(Whole(reader).spacing[:2], [500, 250])


main()
