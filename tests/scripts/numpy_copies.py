"""Files that NumPy wrote go through Sley, and NumPy reads them back."""

import io
import itertools
import os
import warnings
from pathlib import Path

import numpy as np
from numpy_types import FIELDS, NUMBERS, RECORDS, VECTORS, leaves, random_bits


def write(array, version=None):
    stream = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that old readers lack the version
        np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def read(contents):
    return np.load(io.BytesIO(contents), allow_pickle=True)  # which also lifts the limit on a header's length


def copy_all(run, jobs):
    """For each (type, file's contents), the contents of Sley's copy, or else its error as text."""
    arguments = []
    for k, (name, contents) in enumerate(jobs):
        Path(f"from{k}.npy").write_bytes(contents)
        arguments += [name, f"from{k}.npy", f"to{k}.npy"]
    result = run("tests/npy_copy", *arguments)
    lines = result.stdout.splitlines()
    assert result.returncode == 0 and len(lines) == len(jobs), result.stderr
    return [Path(f"to{k}.npy").read_bytes() if line == "copied" else line for k, line in enumerate(lines)]


def assign(to, source):
    """By name, where NumPy would go by position."""
    if to.dtype.names is None:
        to[...] = source
    for name in to.dtype.names or ():
        assign(to[name], source[name])


def check_copy(name, original, copy):
    assert isinstance(copy, bytes), copy
    expected = np.zeros(original.shape, RECORDS.get(name, original.dtype.newbyteorder("<")))
    assign(expected, original)
    loaded = read(copy)
    assert (loaded.dtype, loaded.shape) == (expected.dtype, expected.shape), (name, original.dtype, loaded.dtype)
    assert [leaf.tobytes() for leaf in leaves(loaded)] == [leaf.tobytes() for leaf in leaves(expected)], original.dtype
    assert (len(copy) - expected.nbytes) % 64 == 0
    assert copy.endswith(expected.reshape(-1).view("u1").tobytes()), "padding is zero"


def check_copies(run, jobs):
    copies = copy_all(run, [(name, write(array, version)) for name, array, version in jobs])
    for (name, array, _), copy in zip(jobs, copies):
        check_copy(name, array, copy)
    return copies


def test_numbers(run):
    versions = itertools.cycle([(1, 0), (2, 0), (3, 0)])
    layouts = [("C", (5, 3)), ("F", (2, 3, 4)), ("C", ()), ("F", (4, 0))]
    jobs = [
        ("any", np.array(random_bits(order + code, shape), order=axes), next(versions))
        for code, order, (axes, shape) in itertools.product(NUMBERS, "<>", layouts)
    ]
    for name, (code, lanes) in VECTORS.items():
        jobs += [(name, np.array(random_bits(">" + code, (2, 3, lanes)), order=axes), None) for axes in "CF"]
    check_copies(run, jobs)


def test_records(run):
    station = RECORDS["station"]
    scattered = {"names": ["c", "a", "b"], "formats": [">i8", "<i4", ">f4"], "offsets": [3, 17, 21], "itemsize": 40}
    titled = [(("the first", "a"), "i4"), ("b", "f4"), ("c", "i8")]
    rows_of_rows = [("live", "?"), ("grid", np.dtype(("f4", (3,))), (2,)), ("code", "i2")]
    reordered = [("probes", rows_of_rows, (2,)) if field[0] == "probes" else field for field in FIELDS["station"][::-1]]
    jobs = [("triple", random_bits(dtype, 9), None) for dtype in (RECORDS["triple"], scattered, titled)]
    for dtype in (station, station.newbyteorder(">"), FIELDS["station"], reordered):
        jobs += [("station", random_bits(dtype, shape), None) for shape in ((), (0, 2), 33)]
        jobs += [("station", np.asfortranarray(random_bits(dtype, (5, 3, 7))), None)]
    jobs += [("station", random_bits(FIELDS["station"], 60001), None)]  # several pieces
    jobs += [("single", random_bits(RECORDS["single"], 3), None)]
    check_copies(run, jobs)


def test_versions_of_saved_headers(run):
    jobs = [("triple", (3, 0)), ("trees", None), ("accented", (1, 0)), ("accented", (3, 0))]
    copies = check_copies(run, [(name, random_bits(RECORDS[name], 2), version) for name, version in jobs])
    assert [copy[6] for copy in copies] == [1, 2, 3, 3]


def refusal_of(dtype):
    return "structured" if dtype.names else "objects" if dtype.kind == "O" else "text" if dtype.kind in "US" else None


def test_refusals_and_further_files(run):
    """SLEY_TEST_NPY may name a folder of .npy files that can be trusted."""
    files = [write(np.zeros(2, dtype)) for dtype in ("U3", "S3", "O", RECORDS["station"])]
    if folder := os.environ.get("SLEY_TEST_NPY"):
        further = [path.read_bytes() for path in sorted(Path(folder).glob("*.npy"))]
        assert further, f"there are no .npy files in {folder}"
        print(f"{len(further)} further files")
        files += further
    for contents, copy in zip(files, copy_all(run, [("any", contents) for contents in files])):
        original = read(contents)
        if word := refusal_of(original.dtype):
            assert isinstance(copy, str) and word in copy, copy
        else:
            check_copy("any", original, copy)
