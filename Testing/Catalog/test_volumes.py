"""Raw volumes with a header. The plugin's tests hold NRRD and MetaImage against VTK."""
import gzip
import os
import pathlib
import zlib

import numpy as np

from harness import Case, Whole, main, read, times
from resaved import each_way, replace

F = np.fromfunction(lambda k, j, i: i + 10 * j + 100 * k, (4, 6, 8), dtype="f4")
RAW, PAIR = F.tobytes(), np.stack([F, -F], -1)
TEXT = ", ".join(map(str, F.ravel())).encode()
NRRD = ("NRRD0004\n# a: comment\ntype: float\ndimension: 3\nsizes: 8 6 4\nendian: little\n"
        "space directions: (0.5,0,0) (0, 0.25, 0) (0,0,2)\nspace origin: (1,2,3)\ntype:=mine\n")
META = ("ObjectType = Image\nNDims = 3\nDimSize = 8 6 4\nElementType = MET_FLOAT\n"
        "Offset = 1 2 3\nElementSpacing = 0.5 0.25 2\n")
BOV = ("DATA_SIZE: 8 6 4\nDATA_FORMAT: FLOAT\nBRICK_ORIGIN: 1. 2. 3.\nBRICK SIZE: 3.5 1.25 6\n"
       "VARIABLE: \"f\"\n")


def write(path, *parts):
    pathlib.Path(path).write_bytes(b"".join(p.encode() if isinstance(p, str) else p for p in parts))
    return path


def data_files():
    write("f.raw", RAW)
    write("big.raw", "a line\n1234", F.astype(">f4").tobytes())
    write("f.raw.gz", gzip.compress(RAW[:99]), gzip.compress(RAW[99:]))
    write("record.raw", (length := np.int32(len(RAW)).tobytes()), RAW, length)
    for n in range(4):
        write(f"s{n + 1:02}.raw", F[n].tobytes())
        write(f"b{n}.raw", F[:, 3 * (n // 2):, 4 * (n % 2):][:, :3, :4].tobytes())


DETACHED = [
    ("f.nhdr", NRRD + "encoding: raw\ndata file: f.raw\n"),
    ("f.nhdr", NRRD + "encoding: gz\ndatafile: .\\f.raw.gz\n"),
    ("f.nhdr", NRRD + "encoding: raw\nendian: big\nbyte skip: -1\ndata file: big.raw\n"),
    ("f.nhdr", NRRD + "encoding: raw\nendian: big\nline skip: 1\nbyte skip: 4\n"
                      "data file: big.raw\n"),
    ("f.nhdr", NRRD + "encoding: raw\ndata file: s%02d.raw 1 4 1\n"),
    ("f.nhdr", NRRD + "encoding: raw\ndata file: LIST\ns01.raw\ns02.raw\ns03.raw\ns04.raw\n"),
    ("f.MHD", META + "ElementDataFile = f.raw\n"),
    ("f.mhd", META + "ElementByteOrderMSB = True\nHeaderSize = 11\nElementDataFile = big.raw\n"),
    ("f.mhd", META + "ElementDataFile = s%02d.raw 1 4 1\n"),
    ("a.bov", BOV + "DATA_FILE: f.raw\n"), ("a.bov", BOV + "DATA_FILE: f.raw.gz\n"),
    ("a.bov", BOV + "DATA_FILE: record.raw\n"),
    ("a.bov", BOV + "DATA_FILE: big.raw\nDATA_ENDIAN: BIG\nBYTE_OFFSET: 11\n"),
    ("a.bov", BOV + "DATA_FILE: b%d.raw\nDATA_BRICKLETS: 4 3 4\n")]


class Values(Case):
    def check(self, path):
        whole = Whole(read(path))
        self.same(whole.points["f"], F)
        self.close([whole.origin, whole.spacing], [[1, 2, 3], [0.5, 0.25, 2]])
        self.assertEqual(whole.warnings, [])

    def test_values_after_the_header(self):
        for path, *parts in (
                ("f.nrrd", NRRD, "encoding: raw\n\n", RAW),
                ("f.nrrd", NRRD.replace("\n", "\r\n"), "encoding: raw\r\n\r\n", RAW),
                ("f.nrrd", NRRD, "encoding: gzip\n\n", gzip.compress(RAW)),
                ("f.nrrd", NRRD, "encoding: ASCII\n\n", TEXT),
                ("f.mha", META, "ElementDataFile = LOCAL\n", RAW),
                ("f.mha", META, "CompressedData = True\nElementDataFile = Local\n",
                 zlib.compress(RAW))):
            with self.subTest(parts[1]):
                self.check(write(path, *parts))

    def test_values_in_other_files_however_the_header_was_saved(self):
        data_files()
        for path, header in DETACHED:
            with self.subTest(header):
                for _ in each_way(write(path, header)):
                    self.check(path)

    def test_components_and_steps(self):
        sizes = NRRD.split("dimension")[0] + "encoding: raw\nendian: little\ndimension: 4\n"
        write("pair.raw", PAIR.tobytes())
        for path, *parts in (
                ("f.nrrd", sizes, "sizes: 2 8 6 4\n\n", PAIR.tobytes()),
                ("f.nrrd", sizes, "sizes: 8 6 4 2\nkinds: space space space vector\n\n",
                 RAW, (-F).tobytes()),
                ("f.mhd", META, "ElementNumberOfChannels = 2\nElementDataFile = pair.raw"),
                ("f.bov", BOV, "DATA_COMPONENTS: COMPLEX\nDATA_FILE: pair.raw")):
            self.same(Whole(read(write(path, *parts))).points["f"], PAIR)
        reader = read(write("f.nrrd", sizes, "sizes: 8 6 4 2\nkinds: space space space time\n"
                            "spacings: 1 1 1 0.5\n\n", RAW, (-F).tobytes()))
        self.assertEqual(times(reader), [0, 0.5])
        self.same(Whole(reader, 0.5).points["f"], -F)

    def test_turned_axes(self):
        write("f.raw", RAW)
        for path, header in (
                ("f.mhd", META + "TransformMatrix = 0 1 0 -1 0 0 0 0 1\nElementDataFile = f.raw"),
                ("f.nhdr", NRRD + "space directions: (0,0.5,0) (-0.25,0,0) (0,0,2)\n"
                                  "encoding: raw\ndata file: f.raw")):
            whole = Whole(read(write(path, header)))
            self.close(np.reshape(whole.direction, (3, 3)) * whole.spacing,
                       [[0, -0.25, 0], [0.5, 0, 0], [0, 0, 2]])
            self.close(whole.origin, [1, 2, 3])

    def test_a_series_of_zones_in_bytes(self):
        for n in 0, 1:
            write(f"{n}.raw", np.full(F.shape, 51 * n, "u1").tobytes())
            write(f"{n}.bov", BOV, f"DATA_FORMAT: BYTE\nVARIABLE_MIN: 1\nVARIABLE_MAX: 6\n"
                                   f"CENTERING: ZONAL\nTIME: {n / 4}\nDATA_FILE: {n}.raw")
        whole = Whole(read("*.bov"), 0.25)
        self.close(whole.cells["f"], 2 + 0 * F)
        self.close([axis[-1] for axis in whole.axes], [4.5, 3.25, 9])

    def test_numpy(self):
        for values, wanted in ((F, F), (F.astype(">i2"), F), (F.astype("f2"), F), (F > 9, F > 9),
                               (F.T, F), (PAIR, PAIR), (F - 1j * F, PAIR), (F[0], F[:1])):
            np.save("f.npy", values)
            self.same(Whole(read("f.npy")).points["f"], wanted)
        for n in 9, 10:
            with open(f"rho_{n}.npy", "wb") as file:
                np.lib.format.write_array(file, F + n, (2, 0))
        self.same(Whole(read("rho_*.npy"), step=1).points["rho"], F + 10)


class Damage(Case):
    def test_values_that_are_cut_or_missing(self):
        for name, (path, header) in zip(["f.raw", "f.raw.gz", "s03.raw", "b2.raw"],
                                        (DETACHED[n] for n in (0, 1, 8, 13))):
            for cut in lambda: os.truncate(name, 50), lambda: os.remove(name):
                data_files()
                cut()
                self.refused(read(write(path, header)), name)
        np.save("f.npy", F)
        os.truncate("f.npy", 500)
        self.refused(read("f.npy"), "truncated")

    def test_each_fault_is_named(self):
        data_files()
        for number, old, new, word in (
                (0, b": raw", b": bzip2", "bzip2"), (0, b"endian: little\n", b"", "endian"),
                (0, b"8 6 4", b"8 6", "sizes"), (0, b"8 6 4", b"1e9 1e9 1e9", "limit"),
                (4, b"%02d", b"%02s", "pattern"), (4, b"1 4 1", b"1 3 1", "3 files"),
                (6, b"MET_FLOAT", b"MET_STRING", "string"),
                (9, b"DATA_SIZE", b"SIZE", "DATA_SIZE")):
            with self.subTest(word):
                replace(write(*DETACHED[number]), old, new)
                self.refused(read(DETACHED[number][0]), word)
        self.refused(read(write("wide.mhd", DETACHED[6][1].encode("utf-16"))), "UTF-16")
        np.save("objects.npy", np.array([[None]]))
        self.refused(read("objects.npy"), "only plain numbers")
        self.warned(read(write("a.bov", BOV, "DATA_FORMAT: SHORT\nDATA_FILE: f.raw")), "more bytes")

    def test_values_outside_the_folder_need_data_folders(self):
        write("f.raw", RAW)
        os.mkdir("headers")
        reader = read(write("headers/a.bov", BOV, "DATA_FILE: ../f.raw"))
        self.refused(reader, "DataFolders")
        reader.DataFolders = os.getcwd()
        self.same(Whole(reader).points["f"], F)


main()
