"""NumPy's fastest ways to do the jobs of sorting.c, with its inputs. Unlike Sley's, they are not stable."""

import importlib
import importlib.util
from collections.abc import Callable
from typing import Any

from keyed import scramble
from peer import Peer


def job_peers(job: str, count: int, length: int, k: int) -> dict[str, Peer]:
    """A descending order is an ascending one, seen backwards."""
    if not importlib.util.find_spec("numpy"):
        return {}
    numpy = importlib.import_module("numpy")
    draws = scramble(numpy.arange(count, dtype="uint32")) >> 8
    source = (draws.astype("float32") * numpy.float32(2**-23) - 1).reshape(-1, length)
    keys, values = source.copy(), (numpy.arange(count, dtype="int32") % length).reshape(-1, length)
    offsets = numpy.arange(len(source) + 1) * length
    offsets[1:-1] += draws[1 : len(source)] % length
    bases = 4.0 * numpy.arange(len(source)).repeat(numpy.diff(offsets))

    def sort_rows() -> Any:
        keys.sort()
        return keys[:, ::-1]

    def move_pairs(order: Any) -> Any:
        numpy.take_along_axis(values, order, 1)
        return numpy.take_along_axis(source, order, 1)

    def sort_segments_at_once() -> Any:
        """A double holds both the segment and the key."""
        joined = bases - source.ravel()
        joined.sort()
        return numpy.subtract(bases, joined, out=joined).astype("float32")

    def sort_each_segment() -> Any:
        flat = numpy.negative(source, out=keys).ravel()
        for begin, end in zip(offsets[:-1].tolist(), offsets[1:].tolist(), strict=True):
            flat[begin:end].sort()
        return numpy.negative(flat, out=flat)

    def top_k() -> Any:
        positions = source.argpartition(-k)[:, -k:]
        top = numpy.take_along_axis(source, positions, 1)
        order = top.argsort()[:, ::-1]
        numpy.take_along_axis(positions, order, 1)
        return numpy.take_along_axis(top, order, 1)

    jobs: dict[str, dict[str, Callable[[], Any]]] = {
        "sort_rows": {"NumPy": sort_rows},
        "sort_pairs_rows": {"NumPy": lambda: move_pairs(source.argsort()[:, ::-1])},
        "sort_segments": {"NumPy": sort_segments_at_once} | ({"NumPy/loop": sort_each_segment} if length > 99 else {}),
        "top_k": {"NumPy": top_k},
        "top_k_rows": {"NumPy": top_k},
        "sort_by": {"NumPy": lambda: source.take(numpy.abs(source).argsort())},
        "sort_pairs_by": {"NumPy": lambda: move_pairs(numpy.abs(source).argsort())},
    }
    return {name: Peer(form, lambda: None, lambda: numpy.copyto(keys, source)) for name, form in jobs[job].items()}
