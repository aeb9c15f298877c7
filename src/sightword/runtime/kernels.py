"""Loops that Numba compiles for the CPU, where PyTorch would need many passes or many small calls."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from sightword.runtime.storage import cache_root

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

# Sums may be reordered, and so vectorised. Infinities keep their meaning.
_FREEDOMS = {"reassoc", "contract", "arcp", "nsz", "nnan"}


def compiled(loop: Callable[..., Any]) -> Callable[..., Any]:
    """Compiled at its first call and kept in the cache. It runs without the interpreter's lock."""
    settings: Any = numba.config
    usual, settings.CACHE_DIR = settings.CACHE_DIR, str(cache_root() / "loops")
    try:
        return numba.njit(loop, nogil=True, cache=True, fastmath=_FREEDOMS, error_model="numpy")
    finally:
        settings.CACHE_DIR = usual


def rows_of(tensor: Tensor) -> Floats:
    """[..., width] -> float32 [rows, width], sharing the tensor's memory if it can."""
    return tensor.detach().float().contiguous().numpy().reshape(-1, tensor.shape[-1])


@compiled
def highest(values: Floats) -> np.float32:
    """`values.max()`. Only a maximum of integers is vectorised, so the floats are compared by their bits."""
    bits, best = values.view(np.int32), np.int32(-(2**31))
    for index in range(len(bits)):
        best = max(best, _in_order(bits[index]))
    return np.int32(_in_order(best)).view(np.float32)


@compiled
def _in_order(bits: np.int32) -> np.int32:
    """Turns the negative floats round, which are stored by their size. It is its own inverse."""
    return np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF))


@compiled
def exp(power: np.float32) -> np.float32:
    """For powers up to 0, within 3 parts in a million. Unlike the C library's, it can be vectorised."""
    twos = max(power, np.float32(-87)) * np.float32(1.442695)
    whole = np.rint(twos)
    rest = twos - whole
    series = np.float32(0.0013334)
    for term in (0.0096181, 0.0555041, 0.2402265, 0.6931472, 1.0):
        series = series * rest + np.float32(term)
    return series * np.int32((np.int32(whole) + 127) << 23).view(np.float32)
