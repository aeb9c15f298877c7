"""Sharing a CPU's cores among batches."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

Job = TypeVar("Job")
Result = TypeVar("Result")

# Each worker holds a batch in memory, and all of them take turns at the interpreter.
MOST_WORKERS = 4


def worker_count(device: torch.device) -> int:
    return min(torch.get_num_threads(), MOST_WORKERS) if device.type == "cpu" else 1


def run_batches(work: Callable[[Job], Result], batches: Sequence[Job], workers: int) -> list[Result]:
    """A network is many small operations, so cores do more on a batch each than together on one."""
    workers = min(workers, len(batches))
    if workers <= 1:
        return list(map(work, batches))
    threads = torch.get_num_threads()
    pool = ThreadPoolExecutor(workers, initializer=_use_threads, initargs=(max(1, threads // workers),))
    try:
        return list(pool.map(work, batches))
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)  # The workers' setting is also the default of threads to come.


def _use_threads(count: int) -> None:
    torch.get_num_threads()  # A thread's first use of PyTorch resets its count, so that has to come first.
    torch.set_num_threads(count)
