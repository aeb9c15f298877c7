"""Keys and values kept while decoding.

Each is written once and never moved. A hypothesis is a list of the slots that it attends to, so beams share
their sentence and their common past, and reordering or dropping them copies only those lists.
"""

import warnings

import torch
from torch import Tensor
from torch.nn import functional

# PyTorch remarks once in each process that sparse tensors are in beta. Let that once be here.
with warnings.catch_warnings(action="ignore"):
    torch.sparse_csr_tensor([0], [], [], (0, 0))


class Lookup:
    """Which slots each row attends to at this step; the same for every layer."""

    def __init__(self, heads: int) -> None:
        self.heads = heads

    def point(self, slots: Tensor, bias: Tensor) -> None:
        """`slots` is [rows, length]; `bias` is added to the scores and broadcasts to [rows, heads, length]."""
        heads = torch.arange(self.heads, device=slots.device)[:, None]
        keys = slots[:, None] * (2 * self.heads) + heads
        self.bias = bias.float().expand_as(keys).flatten(0, 1).contiguous()  # [rows * heads, length]
        self.keys = keys.flatten()
        self.values = self.keys + self.heads
        self.bounds = torch.arange(0, len(self.keys) + 1, slots.shape[1], device=slots.device)
        self._pattern: Tensor | None = None

    def scores(self, query: Tensor, table: Tensor, scale: float) -> Tensor:
        """[rows * heads, head_width] -> [rows * heads, length]"""
        if table.is_cuda:
            keys = table[self.keys].view(*self.bias.shape, -1)
            return self.bias + scale * (keys * query[:, None]).sum(dim=-1)
        # A sampled product reads the keys where they lie, and is several times faster than many tiny ones.
        if self._pattern is None:
            shape = (len(query), len(table))
            bias = self.bias.flatten()
            self._pattern = torch.sparse_csr_tensor(self.bounds, self.keys, bias, shape, check_invariants=False)
        return torch.sparse.sampled_addmm(self._pattern, query, table.T, alpha=scale).values().view_as(self.bias)


class Remembered:
    """One attention layer's keys and values: `slots` is float32 [slots, 2 * heads * head_width]."""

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
        lookup = self.lookup
        head_width = query.shape[1] // lookup.heads
        table = self.slots.view(-1, head_width)
        weights = lookup.scores(query.reshape(-1, head_width).float(), table, scale).softmax(dim=-1)
        mixed = functional.embedding_bag(
            lookup.values,
            table,
            lookup.bounds,
            mode="sum",
            per_sample_weights=weights.flatten(),
            include_last_offset=True,
        )
        return mixed.view_as(query).to(query.dtype)
