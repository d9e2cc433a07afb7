"""Strided copies, fills and sorts in PyTorch, CuPy and NumPy."""

import importlib
import importlib.util
import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from peer import Peer

FILL = 7
TYPES = {1: "uint8", 2: "int16", 4: "float32", 8: "int64"}


@dataclass
class Work:
    element_size: int
    extent: tuple[int, ...]
    axes: tuple[int, ...] | None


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


def copy_peers(device: str, work: Work) -> dict[str, Peer]:
    return {
        name: prepare(work) for name, (module, prepare) in MAKERS[device].items() if importlib.util.find_spec(module)
    }


def sort_peers(kind: str, count: int) -> dict[str, Peer]:
    return {"NumPy": prepare_sort(kind, count)} if importlib.util.find_spec("numpy") else {}
