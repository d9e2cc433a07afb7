"""euler.py PROGRAM: holds the Euler example's saved states against the exact shock tube, and against each other."""

import os
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np

GAMMA = 1.4
DEVICE = os.environ["SLEY_DEVICE"]


def launch(ranks, device, *arguments):
    command = ["sh", Path(__file__).with_name("launch.sh"), str(ranks), sys.argv[1], *arguments]
    return subprocess.run(
        command, env={**os.environ, "SLEY_DEVICE": device}, capture_output=True, text=True, check=False
    )


def solve(ranks, device, *arguments):
    done = launch(ranks, device, *arguments, "--output", "states.npy")
    print(done.stdout + done.stderr, end="")
    if done.returncode != 0:
        sys.exit(done.returncode)
    states = np.load("states.npy")
    assert Path("states.npy").read_bytes().endswith(states.tobytes()) and states.dtype == np.float64
    return states


def exact_tube(speeds):
    """The star pressure and velocity, and the density on each ray x / t."""
    sound, exponent, ratio = GAMMA**0.5, (GAMMA - 1) / (2 * GAMMA), (GAMMA - 1) / (GAMMA + 1)
    pressures = np.linspace(0.1, 1, 1_000_001)
    behind_fan = 2 * sound / (GAMMA - 1) * (1 - pressures**exponent)
    behind_shock = (pressures - 0.1) * np.sqrt(2 / ((GAMMA + 1) * 0.125 * (pressures + ratio * 0.1)))
    star = np.argmin(abs(behind_fan - behind_shock))
    pressure, velocity = pressures[star], behind_fan[star]
    shocked = 0.125 * (pressure / 0.1 + ratio) / (ratio * pressure / 0.1 + 1)
    fan = np.clip(2 / (GAMMA + 1) - ratio * speeds / sound, pressure**exponent, 1) ** (2 / (GAMMA - 1))
    shock = shocked * velocity / (shocked - 0.125)
    return pressure, velocity, np.where(speeds < velocity, fan, np.where(speeds < shock, shocked, 0.125))


def check_shock_tube():
    density, across, up, pressures = solve(3, DEVICE, "sod")
    x = (np.arange(400) + 0.5) / 400
    pressure, velocity, exact = exact_tube((x - 0.5) / 0.2)
    assert (round(pressure, 5), round(velocity, 5)) == (0.30313, 0.92745)
    star = (x > 0.55) & (x < 0.8)
    errors = (
        abs(pressures[:, star] - pressure).max(),
        abs(across[:, star] - velocity).max(),
        abs(density - exact).mean(),
    )
    print("worst star pressure and velocity, and mean density, are off by", errors)
    assert errors[0] < 3e-4 and errors[1] < 1e-3 and errors[2] < 2e-3
    assert (density == density[0]).all() and not up.any()


def totals(states):
    density, across, up, pressure = states
    return np.array([density.sum(), (pressure / (GAMMA - 1) + density * (across**2 + up**2) / 2).sum()])


def check_conservation():
    start, end = (solve(n, DEVICE, "kh", "--size", "131", "--time", time) for n, time in ((1, "0"), (4, "0.5")))
    assert abs(totals(end) / totals(start) - 1).max() < 1e-13
    assert (end[2] ** 2).sum() > 4 * (start[2] ** 2).sum(), "the ripple has not grown"


def check_same_bits(size, time, counts):
    arguments = "kh", "--size", size, "--time", time
    alone = solve(1, "cpu", *arguments)
    for ranks in counts:
        assert solve(ranks, DEVICE, *arguments).tobytes() == alone.tobytes(), f"{ranks} ranks differ from 1 on the CPU"


def check_picture():
    done = launch(2, DEVICE, "sod", "--size", "50", "--picture", "tube.png", "--vtk", "tube.pvti")
    assert 'WholeExtent="0 50 0 8 0 0"' in Path("tube.pvti").read_text() and Path("tube_p1.vti").exists(), done.stderr
    if "needs libpng" in done.stderr:
        assert done.returncode != 0
        print("skipped: the picture, since there is no libpng")
        return
    assert done.returncode == 0, done.stderr
    assert Path("tube.png").read_bytes()[:24] == b"\x89PNG\r\n\x1a\n" + struct.pack(">I4sII", 13, b"IHDR", 50, 8)


# On the CPU, 131 rows go in bands. The other devices are slow, and one rank goes first to fill the cache.
if DEVICE in ("cpu", "cuda"):
    check_same_bits("131", "0.05", (2, 4) if DEVICE == "cpu" else (1, 2, 4))
    check_shock_tube()
    check_conservation()
    check_picture()
else:
    check_same_bits("13", "0.05", (1, 4))
