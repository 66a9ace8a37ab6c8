"""The files that open_bp.xml picks in the GUI."""
import numpy as np

import adios

adios.write("folder.bp", {"in_folder": np.ones((4, 5, 6))})
adios.write("index.bp", {"by_index": np.ones((4, 5, 6))})
