"""The VTK glue of the portable plugin. The library decides everything, as for the compiled one."""
from . import proxies
from .filters import Contour, Projection, Slice
from .plane_average import PlaneAverage
from .reader import Reader
from .writer import Writer

__all__ = ["Contour", "PlaneAverage", "Projection", "Reader", "Slice", "Writer", "proxies"]
