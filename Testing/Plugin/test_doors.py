"""The same files and settings give the same in the reader, the command, Python and C."""
import csv
import io
import os
import pathlib
import re
import subprocess
import sys
import warnings

import h5py
import numpy as np
from paraview import simple

import refined
from cases import DATA
from harness import (RANK, Case, Whole, arrays_of, gather, main, on_rank_0, output, read, times,
                     write)
from samples import dataset, formula

PROGRAMS = pathlib.Path(os.environ["PROGRAMS"])
# These programs start alone, whatever job this script is part of.
ALONE = {name: value for name, value in os.environ.items()
         if not re.match("PMI|OMPI_(COMM|MCA_(orte|ess|pmix)|UNIVERSE|APP|NUM|FIRST|ARGV)", name)}
F = formula(9, 8, 7) ** 2
FLAGS = dict(Vectors="vector", Arrays="array")


def run(program, *words):
    done = subprocess.run([PROGRAMS / program, *map(str, words)], capture_output=True, text=True,
                          env=ALONE, timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout


def package():
    """The Python package, beside this build's library."""
    if "haloblock" not in sys.modules:
        os.mkdir("haloblock")
        for path in (*pathlib.Path(DATA, "../Library/python/haloblock").glob("*.py"),
                     PROGRAMS / "../lib/libhaloblock.so", PROGRAMS / "../lib/haloblock"):
            os.symlink(path, "haloblock/" + path.name)
        sys.path.insert(0, os.getcwd())
    return __import__("haloblock")


def words_of(name):
    return re.sub("(?<=.)([A-Z])", r"-\1", name).lower()


def text_of(value):
    return ",".join(map(str, np.atleast_1d(value)))


def flags_of(settings):
    return ["--no-scaling" if name == "ApplyScaling"
            else f"--{FLAGS.get(name, words_of(name))}={text_of(value)}"
            for name, value in settings.items()]


class Doors(Case):
    def check(self, path, name, wanted, **settings):
        """`wanted` is the field in the last step."""
        reader = read(path, **settings)
        whole = Whole(reader, (times(reader) or [None])[-1])
        self.close({**whole.points, **whole.cells}[name], wanted)
        on_rank_0(self.check_others, path, name, wanted, settings)

    def check_others(self, path, name, wanted, settings):
        keywords = {words_of(key).replace("-", "_"): value[::-1] if key == "StoredGhostLayers"
                    else value for key, value in settings.items()}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.close(package().open(path, **keywords)[name].at(-1)[...], wanted)

        run("haloblock", "convert", path, "copy.h5", "--overwrite", *flags_of(settings))
        with h5py.File("copy.h5") as copy:
            parts = copy[f"{max(copy)}/Block/{name}"].values()
            self.close(np.stack(list(parts), -1).reshape(wanted.shape), wanted)

        last = run("read", path, name, *(f"{key}={text_of(value)}"
                                         for key, value in settings.items())).splitlines()[-1]
        *_, nx, ny, nz, total = map(float, re.findall(r"-?\d[\d.e+-]*", last))
        self.assertEqual((nz, ny, nx), wanted.shape[:3])
        self.close(total, wanted.sum())

    def test_each_setting_that_changes_values(self):
        path = write("f.h5", {"f": dataset(F, chunks=(3, 3, 4), compression="gzip"), "g": -F,
                              "f@scale_factor": 2.0, "small": F[:3, :3, :3]})
        for name, wanted, settings in (
                ("f", 2 * F, {}), ("f", F, dict(ApplyScaling=0)),
                ("g", -F[1:6:2, :, 2::3], dict(Region=[2, -1, 0, -1, 1, 5], Stride=[3, 1, 2])),
                ("g", -F[::3, ::3, ::3], dict(Preview=4)), ("g", -F.T, dict(AxisOrder="xyz")),
                ("g", -F[:, 1:-1, 2:-2],
                 dict(StoredGhostLayers=[2, 1, 0], Centering="Cells", Arrays=["g"])),
                ("g", -F[::-1], dict(VerticalScale=-2)),
                ("g", -F[..., [7, 8, 0, 1]], dict(Periodic=[1, 0, 0], Region=[7, 1, 0, -1, 0, -1])),
                ("w", np.stack([-F, 2 * F, 0 * F], -1), dict(Vectors=["w=g,f"])),
                ("small", F[:3, :3, :3], dict(Grid="small"))):
            self.check(path, name, wanted, **settings)

    def test_a_preview_of_a_field_that_grows(self):
        large = formula(16, 16, 16)
        path = write("grows.h5", {"Step#0/Block/f/0": large[:4, :4, :4], "Step#1/Block/f/0": large})
        self.check(path, "f", large[::4, ::4, ::4], Preview=4)

    def test_a_refined_file(self):
        tree = refined.Tree()
        on_rank_0(refined.athena, "refined.athdf", tree)
        self.check("refined.athdf", "dens", tree.uniform(1), Level=1)
        self.check("refined.athdf", "dens", tree.uniform(0), Preview=1000)

    def test_one_tile_opens_its_set(self):
        for n in 0, 1:
            path = write(f"7.h5.{n}", {"f": F[..., 4 * n:4 * n + 4].T, "@dims": [8, 8, 7],
                                       "@cholla": "", "@bounds": [0, 0, 0], "@dx": [1, 1, 1],
                                       "@domain": [8, 8, 7], "@nprocs": [2, 1, 1],
                                       "@offset": [4 * n, 0, 0]})
        self.check(path, "f", F[..., :8])

    def test_cylindrical_openpmd(self):
        mesh = "data/0/meshes/rho"
        path = write("round.h5", {
            mesh: F, "@openPMD": "1.1.0", "@basePath": "/data/%T/", "@meshesPath": "meshes/",
            mesh + "@geometry": "cylindrical", mesh + "@axisLabels": ["z", "theta", "r"],
            mesh + "@gridSpacing": [1, 0.1, 1], mesh + "@gridGlobalOffset": [0, 0, 1]})
        self.check(path, "rho", F, CoordinateSystem="Stored")
        on_rank_0(self.check_others, path, "rho", F, {})

    def test_names_that_are_not_utf_8(self):
        def make():
            with h5py.File("latin.h5", "w") as file:
                file[b"t\xe8"], file[b"t\xe9"] = F, -F
        on_rank_0(make)
        self.check("latin.h5", r"t\xe9", -F)
        self.check("latin.h5", "w", np.stack([F, -F, 0 * F], -1), Vectors=[r"w=t\xe8,t\xe9"])

    def check_means(self, path, wanted, **settings):
        table = simple.HaloBlockPlaneAverage(Input=read(path, **settings), Axis="Z")
        table.UpdatePipeline()
        self.close(gather(arrays_of(output(table).GetRowData()))[0]["f_mean"], wanted)
        if RANK == 0:
            rows = csv.DictReader(io.StringIO(
                run("haloblock", "profile", path, "--array=f", "--axis=z", *flags_of(settings))))
            self.close([float(row["f_mean"]) for row in rows], wanted)

    def test_the_mean_along_an_uneven_periodic_axis(self):
        path = write("uneven.h5", {"f": np.zeros((2, 2, 5)) + [8, 0, 0, 0, 8],
                                   "x": [0.0, 1, 3, 6, 10]})
        self.check_means(path, [2, 2], Periodic=[2, 0, 0])

    def test_the_files_own_ghosts_do_not_count(self):
        marks = np.uint8(np.indices(F.shape)[2] == 0)
        self.check_means(write("marked.h5", {"f": F, "vtkGhostType": marks}),
                         F[..., 1:].mean((1, 2)), Centering="Cells")


main(globals())
