"""Runs the manual's fenced code, and follows its links."""
import os
import pathlib
import re
import subprocess

from cases import Case, main

SOURCE = pathlib.Path(os.environ["SOURCE"])
PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]
RUNNERS = {"sh": ["bash", "-e"], "python": ["mpirun", "-n", "3", "pvbatch", "--dr"]}


def anchors(page):
    return {re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-"))
            for heading in re.findall(r"^#+ (.*)", page.read_text(), re.M)}


class Manual(Case):
    def test_code(self):
        for name in "Data", "docs":
            os.symlink(SOURCE / name, name)
        os.symlink(os.path.dirname(os.environ["PROGRAMS"]), "build")
        os.environ["PATH"] = os.environ["PROGRAMS"] + ":" + os.environ["PATH"]
        blocks = [block for page in PAGES
                  for block in re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(),
                                          re.M | re.S)]
        self.assertGreater(len(blocks), 4)
        for language, code in blocks:
            with self.subTest(code):
                pathlib.Path("example").write_text(code)
                subprocess.run([*RUNNERS[language], "example"], check=True)

    def test_links(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page} links to {path}")
                self.assertTrue(not anchor or anchor in anchors(target), f"{page}: #{anchor}")


main()
