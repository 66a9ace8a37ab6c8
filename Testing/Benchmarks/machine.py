"""Putting the machine into the same state before each round."""
import os
import pathlib
import re

import numpy as np


def set_cache(path, cold):
    with open(path, "rb", buffering=0) as file:
        os.fsync(file.fileno())
        if cold:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        while not cold and file.read(1 << 20):
            pass


def memory_in_use(kind):
    return 1024 * int(re.search(kind + r":\s*(\d+)",
                                pathlib.Path("/proc/self/status").read_text())[1])


def touch_free_memory(size, ranks=1):
    """A virtual machine may hand idle pages to its host, and the next to run would pay for it."""
    np.ones((min(2 * size, 6 << 30) + (1 << 29 if size > 1 << 26 else 0)) // ranks, "u1")
