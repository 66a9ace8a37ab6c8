"""Measures HaloBlock against ParaView's readers and the machine's limit."""
import argparse
import importlib.util
import json
import os
import pathlib
import resource
import shutil
import subprocess
import sys
import tempfile
import unittest.mock

import numpy as np

import fields
import report
import slicing
from container_parts import containers
from filter_parts import filtered_pictures, filters
from result_parts import beside_xarray, saving

HERE = pathlib.Path(__file__).parent
PEERS = ["xdmf", "vtkhdf"]
NOISE = 0.02  # Seconds. A smaller difference between two pictures means nothing.
DISPLAY = ["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24 -noreset"]


def launcher(ranks):
    return ["mpirun", "-n", str(ranks), *(["--bind-to", "none"] if ranks == 1 else [])]


class Loader:
    """A pvbatch that runs load.py. Its ranks sleep on their pipes between requests."""

    def __init__(self, ranks, build, folder):
        stem, self.pipes = f"{tempfile.mkdtemp(dir=folder)}/pipe", []
        for rank in range(ranks):
            os.mkfifo(f"{stem}.{rank}")
            self.pipes.append(open(f"{stem}.{rank}", "r+b", buffering=0))
        self.process = subprocess.Popen(
            [*launcher(ranks), "pvbatch", "--dr", "--symmetric", HERE / "load.py", stem,
             build / "lib/libbench_limit.so"], stdout=subprocess.PIPE, text=True)

    def ask(self, cases):
        for pipe in self.pipes:
            pipe.write(json.dumps(cases).encode() + b"\n")
        for line in self.process.stdout:
            if line.startswith("Results: "):
                return json.loads(line.removeprefix("Results: "))
        raise RuntimeError("load.py has failed")

    def close(self):
        for pipe in self.pipes:
            pipe.close()
        self.process.communicate()
        assert self.process.returncode == 0, "load.py has failed"


class Bench:
    def __init__(self, options, folder):
        self.build, self.edge, self.repeats = options.build, options.edge, options.repeats
        self.folder, self.is_check, self.loaders = folder, options.check, {}
        small, large = self.edge // 8, self.edge // 2
        self.layouts = {"contiguous": {}, f"{small}³": dict(chunk=small),
                        f"{large}³": dict(chunk=large),
                        "gzip": dict(chunk=small, gzip=True)}

    def file(self, name, write=fields.scalar, edge=None, **options):
        path = self.folder / f"{name.replace('³', '').replace(' ', '_')}.hdf"
        if not path.exists():
            write(path, edge or self.edge, **options)
        return str(path)

    def layout_file(self, name):
        return self.file(name, **self.layouts[name])

    def launch(self, ranks, *command, wrapper=()):
        return subprocess.run([*wrapper, *launcher(ranks), *map(str, command)],
                              check=True, stdout=subprocess.PIPE, text=True).stdout

    def load(self, ranks, cases):
        defaults = dict(readers=["haloblock", *PEERS], ghosts=0, repeats=self.repeats)
        setting = ranks, str(os.environ), resource.getrlimit(resource.RLIMIT_NOFILE)
        if setting not in self.loaders:
            self.loaders[setting] = Loader(ranks, self.build, self.folder)
        once = dict(repeats=1) if self.is_check else {}
        results = self.loaders[setting].ask([{**defaults, **case, **once} for case in cases])
        if not self.is_check:  # What one measurement leaves in the heap would change the next.
            self.close()
        return [{**result, "peer": min(result.get(peer, float("inf")) for peer in PEERS)}
                for result in results]

    def close(self):
        while self.loaders:
            self.loaders.popitem()[1].close()

    def draw(self, cases):
        results = self.folder / "results.json"
        self.launch(2, "pvbatch", "--dr", HERE / "picture.py",
                    json.dumps([dict(repeats=self.repeats, **case) for case in cases]), results,
                    wrapper=DISPLAY)
        return json.loads(results.read_text())


def time_pictures(bench, kinds):
    cases, rows, edges = [], [], dict(tiny=12, large=bench.edge * 3 // 4)
    for name, options in kinds.items():
        paths = {size: bench.file(f"{name} {size}", fields.two_steps, edge, chunk=edge // 6,
                                  **options) for size, edge in edges.items()}
        cases.append(dict(kind="slice", readers=["Block", "xdmf"], paths=paths,
                          where="CELLS" if options.get("cells") else "POINTS"))
    for name, r in zip(kinds, bench.draw(cases)):
        for picture in "first", "next":
            ours, theirs, our_floor, their_floor = (r[f"{reader} {size} {picture}"]
                                                    for size in ("large", "tiny")
                                                    for reader in ("Block", "xdmf"))
            rows.append([name, picture, ours, theirs, theirs / ours, our_floor, their_floor,
                         (theirs - their_floor) / max(ours - our_floor, NOISE)])
    report.table(f"From opening {edges['large']}³ floats to a coloured slice, on 2 ranks",
                 ["Field", "Picture", "HaloBlock, s", "XDMF2, s", "Speed-up", "Tiny HaloBlock, s",
                  "Tiny XDMF2, s", "Speed-up less the tiny file"], rows)


def headline(bench):
    filtered_pictures(bench)
    time_pictures(bench, {"points": {}, "points, gzip": dict(gzip=True)})


def pictures(bench):
    time_pictures(bench, {"cells": dict(cells=True), "vector": dict(components=3)})


def layouts(bench):
    rows, panels = [], {}
    runs = ("2 ranks, 1 ghost level", 2, 1), ("2 ranks", 2, 0), ("1 rank", 1, 0)
    for title, ranks, ghosts in runs:
        results = bench.load(ranks, [dict(path=bench.layout_file(name), ghosts=ghosts,
                                          repeats=3 * bench.repeats,
                                          readers=["haloblock", "limit", *PEERS])
                                     for name in bench.layouts])
        rows += [[title, name, r["haloblock"], r["peer"], r["limit"], r["peer"] / r["haloblock"],
                  r["haloblock"] / r["limit"], r["memory"]]
                 for name, r in zip(bench.layouts, results)]
        panels[title] = {label: [r[key] for r in results] for label, key in
                         (("ParaView's best", "peer"), ("HaloBlock", "haloblock"),
                          ("limit", "limit"))}
    report.table("Loading a field", ["Run", "Layout", "HaloBlock, s", "Peer, s", "Limit, s",
                                     "Speed-up", "Time / limit", "Peak memory / arrays"], rows)
    report.chart(bench.build / "performance.png", list(bench.layouts), panels)


def kinds(bench):
    xdmf_only = dict(readers=["haloblock", "xdmf"])
    cases = {"float64": dict(path=bench.file("float64", dtype="f8")),
             "vector of three datasets": dict(path=bench.file("vector", fields.vector),
                                              **xdmf_only),
             "ten steps": dict(path=bench.file("steps", fields.ten_steps), steps=10, **xdmf_only),
             f"{(bench.edge // 8) ** 3:,} chunks of 8³": dict(path=bench.file("tiny", chunk=8)),
             **{f"cold cache, {name}": dict(path=bench.layout_file(name), cold=True,
                                            repeats=3 * bench.repeats)  # The disk is noisy.
                for name in bench.layouts}}
    # A process each: small chunks leave a large heap, on which the peer would fault no page in.
    results = [bench.load(2, [case])[0] for case in cases.values()]
    report.table("Other loads, on 2 ranks", ["Load", "HaloBlock, s", "Peer, s", "Speed-up"],
                 [[name, r["haloblock"], r["peer"], r["peer"] / r["haloblock"]]
                  for name, r in zip(cases, results)])


def growth(bench):
    rows = []
    for name, storage in bench.layouts.items():
        paths = bench.layout_file(name), bench.file("tenfold", copies=10, **storage)
        small, large = bench.load(2, [dict(path=path, ghosts=1, readers=["haloblock"])
                                      for path in paths])
        pathlib.Path(paths[1]).unlink()
        rows.append([name, large["haloblock"], large["haloblock"] / small["haloblock"] / 10,
                     large["memory"]])
    report.table("Ten times the data, on 2 ranks with 1 ghost level",
                 ["Layout", "Seconds", "Time per byte / that of the small field",
                  "Peak memory / arrays"], rows)


def transposed(bench):
    paths = bench.layout_file("contiguous"), bench.file("transposed", fields.x_slowest)
    rows = []
    for ranks in 1, 2:
        usual, turned = (r["haloblock"]
                         for r in bench.load(ranks, [dict(path=path, readers=["haloblock"])
                                                     for path in paths]))
        rows.append([ranks, usual, turned, usual / turned])
    report.table("A file with x slowest",
                 ["Ranks", "x fastest, s", "x slowest, s", "Speed / usual"], rows)


def opening(bench):
    count, rows = 10000 * bench.edge // 512, []
    for kind in fields.CROWDS:
        paths = [bench.file(f"{kind} {n}", fields.crowd, kind=kind, count=n)
                 for n in (count // 10, count)]
        few, many = (r["open"]
                     for r in bench.load(1, [dict(path=path, readers=["open"]) for path in paths]))
        rows.append([kind, few, many, many / few])
    report.table("Opening a file", ["Contents", f"{count // 10:,}, s", f"{count:,}, s", "Growth"],
                 rows)


def exchange(bench):
    seconds = json.loads(bench.launch(2, bench.build / "bin/bench_exchange", bench.edge // 2))
    methods = "haloblock", "sendrecv", "packed", "datatype", "setup"
    report.table("The exchange alone, in milliseconds",
                 ["Cut", "HaloBlock", "Sendrecv", "Always packed", "Always datatypes", "Set-up",
                  "Time / Sendrecv"],
                 [[axis, *(1e3 * seconds[f"{axis} {method}"] for method in methods),
                   seconds[f"{axis} haloblock"] / seconds[f"{axis} sendrecv"]] for axis in "xyz"])
    report.table("One rank's plan, in microseconds", ["Ranks", "Choosing the layout", "Plan"],
                 [[f"{n:,}", 1e6 * seconds[f"layout {n}"], 1e6 * seconds[f"plan {n}"]]
                  for n in (27, 10**6)])


def writing(bench):
    if not (bench.build / "bin/bench_write").exists():
        return print("\nWriting is not compared: that needs a parallel HDF5.")
    lines = bench.launch(2, bench.build / "bin/bench_write", bench.edge, bench.folder / "out.h5",
                         2 if bench.is_check else 100)
    rows = [json.loads(line) for line in lines.splitlines()]
    report.table("Writing a step into the page cache, on 2 ranks",
                 ["Ghost layers in memory", "HaloBlock, s", "Collective H5Dwrite, s", "Speed-up"],
                 [[ghosts, ours, theirs, theirs / ours]
                  for _, ghosts, _, ours, _, _, theirs in rows if theirs])
    report.table("What safety costs, on 2 ranks",
                 ["Step", "One file, s", "Journal: time / a file for each step",
                  "Syncing: time / one file", "The NFS way: time / one file"],
                 [[f"{edge}³", ours, ours / apart, synced / ours, funnelled / ours]
                  for edge, ghosts, apart, ours, synced, funnelled, _ in rows if not ghosts])


def cyclic(bench):
    r, = bench.draw([dict(kind="contour", readers=["Block", "Cyclic"],
                          paths=dict(large=bench.file("corner", fields.corner)))])
    block, dealt = r["Block large first"], r["Cyclic large first"]
    report.table("Contour of a feature in one corner, through paraview.simple on 2 ranks",
                 ["Block, s", "Cyclic, s", "Speed-up"], [[block, dealt, block / dealt]])


def cluster(bench):
    count, folder, rows = 1000 * bench.edge // 512, bench.folder / "series", []
    fields.series(folder, count)
    results, counts = bench.folder / "results.json", bench.folder / "counts.txt"
    runs = [(2, "Auto")] if bench.is_check else [(1, "Auto"), (6, "Off"), (6, "Auto")]
    for ranks, sharing in runs:
        counts.write_text("")
        bench.launch(ranks, "env", f"LD_PRELOAD={bench.build}/lib/libbench_latency.so",
                     f"SLOW_FOLDER={folder}/", f"SLOW_COUNTS={counts}", "pvbatch", "--dr",
                     HERE / "series.py", folder, sharing, results)
        calls = np.loadtxt(counts, int, ndmin=2).sum(axis=0)
        rows.append([ranks, sharing, json.loads(results.read_text()), *calls])
    report.table(f"Opening {count:,} files and loading a step, with a file system's latency",
                 ["Ranks", "ShareScan", "Seconds", "Opens", "Stats", "Reads"], rows)


def tiles(bench):
    whole = bench.layout_file("contiguous")
    pattern = fields.tiles(bench.folder / "tiles", fields.field(bench.edge), bench.edge // 8)
    rows = []
    for ranks in 1, 2:
        one, many = bench.load(ranks, [
            dict(path=path, stored=whole, readers=["haloblock", "open"], is_open=True, ghosts=1,
                 repeats=3 * bench.repeats) for path in (whole, pattern)])
        rows.append([ranks, one["haloblock"], many["haloblock"],
                     many["haloblock"] / one["haloblock"], many["open"]])
    report.table(f"Loading 512 tiles of {bench.edge // 8}³",
                 ["Ranks", "One file, s", "Tiles, s", "Time / one file", "Opening them, s"], rows)
    limits, rows = resource.getrlimit(resource.RLIMIT_NOFILE), []
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    for layers in bench.edge // 51, bench.edge * 10 // 51:
        pattern = fields.tiles(bench.folder / f"{layers}", np.ones((4 * layers, 40, 40), "f4"), 4)
        r, = bench.load(1, [dict(path=pattern, stored=whole, readers=["open"])])
        rows.append([100 * layers, r["open"], 10 * r["open"] / layers])
    resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    report.table("Opening tiles with 256 descriptors", ["Tiles", "Seconds", "ms for each"], rows)


def refined(bench):
    path = bench.folder / "blocks.athdf"
    fields.blocks(path, bench.edge)
    by_yt = float("nan")
    if importlib.util.find_spec("yt"):
        by_yt = float(subprocess.check_output([sys.executable, HERE / "covering_grid.py", path]))
    rows, ours = [], dict(readers=["haloblock"], repeats=3 * bench.repeats)
    for ranks in 1, 2:
        one, level, blocks = (r["haloblock"] for r in bench.load(ranks, [
            dict(path=bench.layout_file("contiguous"), **ours),
            dict(path=str(path), level=1, **ours),
            dict(path=str(path), readers=["haloblock"])]))
        rows.append([ranks, one, level, level / one, by_yt, by_yt / level, blocks])
    report.table(f"Opening and loading {(bench.edge // 16) ** 3:,} blocks of 16³",
                 ["Ranks", "One array, s", "At their level, s", "Time / one array", "yt, s",
                  "Speed-up over yt", "As blocks with ghosts, s"], rows)
    rows = []
    for count in 22, 46, 100:
        count = max(count * bench.edge // 1024 * 2, 2)
        path = bench.file(f"{count} blocks", fields.blocks, 2 * count, width=2)
        r, = bench.load(1, [dict(path=path, readers=["open"])])
        rows.append([f"{count ** 3:,}", r["open"], 1e6 * r["open"] / count ** 3])
    report.table("Opening a refined file", ["Blocks", "Seconds", "µs for each"], rows)


def ahead(bench):
    r, = bench.load(2, [dict(path=bench.file("steps", fields.ten_steps), readers=["next", "jump"],
                             cold=True)])
    report.table("A step from a cold cache, a second after the last, on 2 ranks",
                 ["The next step, s", "Another step, s", "Speed-up"],
                 [[r["next"], r["jump"], r["jump"] / r["next"]]])


def bp(bench):
    if "ADIOS2_LIBRARY" not in os.environ:
        return print("\nBP files are off.")
    edge, rows = bench.edge, []
    for block in (edge // 2, edge, edge), (edge // 2,) * 3, (edge // 8,) * 3:
        path = bench.folder / f"{block[0]}_{block[1]}.bp"
        fields.bp(path, edge, block)
        for ranks in 1, 2:
            r, = bench.load(ranks, [dict(path=str(path), readers=["haloblock", "adios2"])])
            rows.append([" × ".join(map(str, block[::-1])), ranks, r["haloblock"], r["adios2"],
                         r["haloblock"] / r["adios2"]])
    report.table("A BP5 field", ["Writer's blocks", "Ranks", "HaloBlock, s", "Bare ADIOS2, s",
                                 "Time / ADIOS2"], rows)


def unpack(bench, pattern, kind):
    """The folder into which that download is unpacked, or None if there is no such download."""
    for download in (bench.build / "portable/downloads").glob(pattern):
        if not (bench.folder / kind).exists():  # A loader may be running its library.
            shutil.unpack_archive(download, bench.folder / kind, kind)
        return bench.folder / kind
    return print(f"\nThere is no {pattern} to measure: ./run package makes it.")


def portable_settings(bench):
    folder = unpack(bench, "*.tar.gz", "gztar")
    return folder and dict(PV_PLUGIN_PATH=str(next(folder.iterdir())),
                           PYTHONPATH=f"{HERE.parent}:{HERE.parent}/Downloads/old_paraview")


def portable(bench):
    settings = portable_settings(bench)
    if not settings:
        return
    cases = [dict(path=bench.layout_file(name), ghosts=1, readers=["haloblock"],
                  repeats=bench.repeats + 2) for name in bench.layouts]
    compiled, ours = [], []
    for _ in range(bench.repeats):  # A process holds one of the two, so the processes take turns.
        compiled.append([r["haloblock"] for r in bench.load(2, cases)])
        with unittest.mock.patch.dict(os.environ, settings):
            ours.append([r["haloblock"] for r in bench.load(2, cases)])
    report.table("The portable plugin's update, on 2 ranks with 1 ghost level",
                 ["Layout", "Compiled, s", "Portable, s", "Time / compiled"],
                 [[name, a, b, b / a] for name, a, b in
                  zip(bench.layouts, np.median(compiled, 0), np.median(ours, 0))])
    with unittest.mock.patch.dict(os.environ, settings):
        time_pictures(bench, {"portable": {}})


def portable_filters(bench):
    settings = portable_settings(bench)
    if settings:
        with unittest.mock.patch.dict(os.environ, settings):
            filtered_pictures(bench)


def python(bench):
    folder = unpack(bench, "*.whl", "zip")
    if not folder:
        return
    sys.path.insert(0, str(folder))
    rows = [[name, *slicing.measure(bench.layout_file(name), 3 * bench.repeats)]
            for name in bench.layouts]
    report.table("Opening a file and reading a field into numpy",
                 ["Layout", "haloblock, s", "h5py, s", "Speed-up"],
                 [[*row, row[2] / row[1]] for row in rows])
    beside_xarray(bench)


def main():
    parts = {part.__name__: part
             for part in (headline, filters, pictures, layouts, kinds, growth, transposed, opening,
                          exchange, writing, cyclic, cluster, tiles, refined, ahead, bp,
                          containers, saving, portable, portable_filters, python)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART",
                        help=f"{', '.join(parts)}, or all; the headline by default")
    parser.add_argument("--build", type=pathlib.Path, required=True)
    parser.add_argument("--folder", help="where to make the files; the build folder by default")
    parser.add_argument("--edge", type=int, default=512,
                        help="points on each axis, a multiple of 64")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--check", action="store_true",
                        help="only see that the parts run; their times then mean nothing")
    options = parser.parse_args()
    if set(options.parts) - {*parts, "all"}:
        parser.error(f"the parts are {', '.join(parts)}")
    os.makedirs(options.folder or options.build, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=options.folder or options.build) as folder:
        bench = Bench(options, pathlib.Path(folder).resolve())
        for name in parts if "all" in options.parts else options.parts or ["headline"]:
            parts[name](bench)
        bench.close()


if __name__ == "__main__":
    main()
