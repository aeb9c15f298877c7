"""The innermost loop of `avx2_product`, in LLVM's terms, since no compiler finds these instructions by itself."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from sightword.runtime.kernels import call_intrinsic, emit_prefetch

TILE_ROWS, PANEL_COLUMNS = 3, 16  # Their sums, in 16 bits and in 32, fill the registers.
HALVES = range(PANEL_COLUMNS // 8)
CACHE_LINE = 64

BYTES, SHORTS, INTS = (ir.VectorType(ir.IntType(bits), 256 // bits) for bits in (8, 16, 32))
FLOATS, INT = ir.VectorType(ir.FloatType(), 8), ir.IntType(32)


def tile_product(run: int) -> Callable[..., None]:
    """For compiled loops: `multiply(tiles, starts, panels, sums, tile, panel, row)`, which widens after `run` words.

    It writes the panel's columns of `sums`, from `row` on. Meanwhile it fetches the tile's share of the next panel.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        tiles, starts, panels, sums = (
            context.make_array(kind)(context, builder, array)
            for kind, array in zip(signature.args[:4], arguments[:4], strict=True)
        )
        tile, panel, first_row = arguments[4:]
        number, add, times = tile.type, builder.add, builder.mul
        tile_count, words, _ = cgutils.unpack_tuple(builder, tiles.shape)
        row_count, columns = cgutils.unpack_tuple(builder, sums.shape)

        def after(pointer: Any, count: Any, size: int) -> Any:
            return builder.gep(pointer, [times(count, number(size))])

        inputs = after(tiles.data, times(tile, words), TILE_ROWS)
        runs = builder.udiv(words, number(run))
        first_values = after(starts.data, add(times(add(tile, tile), words), runs), TILE_ROWS)
        weights = after(panels.data, times(panel, words), PANEL_COLUMNS)
        share = add(builder.udiv(number(CACHE_LINE - 1), tile_count), number(1))  # bytes for each word
        coming = builder.bitcast(after(weights, words, PANEL_COLUMNS), cgutils.voidptr_t)
        coming = builder.gep(coming, [times(times(tile, words), share)])
        totals = {place: cgutils.alloca_once_value(builder, INTS(None)) for place in product(range(TILE_ROWS), HALVES)}

        with cgutils.for_range(builder, runs) as loop:
            word = times(loop.index, number(run))
            next_lines = builder.gep(coming, [times(word, share)])
            for line in range(run // 2):
                emit_prefetch(builder, after(next_lines, number(line), CACHE_LINE))
            here = after(inputs, word, TILE_ROWS), after(first_values, loop.index, TILE_ROWS)
            for place, lanes in _add_up_run(builder, run, *here, after(weights, word, PANEL_COLUMNS)).items():
                widened = call_intrinsic(builder, "llvm.x86.avx2.pmadd.wd", INTS, lanes, SHORTS([1] * SHORTS.count))
                builder.store(_added(builder, builder.load(totals[place]), widened), totals[place])

        for (offset, half), total in totals.items():
            row = add(first_row, number(offset))
            with builder.if_then(builder.icmp_signed("<", row, row_count), likely=True):
                start = after(builder.gep(sums.data, [times(row, columns)]), panel, PANEL_COLUMNS)
                address = builder.gep(builder.bitcast(start, FLOATS.as_pointer()), [INT(half)])
                builder.store(builder.sitofp(builder.load(total), FLOATS), address, align=4)

    def multiply(typing: Any, tiles: Any, starts: Any, panels: Any, sums: Any, tile: Any, panel: Any, row: Any) -> Any:
        return numba.void(tiles, starts, panels, sums, numba.intp, numba.intp, numba.intp), generate

    return intrinsic(multiply)


def _add_up_run(builder: Any, run: int, inputs: Any, first_values: Any, weights: Any) -> dict[tuple[int, int], Any]:
    """The 16-bit sums, by row and half of the panel. They may wrap around on the way, and still end right."""
    lanes: dict[tuple[int, int], Any] = {}
    for row in range(TILE_ROWS):
        lanes |= dict.fromkeys(product([row], HALVES), _repeated(builder, first_values, row, SHORTS))
    vectors = builder.bitcast(weights, BYTES.as_pointer())
    for word in range(run):
        halves = [builder.load(builder.gep(vectors, [INT(word * len(HALVES) + half)]), align=4) for half in HALVES]
        for row in range(TILE_ROWS):
            values = _repeated(builder, inputs, word * TILE_ROWS + row, BYTES)
            for half in HALVES:
                pairs = call_intrinsic(builder, "llvm.x86.avx2.pmadd.ub.sw", SHORTS, halves[half], values)
                lanes[row, half] = _added(builder, lanes[row, half], pairs)
    return lanes


def _added(builder: Any, total: Any, term: Any) -> Any:
    """An empty instruction holds the sum in its place. LLVM would reorder the sums, and run out of registers."""
    return builder.asm(ir.FunctionType(total.type, [total.type]), "", "=x,0", [builder.add(total, term)], True)


def _repeated(builder: Any, words: Any, place: int, kind: Any) -> Any:
    vector = builder.insert_element(INTS(None), builder.load(builder.gep(words, [INT(place)])), INT(0))
    return builder.bitcast(builder.shuffle_vector(vector, vector, INTS(None)), kind)
