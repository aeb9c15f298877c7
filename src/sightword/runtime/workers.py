"""Sharing a CPU's cores among batches."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Lock, Thread
from typing import TypeVar

import torch

Job = TypeVar("Job")
Result = TypeVar("Result")

# Each worker holds a batch in memory, and all of them take turns at the interpreter.
MOST_WORKERS = 4

_default_lock = Lock()


def worker_count(device: torch.device) -> int:
    return min(torch.get_num_threads(), MOST_WORKERS) if device.type == "cpu" else 1


def run_batches(work: Callable[[Job], Result], batches: Sequence[Job], workers: int) -> list[Result]:
    """A network is many small operations, so cores do more on a batch each than together on one."""
    workers = min(workers, len(batches))
    if workers <= 1:
        return list(map(work, batches))
    pool = ThreadPoolExecutor(workers, initializer=_use_threads, initargs=(max(1, torch.get_num_threads() // workers),))
    try:
        return list(pool.map(work, batches))
    finally:
        pool.shutdown(cancel_futures=True)


def _use_threads(count: int) -> None:
    """For this thread alone. PyTorch also makes it the default of threads to come, so another puts that back."""
    with _default_lock:
        default = torch.get_num_threads()  # A thread's first use of PyTorch resets its count, so this comes first.
        torch.set_num_threads(count)
        restorer = Thread(target=torch.set_num_threads, args=(default,))
        restorer.start()
        restorer.join()
