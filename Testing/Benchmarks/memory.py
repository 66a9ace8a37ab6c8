"""pvbatch memory.py FILE EDGE KIND: runs a filter with memory for a quarter of the field.

It prints the growth of the resident peak and the size of the output, in MiB.
"""
import pathlib
import resource
import sys

from paraview import simple

from machine import memory_in_use

path, edge, kind = sys.argv[1], int(sys.argv[2]), sys.argv[3]
made = getattr(simple, "HaloBlock" + kind)(Input=simple.HaloBlockReader(FileName=path))
if kind == "Slice":
    made.Normal = [1, 2, 3]
if kind == "Contour":
    made.Isosurfaces = [0.5]
resource.setrlimit(resource.RLIMIT_DATA, (memory_in_use("VmData") + max(edge ** 3, 1 << 27), -1))
pathlib.Path("/proc/self/clear_refs").write_text("5")
before = memory_in_use("VmRSS")
made.UpdatePipeline()
assert made.GetDataInformation().GetNumberOfCells()
print((memory_in_use("VmHWM") - before) / 2 ** 20, made.GetDataInformation().GetMemorySize() / 1024)
