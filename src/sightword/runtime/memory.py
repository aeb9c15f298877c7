"""Spending less time on memory: its page faults, and collecting its garbage."""

import ctypes
import gc
import math
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
LARGEST_REUSED = 32 * 2**20  # the most that glibc allows


def reuse_freed_memory() -> None:
    """glibc hands each step's tensors back to the system, and taking them again costs a quarter of the step."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_MMAP_THRESHOLD, LARGEST_REUSED)
        mallopt(M_TRIM_THRESHOLD, 2**30)
        mallopt(M_ARENA_MAX, 1)  # A thread's own heap would be handed back all the same.


def large_empty(shape: tuple[int, ...], dtype: torch.dtype, device: torch.device) -> torch.Tensor:
    """`torch.empty`, but from NumPy where it can be, which asks Linux for huge pages."""
    if device.type != "cpu":
        return torch.empty(shape, dtype=dtype, device=device)
    return torch.from_numpy(np.empty(math.prod(shape) * dtype.itemsize, np.uint8)).view(dtype).view(shape)


@contextmanager
def collection_paused() -> Iterator[None]:
    """For work that makes many objects and no cycles. Each full collection walks all that PyTorch has imported."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
