"""What the downloads hold, and how pip installs them."""
import ctypes
import os
import pathlib
import re
import shutil
import tempfile
import venv

from cases import DATA, Case, main
from haloblock import _library
from programs import MPIEXEC, call, commit_all

SOURCE, PLUGIN = pathlib.Path(os.environ["SOURCE"]), pathlib.Path(os.environ["PLUGIN"])
LIBRARY = PLUGIN / "haloblock_plugin/libhaloblock.so"
COMPARE = f"""
import h5py, haloblock, pathlib, warnings
assert haloblock.__file__.startswith(__import__("sys").prefix)
path = "{DATA}/vortex.h5"
print((haloblock.open(path)["density"][:] == h5py.File(path)["Step#0/Block/density/0"][:]).all())

# A helper that has lost its executable bit still keeps a damaged file from ending the process.
helper = pathlib.Path(haloblock.__file__).with_name("scan_helper")
helper.chmod(0o644)
with h5py.File("bad.h5", "w") as file:
    file.create_dataset("f", (2, 2, 2)).attrs["units"] = "K"
damaged = bytearray(pathlib.Path("bad.h5").read_bytes())
damaged[damaged.index(b"GCOL") + 27] ^= 0xff
pathlib.Path("bad.h5").write_bytes(damaged)
with warnings.catch_warnings(record=True) as caught:
    haloblock.open([path, "bad.h5"])
    helper.unlink()
    haloblock.open(path)
print(*("Left out" in str(each.message) or "helper" in str(each.message) for each in caught))
"""


class Contents(Case):
    def test_the_library_shows_only_its_own_names(self):
        names = call("nm", "--dynamic", "--defined-only", "--format=just-symbols", LIBRARY).split()
        self.assertEqual([name for name in names if not name.startswith("hblock_")], [])

    def test_it_needs_only_an_old_glibc(self):
        for library in map(LIBRARY.with_name,
                           [LIBRARY.name, "libgomp.so.1", "libcjson.so.1", "scan_helper",
                            "haloblock"]):
            headers = call("objdump", "--private-headers", library)
            self.assertLessEqual(set(re.findall(r"NEEDED +(\w+)", headers)),
                                 {"libc", "libm", "libdl", "librt", "libpthread", "libgomp", "ld",
                                  "libhaloblock", "libcjson"})
            self.assertLessEqual(max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers))), 17)

    def test_the_archives_readme_works(self):
        shutil.copytree(PLUGIN, "unpacked", symlinks=True)
        text = (PLUGIN / "README.md").read_text()
        call("sh", "-ec", *re.findall(r"^```sh\n(.*?)^```", text, re.M | re.S), cwd="unpacked",
             env={})
        self.assertEqual(pathlib.Path("unpacked/density.png").read_bytes()[:4], b"\x89PNG")
        for link in re.findall(r"\]\(([^)#]+)", text):
            self.assertTrue((PLUGIN / link).exists(), link)

    def test_the_licences_travel(self):
        for package in LIBRARY.parent, pathlib.Path(_library.__file__).parent:
            self.assertIn("The HDF Group", (package / "licences/libhdf5.txt").read_text())

    def test_the_structs_are_those_of_the_header(self):
        claims = ["#include <haloblock_front.h>"]
        for name, struct in _library.STRUCTS.items():
            claims.append(f'_Static_assert(sizeof({name}) == {ctypes.sizeof(struct)}, "");')
            for member, kind in struct._fields_:
                claims.append(f"_Static_assert(offsetof({name}, {member}) == "
                              f"{getattr(struct, member).offset} && sizeof(({name}){{0}}.{member})"
                              f' == {ctypes.sizeof(kind)}, "");')
        call("cc", "-fsyntax-only", "-I", SOURCE / "Library/include", "-I",
             SOURCE / "Library/src/front", "-xc", "-", input="\n".join(claims))


class Manual(Case):
    def test_its_code_runs(self):
        blocks = re.findall(r"^```py\n(.*?)^```", (SOURCE / "docs/python.md").read_text(),
                            re.M | re.S)
        self.assertEqual(len(blocks), 4)
        os.symlink(DATA, "Data")
        for code in blocks:
            call(MPIEXEC, "-n", 1 + ("MPI" in code), os.environ["PYTHON"], "-m", "mpi4py", "-c",
                 code)


class Pip(Case):
    def check_installing(self, requirement):
        bare = {name: os.environ[name] for name in ("PATH", "HOME")}
        with tempfile.TemporaryDirectory() as folder:
            venv.create(folder, system_site_packages=True, symlinks=True)
            python = folder + "/bin/python"
            call(python, "-m", "pip", "install", "--no-index", "--no-build-isolation",
                 "--no-cache-dir", requirement, cwd=folder, env=bare)
            self.assertEqual(call(python, "-c", COMPARE, cwd=folder, env=bare), "True\nTrue True\n")
            self.assertIn("temperature", call(folder + "/bin/haloblock", "info",
                                              DATA + "/vortex.h5", env=bare))

    def test_from_the_wheel(self):
        self.check_installing(os.environ["WHEEL"])

    def test_from_git(self):
        self.check_installing(f"git+{commit_all(SOURCE)}#subdirectory=Library/python")


main()
