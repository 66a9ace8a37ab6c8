"""The writer is killed, or its disk fills. Unlike those of test_kills.c, these kills are real."""
import glob
import json
import os
import pathlib
import random
import signal
import subprocess
import time

import h5py
import numpy as np

from cases import Case, main
from programs import MPIEXEC, command_line, formula, run

QUICK_DEATH = {**os.environ, "OMPI_MCA_odls_base_sigkill_timeout": "0",
               "OMPI_MCA_ess_singleton_isolated": "1"}


def step_files():
    return sorted(glob.glob("run_*.h5"))


def ranks_under(process):
    """MPICH puts a proxy between the launcher and its ranks."""
    children = [int(child) for path in pathlib.Path(f"/proc/{process}/task").glob("*/children")
                for child in path.read_text().split()]
    return [rank for child in children for rank in ranks_under(child) or [child]]


class Survival(Case):
    def check_run(self, paths, ranks):
        for number, path in enumerate(paths):
            with h5py.File(path) as file:
                step, = file.values()
                self.same(step["Block/f/0"], formula(40, number))
                self.assertEqual(step.attrs["cycle"], number)
                self.same(step["Local/Values"].attrs["load"], np.arange(ranks) + 0.5)
                self.same(step["Local/Arrays/ids"], [1000 * number + 100 * rank + i
                                                     for rank in range(ranks) for i in range(rank)])

    def kill_at_random(self, ranks, chance):
        before = step_files()
        with subprocess.Popen(command_line("write_samples", "endless", "run.h5", ranks=ranks),
                              env=QUICK_DEATH, stderr=subprocess.DEVNULL) as writer:
            while step_files() == before:
                self.assertIsNone(writer.poll())
                time.sleep(0.002)
            seen = step_files()
            time.sleep(chance.uniform(0, 0.02))
            victim = chance.choice(ranks_under(writer.pid)) if ranks > 1 else writer.pid
            os.kill(victim, signal.SIGKILL)
        after = step_files()
        self.assertEqual(after[:len(seen)], seen)
        self.check_run(after[len(before):], ranks)
        for path in after[:-1]:
            os.remove(path)

    def test_kills_of_a_file_for_each_step(self):
        chance = random.Random(2026)
        for kill in range(10):
            self.kill_at_random(3 if MPIEXEC and kill % 2 else 1, chance)
        self.assertFalse(os.path.exists("run.done"))
        info = json.loads(run("haloblock", "info", "--json", *step_files()).stdout)
        self.assertEqual([(array["name"], array["size"], array["steps"])
                          for array in info["arrays"]], [("f", [40] * 3, len(step_files()))])

    def steps_in_one_file(self):
        done = run("haloblock", "info", "--json", "one.h5")
        self.assertNotIn("Left out", done.stdout)
        return json.loads(done.stdout)["arrays"][0]["steps"]

    def test_one_file_is_read_while_it_grows_and_after_a_kill(self):
        for ranks in (1, 3) if MPIEXEC else (1,):
            run("write_samples", "shapes", "one.h5", ranks=ranks)
            counts = [2]
            with subprocess.Popen(command_line("write_samples", "growing", "one.h5", ranks=ranks),
                                  env=QUICK_DEATH, stderr=subprocess.DEVNULL) as writer:
                try:
                    while len(set(counts)) < 6:
                        self.assertIsNone(writer.poll())
                        counts.append(self.steps_in_one_file())
                finally:
                    os.kill(ranks_under(writer.pid)[0] if ranks > 1 else writer.pid, signal.SIGKILL)
            counts.append(self.steps_in_one_file())
            self.assertEqual(counts, sorted(counts))
            run("write_samples", "shapes", "one.h5", ranks=ranks)
            with h5py.File("one.h5") as file:
                self.assertGreaterEqual(len(file), counts[-1] + 2)
                for step in file.values():
                    self.same(step["Block/f/0"], formula(4, step.attrs["cycle"]))
            self.assertEqual(os.listdir(), ["one.h5"])
            os.remove("one.h5")

    def test_appending_to_the_files_of_others(self):
        for options, refusal in ((dict(libver="earliest"), None), (dict(libver="latest"), None),
                                 (dict(userblock_size=512), "user block"),
                                 (dict(fs_strategy="fsm", fs_persist=True), "free space")):
            with h5py.File("one.h5", "w", **options) as file:
                file["Step#0/Block/f/0"] = formula(4, 7)
                file[".Unfinished/Block/f/0"] = formula(20, 0)  # As an earlier release left it.
            before = pathlib.Path("one.h5").read_bytes()
            done = subprocess.run(command_line("write_samples", "shapes", "one.h5"), text=True,
                                  capture_output=True, env=QUICK_DEATH)
            if refusal:
                self.assertIn(refusal, done.stderr)
                self.assertEqual(pathlib.Path("one.h5").read_bytes(), before)
                continue
            with h5py.File("one.h5") as file:
                self.same([step["Block/f/0"] for step in file.values()],
                          [formula(4, number) for number in (7, 0, 1)])

    def test_a_full_disk(self):
        os.mkdir("disk")
        on_a_small_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c",
                           'mount -t tmpfs -o size=$0k none disk && { "$@"; cp disk/* .; }']
        if subprocess.run([*on_a_small_disk, "64", "touch", "disk/probe"]).returncode:
            self.skipTest("this user cannot mount a small disk in a namespace of its own")
        for ranks in (1, 3) if MPIEXEC else (1,):
            for kib in range(2000, 2600, 150):
                command = command_line("write_samples", "endless", "disk/run.h5", ranks=ranks)
                done = subprocess.run([*on_a_small_disk, str(kib), *command], capture_output=True,
                                      text=True, timeout=60, env=QUICK_DEATH)
                self.assertIn("No space left on device", done.stderr)
                self.assertGreaterEqual(len(step_files()), 2)
                self.check_run(step_files(), ranks)
                self.assertEqual(glob.glob("*.part"), [])
                for path in step_files():
                    os.remove(path)


main()
