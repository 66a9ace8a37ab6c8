"""HaloBlock for any ParaView that has Python. Load this file as a plugin."""
import os
import sys

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))
try:
    from haloblock_plugin import Contour, PlaneAverage, Projection, Reader, Slice, Writer, proxies
finally:
    del sys.path[0]

__all__ = ["Contour", "PlaneAverage", "Projection", "Reader", "Slice", "Writer"]
paraview_plugin_version = proxies.VERSION
definitions = proxies.offer(__name__)
