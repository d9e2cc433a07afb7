"""The shapes' jobs in eager PyTorch, on the same inputs as Sley's. everyday/shapes/jobs.c says what each computes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from everyday import hashes, load, noise, working_peers
from peer import Peer

Run = Callable[[], Any]
SEED_X, SEED_V, SEED_W = range(3)


@dataclass
class Shape:
    device: str
    element: str
    extent: tuple[int, ...]

    def noise(self, seed: int, *extent: int) -> Any:
        return noise(self.device, seed, *extent).to(getattr(load("torch"), self.element))

    def matrix(self, seed: int = SEED_X) -> Any:
        return self.noise(seed, *self.extent)

    def vector(self, seed: int = SEED_V) -> Any:
        return self.noise(seed, self.extent[-1])


def softmax(shape: Shape) -> Run:
    x = shape.matrix()
    return lambda: x.softmax(1)


def rmsnorm(shape: Shape) -> Run:
    functional, x, gain = load("torch.nn.functional"), shape.matrix(), shape.vector()
    return lambda: functional.rms_norm(x, gain.shape, gain, 1e-5)


def layernorm(shape: Shape) -> Run:
    functional, x, gain, bias = load("torch.nn.functional"), shape.matrix(), shape.vector(), shape.vector(SEED_W)
    return lambda: functional.layer_norm(x, gain.shape, gain, bias, 1e-5)


def matvec(shape: Shape) -> Run:
    x, v = shape.matrix(), shape.vector()
    return lambda: x.mv(v)


def column_sum(shape: Shape) -> Run:
    x = shape.matrix()
    return lambda: x.sum(0)


def add(shape: Shape) -> Run:
    torch, a, b = load("torch"), shape.matrix().T, shape.matrix(SEED_V).T
    result = a.new_empty(shape.extent)
    transposed = result.T
    return lambda: torch.add(a, b, out=transposed).T


def scale(shape: Shape) -> Run:
    torch, x, gain = load("torch"), shape.matrix(), shape.vector()
    result = torch.empty_like(x)
    return lambda: torch.mul(x, gain, out=result)


def spmv(shape: Shape) -> Run:
    torch, (rows, length) = load("torch"), shape.extent
    k = torch.arange(rows * length, device=shape.device)
    columns = (k // length + k % length * 8 + hashes(shape.device, 0, rows * length) % 8) % rows
    starts = torch.arange(rows + 1, device=shape.device) * length
    entries, x = shape.matrix().reshape(-1), shape.noise(SEED_V, rows)
    matrix = torch.sparse_csr_tensor(starts.int(), columns.int(), entries, (rows, rows), check_invariants=False)
    return lambda: matrix.mv(x)


JOBS = {job.__name__: job for job in (softmax, rmsnorm, layernorm, matvec, column_sum, add, scale, spmv)}


def job_peers(device: str, name: str, threads: int, element: str, extent: tuple[int, ...]) -> dict[str, Peer]:
    if name not in JOBS:
        return {}
    return working_peers(device, name, threads, lambda: {"PyTorch": JOBS[name](Shape(device, element, extent))})
