"""The haloblock command, against h5py and numpy."""
import csv
import io
import json
import os
import pty
import re
import resource
import signal
import subprocess
import unittest

import h5py
import numpy as np

import adios
import refined
from cases import Case, main
from netcdf import write_netcdf
from programs import command_line, run
from samples import dataset, write

RHO = np.random.default_rng(1).normal(size=(9, 10, 11)).astype("f4")
AWKWARD = '=cmd|"a",b\n\x1b[2J'


def haloblock(*words, **options):
    return run("haloblock", *words, **options)


def table(*words, **options):
    header, *rows = csv.reader(io.StringIO(haloblock("profile", *words, **options).stdout))
    return dict(zip(header, np.array(rows, float).T))


class Command(Case):
    def setUp(self):
        super().setUp()
        with h5py.File("in.h5", "w") as file:
            file.attrs.update(origin=[1.0, 2, 3], spacing=[0.5, 1, 2])
            for n in 0, 1:
                step = file.create_group(f"step_{n}")
                step.attrs["time"] = n / 4
                step.create_dataset("rho", data=RHO + n, chunks=(3, 5, 4), compression="gzip")
                step["v"] = np.stack([RHO, 2 * RHO, 3 * RHO], axis=-1).astype(">f8")
            file["remark"] = "text"

    def test_help_and_wrong_arguments(self):
        self.assertIn("Usage", haloblock("convert", "--help").stdout)
        for words, said in ((["show"], "commands are"), (["info"], "file name is missing"),
                            (["info", "in.h5", "--axis", "x"], "takes no --axis"),
                            (["profile", "in.h5", "--array", "rho", "--axis", "w"], "cannot be w"),
                            (["convert", "in.h5", "o.h5", "--stride", "1,0,1"], "cannot be")):
            self.assertIn(said, haloblock(*words, status=2).stderr)

    def test_the_manuals_examples(self):
        os.symlink(os.environ["HALOBLOCK_DATA"], "Data")
        with open("Data/../docs/command.md") as page:
            examples = [line.split()[1:] for line in page if line.startswith("haloblock ")]
        outputs = [haloblock(*words).stdout for words in examples]
        self.assertIn("temperature_mean", outputs[1])
        with h5py.File("small.h5") as small, h5py.File("Data/vortex.h5") as full:
            name = "Step#0/Block/temperature/0"
            self.same(small[name], full[name][::2, ::2, ::2])

    def test_a_failure_is_told_once(self):
        for words, said in ((["info", "absent.h5"], "absent.h5: cannot open"),
                            (["profile", "in.h5", "--array", "p", "--axis", "x"], "no array p")):
            self.assertEqual(haloblock(*words, ranks=3, status=1).stderr.count(said), 1)

    def test_info(self):
        info = json.loads(haloblock("info", "in.h5", "--json", ranks=2).stdout)
        rho, v = info["arrays"]
        self.assertEqual([rho[key] for key in ("name", "type", "size", "chunks", "filters")],
                         ["rho", "float32", [11, 10, 9], [4, 5, 3], "gzip"])
        self.assertEqual((v["components"], v["chunks"]), (3, None))
        self.assertEqual([step["time"] for step in info["steps"]], [0, 0.25])
        self.assertEqual(info["grids"][0]["spacing"], [0.5, 1, 2])
        self.assertIn("/remark", "".join(info["notes"]))
        text = haloblock("info", "in.h5").stdout
        self.assertRegex(text, r"rho +rho +points +float32 +3.87 KiB +2 +4 x 5 x 3, gzip\n")
        self.assertRegex(text, r"image +11 x 10 x 9 +1 to 6 +2 to 11 +3 to 19\n")
        self.assertIn("2 steps, from time 0 to 0.25.", text)

    def test_ranges_show_where_a_run_blew_up(self):
        with h5py.File("in.h5", "a") as file:
            file["step_1/rho"][2, 3, 4:8] = np.nan, np.nan, np.inf, -9
        rows = json.loads(haloblock("info", "in.h5", "--ranges", "--json",
                                    ranks=3).stdout)["ranges"]
        self.assertEqual([(row["time"], row["array"], row["nan"]) for row in rows],
                         [(0, "rho", 0), (0, "v", 0), (0.25, "rho", 2), (0.25, "v", 0)])
        self.close([rows[0]["min"], rows[1]["max"]], [RHO.min(), 3 * RHO.max()])
        self.assertRegex(haloblock("info", "in.h5", "--ranges", "--step=1", "--array=rho").stdout,
                         r"NaN\n1 +0.25 +rho +-9 +inf +2\n\n")
        tree = refined.Tree()
        refined.flash("plt", tree)
        row, = json.loads(haloblock("info", "plt", "--ranges", "--json", "--array=dens",
                                    ranks=2).stdout)["ranges"]
        self.close([row["min"], row["max"]], [tree.uniform(2).min(), tree.uniform(2).max()])

    def test_info_fails_if_a_tile_or_every_field_is_lacking(self):
        for n in 0, 2:
            write_netcdf(f"t.nc.{n:04}", {
                "u(y x)": RHO[0], "y(y)": np.arange(10.0), "x(x)": (np.arange(11.0) + 11 * n, dict(
                    domain_decomposition=np.int32([1, 33, 11 * n + 1, 11 * n + 11])))},
                NumFilesInSet=3)
        failed = haloblock("info", "t.nc.0000", status=1)
        self.assertIn("t.nc.0001", failed.stdout + failed.stderr)
        write("none.h5", {"list": np.arange(3.0)})
        self.assertIn("no field", haloblock("info", "none.h5", status=1).stderr)

    def test_convert_some_steps(self):
        haloblock("convert", "in.h5", "out.h5", "--steps=1,-1", ranks=2)
        with h5py.File("out.h5") as file:
            self.assertEqual([step.attrs["TIME"] for step in file.values()], [0.25])
            self.same(file["Step#0/Block/rho/0"], RHO + 1)
        self.assertIn("step 2",
                      haloblock("convert", "in.h5", "o.h5", "--steps=0,2", status=1).stderr)

    def test_version_manual_page_and_completion(self):
        self.assertRegex(haloblock("--version").stdout, r"^haloblock \d+\.\d+\.\d+\n$")
        tool = os.path.join(os.environ["HALOBLOCK_DATA"], "../Library/tool/")
        with open(tool + "haloblock.1") as page:
            options = re.findall(r"--[a-z-]+", page.read().replace("\\-", "-"))
        offered = subprocess.check_output(
            ["bash", "-c", f'. {tool}haloblock.bash; COMP_WORDS=("$0" info --); COMP_CWORD=2; '
             '_haloblock; echo "${COMPREPLY[@]}"', *command_line("haloblock")], text=True).split()
        self.assertEqual(set(options) - set(offered), {"--help"})

    def test_profile_of_several_arrays_and_steps(self):
        got = table("in.h5", "--array=rho", "--array=v", "--covariance=rho,v:2", "--axis=z",
                    "--steps=0,-1", ranks=3)
        self.close(got["rho_mean"], RHO.mean((1, 2), "f8") + 0.5)
        self.close(got["v_sum:1"], 2 * RHO.sum((1, 2), "f8"))
        self.close(got["rho_v:2_cov"], 3 * RHO.var((1, 2), "f8"))
        weights = np.cos(np.radians(2 + np.arange(10)))
        self.close(table("in.h5", "--array=rho", "--axis=z", "--weights=sphere")["rho_mean"],
                   np.average(RHO.mean(2, "f8"), 1, weights))
        self.assertEqual(len(table("in.h5", "--array=w", "--vector=w=rho,rho", "--axis=x",
                                   "--preview=4")["w_mean:1"]), 4)

    def test_profile_on_a_globe_tells_what_it_took(self):
        latitudes = np.arange(-80, 81, 20.0)
        values = np.zeros((1, 2, 1, 9, 4)) + np.abs(latitudes)[:, None]
        values[:, 1] = -1
        write_netcdf("a.nc", {"time(time)": ([0], dict(units="days since 2000-01-01")),
                              "member(member)": np.arange(2.0), "lev(lev)": np.ones(1),
                              "lat(lat)": (latitudes, dict(units="degrees_north")),
                              "lon(lon)": (np.arange(4.0), dict(units="degrees_east")),
                              "T(time member lev lat lon)": values})
        words = "a.nc", "--array=T", "--axis=z"
        self.close(table(*words, ranks=3)["T_mean"],
                   [np.average(np.abs(latitudes), weights=np.cos(np.radians(latitudes)))])
        self.close(table(*words, "--weights=cartesian")["T_mean"], [np.abs(latitudes).mean()])
        self.assertRegex(haloblock("profile", *words).stderr, r"(?s)number 0 is shown.*its area")

    def test_profile_pools_only_steps_that_match(self):
        for second, said in (({"@origin": [0, 0, 10]}, "mesh of step 1"),
                             ({"u": RHO[1:]}, "mesh of step 1"),
                             ({"u@units": "C"}, "K in step 0 and C in step 1")):
            first = {"u": RHO, "u@units": "K", "@origin": [0, 0, 0], "@spacing": [1, 1, 1]}
            write("s0.h5", {**first, "@time": 0})
            write("s1.h5", {**first, "@time": 1, **second})
            self.assertIn(said, haloblock("profile", "s?.h5", "--array=u", "--axis=z",
                                          "--steps=0,-1", ranks=3, status=1).stderr)

    def test_a_copy_reads_as_its_original(self):
        for n in 0, 1:
            write_netcdf(f"day{n}.nc", {
                "time(time)": ([6], dict(units=f"hours since 2000-01-0{n + 1}")),
                "t(time z y x)": (np.int16([RHO * 100]), dict(scale_factor=0.5)),
                "small(time k j i)": np.ones((1, 7, 8, 9))}, model="m", day=n)
        haloblock("convert", "day0.nc", "day1.nc", "out.h5", "--no-scaling", "--stride=2,2,2")
        info = json.loads(haloblock("info", "out.h5", "--json").stdout)
        self.assertEqual([array["centering"] for array in info["arrays"]], ["points"] * 2)
        self.assertEqual([step["time"] for step in info["steps"]], [6, 30])
        self.assertIn("Times are in hours since 2000-01-01", info["notes"])
        self.same(table("out.h5", "--array=t", "--axis=x")["t_max"],
                  np.int16(RHO * 100)[::2, ::2, ::2].max((0, 1)) / 2)
        with h5py.File("out.h5") as file:
            self.assertEqual((list(file.attrs), file["Step#1"].attrs["day"]), (["model"], 1))

    def test_names_that_would_clash(self):
        write("clash.h5", {"e/n": RHO, "i/n": -RHO, "e_n": 2 * RHO})
        self.assertIn("gets a number", haloblock("convert", "clash.h5", "out.h5").stderr)
        with h5py.File("out.h5") as file:
            for name, factor in ("e_n", 2), ("e_n_2", 1), ("i_n", -1):
                self.same(file[f"Step#0/Block/{name}/0"], factor * RHO)

    def test_convert_follows_a_link_and_refuses_a_fifo(self):
        os.mkdir("far")
        write("far/old.h5", {"old": RHO})
        os.symlink("far/old.h5", "link.h5")
        haloblock("convert", "in.h5", "link.h5", "--overwrite", ranks=2)
        with h5py.File("far/old.h5") as file:
            self.assertEqual((os.readlink("link.h5"), list(file)),
                             ("far/old.h5", ["Step#0", "Step#1"]))
        os.mkfifo("pipe")
        self.assertIn("not a regular file",
                      haloblock("convert", "in.h5", "pipe", "--overwrite", status=1).stderr)

    def test_a_long_copy_logs_its_progress_and_an_interrupt_removes_its_draft(self):
        write("large.h5", {"f": dataset(shape=(4096, 4096, 1024), dtype="f4", chunks=(64,) * 3)})
        job = subprocess.Popen(command_line("haloblock", "convert", "large.h5", "out.h5",
                                            "--compression=gzip"), stderr=subprocess.PIPE,
                               preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        with job.stderr:
            self.assertRegex(next(line for line in job.stderr if b"%" in line),
                             rb"^haloblock: +\d+%, [\d.]+ .iB/s, \d+:\d\d:\d\d left\n")
        self.assertTrue(os.path.exists(f"out.h5.{job.pid}.part"))
        job.send_signal(signal.SIGINT)
        self.assertEqual((job.wait(60), sorted(os.listdir())),
                         (-signal.SIGINT, ["in.h5", "large.h5"]))

    @unittest.skipIf("ASAN_OPTIONS" in os.environ, "the sanitizer needs far more address space")
    def test_more_threads_than_there_is_room_for(self):
        got = table("in.h5", "--array=rho", "--axis=z", "--threads=128", preexec_fn=lambda:
                    resource.setrlimit(resource.RLIMIT_AS, (1200000 << 10,) * 2))
        self.same(got["rho_max"], RHO.max((1, 2)))

    def test_profile(self):
        for ranks, axis, others, start, spacing in ((1, "x", (0, 1), 1, 0.5),
                                                    (3, "Z", (1, 2), 3, 2)):
            got = table("in.h5", "--array", "rho", "--axis", axis, "--step", 1, ranks=ranks)
            self.same(got["position"], start + spacing * np.arange(len(got["rho_mean"])))
            for name in "mean", "sum", "min", "max", "std":
                np.testing.assert_allclose(got["rho_" + name],
                                           getattr(np, name)((RHO + 1).astype("f8"), others), 1e-12)
        got = table("in.h5", "--array", "v", "--axis", "y", "--stride", "1,3,1", ranks=2)
        self.same(got["v_max:1"], 2 * RHO[:, ::3].max((0, 2)))

    @adios.needs_adios2
    def test_bp(self):
        adios.write("in.bp", *({
            "rho": adios.in_blocks(RHO + n, 3, 5, 11), "time": n / 4, "@spacing": [1.0, 2, 3],
            "ids": adios.LocalArrays([np.arange(2), np.arange(3)])} for n in (0, 1)))
        info = json.loads(haloblock("info", "in.bp", "--json").stdout)
        self.assertEqual((info["arrays"][0]["chunks"], info["grids"][0]["spacing"]),
                         ([11, 5, 3], [1, 2, 3]))
        self.assertRegex(haloblock("info", "in.bp").stdout, r"\bids\b")
        got = table("in.bp", "--array", "rho", "--axis", "z", "--step", 1, ranks=3)
        self.same(got["rho_max"], (RHO + 1).max((1, 2)))
        haloblock("convert", "in.bp/md.idx", "out.h5", ranks=2)
        with h5py.File("out.h5") as file:
            self.same(file["Step#1/Block/rho/0"], RHO + 1)
            self.same(file["Step#1/Local/Arrays/ids"], [0, 1, 0, 1, 2])
            self.assertEqual(file["Step#1"].attrs["TIME"], 0.25)

    def test_a_refined_file_needs_a_level(self):
        tree = refined.Tree()
        refined.flash("plt", tree)
        grid, = json.loads(haloblock("info", "plt", "--json").stdout)["grids"]
        self.assertEqual((grid["levels"], grid["blocks"]), (3, len(tree.leaves)))
        for words in ["convert", "plt", "out.h5"], ["profile", "plt", "--array=dens", "--axis=z"]:
            self.assertIn("a Level from 0 to 2", haloblock(*words, status=1).stderr)
        self.close(table("plt", "--array=dens", "--axis=z", "--level=1", ranks=3)["dens_mean"],
                   tree.uniform(1).mean((1, 2)), 1e-12)
        haloblock("convert", "plt", "out.h5", "--level", 2, ranks=2)
        with h5py.File("out.h5") as file:
            self.same(file["Step#0/Block/dens/0"], tree.uniform(2))

    def test_curved_and_periodic_meshes(self):
        bent = "in.h5", "--coordinate-system", "Cylindrical", "--periodic", "0,0,1"
        grid, = json.loads(haloblock("info", *bent, "--json").stdout)["grids"]
        self.assertEqual([grid[key] for key in ("kind", "coordinate_system", "periodic", "points")],
                         ["curved", "cylindrical", [0, 0, 1], [11, 10, 10]])
        angles = 2 + np.arange(10)
        self.close(grid["bounds"],
                   [*6 * np.cos(angles[[1, 4]]), *6 * np.sin(angles[[9, 6]]), 3, 21])
        box = "in.h5", "--array=rho", "--axis=x", "--periodic=1,1,1"
        self.close(table(*box, "--region=-2,1,0,-1,3,12")["rho_sum"],
                   RHO.sum((0, 1), "f8")[[-2, -1, 0, 1]], 1e-12)

    def test_names_stay_text(self):
        with h5py.File("odd.h5", "w") as file:
            file[AWKWARD], file[b"caf\xe9"] = RHO, RHO
        info = json.loads(haloblock("info", "odd.h5", "--json").stdout)
        self.assertEqual([array["name"] for array in info["arrays"]],
                         [r'=cmd|"a",b\x0a\x1b[2J', r"caf\xe9"])
        self.assertNotIn("\x1b", haloblock("info", "odd.h5").stdout)
        self.assertEqual(list(table("odd.h5", "--array", AWKWARD, "--axis", "x"))[1],
                         "'=cmd|\"a\",b\\x0a\\x1b[2J_mean")

    def test_convert(self):
        haloblock("convert", "in.h5", "out.h5", "--chunks", "2,3,4", "--compression", "GZIP:6",
                  "--region", "1,9,0,-1,2,8", "--stride", "2,1,2", ranks=3)
        part = np.s_[2:9:2, :, 1:10:2]
        with h5py.File("out.h5") as file:
            step = file["Step#1"]
            rho = step["Block/rho/0"]
            self.same(rho, (RHO + 1)[part])
            self.same(step["Block/v/2"], 3 * RHO[part])
            self.assertEqual((rho.chunks, rho.compression_opts, rho.dtype), ((4, 3, 2), 6, "f4"))
            self.same(rho.parent.attrs["__Origin__"], [1.5, 2, 7])
            self.same(rho.parent.attrs["__Spacing__"], [1, 1, 4])
            self.assertEqual(step.attrs["TIME"], 0.25)

    def test_convert_keeps_local_shapes_and_reads_its_own_zstd(self):
        frozen = os.environ["HALOBLOCK_DATA"] + "/Formats/version_1.h5"
        haloblock("convert", frozen, "zstd.h5", "--compression", "zstd", ranks=2)
        haloblock("convert", "zstd.h5", "out.h5")
        with h5py.File("out.h5") as copy, h5py.File(frozen) as original:
            for name in "Step#1/Block/f/0", "Step#1/Local/Arrays/ids":
                self.same(copy[name], original[name])
            self.same(copy["Step#1"].attrs["load"], [0.5, 1.5, 2.5])

    def test_the_output_appears_whole_or_not_at_all(self):
        haloblock("convert", "in.h5", "out.h5", "--array", "v")
        self.assertIn("exists", haloblock("convert", "in.h5", "out.h5", status=1).stderr)
        with h5py.File("in.h5", "a") as file:
            file["step_1/rho"].id.write_direct_chunk((3, 5, 4), b"not deflate")
        failed = haloblock("convert", "in.h5", "out.h5", "--overwrite", ranks=2, status=1)
        self.assertIn("/step_1/rho", failed.stderr)
        self.assertEqual(sorted(os.listdir()), ["in.h5", "out.h5", "out.xmf"])
        with h5py.File("out.h5") as file:
            self.assertEqual(list(file["Step#1/Block"]), ["v"])

    @unittest.skipIf("ASAN_OPTIONS" in os.environ, "the sanitizer holds on to freed memory")
    def test_convert_needs_little_memory(self):
        with h5py.File("large.h5", "w") as file:
            file.create_dataset("f", (512, 1024, 1024), "f4", chunks=(64,) * 3, fillvalue=7)
        haloblock("convert", "large.h5", "out.h5", "--compression", "zstd:1")
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, 300 << 10)

    def test_progress_on_a_terminal(self):
        self.assertNotIn("%", haloblock("convert", "in.h5", "quiet.h5").stderr)
        ours, theirs = pty.openpty()
        subprocess.run(command_line("haloblock", "convert", "in.h5", "out.h5"), stderr=theirs,
                       check=True, timeout=60)
        os.close(theirs)
        self.assertRegex(os.read(ours, 1 << 16), rb"\[#+\.+\] +\d+%, [\d.]+ \w+/s, 0:00:\d\d left")
        os.close(ours)


main()
