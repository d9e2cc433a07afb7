"""A peer that times itself."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass
class Peer:
    run: Callable[[], Any]  # an everyday job's returns its result
    wait: Callable[[], object]
    reset: Callable[[], object] | None = None  # before each run, and not timed

    def seconds_per_run(self, runs: int) -> float:
        if self.reset and runs > 1:
            return sum(self.seconds_per_run(1) for _ in range(runs)) / runs
        if self.reset:
            self.reset()
        self.wait()
        start = time.perf_counter()
        for _ in range(runs):
            self.run()
        self.wait()
        return (time.perf_counter() - start) / runs
