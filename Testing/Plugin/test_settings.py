"""The proxy's XML, the command's help and the manual agree with the library's table of settings."""
import ctypes
import itertools
import os
import pathlib
import re
import subprocess

from paraview import servermanager

from cases import DATA
from harness import Case, main

PROGRAMS = pathlib.Path(os.environ["PROGRAMS"])
KINDS = "Int", "Double", "String", "String"


class Setting(ctypes.Structure):
    _fields_ = [*((name, ctypes.c_char_p)
                  for name in ("name", "flag", "form", "initial", "choices", "help")),
                ("kind", ctypes.c_int), ("count", ctypes.c_int)]


def table():
    row_at = ctypes.CDLL(str(PROGRAMS / "../lib/libhaloblock.so")).hblock_setting_at
    row_at.restype = ctypes.c_bool
    rows = ((Setting(), index) for index in itertools.count())
    found = itertools.takewhile(lambda pair: row_at(pair[1], ctypes.byref(pair[0])), rows)
    return {row.name.decode(): row for row, _ in found}


class Settings(Case):
    def test_the_xml(self):
        proxy = servermanager.ProxyManager().NewProxy("sources", "HaloBlockReader")
        settable = {name for name in servermanager.sources.HaloBlockReader().ListProperties()
                    if proxy.GetProperty(name) and not proxy.GetProperty(name).GetInformationOnly()}
        self.assertEqual(settable - {"FileName", "Reload"}, set(table()) - {"FieldsOptional"})
        for name in settable & set(table()):
            with self.subTest(name):
                row, found = table()[name], proxy.GetProperty(name)
                self.assertEqual(found.GetClassName(), f"vtkSM{KINDS[row.kind]}VectorProperty")
                default = [found.GetElement(i) for i in range(found.GetNumberOfElements())]
                self.assertEqual(",".join(value if row.kind > 1 else f"{value:g}"
                                          for value in default), row.initial.decode())
                if row.form and row.choices:
                    choices = found.FindDomain("vtkSMEnumerationDomain")
                    self.assertEqual({choices.GetEntryValue(i): choices.GetEntryText(i)
                                      for i in range(choices.GetNumberOfEntries())},
                                     dict(enumerate(row.choices.decode().split("|"))))

    def test_the_manual(self):
        page = pathlib.Path(DATA, "../docs/properties.md").read_text()
        listed = {name: cells for names, cells in re.findall(r"^\| (`.*?`) \|(.*)", page, re.M)
                  for name in re.findall(r"`(\w+)`", names)}
        for name, row in table().items():
            with self.subTest(name):
                default, initial = listed[name].split("|")[-2].strip(), row.initial.decode()
                if row.choices:
                    self.assertRegex(default, "^`?" + row.choices.decode().split("|")[int(initial)])
                elif initial and name not in ("Region", "Origin", "Spacing"):
                    self.assertRegex(default.replace(" ", ""), "^`?" + initial)

    def test_the_flags_that_scripts_use(self):
        usage = subprocess.check_output([PROGRAMS / "haloblock", "--help"], text=True)
        self.assertLessEqual(set("""array axis axis-order cache-size centering chunks collocate
            compression coordinate-system coordinates covariance data-folder extra-index file-ranks
            json level no-scaling origin overwrite periodic preview region spacing step steps
            stored-ghost-layers stride threads vector vertical-scale weights""".split()),
                             set(re.findall(r"--([a-z-]+)", usage)))


main(globals())
