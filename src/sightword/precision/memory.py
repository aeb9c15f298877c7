"""Keeping freed memory for the next tensor."""

import ctypes
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
LARGEST_REUSED = 32 * 2**20  # the most that glibc allows


def reuse_freed_memory() -> None:
    """glibc hands each step's tensors back to the system, and taking them again costs a quarter of the step."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_MMAP_THRESHOLD, LARGEST_REUSED)
        mallopt(M_TRIM_THRESHOLD, 2**30)
