"""write_zarr.py ARCHIVE: makes Data/zarr.tar.xz. It needs zarr-python 3 and xarray."""
import os
import shutil
import sys
import tempfile

import numcodecs
import numpy as np
import xarray
import zarr
from zarr import codecs

F = np.fromfunction(lambda k, j, i: i + 10 * j + 100 * k, (5, 7, 9))
PLACES = dict(x=1 + np.arange(9) / 2, y=2 + np.arange(7) / 4, z=3 + 2.0 * np.arange(5))
TURNED = [codecs.TransposeCodec(order=(1, 2, 0))]
BIG = codecs.BytesCodec(endian="big")
OPTIONS = {
    2: dict(blosc=dict(compressors=numcodecs.Blosc()), zlib=dict(compressors=numcodecs.Zlib()),
            gzip=dict(compressors=numcodecs.GZip(), filters=[numcodecs.Shuffle(4)]),
            lz4=dict(compressors=numcodecs.LZ4(), filters=[numcodecs.Fletcher32()]),
            fortran=dict(order="F", compressors=None), big=dict(dtype=">i2"),
            nested=dict(chunk_key_encoding=dict(name="v2", separator="/"), compressors=None)),
    3: dict(zstd={}, blosc=dict(compressors=codecs.BloscCodec()), half=dict(dtype="f2"),
            gzip=dict(compressors=[codecs.GzipCodec(), codecs.Crc32cCodec()]),
            turned=dict(filters=TURNED, serializer=BIG), bare=dict(compressors=None),
            dotted=dict(chunk_key_encoding=dict(name="default", separator=".")),
            sharded=dict(shards=(4, 8, 8), filters=TURNED),
            first=dict(shards=dict(shape=(6, 4, 12), index_location="start"), compressors=None))}


def arrays(version):
    group = zarr.open_group(f"codecs{version}.zarr", mode="w", zarr_format=version)
    for name, options in OPTIONS[version].items():
        group.create_array(name, shape=F.shape, chunks=(2, 4, 4),
                           **{"dtype": "f4", **options})[...] = F
    gaps = zarr.open_group(f"gaps{version}.zarr", mode="w", zarr_format=version)
    for name, (kind, fill) in dict(nan=("f8", np.nan), half=("f2", -1.5), huge=("i8", 2 ** 62 + 1),
                                   pair=("c8", 1 + 2j)).items():
        gaps.create_array(name, shape=F.shape, chunks=(2, 4, 4), dtype=kind, fill_value=fill,
                          shards=(4, 4, 4) if version == 3 and name != "nan" else None)[:2] = F[:2]


def dataset(version):
    wet = np.where(F == 11, np.nan, F)
    days = np.array(["2020-02-28", "2020-03-01"], "M8[ns]")
    run = xarray.Dataset(
        {name: (("time", "z", "y", "x"), [wet, wet + 1], dict(units="K", limit=np.nan))
         for name in ("f", "packed")} | dict(turned=(("x", "z", "y"), F.transpose(2, 0, 1))),
        dict(time=days, height=2.0, label=("z", list("abcde")), **PLACES))
    run.to_zarr(f"xarray{version}.zarr", zarr_format=version, encoding=dict(
        f=dict(_FillValue=-999.0, chunks=(2, 3, 4, 5)),
        packed=dict(dtype="i2", scale_factor=0.5, add_offset=10.0, _FillValue=-32768)))


def image():
    group = zarr.open_group("cells.ome.zarr", mode="w", zarr_format=2)
    values = F + 1000 * np.arange(4).reshape(2, 2, 1, 1, 1)
    for n in 0, 1:
        group.create_array(str(n), data=values[..., ::1 + n, ::1 + n].astype("u2") + n)
    group.attrs.update(omero=dict(channels=[dict(label="red"), {}]), multiscales=[dict(
        version="0.4", axes=[dict(name=name) for name in "tczyx"],
        coordinateTransformations=[dict(type="scale", scale=[0.1, 1, 1, 1, 1])],
        datasets=[dict(path=str(n), coordinateTransformations=[
            dict(type="scale", scale=[1, 1, 2, 0.25 * (1 + n), 0.5 * (1 + n)]),
            dict(type="translation", translation=[0, 0, 3, 2, 1])]) for n in (0, 1)])])


archive = os.path.abspath(sys.argv[1]).removesuffix(".tar.xz")
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    for number in 2, 3:
        arrays(number)
        dataset(number)
    image()
    zarr.create_array("delta.zarr", data=F, zarr_format=2, filters=[numcodecs.Delta("f8")])
    zarr.create_array("f.zarr", data=F, shards=(4, 8, 12), chunks=(2, 8, 12),
                      attributes=dict(origin=[1, 2, 3], spacing=[0.5, 0.25, 2]))
    shutil.make_archive(archive, "xztar")
