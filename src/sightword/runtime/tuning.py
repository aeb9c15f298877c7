"""Settings of the whole process. They are for the command line: a program that imports Sightword keeps its own."""

import atexit
import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
LARGEST_REUSED = 32 * 2**20  # the most that glibc allows
COLLECTION_THRESHOLDS = (20_000, 10, 100)


def reuse_freed_memory() -> None:
    """For training. glibc hands each step's tensors back to the system, and taking them again costs a quarter of it."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_MMAP_THRESHOLD, LARGEST_REUSED)
        mallopt(M_TRIM_THRESHOLD, 2**30)
        mallopt(M_ARENA_MAX, 1)  # A thread's own heap would be handed back all the same.


@contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """A search makes many objects and no cycles, and each full collection walks all that PyTorch has imported."""
    usual = gc.get_threshold()
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """For work that is nearly all loading, where every collection would find nothing."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # This files all that was made as old. Otherwise the next allocation would have it walked.
        gc.freeze()
        gc.unfreeze()
        if was_enabled:
            gc.enable()


def exit_quickly() -> None:
    """Python's exit collects several times over all that PyTorch has imported, which takes half a second."""
    atexit.register(gc.freeze)
