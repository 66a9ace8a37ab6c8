"""Runs the manual's fenced code, and follows its links."""
import os
import pathlib
import re
import subprocess

from cases import Case, main

SOURCE = pathlib.Path(os.environ["SOURCE"]).resolve()
MANUAL = sorted(SOURCE.glob("docs/**/*.md"))
PAGES = [SOURCE / "README.md", SOURCE / "CHANGELOG.md", *MANUAL]
# Starting ParaView takes longer than most scripts do, so one job runs them all. Each gets its own
# names, and no source or view of the one before.
RUN_IN_TURN = """
import runpy, sys
from paraview import simple

for script in sys.argv[1:]:
    print("Running", script, flush=True)
    runpy.run_path(script, run_name="__main__")
    sources = sorted(simple.GetSources().values(), key=lambda source: -source.GetGlobalID())
    for proxy in simple.GetViews() + sources:
        simple.Delete(proxy)
"""


def fenced(language):
    return [(page, code) for page in PAGES
            for code in re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)]


def links(page):
    """The file and the anchor of each link within the repository."""
    return [((page.parent / path).resolve() if path else page, anchor)
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text())]


def anchors(page):
    return {re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-"))
            for heading in re.findall(r"^#+ (.*)", page.read_text(), re.M)}


class Manual(Case):
    def test_code(self):
        for name in "Data", "docs":
            os.symlink(SOURCE / name, name)
        os.symlink(os.path.dirname(os.environ["PROGRAMS"]), "build")
        os.environ["PATH"] = os.environ["PROGRAMS"] + ":" + os.environ["PATH"]
        commands, scripts = fenced("sh"), fenced("python")
        self.assertGreater(min(len(commands), len(scripts)), 4)
        for _, code in commands:  # First, as one of them writes the files that the recipes read.
            with self.subTest(code):
                subprocess.run(["bash", "-ec", code], check=True)
        named = {f"{page.stem}_{i}.py": code for i, (page, code) in enumerate(scripts)}
        for name, code in {**named, "in_turn.py": RUN_IN_TURN}.items():
            pathlib.Path(name).write_text(code)
        subprocess.run(["mpirun", "-n", "3", "pvbatch", "--dr", "in_turn.py", *named], check=True)

    def test_links(self):
        for page in PAGES:
            for target, anchor in links(page):
                self.assertTrue(target.exists(), f"{page} links to {target}")
                self.assertTrue(not anchor or anchor in anchors(target), f"{page}: #{anchor}")

    def test_the_index_lists_every_page(self):
        index = SOURCE / "docs/README.md"
        self.assertEqual(set(MANUAL) - {target for target, _ in links(index)}, {index})


main()
