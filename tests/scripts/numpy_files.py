"""Sley's .npy files, its printing, and the examples that use files, against NumPy. The argument is the build folder."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SKIPPED = 77
sys.dont_write_bytecode = True

try:
    import numpy as np
except ImportError:
    print("skipped: NumPy is not installed")
    sys.exit(SKIPPED)
else:
    import numpy_archives
    import numpy_copies
    import numpy_printing
    from numpy_types import RANDOM, SEED

BUILD = Path(sys.argv[1]).resolve()


def run(program, *arguments, **variables):
    command = [BUILD / program, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False, env={**os.environ, **variables})


def test_heat_matches_numpy():
    for dtype in ("f8", "f4", "u1", ">i2"):
        field = (200 * RANDOM.random((37, 52))).astype(dtype)
        np.save("field.npy", field)
        result = run("examples/heat", "field.npy", "--steps", "25", "--output", "result.npy")
        assert result.returncode == 0 and "GB/s" in result.stdout, result.stderr
        u = field.astype("f8")
        for _ in range(25):
            u[1:-1, 1:-1] += 0.2 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * u[1:-1, 1:-1])
        np.testing.assert_allclose(np.load("result.npy"), u, rtol=1e-5)


def test_heat_explains_bad_input():
    for array, text in ((np.zeros(9), "rank 1"), (np.zeros((2, 9)), "3 x 3"), (np.zeros((4, 4), "c8"), "_Complex")):
        np.save("bad.npy", array)
        result = run("examples/heat", "bad.npy")
        assert result.returncode == 1 and text in result.stderr, result.stderr
    assert run("examples/heat", "--steps", "many").returncode == 2


def test_ensemble_continues_from_its_own_output():
    assert run("examples/ensemble", "--systems", "100", "--steps", "600", "--output", "once.npy").returncode == 0
    assert run("examples/ensemble", "ensemble-start.npy", "--steps", "300", "--output", "half.npy").returncode == 0
    result = run("examples/ensemble", "half.npy", "--steps", "300", "--output", "twice.npy")
    assert "system-steps per second" in result.stdout and "energy error" in result.stdout, result.stderr
    once = np.load("once.npy")
    assert once.shape == (100, 23) and np.allclose(once[once[:, 22] == 0, 21], 6)
    np.testing.assert_allclose(np.load("twice.npy"), once, atol=1e-4)
    np.save("bad.npy", np.zeros((3, 20)))
    assert "rows of 21 or 23" in run("examples/ensemble", "bad.npy").stderr


device = os.environ.get("SLEY_DEVICE", "cpu")
if f"\n{device}:" not in "\n" + run("tests/list_devices").stdout:
    print(f"skipped: there is no {device} device")
    sys.exit(SKIPPED)
print(f"NumPy {np.__version__}, SLEY_TEST_SEED={SEED}")
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    numpy_copies.test_numbers(run)
    numpy_copies.test_refusals_and_further_files(run)
    if device != "opencl":  # PoCL takes a second to compile for each layout, and has some in the conformance suite
        numpy_copies.test_records(run)
        numpy_copies.test_versions_of_saved_headers(run)
        numpy_printing.test_random_arrays(run)
        numpy_printing.test_many_axes(run)
        numpy_printing.test_a_decimal_comma(run)
    if device in ("cpu", "cuda"):
        numpy_archives.test_all(run)
    test_heat_matches_numpy()
    test_heat_explains_bad_input()
    test_ensemble_continues_from_its_own_output()
