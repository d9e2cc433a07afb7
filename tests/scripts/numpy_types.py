"""NumPy's twins of the types in tests/npy_records.h, and seeded random arrays."""

import os

import numpy as np

SEED = int(os.environ.get("SLEY_TEST_SEED", "1"))
RANDOM = np.random.default_rng(SEED)

NUMBERS = ["b1", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "c8", "c16"]
VECTORS = {"sley_int2": ("i4", 2), "sley_float3": ("f4", 3), "sley_double4": ("f8", 4)}


def eight(stem, dtype):
    return [(f"{stem}{k}", dtype) for k in range(8)]


PROBE = [("code", "i2"), ("grid", "f4", (2, 3)), ("live", "?")]
SINGLE = [("x", "f8", (1,))]
FIELDS = {
    "triple": [("a", "i4"), ("b", "f4"), ("c", "i8")],
    "single": SINGLE,
    "station": [("flag", "u1"), ("probes", PROBE, (2,)), ("track", "f8", (7,)), ("home", SINGLE), ("year", "u2")],
    "accented": [("caf\u00e9", "i4")],
    "trees": eight("tree", eight("bough", eight("twig", eight("a_rather_long_name_of_a_leaf", "u1")))),
}
RECORDS = {name: np.dtype(fields, align=True) for name, fields in FIELDS.items()}


def leaves(array):
    """A view of each field that holds numbers; of an array of numbers, itself."""
    if array.dtype.names is None:
        return [array]
    return [leaf for name in array.dtype.names for leaf in leaves(array[name])]


def random_bits(dtype, shape):
    """Any bit pattern, NaNs included, but 0 or 1 in a bool and zeros in padding."""
    array = np.zeros(shape, dtype)
    for leaf in leaves(array):
        values = np.frombuffer(RANDOM.bytes(leaf.nbytes), "u1")
        leaf[...] = (values & 1 if leaf.dtype.kind == "b" else values).view(leaf.dtype).reshape(leaf.shape)
    return array
