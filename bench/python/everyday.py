"""The everyday rows' jobs in PyTorch, torch.compile and CuPy, on the same inputs as Sley's.

A job is a function of the device and of its workload's size. It returns its peers by name, each a function that does the
work and returns the result.
"""

import functools
import importlib
import importlib.util
import math
import sys
from collections.abc import Callable
from typing import Any

from peer import Peer

Forms = dict[str, Callable[[], Any]]


def load(module: str) -> Any:
    """PyTorch takes seconds to import, so only a job that uses it does."""
    return importlib.import_module(module)


def hashes(device: str, first: int, count: int) -> Any:
    """As hash() in everyday/inputs.h."""
    x = load("torch").arange(first + 1, first + 1 + count, device=device)
    x.mul_(0x9E3779B1).bitwise_and_(0xFFFFFFFF)
    x.bitwise_xor_(x >> 15).mul_(0x85EBCA6B).bitwise_and_(0xFFFFFFFF)
    return x.bitwise_xor_(x >> 13)


@functools.lru_cache(maxsize=4)
def noise(device: str, seed: int, *shape: int) -> Any:
    return (hashes(device, seed << 28, math.prod(shape)) >> 8).float().mul_(2.0**-23).sub_(1).reshape(shape)


def compiled(function: Callable[..., Any], result: Any, *inputs: Any) -> Forms:
    """Writes into `result`, as Sley does: on the CPU, a new tensor for each call would cost its page faults."""
    torch = load("torch")
    torch.compiler.reset()  # or the jobs' shared lambda would reach the limit on recompiling
    into = torch.compile(lambda to, *values: to.copy_(function(*values)), dynamic=False, fullgraph=True)
    return {"torch.compile": lambda: into(result, *inputs)}


def softmax(device: str, n: int) -> Forms:
    x = noise(device, 0, n, n // 2)
    return {"PyTorch": lambda: x.softmax(1)} | compiled(lambda x: x.softmax(1), x.new_empty(x.shape), x)


def rmsnorm(device: str, n: int) -> Forms:
    functional = load("torch.nn.functional")
    x, gain = noise(device, 0, n, n // 2), noise(device, 2, n // 2)

    def normalize(x: Any, gain: Any) -> Any:
        return functional.rms_norm(x, gain.shape, gain, 1e-5)

    return {"PyTorch": lambda: normalize(x, gain)} | compiled(normalize, x.new_empty(x.shape), x, gain)


def matvec_forms(w: Any, v: Any) -> Forms:
    """Given mv, torch.compile would only call the library that PyTorch does."""
    narrowed = v.to(w.dtype)
    return {"PyTorch": lambda: w.mv(narrowed)} | compiled(lambda w, v: (w * v).sum(1), v.new_empty(v.shape), w, v)


def matvec(device: str, n: int) -> Forms:
    return matvec_forms(noise(device, 1, n, n), noise(device, 2, n))


def matvec16(device: str, n: int) -> Forms:
    return matvec_forms(noise(device, 1, n, n).half(), noise(device, 2, n))


def gelu(device: str, n: int) -> Forms:
    functional, x = load("torch.nn.functional"), noise(device, 0, n, n // 2)
    return {"PyTorch": lambda: functional.gelu(x, approximate="tanh")}


def matmul(device: str, n: int) -> Forms:
    left, right = noise(device, 0, n, n // 2).chunk(2)
    return {"PyTorch": lambda: left @ right}


def conv7(device: str, n: int) -> Forms:
    cupy, ndimage = load("cupy"), load("cupyx.scipy.ndimage")
    field, weights = cupy.from_dlpack(noise(device, 0, n, n)), cupy.from_dlpack(noise(device, 1, 7, 7))
    result = cupy.empty_like(field)
    return {"cupyx.ndimage": lambda: ndimage.correlate(field, weights, output=result, mode="nearest")}


def chain(device: str, n: int) -> Forms:
    x = noise(device, 0, 256 * n**3)
    forms = compiled(lambda x: (x * 1.5 + 0.25).relu().square() + x, x.new_empty(x.shape), x)
    forms["PyTorch"] = lambda: (x * 1.5).add_(0.25).relu_().square_().add_(x)
    if device == "cuda" and importlib.util.find_spec("cupy"):
        cupy = load("cupy")
        same = cupy.from_dlpack(x)

        def five_steps(x: Any) -> Any:
            return cupy.square(cupy.maximum(x * 1.5 + 0.25, 0)) + x

        fused = cupy.fuse()(five_steps)
        forms["cupy.fuse"] = lambda: fused(same)
    return forms


def spmv_forms(device: str, lengths: Any, columns: Any) -> Forms:
    cupy, sparse, rows = load("cupy"), load("cupyx.scipy.sparse"), len(lengths)
    starts = load("torch.nn.functional").pad(lengths.cumsum(0), (1, 0))
    parts = noise(device, 1, len(columns)), columns.int(), starts.int()
    matrix = sparse.csr_matrix(tuple(cupy.from_dlpack(part) for part in parts), shape=(rows, rows))
    matrix.has_canonical_format = True  # cuSPARSE's product needs neither sorted nor distinct columns
    x = cupy.from_dlpack(noise(device, 0, rows))
    return {"cuSPARSE": lambda: matrix @ x}


def spmv_27(device: str, n: int) -> Forms:
    torch = load("torch")
    i, k = torch.arange(n**3, device=device)[:, None], torch.arange(27, device=device)
    z, y, x = i // (n * n) + k // 9 - 1, i // n % n + k // 3 % 3 - 1, i % n + k % 3 - 1
    inside = ((z | y | x) >= 0) & (z < n) & (y < n) & (x < n)
    return spmv_forms(device, inside.sum(1), ((z * n + y) * n + x)[inside])


def spmv_power(device: str, n: int) -> Forms:
    rows = n**3
    lengths = (4 * ((hashes(device, 0, rows).double() + 1) / 2.0**32) ** -0.8).clamp(max=rows // 32).long()
    return spmv_forms(device, lengths, hashes(device, 1 << 30, int(lengths.sum())) % rows)


CPU_JOBS = [softmax, rmsnorm, matvec, matvec16, chain]
JOBS = {"cpu": CPU_JOBS, "cuda": [*CPU_JOBS, gelu, matmul, conv7, spmv_27, spmv_power]}


def working_peers(device: str, name: str, threads: int, make_forms: Callable[[], Forms]) -> dict[str, Peer]:
    """A peer that fails to run, as torch.compile does without a C++ compiler, is left out with its reason."""
    if not importlib.util.find_spec("torch"):
        return {}
    torch = load("torch")
    if device == "cuda" and not torch.cuda.is_available():
        return {}
    torch.set_num_threads(threads)
    try:
        forms = make_forms()
    except ImportError as error:
        print(f"{name}: the Python peers are skipped: {error}", file=sys.stderr)
        return {}
    peers = {}
    for peer_name, run in forms.items():
        try:
            run()
        except Exception as error:  # noqa: BLE001 (each library has errors of its own)
            print(f"{name}: {peer_name} is skipped: {str(error)[:300]}", file=sys.stderr)
            continue
        peers[peer_name] = Peer(run, torch.cuda.synchronize if device == "cuda" else lambda: None)
    return peers


def job_peers(device: str, name: str, size: int, threads: int) -> dict[str, Peer]:
    job = next((job for job in JOBS[device] if job.__name__ == name), None)
    return working_peers(device, name, threads, functools.partial(job, device, size)) if job else {}


def sample(peer: Peer, places: list[int]) -> list[float]:
    result = peer.run()
    peer.wait()
    if not hasattr(result, "__array_interface__"):
        result = load("torch").from_dlpack(result)
    values: list[float] = result.reshape(-1)[places].tolist()
    return values
