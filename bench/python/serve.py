"""PyTorch, CuPy and NumPy as peers. sley-bench starts this, and each line that it sends gets one line back.

    copy DEVICE ELEMENT_SIZE EXTENT AXES   the names of the peers that are installed, each with its result checked
    sort TYPE COUNT                        the same, for a sort of random keys on the CPU
    keyed JOB COUNT RUN                    the names of NumPy's forms of a job on sorted or keyed data
    job DEVICE JOB SIZE THREADS            the names of the peers that can do a job of the everyday rows
    shape DEVICE JOB THREADS TYPE EXTENT   the same, for a job of the shapes
    sorting JOB COUNT LENGTH K             the same, for a job of sorting.c
    sample NAME PLACE...                   those elements of the job's result, for sley-bench to check
    time NAME RUNS                         the seconds that a run takes

EXTENT and AXES are lists with commas. AXES is a permutation to copy, or "interior" for a fill.
"""

import contextlib
import os
import sys

import copies
import everyday
import keyed
import shapes
import sorting
from peer import Peer


def numbers(text: str) -> tuple[int, ...]:
    return tuple(int(number) for number in text.split(","))


def use_parents_cores() -> None:
    """OMP_PROC_BIND ties the thread that starts this process to one core. Take those of all its parent's threads."""
    cores = os.sched_getaffinity(0)
    for thread in os.listdir(f"/proc/{os.getppid()}/task"):
        with contextlib.suppress(ProcessLookupError):
            cores |= os.sched_getaffinity(int(thread))
    os.sched_setaffinity(0, cores)


def make_peers(command: str, words: list[str]) -> dict[str, Peer]:
    if command == "copy":
        axes = None if words[3] == "interior" else numbers(words[3])
        return copies.copy_peers(words[0], copies.Work(int(words[1]), numbers(words[2]), axes))
    if command == "sort":
        return copies.sort_peers(words[0], int(words[1]))
    if command == "sorting":
        return sorting.job_peers(words[0], int(words[1]), int(words[2]), int(words[3]))
    if command == "keyed":
        return keyed.job_peers(words[0], int(words[1]), int(words[2]))
    if command == "shape":
        return shapes.job_peers(words[0], words[1], int(words[2]), words[3], numbers(words[4]))
    return everyday.job_peers(words[0], words[1], int(words[2]), int(words[3]))


def main() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a library prints is no reply
    use_parents_cores()
    os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")  # a pool of workers would start up during the timing
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")  # or PyTorch's idle threads would spin through the next turn
    peers: dict[str, Peer] = {}
    for line in sys.stdin:
        command, *words = line.split()
        if command == "time":
            print(peers[words[0]].seconds_per_run(int(words[1])), file=replies)
        elif command == "sample":
            print(*everyday.sample(peers[words[0]], [int(place) for place in words[1:]]), file=replies)
        else:
            peers.clear()
            peers.update(make_peers(command, words))
            print(*peers, file=replies)


if __name__ == "__main__":
    main()
