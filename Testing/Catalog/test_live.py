"""Files that a running simulation still has open."""
import contextlib
import subprocess
import sys

from harness import Case, Whole, main, read, times
from samples import F

WRITER = """
import h5py, numpy as np, sys
mode = sys.argv[1]
k, j, i = np.indices((4, 5, 6))
version = "earliest" if mode in ("groups", "axis") else "latest"
with h5py.File(mode + ".h5", "w", libver=version) as file:
    if mode != "groups":
        field = file.create_dataset("f", (0, 4, 5, 6), "f8", maxshape=(None, 4, 5, 6))
        time = file.create_dataset("time", (0,), "f8", maxshape=(None,))
    if mode == "swmr":
        file.swmr_mode = True
    for step, _ in enumerate(sys.stdin):
        if mode == "groups":
            file[f"Step#{step}/Block/f/0"] = i + 10 * j + 100 * k + step
        else:
            field.resize(step + 1, 0)
            time.resize(step + 1, 0)
            field[step], time[step] = i + 10 * j + 100 * k + step, step
        file.flush()
        print(flush=True)
"""


@contextlib.contextmanager
def writer(mode):
    """Gives a function that makes the writer add and flush a step."""
    with subprocess.Popen([sys.executable, "-c", WRITER, mode], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True) as process:
        def add_step():
            print(file=process.stdin, flush=True)
            assert process.stdout.readline() == "\n", "the writer failed"
        yield add_step
    assert process.returncode == 0


class Live(Case):
    def test_finished_steps_load_and_reloading_finds_more(self):
        for mode in "groups", "axis", "swmr":
            with writer(mode) as add_step:
                add_step()
                add_step()
                reader = read(mode + ".h5")
                self.assertEqual(times(reader), [0, 1])
                self.same(Whole(reader, 0).points["f"], F)
                add_step()
                self.same(Whole(reader, 1).points["f"], F + 1)
                reader.reload()
                self.assertEqual(times(reader), [0, 1, 2])
                self.same(Whole(reader, 2).points["f"], F + 2)

    def test_the_latest_format_without_swmr(self):
        with writer("latest") as add_step:
            add_step()
            self.refused(read("latest.h5"), "latest.h5", "without SWMR", "h5clear")


main()
