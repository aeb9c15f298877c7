"""Sharing a CPU's cores among batches."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Lock, Thread
from typing import TypeVar

import numpy as np
import torch

Job = TypeVar("Job")
Result = TypeVar("Result")

# Each worker holds a batch in memory, and all of them take turns at the interpreter.
MOST_WORKERS = 4
# What a thread's share of a matrix product must come to, if waking the thread is to pay.
FEWEST_ROWS, FEWEST_MULTIPLICATIONS = 6, 2**23

_default_lock = Lock()


def worker_count(device: torch.device) -> int:
    return min(torch.get_num_threads(), MOST_WORKERS) if device.type == "cpu" else 1


def run_batches(
    work: Callable[[Job], Result], batches: Sequence[Job], workers: int, stop: Callable[[], None] = lambda: None
) -> list[Result]:
    """A network is many small operations, so cores do more on a batch each than together on one.

    `stop` tells work in progress to end, after a failure or an interrupt.
    """
    workers = min(workers, len(batches))
    if workers <= 1:
        return list(map(work, batches))
    pool = ThreadPoolExecutor(workers, initializer=use_threads, initargs=(max(1, torch.get_num_threads() // workers),))
    try:
        return list(pool.map(work, batches))
    finally:
        stop()
        pool.shutdown(cancel_futures=True)


def share_rows(multiply: Callable[..., None], inputs: np.ndarray, sums: np.ndarray, *weights: np.ndarray) -> None:
    """`multiply(inputs, sums, *weights)`, a compiled loop, on as many threads as PyTorch would use here."""
    rows = len(inputs)
    count = min(torch.get_num_threads(), rows // FEWEST_ROWS, inputs.size * sums.shape[1] // FEWEST_MULTIPLICATIONS)
    if count <= 1:
        multiply(inputs, sums, *weights)
        return
    own, *others = (slice(rows * part // count, rows * (part + 1) // count) for part in range(count))
    shares = [_helpers(os.getpid()).submit(multiply, inputs[part], sums[part], *weights) for part in others]
    multiply(inputs[own], sums[own], *weights)
    for share in shares:
        share.result()


@cache
def _helpers(process: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads."""
    return ThreadPoolExecutor(os.cpu_count())


def use_threads(count: int) -> None:
    """For this thread alone. PyTorch also makes it the default of threads to come, so another puts that back."""
    with _default_lock:
        default = torch.get_num_threads()  # A thread's first use of PyTorch resets its count, so this comes first.
        torch.set_num_threads(count)
        restorer = Thread(target=torch.set_num_threads, args=(default,))
        restorer.start()
        restorer.join()
