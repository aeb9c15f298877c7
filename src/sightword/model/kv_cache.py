"""Keys and values kept while decoding.

Each is written once and never moved. A hypothesis is a list of the slots that it attends to, so beams share
their sentence and their common past, and reordering or dropping them copies only those lists.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
import torch
from torch import Tensor

from sightword.runtime.kernels import Floats, Integers, compiled, dot_product, exp, rows_of

NO_SLOT = -1


def slot_type(weight: Tensor) -> torch.dtype:
    """For a network with this embedding. Attention waits for memory, so all but fp32 keep their keys in bf16."""
    return torch.float32 if weight.dtype == torch.float32 else torch.bfloat16


def packed_slots(present: Tensor) -> Tensor:
    """[sentences, length] -> the place of each token among those `present`, or `NO_SLOT`."""
    return (present.flatten().cumsum(0) - 1).view_as(present).masked_fill_(~present, NO_SLOT)


class Lookup:
    """Which slots each row attends to at this step; the same for every layer."""

    def __init__(self, heads: int) -> None:
        self.heads = heads

    def point(self, slots: Tensor, bias: Tensor | None) -> None:
        """`slots` is [rows, length], padded with `NO_SLOT`. `bias`, [rows or 1, heads, length], adds to the scores."""
        self.slots = slots
        self.bias = torch.zeros(1, self.heads, slots.shape[1], device=slots.device) if bias is None else bias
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
        scores = scale * (keys * query.unflatten(1, (1, self.heads, -1))).sum(-1) + self.bias.mT
        weights = scores.masked_fill_(self.slots[..., None] == NO_SLOT, -torch.inf).softmax(1)
        return (weights[..., None] * values).sum(1).flatten(1)


@cache
def _attention_loop(head_width: int, is_half: bool) -> Callable[..., Floats]:
    """One for each width, since a loop whose length is known becomes a few vector instructions."""
    shift = 16 if is_half else 0  # NumPy has no bf16, which is the upper half of a float32.
    dot = dot_product(head_width, shift)

    def attend(query: Floats, table: np.ndarray, slots: Integers, bias: Floats, scale: float) -> Floats:
        heads, length = bias.shape[1:]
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
                for head in range(heads):
                    score = dot(query, (row * heads + head) * head_width, table, (slot * 2 * heads + head) * head_width)
                    weights[place, head] = score * np.float32(scale) + own_bias[head, place]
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


class KVCache:
    """One attention layer's keys and values: `slots` is [slots, 2 * heads * head_width]."""

    def __init__(self, slots: Tensor, lookup: Lookup) -> None:
        self.slots = slots
        self.lookup = lookup
        self.used = 0

    def append(self, key_value: Tensor) -> None:
        end = self.used + len(key_value)
        if end > len(self.slots):
            grown = self.slots.new_empty(2 * end, self.slots.shape[1])
            grown[: self.used] = self.slots[: self.used]
            self.slots = grown
        self.slots[self.used : end] = key_value
        self.used = end

    def attend(self, query: Tensor, scale: float) -> Tensor:
        """[rows, heads * head_width] in and out."""
        return self.lookup.attend(query, self.slots, scale).to(query.dtype)
