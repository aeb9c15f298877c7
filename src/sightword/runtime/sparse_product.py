"""Exact int8 matrix products for inputs that are mostly zero. After T5's ReLU, 97 in 100 are."""

import numpy as np
from numpy.typing import NDArray

from sightword.runtime.kernels import Bytes, Floats, compiled
from sightword.runtime.workers import share_rows


class SparseProduct:
    """Of weights [outputs, inputs] within ±63, and inputs from 0 to 255."""

    def __init__(self, weights: NDArray[np.int8]) -> None:
        self.weights: NDArray[np.int8] = np.empty(weights.shape[::-1], np.int8)
        _transpose(weights, self.weights)

    def __call__(self, inputs: Bytes) -> Floats:
        sums = np.empty((len(inputs), self.weights.shape[1]), np.float32)
        share_rows(_multiply, inputs, sums, self.weights)
        return sums


@compiled
def _multiply(inputs: Bytes, sums: Floats, weights: NDArray[np.int8]) -> None:
    """Four inputs at a time, so that the totals are read and written a quarter as often."""
    totals, active = np.empty(weights.shape[1], np.int32), np.zeros(len(weights) + 4, np.uint32)
    for row in range(len(inputs)):
        values, count = inputs[row], 0
        for place in range(len(values)):
            active[np.uint32(count)] = place
            count += values[place] != 0
        totals[:] = 0
        for first in range(0, count, 4):
            a, b, c, d = active[first], active[first + 1], active[first + 2], active[first + 3]
            left = count - first
            of_a, of_b = np.int16(values[a]), np.int16(values[b] * (left > 1))
            of_c, of_d = np.int16(values[c] * (left > 2)), np.int16(values[d] * (left > 3))
            for column in range(len(totals)):
                # Two products fit in 16 bits, of which a vector holds twice as many.
                one = np.int16(of_a * weights[a, column] + of_b * weights[b, column])
                other = np.int16(of_c * weights[c, column] + of_d * weights[d, column])
                totals[column] += np.int32(one) + np.int32(other)
        for column in range(len(totals)):
            sums[row, column] = totals[column]


@compiled
def _transpose(weights: NDArray[np.int8], result: NDArray[np.int8]) -> None:
    for first in range(0, len(weights), 8):
        rows = weights[first : first + 8]
        for column in range(weights.shape[1]):
            for row in range(len(rows)):
                result[column, np.uint32(first + row)] = rows[row, column]
