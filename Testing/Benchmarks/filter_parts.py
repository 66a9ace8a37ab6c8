"""The benchmark's parts for the slice, the contour and the projection."""
import importlib.util
import pathlib
import subprocess
import sys

import fields
import report

HERE = pathlib.Path(__file__).parent
STORAGE = {"raw": {}, "gzip": dict(gzip=True)}
PICTURES = {"An oblique slice: the first": ("oblique_slice", "first"),
            "The same, at the next step": ("oblique_slice", "next"),
            "The same, after the plane moves": ("oblique_slice", "moved"),
            "A contour of a local feature, at the next step": ("local_contour", "next"),
            "The same, at another isovalue": ("local_contour", "another"),
            "A contour that fills the box, without drawing": ("filling_contour", "first")}


def files(bench, write, times=1):
    edge = bench.edge * 3 // 4
    more = dict(times=times) if times > 1 else {}
    return {name: bench.file(f"{write.__name__} {name} {times}", write, edge, chunk=edge // 6,
                             **options, **more) for name, options in STORAGE.items()}


def filtered_pictures(bench):
    edge, waves = bench.edge * 3 // 4, files(bench, fields.two_steps)
    paths = dict(oblique_slice=waves, local_contour=files(bench, fields.blob),
                 filling_contour=waves)
    results = dict(zip(paths, bench.draw([
        dict(kind=kind, readers=["Block", "xdmf"], paths=own, edge=edge)
        for kind, own in paths.items()])))
    rows = []
    for title, (kind, picture) in PICTURES.items():
        rows.append([title])
        for storage in STORAGE:
            ours, theirs = (results[kind][f"{name} {storage} {picture}"]
                            for name in ("Block", "xdmf"))
            rows[-1] += [ours, theirs, theirs / ours]
    report.table(f"Pictures of {edge}³ floats on 2 ranks, beside XDMF2 and ParaView's filter",
                 ["Picture", "HaloBlock, s", "XDMF2, s", "Speed-up", "HaloBlock from gzip, s",
                  "XDMF2 from gzip, s", "Speed-up"], rows)


def filters(bench):
    edge, waves = bench.edge * 3 // 4, files(bench, fields.two_steps)
    small, large = files(bench, fields.blob), files(bench, fields.blob, 2)
    flat, grown = bench.draw([
        dict(kind="projection", readers=["Block"], paths=waves),
        dict(kind="local_contour", readers=["Block"],
             paths={**small, **{f"large {name}": path for name, path in large.items()}})])
    has_yt = not bench.is_check and importlib.util.find_spec("yt")
    report.table(f"Projections of {edge}³ floats, on 2 ranks",
                 ["Storage", "A whole load, s", "Along x, s", "y, s", "z, s", "Most / load",
                  "yt, s"],
                 [[name, *(seconds := [flat[f"Block {name} {lap}"] for lap in ["load", *"XYZ"]]),
                   max(seconds[1:]) / seconds[0],
                   float(has_yt and subprocess.check_output(
                       [sys.executable, HERE / "yt_projection.py", path, str(edge)]) or "nan")]
                  for name, path in waves.items()])
    report.table("The picture of a local feature at another isovalue, on 2 ranks",
                 ["Storage", f"{edge}³, s", f"{2 * edge}³, s"],
                 [[name, grown[f"Block {name} another"], grown[f"Block large {name} another"]]
                  for name in STORAGE])
    report.table(f"Memory on one rank, for {2 * edge}³ floats under a limit of a quarter of that",
                 ["Filter", "Growth of the peak, MiB", "Output, MiB"],
                 [[kind, *map(float, bench.launch(1, "pvbatch", "--dr", HERE / "memory.py",
                                                  large["gzip"], 2 * edge, kind).split()[-2:])]
                  for kind in ["Slice", "Contour", "Projection"][:1 if bench.is_check else 3]])
