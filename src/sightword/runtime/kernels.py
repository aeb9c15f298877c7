"""Loops that Numba compiles for the CPU, where PyTorch would need many passes or many small calls.

They give the same bits whatever the width of the processor's vectors. Quantising magnifies a difference in the last
bit, layer by layer, until it can change a word.
"""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numba
import numpy as np
import torch
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray
from torch import Tensor

from sightword.runtime.loop_cache import LoopCache

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]
Integers = NDArray[np.int64]


def compiled(loop: Callable[..., Any], any_order: bool = False, helpers: str = __file__) -> Callable[..., Any]:
    """Compiled at its first call and kept in the cache. It runs without the interpreter's lock.

    `any_order` lets sums be reordered, and so vectorised. Infinities always keep their meaning. `helpers` is the
    one other file whose code the loop holds.
    """
    freedoms = {"nsz", "nnan", "reassoc", "contract"} if any_order else {"nsz", "nnan"}
    dispatcher: Any = numba.njit(loop, nogil=True, fastmath=freedoms, error_model="numpy")
    dispatcher._cache = LoopCache(loop, helpers)
    return dispatcher


def rows_of(tensor: Tensor) -> Floats:
    """[..., width] -> float32 [rows, width], sharing the tensor's memory if it can."""
    values = (tensor if tensor.dtype is torch.float32 else tensor.float()).numpy(force=True)
    return np.ascontiguousarray(values).reshape(-1, values.shape[-1])


@partial(compiled, any_order=True)
def sum_and_squares(values: Floats) -> tuple[float, float]:
    """In float64, where the order of the terms does not reach float32's last bit."""
    total = squares = 0.0
    for index in range(len(values)):
        value = np.float64(values[index])
        total += value
        squares += value * value
    return total, squares


def dot_product(width: int, shift: int) -> Callable[..., np.float32]:
    """For compiled loops: `dot(floats, start, bits, start)` over `width` items of two contiguous arrays.

    The integers of `bits`, moved up by `shift`, are float32s. The products are added half to half, a fixed order
    that is as quick as any.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def load(place: int) -> Any:
            kind = signature.args[place]
            data = context.make_array(kind)(context, builder, arguments[place]).data
            vector = ir.VectorType(context.get_data_type(kind.dtype), width)
            address = builder.bitcast(builder.gep(data, [arguments[place + 1]]), vector.as_pointer())
            return builder.load(address, align=kind.dtype.bitwidth // 8)

        def constant(items: Any) -> Any:
            return ir.Constant(ir.VectorType(ir.IntType(32), len(items)), list(items))

        shifts, floats = constant([shift] * width), load(0)
        bits = builder.shl(builder.zext(load(2), shifts.type), shifts)
        terms = builder.fmul(floats, builder.bitcast(bits, floats.type))
        while (count := terms.type.count) % 2 == 0:
            halves = range(count // 2), range(count // 2, count)
            terms = builder.fadd(*(builder.shuffle_vector(terms, terms, constant(half)) for half in halves))
        return reduce(builder.fadd, (builder.extract_element(terms, ir.IntType(32)(at)) for at in range(count)))

    def dot(typing: Any, floats: Any, floats_start: Any, bits: Any, bits_start: Any) -> Any:
        return numba.float32(floats, numba.intp, bits, numba.intp), generate

    return intrinsic(dot)


def call_intrinsic(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def emit_prefetch(builder: Any, address: Any) -> None:
    """For reading, into the second-level cache. An address beyond the array does no harm."""
    settings = map(ir.IntType(32), (0, 2, 1))
    call_intrinsic(builder, "llvm.prefetch.p0", ir.VoidType(), builder.bitcast(address, cgutils.voidptr_t), *settings)


def _prefetch(typing: Any, array: Any, place: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        emit_prefetch(
            builder, builder.gep(context.make_array(array)(context, builder, arguments[0]).data, [arguments[1]])
        )

    return numba.void(array, numba.intp), generate


# For compiled loops: `prefetch(array, place)`, of a contiguous array's item that will soon be read.
prefetch: Any = intrinsic(_prefetch)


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
