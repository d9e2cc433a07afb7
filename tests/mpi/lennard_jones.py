"""lennard_jones.py PROGRAM: holds the Lennard-Jones example against all pairs in NumPy, on several numbers of ranks."""

import os
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np

CUTOFF, TIME_STEP = 2.5, 0.005
SPACINGS = {"liquid": 1.058, "sheet": 1.2}


def launch(ranks: int, *arguments: object) -> subprocess.CompletedProcess[str]:
    command = ["sh", Path(__file__).with_name("launch.sh"), ranks, sys.argv[1], *arguments]
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)


def simulate(ranks: int, kind: str, size: int, steps: int) -> tuple[np.ndarray, np.ndarray]:
    """The atoms at the end, and the table of energies."""
    done = launch(ranks, kind, "--size", size, "--steps", steps, "--output", "atoms.npy")
    print(done.stdout + done.stderr, end="")
    if done.returncode != 0:
        sys.exit(done.returncode)
    lines = done.stdout.splitlines()
    assert float(lines[-1].split()[-1]) < 1e-10
    return np.load("atoms.npy"), np.loadtxt(lines[2:-1], ndmin=2)


def nearest(ways: np.ndarray, side: float) -> np.ndarray:
    return ways - side * np.rint(ways / side)


def forces(positions: np.ndarray, side: float) -> np.ndarray:
    ways = nearest(positions[:, None] - positions, side)
    squares = (ways**2).sum(axis=2)
    np.fill_diagonal(squares, np.inf)
    inverses = 1 / np.minimum(squares, CUTOFF**2)
    strengths = 48 * (inverses**7 - CUTOFF**-14) - 24 * (inverses**4 - CUTOFF**-8)
    return np.einsum("ij,ijk->ik", strengths, ways)


def check_paths(kind: str, size: int, steps: int, counts: tuple[int, ...]) -> None:
    side = size * SPACINGS[kind]
    start, _ = simulate(1, kind, size, 0)
    positions, velocities = start["position"].copy(), start["velocity"].copy()
    force = forces(positions, side)
    for _ in range(steps):
        velocities += TIME_STEP / 2 * force
        positions += TIME_STEP * velocities
        force = forces(positions, side)
        velocities += TIME_STEP / 2 * force
    assert abs(positions - start["position"]).max() > 0.2, "no atom has gone far enough for a second list"
    for ranks in counts:
        atoms, _ = simulate(ranks, kind, size, steps)
        errors = abs(nearest(atoms["position"] - positions, side)).max(), abs(atoms["velocity"] - velocities).max()
        print("positions and velocities differ from NumPy's by", errors)
        assert (atoms["id"] == np.arange(len(start))).all() and max(errors) < 1e-9


def check_conservation() -> None:
    _, table = simulate(1, "sheet", 16, 1000)
    _, kinetic, _, total = table.T
    assert np.ptp(kinetic) > 0.2 and np.ptp(total) < 1e-3


def check_picture() -> None:
    done = launch(1, "sheet", "--size", 8, "--steps", 1, "--picture", "atoms.png")
    if "libpng" in done.stderr:
        assert done.returncode != 0
        print("skipped: the picture, since there is no libpng")
        return
    assert done.returncode == 0, done.stderr
    picture = Path("atoms.png").read_bytes()
    assert picture[16:24] == struct.pack(">II", 640, 640) and len(picture) > 10_000, "a blank one is far smaller"


if os.environ["SLEY_DEVICE"] in ("cpu", "cuda"):
    check_paths("liquid", 6, 100, (1, 2, 4))
    check_paths("sheet", 10, 200, (3,))
    check_conservation()
    check_picture()
else:
    check_paths("liquid", 5, 40, (2,))
