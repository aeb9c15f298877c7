"""Keys and values kept while decoding.

Each is written once and never moved. A hypothesis is a list of the slots that it attends to, so beams share
their sentence and their common past, and reordering or dropping them copies only those lists.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from sightword.runtime.kernels import Floats, Integers, compiled, dot_product, exp, prefetch, rows_of

NO_SLOT = -1


def slot_type(weight: Tensor) -> torch.dtype:
    """For a network with this embedding. Attention waits for memory, so all but fp32 keep their keys in bf16."""
    return torch.float32 if weight.dtype == torch.float32 else torch.bfloat16


class Lookup:
    """Which slots each row attends to at this step; the same for every layer."""

    def __init__(self, heads: int) -> None:
        self.heads = heads

    def point(self, slots: Tensor, bias: Tensor | None = None, new_slots: Tensor | None = None) -> None:
        """`slots` is [rows, length], padded with `NO_SLOT`. `bias`, [rows, length, heads], adds to the scores.

        `new_slots` [rows] are where the rows' own keys and values go.
        """
        self.slots, self.new_slots = slots, new_slots
        self.bias = torch.zeros(1, slots.shape[1], self.heads, device=slots.device) if bias is None else bias
        self.bias = self.bias.float().contiguous()

    def attend(self, query: Tensor, table: Tensor, scale: float) -> Tensor:
        """`table` holds a key and a value in each row. [rows, heads * head_width] in, and out in float32."""
        if not table.is_cpu:
            return self.attend_by_gathering(query, table, scale)
        is_half = table.dtype == torch.bfloat16
        attend = _attention_loop(query.shape[1] // self.heads, is_half)
        stored = table.view(torch.uint16 if is_half else torch.uint32).numpy()
        return torch.from_numpy(attend(rows_of(query), stored, self.slots.numpy(), self.bias.numpy(), scale))

    def attend_by_gathering(self, query: Tensor, table: Tensor, scale: float) -> Tensor:
        keys, values = table[self.slots.clamp(min=0)].float().unflatten(2, (2, self.heads, -1)).unbind(2)
        scores = scale * (keys * query.unflatten(1, (1, self.heads, -1))).sum(-1) + self.bias
        weights = scores.masked_fill_(self.slots[..., None] == NO_SLOT, -torch.inf).softmax(1)
        return (weights[..., None] * values).sum(1).flatten(1)


@cache
def _attention_loop(head_width: int, is_half: bool) -> Callable[..., Floats]:
    """One for each width, since a loop whose length is known becomes a few vector instructions."""
    shift = 16 if is_half else 0  # NumPy has no bf16, which is the upper half of a float32.
    dot, line = dot_product(head_width, shift), 32 if is_half else 16  # items in a cache line

    def attend(query: Floats, table: np.ndarray, slots: Integers, bias: Floats, scale: float) -> Floats:
        length, heads = bias.shape[1:]
        queries, pairs = query.reshape(-1, heads, head_width), table.reshape(-1, 2, heads, head_width)
        mixed, weights = np.zeros(queries.shape, np.float32), np.empty((length, heads), np.float32)
        highest, totals, flat = np.empty(heads, np.float32), np.empty(heads, np.float32), weights.reshape(-1)
        for row in range(len(queries)):
            count, own_bias = length, bias[row % len(bias)]
            while slots[row, count - 1] == NO_SLOT:
                count -= 1
            for head in range(heads):
                highest[head], totals[head] = -np.inf, 0
            for place in range(count):
                slot = slots[row, place]
                # Slots lie anywhere, so the processor cannot foresee them.
                coming = slots[row, place + 1] if place + 1 < count else slots[min(row + 1, len(slots) - 1), 0]
                for head in range(heads):
                    for column in range(0, head_width, line):
                        prefetch(table, (coming * 2 * heads + head) * head_width + column)
                        prefetch(table, ((coming * 2 + 1) * heads + head) * head_width + column)
                    score = dot(query, (row * heads + head) * head_width, table, (slot * 2 * heads + head) * head_width)
                    weights[place, head] = score * np.float32(scale) + own_bias[place, head]
                    highest[head] = max(highest[head], weights[place, head])
            for place in range(count):
                for head in range(heads):
                    weights[place, head] -= highest[head]
            for index in range(count * heads):
                flat[index] = exp(flat[index])
            for place in range(count):
                for head in range(heads):
                    totals[head] += weights[place, head]
            for place in range(count):
                slot = slots[row, place]
                for head in range(heads):
                    weight = weights[place, head] / totals[head]
                    for column in range(head_width):
                        value = np.uint32(pairs[slot, 1, head, column] << shift).view(np.float32)
                        mixed[row, head, column] += weight * value
        return mixed.reshape(query.shape)

    # The name tells one width's loop from another's, in the cache and among the compiled symbols.
    attend.__qualname__ = f"attend_{head_width}_{shift}"
    return compiled(attend)


def store(key_value: Tensor, table: Tensor, slots: Tensor) -> None:
    if table.is_cpu and table.dtype is torch.bfloat16:
        _store_as_bf16(rows_of(key_value).view(np.uint32), table.view(torch.uint16).numpy(), slots.numpy())
    else:
        table.index_copy_(0, slots, key_value.to(table.dtype))


@compiled
def _store_as_bf16(floats: np.ndarray, table: np.ndarray, slots: Integers) -> None:
    """Rounded to the nearest, and a tie to the even one, as PyTorch does in a pass of its own."""
    for row in range(len(floats)):
        slot = slots[row]
        for column in range(floats.shape[1]):
            bits = floats[row, column]
            table[slot, column] = np.uint32(bits + 0x7FFF + ((bits >> 16) & 1)) >> 16


class KVCache(NamedTuple):
    """One attention layer's keys and values: `table` is [slots, 2 * heads * head_width]."""

    table: Tensor
    lookup: Lookup

    def append(self, key_value: Tensor) -> None:
        assert self.lookup.new_slots is not None
        store(key_value, self.table, self.lookup.new_slots)

    def attend(self, query: Tensor, scale: float) -> Tensor:
        """[rows, heads * head_width] in and out."""
        return self.lookup.attend(query, self.table, scale).to(query.dtype)
