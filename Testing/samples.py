"""HDF5 files that h5py writes from a formula."""
import os
import time

import h5py
import numpy as np


def formula(nx, ny, nz):
    """F[k, j, i] = i + 10 j + 100 k."""
    k, j, i = np.indices((nz, ny, nx))
    return i + 10.0 * j + 100.0 * k


F = formula(6, 5, 4)


def write(path, contents, mode="w", **file_options):
    """Keys are paths, or "path@attribute". A value is data, or a function of the file and path."""
    with h5py.File(path, mode, **file_options) as file:
        for key, value in contents.items():
            name, is_attribute, attribute = key.partition("@")
            if is_attribute:
                holder = file[name or "/"] if (name or "/") in file else file.create_group(name)
                holder.attrs[attribute] = value
            elif callable(value):
                value(file, name)
            else:
                file[name] = value
    # Otherwise the library would not trust its scan of so new a file, as it does for users' files.
    os.utime(path, ns=(time.time_ns() - 10 ** 10,) * 2)
    return os.path.abspath(path)


def dataset(data=None, **options):
    return lambda file, name: file.create_dataset(name, data=data, **options)
