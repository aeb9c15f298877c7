"""Exact int8 matrix products for processors that have AVX2 and no VNNI.

Their instruction for bytes multiplies pairs into 16 bits, and oneDNN spends a second multiplication on widening each
result. Here a run of results is added up in 16 bits first: as long a run as the Cauchy-Schwarz inequality proves safe
for the weights and inputs at hand.

A word is four neighbouring inputs, or one output's weights for them. Each half of it feeds one 16-bit lane.
"""

from functools import cache, partial

import numpy as np
from numba.core.registry import cpu_target
from numpy.typing import NDArray

from sightword.runtime import avx2_tile
from sightword.runtime.avx2_tile import PANEL_COLUMNS, TILE_ROWS, tile_product
from sightword.runtime.kernels import Bytes, Floats, compiled
from sightword.runtime.workers import share_rows

# The instruction wants one side unsigned. So the weights are raised by this, and a run starts at minus its effect.
RAISED_BY = 64
LONGEST_RUN = 8  # words
LARGEST_SQUARE = 32767**2
CACHED_INPUT_BYTES = 2**17  # of the rows that meet each panel in turn

Words = NDArray[np.int32]

_in_twos, _in_fours, _in_eights = map(tile_product, (2, 4, LONGEST_RUN))


@cache
def suits_this_processor() -> bool:
    """By Numba's target, so that `NUMBA_CPU_FEATURES` is obeyed."""
    features = set(cpu_target.target_context.codegen().magic_tuple()[2].split(","))
    return "+avx2" in features and features.isdisjoint(("+avx512vnni", "+avxvnni"))


class Avx2Product:
    """Of weights [outputs, inputs] within ±63, and inputs that are raised by 128."""

    def __init__(self, weights: NDArray[np.int8]) -> None:
        self.outputs, inputs = weights.shape
        missing = -self.outputs % PANEL_COLUMNS, -inputs % (4 * LONGEST_RUN)
        if any(missing):
            weights = np.pad(weights, [(0, count) for count in missing])
        memory = np.empty(weights.size + 64, np.uint8)
        aligned = memory[-memory.ctypes.data % 64 :][: weights.size]
        self.panels = aligned.view(np.int32).reshape(len(weights) // PANEL_COLUMNS, -1, PANEL_COLUMNS)
        self.squares = _pack_weights(np.ascontiguousarray(weights).view(np.int32), self.panels)

    def __call__(self, inputs: Bytes) -> Floats:
        sums = np.empty((len(inputs), len(self.panels) * PANEL_COLUMNS), np.float32)
        share_rows(_multiply, inputs, sums, self.panels, self.squares)
        return np.ascontiguousarray(sums[:, : self.outputs])


@partial(compiled, helpers=avx2_tile.__file__)
def _multiply(inputs: Bytes, sums: Floats, panels: Words, weight_squares: Words) -> None:
    together = max(1, CACHED_INPUT_BYTES // (4 * panels.shape[1] * TILE_ROWS)) * TILE_ROWS
    for first in range(0, len(inputs), together):
        tiles, starts, squares = _pack_inputs(inputs[first : first + together], panels.shape[1])
        for panel in range(len(panels)):
            for tile in range(len(tiles)):
                row = first + tile * TILE_ROWS
                if np.int64(squares[tile, 1]) * weight_squares[panel, 1] <= LARGEST_SQUARE:
                    _in_eights(tiles, starts, panels, sums, tile, panel, row)
                elif np.int64(squares[tile, 0]) * weight_squares[panel, 0] <= LARGEST_SQUARE:
                    _in_fours(tiles, starts, panels, sums, tile, panel, row)
                else:  # Four products cannot overflow.
                    _in_twos(tiles, starts, panels, sums, tile, panel, row)


@compiled
def _pack_weights(words: Words, panels: Words) -> Words:
    """Fills `panels` [panels, words, columns], and returns the `_largest_squares` of each."""
    squares = np.empty((len(panels), 2), np.int32)
    for number in range(len(panels)):
        panel, columns = panels[number], words[number * PANEL_COLUMNS :]
        for word in range(len(panel)):
            for column in range(PANEL_COLUMNS):
                panel[word, column] = columns[column, word]
        values = panel.reshape(-1).view(np.int8)
        squares[number, 0], squares[number, 1] = _largest_squares(values, 2 * PANEL_COLUMNS)
        for place in range(len(values)):
            values[place] += RAISED_BY
    return squares


@compiled
def _pack_inputs(inputs: Bytes, words: int) -> tuple[Words, Words, Words]:
    """Tiles [tiles, words, rows] of signed inputs, and their `_largest_squares`.

    Between those, what the runs start at, as a heap of sums: where there are n runs, theirs are from place n on.
    """
    count, lanes = -(-len(inputs) // TILE_ROWS), 2 * TILE_ROWS
    tiles, starts = np.zeros((count, words, TILE_ROWS), np.int32), np.empty((count, 2 * words, TILE_ROWS), np.int32)
    squares, signed = np.empty((count, 2), np.int32), np.zeros(words, np.int32)
    signed_bytes = signed.view(np.uint8)
    for row in range(len(inputs)):
        tile, place = divmod(row, TILE_ROWS)
        for column in range(inputs.shape[1]):
            signed_bytes[column] = inputs[row, column] ^ 128
        for word in range(words):
            tiles[tile, word, place] = signed[word]
    for tile in range(count):
        effects = starts[tile].view(np.int16)
        values, of_words = tiles[tile].reshape(-1).view(np.int8), effects[words:].reshape(-1)
        squares[tile, 0], squares[tile, 1] = _largest_squares(values, lanes)
        for lane in range(len(of_words)):
            of_words[lane] = -RAISED_BY * (values[2 * lane] + values[2 * lane + 1])
        for runs in (words // 2, words // 4, words // LONGEST_RUN):
            longer, shorter = effects[runs:], effects[2 * runs :]
            for run in range(runs):
                for lane in range(lanes):
                    longer[run, lane] = shorter[2 * run, lane] + shorter[2 * run + 1, lane]
    return tiles, starts, squares


@compiled
def _largest_squares(values: NDArray[np.int8], lanes: int) -> tuple[np.int32, np.int32]:
    """The largest sum of squares in one lane of a run of 4 words, and of 8."""
    squares, twos = np.empty(len(values) // 2, np.int32), np.empty(len(values) // 2, np.int32)
    for lane in range(len(squares)):
        first, second = np.int32(values[2 * lane]), np.int32(values[2 * lane + 1])
        squares[lane] = np.int32(first * first) + np.int32(second * second)
    _add_ahead(squares, lanes, twos)
    _add_ahead(twos, 2 * lanes, squares)
    fours, of_four, of_eight = squares.reshape(-1, LONGEST_RUN, lanes), np.int32(0), np.int32(0)
    for run in range(len(fours)):
        for lane in range(lanes):
            first, second = fours[run, 0, lane], fours[run, 4, lane]
            of_four, of_eight = max(of_four, first, second), max(of_eight, np.int32(first + second))
    return of_four, of_eight


@compiled
def _add_ahead(terms: np.ndarray, distance: int, sums: np.ndarray) -> None:
    ahead = terms[distance:]
    for place in range(len(ahead)):
        sums[place] = terms[place] + ahead[place]
