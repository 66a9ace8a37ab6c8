"""Writes and reads BP files with ADIOS2's own C library, which ADIOS2_LIBRARY names."""
import ctypes
import itertools
import os
import unittest

import numpy as np

TYPES = ["f4", "f8", "c8", "c16", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "g"]
WRITE, SYNC, RANDOM_ACCESS, LOCAL_VALUE = 1, 5, 6, 2 ** 64 - 3
needs_adios2 = unittest.skipUnless("ADIOS2_LIBRARY" in os.environ, "built without ADIOS2")


class Blocks:
    """A global array of that shape, of which only the given (start, values) are written."""

    def __init__(self, shape, *blocks):
        self.shape, self.blocks = shape, blocks


class LocalValues(list):
    """One for each writer."""


class LocalArrays(list):
    """One for each writer."""


def in_blocks(values, *widths):
    starts = itertools.product(*(range(0, n, width) for n, width in zip(values.shape, widths)))
    return Blocks(values.shape, *(
        (start, values[tuple(slice(at, at + width) for at, width in zip(start, widths))])
        for start in starts))


def sizes(numbers):
    return numbers and (ctypes.c_size_t * len(numbers))(*numbers) or None


def typed(value):
    """ADIOS2's number for the type, and the value's address."""
    if isinstance(value, str):
        return 0, value.encode()
    value = np.ascontiguousarray(value)
    return 1 + TYPES.index(value.dtype), value.ctypes.data_as(ctypes.c_void_p)


def parts_of(value):
    """The shape, and each block's start and values."""
    if isinstance(value, Blocks):
        return value.shape, value.blocks
    if isinstance(value, (LocalValues, LocalArrays)):
        return [LOCAL_VALUE] if isinstance(value, LocalValues) else (), [((), v) for v in value]
    return np.shape(value), [((0,) * np.ndim(value), value)]


class Engine:
    def __init__(self, path, mode, version=5, column_major=False):
        self.library = ctypes.CDLL(os.environ["ADIOS2_LIBRARY"])
        self.adios = self.make("init_serial")
        self.io = self.make("declare_io_order", self.adios, b"io", int(column_major))
        self.call("set_engine", self.io, b"BP%d" % version)
        self.engine = self.make("open", self.io, os.fsencode(path), mode)

    def call(self, name, *arguments):
        assert getattr(self.library, "adios2_" + name)(*arguments) == 0, name

    def make(self, name, *arguments):
        function = getattr(self.library, "adios2_" + name)
        function.restype = ctypes.c_void_p
        made = ctypes.c_void_p(function(*arguments))
        assert made, name
        return made

    def close(self):
        self.call("close", self.engine)
        self.call("finalize", self.adios)


class Writer(Engine):
    def __init__(self, path, operator=None, **options):
        super().__init__(path, WRITE, **options)
        self.operator = operator and self.make("define_operator", self.adios, b"op", operator)
        self.variables = {}

    def attribute(self, name, value):
        if isinstance(value, list) and isinstance(value[0], str):
            kind, data = 0, (ctypes.c_char_p * len(value))(*map(str.encode, value))
        else:
            kind, data = typed(value)
        count = [ctypes.c_size_t(len(value))] if np.ndim(value) else []
        self.make("define_attribute" + "_array" * len(count), self.io, name.encode(), kind, data,
                  *count)

    def put(self, name, value):
        shape, blocks = parts_of(value)
        for start, values in blocks:
            (kind, data), count = typed(values), np.shape(values)
            rank = ctypes.c_size_t(len(count or shape))
            if name not in self.variables:
                self.variables[name] = self.make("define_variable", self.io, name.encode(), kind,
                                                 rank, sizes(shape), sizes(start), sizes(count), 0)
                if self.operator and count:
                    self.call("add_operation", ctypes.byref(ctypes.c_size_t()),
                              self.variables[name], self.operator, b"", b"")
            if start:
                self.call("set_shape", self.variables[name], rank, sizes(shape))
            if count:
                self.call("set_selection", self.variables[name], rank, sizes(start), sizes(count))
            self.call("put", self.engine, self.variables[name], data, SYNC)

    def step(self, contents):
        """Keys are the names of variables, or of attributes after an @."""
        self.call("begin_step", self.engine, 0, ctypes.c_float(-1), ctypes.byref(ctypes.c_int()))
        for name, value in contents.items():
            self.attribute(name[1:], value) if name[0] == "@" else self.put(name, value)
        self.call("end_step", self.engine)


def write(path, *steps, **options):
    writer = Writer(path, **options)
    for contents in steps:
        writer.step(contents)
    writer.close()


def read(path, name, start, count, dtype):
    reader, values = Engine(path, RANDOM_ACCESS), np.empty(count, dtype)
    variable = reader.make("inquire_variable", reader.io, name.encode())
    reader.call("set_selection", variable, ctypes.c_size_t(len(count)), sizes(tuple(start)),
                sizes(tuple(count)))
    reader.call("get", reader.engine, variable, typed(values)[1], SYNC)
    reader.close()
    return values
