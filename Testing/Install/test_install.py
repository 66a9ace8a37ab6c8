"""What `cmake --install`, the Debian package and FetchContent give to a user."""
import glob
import os
import pathlib
import re
import subprocess
import tempfile

import h5py
import numpy as np

import adios
from cases import Case, main
from programs import call, commit_all, formula

SOURCE, BUILD = pathlib.Path(os.environ["SOURCE"]), os.environ["BUILD"]

# In a mount namespace, the package's files lie over /usr, and the two trees are empty.
AS_IF_INSTALLED = """
mount -t overlay -o lowerdir=root/usr:/usr none /usr
mount -t tmpfs none "$BUILD"
mount -t tmpfs none "$SOURCE"
exec "$@"
"""
OPEN_IN_PARAVIEW = """
import sys
from paraview import simple
for path in sys.argv[1:]:
    reader = simple.OpenDataFile(path)
    print(reader.GetXMLName(), *reader.PointData["f"].GetRange())
    reader.UpdatePropertyInformation()
    assert "helper" not in str(reader.GetPropertyValue("Notes"))
"""


def exported(library):
    return set(call("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split())


class Install(Case):
    def check_example(self, program, **options):
        call(program, "heat.h5", **options)
        with h5py.File("heat.h5") as file:
            self.assertTrue(np.ptp(next(iter(file["Step#1/Block"].values()))["0"]) > 0)
        lines = call("example/read", "heat.h5", "u", "Stride=2,2,4").splitlines()
        self.close(np.loadtxt(lines)[:, :4], [[25 * step, 16, 16, 8] for step in range(5)])
        os.remove("heat.h5")

    def build_example(self, setting):
        call("cmake", "-S", SOURCE / "docs/examples", "-B", "example", "-G", "Ninja", setting,
             "-DHALOBLOCK_BUILD_FORTRAN=ON", "-DCMAKE_BUILD_TYPE=Release",
             "-DCMAKE_C_FLAGS_RELEASE=-O0", "-DCMAKE_Fortran_FLAGS_RELEASE=-O0")
        call("cmake", "--build", "example")
        self.check_example("example/heat")
        self.check_example("example/heat_fortran")

    def test_an_installed_tree_can_be_moved(self):
        call("cmake", "--install", BUILD, "--prefix", "first")
        os.rename("first", "moved")
        told = call("moved/bin/haloblock", "info", SOURCE / "Data/vortex.h5")
        self.assertIn("density", told)
        self.assertNotIn("helper", told)
        self.build_example("-DCMAKE_PREFIX_PATH=" + os.path.abspath("moved"))

        library, = glob.glob("moved/**/libhaloblock.so", recursive=True)
        folder = os.path.dirname(library)
        flags = call("pkg-config", "--cflags", "--libs", f"{folder}/pkgconfig/haloblock.pc").split()
        call("cc", SOURCE / "docs/examples/heat.c", *flags, "-lm", "-o", "heat")
        self.check_example("./heat", env={**os.environ, "LD_LIBRARY_PATH": folder})

        self.assertEqual(glob.glob("moved/include/*.h"), ["moved/include/haloblock.h"])
        header = (pathlib.Path("moved/include/haloblock.h").read_text()
                  + (SOURCE / "Library/src/front/haloblock_front.h").read_text())
        declared = re.findall(r"HBLOCK_API .*?(hblock_\w+)\(", header)
        self.assertEqual(exported(library), set(declared))
        reader, = glob.glob("moved/lib*/**/libvtkHaloBlockReader.so", recursive=True)
        self.assertEqual([name for name in exported(reader)
                          if not re.match("_Z|vtk|__bss_start|_edata|_end", name)], [])

    def test_fetch_content(self):
        self.build_example("-DHALOBLOCK_URL=" + commit_all(SOURCE))

    def test_the_package_needs_no_setting_and_no_tree(self):
        in_namespace = "unshare", "--map-root-user", "--mount"
        if subprocess.run([*in_namespace, "true"]).returncode:
            self.skipTest("this user cannot make a mount namespace")
        call("cpack", "--config", BUILD + "/CPackConfig.cmake", "-B", os.getcwd())
        package, = glob.glob("*.deb")
        self.assertRegex(call("dpkg-deb", "--field", package, "Depends"), "libdeflate0.*paraview")
        with tempfile.TemporaryDirectory() as folder:
            call("dpkg-deb", "--extract", package, folder + "/root")
            paths = [folder + "/f.h5"]
            with h5py.File(paths[0], "w") as file:
                file["f"] = formula(5, 0)
            if "ADIOS2_LIBRARY" in os.environ:
                paths.append(folder + "/f.bp")
                adios.write(paths[1], {"f": formula(5, 0)})
            pathlib.Path(folder, "open.py").write_text(OPEN_IN_PARAVIEW)
            bare = {name: value for name, value in os.environ.items()
                    if re.match("(PATH|HOME|SOURCE|BUILD|OMPI_.*)$", name)}

            def installed(*command):
                return call(*in_namespace, "sh", "-ec", AS_IF_INSTALLED, "sh", *command, cwd=folder,
                            env=bare)
            self.assertEqual(installed("mpirun", "-n", 2, "pvbatch", "open.py", *paths),
                             "HaloBlockReader 1.0 40405.0\n" * len(paths))
            self.assertIn("float64", installed("haloblock", "info", paths[-1]))


main()
