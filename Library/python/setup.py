"""Puts the library in the package: the portable one in HALOBLOCK_NATIVE, or else a new build."""
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
from typing import Tuple

import setuptools
from setuptools.command.build_py import build_py
from wheel.bdist_wheel import bdist_wheel

ROOT = pathlib.Path(__file__).resolve().parents[2]


class BuildWithLibrary(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        package = pathlib.Path(self.build_lib, "haloblock")
        if "HALOBLOCK_NATIVE" in os.environ:
            shutil.copytree(os.environ["HALOBLOCK_NATIVE"], package, dirs_exist_ok=True)
            return
        with tempfile.TemporaryDirectory() as build:
            off = [f"-DHALOBLOCK_{part}=OFF"
                   for part in ("USE_MPI", "USE_ADIOS2", "BUILD_TESTING")]
            subprocess.run(["cmake", "-S", ROOT, "-B", build, "-DCMAKE_INSTALL_LIBDIR=lib",
                            "-DCMAKE_BUILD_RPATH=$ORIGIN",
                            "-DCMAKE_PLATFORM_NO_VERSIONED_SONAME=ON", *off], check=True)
            subprocess.run(["cmake", "--build", build, "--parallel", str(os.cpu_count())],
                           check=True)
            for made in "lib/libhaloblock.so", "lib/haloblock/scan_helper", "bin/haloblock":
                shutil.copy(pathlib.Path(build, made), package)


class WheelForAnyPython(bdist_wheel):  # type: ignore[misc]
    def get_tag(self) -> Tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


class NativeDistribution(setuptools.Distribution):  # type: ignore[misc]
    def has_ext_modules(self) -> bool:
        return True


setuptools.setup(
    version=".".join(re.findall(r"#define HBLOCK_VERSION_\w+ (\d+)",
                                (ROOT / "Library/include/haloblock.h").read_text())),
    distclass=NativeDistribution,
    cmdclass={"build_py": BuildWithLibrary, "bdist_wheel": WheelForAnyPython})
