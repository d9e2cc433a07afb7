"""sley_print against NumPy's str, byte for byte."""

import os
import subprocess
from pathlib import Path

import numpy as np
from numpy_types import NUMBERS, RANDOM, RECORDS, VECTORS, leaves, random_bits

# Sley prints as NumPy 2.3 does. An older one is not asked about what has changed; conformance/printing.c has that.
# Those are where halves and floats turn scientific, records of rank 0, and fields longer than the threshold.
IS_CURRENT = np.lib.NumpyVersion(np.__version__) >= "2.3.0"
OPTIONS = {
    "precision": [0, 1, 3, 5, 12, 17, 30],
    "threshold": [5 if IS_CURRENT else 7, 40],
    "edgeitems": [1, 2, 4],
    "linewidth": [1, 31, 200],
}
SHAPES = [(), (1,), (2,), (5,), (30,), (0,), (2, 0), (3, 4), (9, 11), (2, 3, 2), (2, 1, 2, 3), (1001,), (7, 30, 6)]


def pick(choices):
    return choices[RANDOM.integers(len(choices))]


def random_reals(dtype, shape):
    low = pick([-9, -5, -4, -3, -1, 0, 0, 0, 2, 5, 7, 14])
    values = 10 ** RANDOM.uniform(low, low + pick([0.5, 2, 3, 3.1]), shape)
    values = pick(
        [
            values,
            values,
            np.round(values, RANDOM.integers(0, 4)),
            np.round(values * 8) / 8,  # ties
            2.0 ** np.round(np.log2(values)),  # whose neighbours are not equally near
            10.0 ** np.round(np.log10(values)) * (1 - pick([0, 1e-10, 1e-5])),
            random_bits(dtype, shape),
        ]
    )
    if RANDOM.random() < 0.5:
        values = values * RANDOM.choice([1, -1], shape)
    if RANDOM.random() < 0.4:
        odd = RANDOM.choice([0.0, -0.0, np.nan, np.inf, -np.inf][: RANDOM.integers(1, 6)], shape)
        values = np.where(RANDOM.random(shape) < pick([0.2, 1]), odd, values)
    values = np.asarray(values).astype(dtype)
    if IS_CURRENT or dtype.itemsize == 8:
        return values
    first, end = (1e3, np.inf) if dtype.itemsize == 2 else (1e6, 2e16 if shape == () else 1e8)
    has_changed = (abs(values) >= first) & (abs(values) < end) | (abs(values) == dtype.type(1e-4))
    return np.where(has_changed, 1.5, values)


def random_array(dtype, shape):
    array = random_bits(dtype, shape)
    for leaf in leaves(array):
        if leaf.dtype.kind in "iu":
            leaf >>= leaf.dtype.type(RANDOM.integers(8 * leaf.itemsize))
        for part in {"f": [leaf], "c": [leaf.real, leaf.imag]}.get(leaf.dtype.kind, []):
            part[...] = random_reals(part.dtype, part.shape)
    return array


def random_jobs(rounds):
    """Each is Sley's name for the type, the array, and the options."""
    for name in rounds * [*NUMBERS, *3 * NUMBERS[-5:], *VECTORS, "triple", "single", "station", "bytes"]:
        options = {option: pick(values) for option, values in OPTIONS.items() if RANDOM.random() < 0.3}
        code, *lanes = VECTORS.get(name, ("u1", 3) if name == "bytes" else (RECORDS.get(name, name),))
        shape = pick(SHAPES)
        if name in RECORDS and not shape and not IS_CURRENT:
            shape = (1,)
        with np.errstate(all="ignore"):
            yield name, random_array(code, (*shape, *lanes)), options


def check_printing(run, jobs, point=".", **variables):
    arguments = []
    for k, (name, array, options) in enumerate(jobs):
        np.save(f"print{k}.npy", array)
        arguments += [name, f"print{k}.npy", *(str(options[key] or -1 if key in options else 0) for key in OPTIONS)]
    result = run("tests/npy_print", *arguments, **{"LC_ALL": "C", **variables})
    printed = result.stdout.split("\f")[:-1]
    assert result.returncode == 0 and len(printed) == len(jobs) and f"0{point}5" in result.stderr, result.stderr
    for (name, array, options), text in zip(jobs, printed):
        with np.printoptions(**options), np.errstate(all="ignore"):
            expected = str(array.view("V3") if name == "bytes" else array) + "\n"
        assert text == expected, f"{name} {array.shape} {options}\nSley:\n{text}NumPy:\n{expected}"


def test_random_arrays(run):
    check_printing(run, list(random_jobs(12)))


def test_many_axes(run):
    """Shortened, these need more axes than a view has."""
    shapes = [(3,) * 8, (3, 2, 4, 3, 3, 1, 3)]
    jobs = [
        ("i4", np.arange(np.prod(shape), dtype="i4").reshape(shape), {"edgeitems": 1, "threshold": 9})
        for shape in shapes
    ]
    check_printing(run, jobs)


def test_a_decimal_comma(run):
    if subprocess.run(["sh", Path(__file__).with_name("make_locale.sh")], check=False).returncode == 0:
        check_printing(run, list(random_jobs(2)), ",", LOCPATH=os.getcwd(), LC_ALL="comma")
