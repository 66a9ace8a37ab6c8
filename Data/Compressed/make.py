"""Writes the samples beside it. It needs an hdf5plugin with zstd, which Debian's lacks."""
import pathlib

import h5py
import hdf5plugin
import numpy as np

FILTERS = {
    "gzip": dict(compression="gzip", shuffle=True),
    "lzf": dict(compression="lzf"),
    "lzf_shuffled": dict(compression="lzf", shuffle=True, fletcher32=True),
    "zstd": hdf5plugin.Zstd(),
    "zstd_shuffled": dict(shuffle=True, **hdf5plugin.Zstd()),
    "lz4": hdf5plugin.LZ4(),
    "lz4_in_blocks": hdf5plugin.LZ4(nbytes=100),
    "blosc_lz4": hdf5plugin.Blosc(),
    "blosc_zstd_bits": hdf5plugin.Blosc(cname="zstd", shuffle=hdf5plugin.Blosc.BITSHUFFLE),
}
HERE = pathlib.Path(__file__).parent
k, j, i = np.indices((4, 5, 6))
F = i + 10.0 * j + 100.0 * k
k, j, i = np.indices((20, 14, 18))
NOISE = pow(i + 18 * j + 252 * k + 9999, 4) % 65521 >> k // 8 * 7  # Later planes compress better.

with h5py.File(HERE / "formula.h5", "w") as small, h5py.File(HERE / "noise.h5", "w") as large:
    for name, options in FILTERS.items():
        field = small.create_dataset(name, data=F, chunks=(3, 3, 4), **options)
        assert field.id.get_chunk_info(1).filter_mask == 0, f"{name} was not applied"
        field.id.write_direct_chunk((0, 0, 0), F[:3, :3, :4].tobytes(), filter_mask=0xFFFFFFFF)
        large.create_dataset(name, data=NOISE.astype("u2"), chunks=(8, 12, 12), **options)
with h5py.File(HERE / "bzip2.h5", "w") as unknown:
    unknown.create_dataset("f", data=F, chunks=(3, 3, 4), **hdf5plugin.BZip2())
