"""PyTorch, CuPy and NumPy as peers. sley-bench starts this, and each line that it sends gets one line back.

    set DEVICE ELEMENT_SIZE EXTENT AXES    the names of the peers that are installed, each with its result checked
    sort TYPE COUNT                        the same, for a sort of random keys on the CPU
    time NAME RUNS                         the seconds that a run takes

EXTENT and AXES are lists with commas. AXES is a permutation to copy, or "interior" for a fill.
"""

import importlib
import importlib.util
import math
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

FILL = 7
TYPES = {1: "uint8", 2: "int16", 4: "float32", 8: "int64"}


@dataclass
class Work:
    element_size: int
    extent: tuple[int, ...]
    axes: tuple[int, ...] | None


@dataclass
class Peer:
    run: Callable[[], object]
    wait: Callable[[], object]
    reset: Callable[[], object] | None = None  # before each run, and not timed


def check(work: Work, source: Any, result: Any) -> None:
    """Looks at elements on a line from corner to corner, which starts at the border."""
    for step in range(17):
        index = tuple((size - 1) * step // 16 for size in work.extent)
        if work.axes:
            is_right = result[tuple(index[axis] for axis in work.axes)] == source[index]
        else:
            is_right = (result[index] == FILL) == (0 < step < 16)
        if not is_right:
            sys.exit(f"a Python peer has element {index} wrong")


def prepare_torch(work: Work) -> Peer:
    torch = importlib.import_module("torch")
    source = torch.randint(FILL + 1, 200, work.extent, dtype=getattr(torch, TYPES[work.element_size]), device="cuda")
    if work.axes:
        turned = source.permute(work.axes)
        result = torch.empty(turned.shape, dtype=source.dtype, device="cuda")
        peer = Peer(lambda: result.copy_(turned), torch.cuda.synchronize)
    else:
        result = source
        interior = source[(slice(1, -1),) * source.ndim]
        peer = Peer(lambda: interior.fill_(FILL), torch.cuda.synchronize)
    peer.run()
    check(work, source, result)
    return peer


def prepare_array_module(module: Any, wait: Callable[[], object], work: Work) -> Peer:
    pattern = module.random.randint(FILL + 1, 200, 1000003).astype(TYPES[work.element_size])
    source = module.resize(pattern, math.prod(work.extent)).reshape(work.extent)
    if work.axes:
        turned = source.transpose(work.axes)
        result = module.empty(turned.shape, source.dtype)
        peer = Peer(lambda: module.copyto(result, turned), wait)
    else:
        result = source
        interior = source[(slice(1, -1),) * source.ndim]
        peer = Peer(lambda: interior.fill(FILL), wait)
    peer.run()
    check(work, source, result)
    return peer


def prepare_cupy(work: Work) -> Peer:
    cupy = importlib.import_module("cupy")
    return prepare_array_module(cupy, cupy.cuda.runtime.deviceSynchronize, work)


def prepare_numpy(work: Work) -> Peer:
    return prepare_array_module(importlib.import_module("numpy"), lambda: None, work)


def prepare_sort(kind: str, count: int) -> Peer:
    numpy = importlib.import_module("numpy")
    draws = numpy.random.default_rng(1)
    source = draws.random(count, kind) if "float" in kind else draws.integers(0, numpy.iinfo(kind).max, count, kind)
    keys = source.copy()
    keys.sort()
    if (keys[1:] < keys[:-1]).any():
        sys.exit("NumPy's keys are out of order")
    return Peer(keys.sort, lambda: None, lambda: numpy.copyto(keys, source))


MAKERS = {
    "cuda": {"PyTorch": ("torch", prepare_torch), "CuPy": ("cupy", prepare_cupy)},
    "cpu": {"NumPy": ("numpy", prepare_numpy)},
}


def numbers(text: str) -> tuple[int, ...]:
    return tuple(int(number) for number in text.split(","))


def seconds_per_run(peer: Peer, runs: int) -> float:
    if peer.reset and runs > 1:
        return sum(seconds_per_run(peer, 1) for _ in range(runs)) / runs
    if peer.reset:
        peer.reset()
    peer.wait()
    start = time.perf_counter()
    for _ in range(runs):
        peer.run()
    peer.wait()
    return (time.perf_counter() - start) / runs


def main() -> None:
    peers: dict[str, Peer] = {}
    for line in sys.stdin:
        command, *words = line.split()
        if command == "time":
            print(seconds_per_run(peers[words[0]], int(words[1])), flush=True)
            continue
        peers.clear()
        if command == "set":
            work = Work(int(words[1]), numbers(words[2]), None if words[3] == "interior" else numbers(words[3]))
            for name, (module, prepare) in MAKERS[words[0]].items():
                if importlib.util.find_spec(module):
                    peers[name] = prepare(work)
        elif importlib.util.find_spec("numpy"):
            peers["NumPy"] = prepare_sort(words[0], int(words[1]))
        print(*peers, flush=True)


if __name__ == "__main__":
    main()
