"""NumPy on sorted and keyed data, with the inputs of keyed.c."""

import importlib
import importlib.util
import math
from collections.abc import Callable
from typing import Any

from peer import Peer

KEYS_FOR_EACH_WANTED = 16

Forms = dict[str, Callable[[], Any]]


def scramble(bits: Any) -> Any:
    """As `hash` in everyday/inputs.h."""
    bits = (bits + 1) * bits.dtype.type(0x9E3779B1)
    bits = (bits ^ bits >> 15) * bits.dtype.type(0x85EBCA6B)
    return bits ^ bits >> 13


def forms_for_sets(numpy: Any, job: str, keys: Any, values: Any) -> Forms:
    """A stable sort finds the two runs and merges them. The other sort is vectorised, where the CPU allows."""
    a, b = keys.reshape(2, -1)

    def merge_pairs() -> Any:
        order = keys.argsort(kind="stable")
        keys.take(order)
        return values.take(order)

    def unite(kind: str) -> Any:
        merged = numpy.sort(keys, kind=kind)
        return merged[numpy.concatenate(([True], merged[1:] != merged[:-1]))]

    jobs: dict[str, Forms] = {
        "merge": {"NumPy": lambda: numpy.sort(keys), "NumPy/stable": lambda: numpy.sort(keys, kind="stable")},
        "merge_pairs": {"NumPy": merge_pairs},
        "union": {"NumPy": lambda: unite("quicksort"), "NumPy/stable": lambda: unite("stable")},
        "intersection": {
            "NumPy": lambda: numpy.intersect1d(a, b, assume_unique=True),
            "NumPy/isin": lambda: a[numpy.isin(a, b, assume_unique=True)],
        },
        "difference": {"NumPy": lambda: numpy.setdiff1d(a, b, assume_unique=True)},
    }
    return jobs[job]


def forms_for_runs(numpy: Any, job: str, keys: Any, values: Any) -> Forms:
    results = numpy.empty_like(values)
    square = (math.isqrt(len(values)), -1)

    def find_heads() -> Any:
        return numpy.flatnonzero(numpy.concatenate(([True], keys[1:] != keys[:-1])))

    def count_runs() -> Any:
        heads = find_heads()
        keys.take(heads)
        return numpy.diff(heads, append=len(keys))

    def reduce_runs() -> Any:
        heads = find_heads()
        keys.take(heads)
        return numpy.add.reduceat(values, heads, dtype=values.dtype)

    def scan_from(heads: Any) -> Any:
        """Each head cancels the run before it, which is exact only for integers."""
        numpy.copyto(results, values)
        results[heads[1:]] -= numpy.add.reduceat(values, heads, dtype=values.dtype)[:-1]
        return results.cumsum(dtype=values.dtype, out=results)

    def scan_table(axis: int) -> Any:
        return values.reshape(square).cumsum(axis, values.dtype, results.reshape(square))

    def add_rows() -> Any:
        table, sums = values.reshape(square), results.reshape(square)
        sums[0] = table[0]
        for row in range(1, len(table)):
            numpy.add(sums[row - 1], table[row], out=sums[row])
        return sums

    offsets = find_heads()
    jobs: dict[str, Forms] = {
        "upper_bound": {"NumPy": lambda: keys.searchsorted(values[: len(keys) // KEYS_FOR_EACH_WANTED], "right")},
        "run_lengths": {"NumPy": count_runs},
        "reduce_by_key": {"NumPy": reduce_runs},
        "scan_by_key": {"NumPy": lambda: scan_from(find_heads())},
        "scan_segments": {"NumPy": lambda: scan_from(offsets)},
        "scan_rows": {"NumPy": lambda: scan_table(1)},
        "scan_columns": {"NumPy": lambda: scan_table(0), "NumPy/rows": add_rows},
    }
    return jobs[job]


def job_peers(job: str, count: int, run: int) -> dict[str, Peer]:
    if not importlib.util.find_spec("numpy"):
        return {}
    numpy = importlib.import_module("numpy")
    numbers = numpy.arange(count, dtype="uint32")
    draws, values = scramble(numbers) >> 8, scramble(numbers + numpy.uint32(count)) % numpy.uint32(count)
    if run == 0:
        forms = forms_for_sets(numpy, job, (1 + draws % 4).reshape(2, -1).cumsum(1, "uint32").ravel(), values)
    else:
        forms = forms_for_runs(numpy, job, ((numbers == 0) | (draws % run == 0)).cumsum(dtype="uint32"), values)
    return {name: Peer(form, lambda: None) for name, form in forms.items()}
