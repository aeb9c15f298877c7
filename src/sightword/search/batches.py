"""Sorting sentences into batches, and encoding a batch."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby

import torch
from torch import Tensor
from torch.nn import functional

from sightword.model.layers import blocking_bias
from sightword.model.transformer import Transformer

# A softmax over fewer values than fill one vector register sums them in another order.
SHORTEST_MEMORY = 16
ENCODED_TOKENS = {"cpu": 512, "cuda": 2**17}


def device_of(network: Transformer) -> torch.device:
    return network.embedding.weight.device


def sorted_batches(sizes: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Positions in `sizes`, largest first, in batches that stay within `budget` when padded."""
    order = sorted(range(len(sizes)), key=lambda position: -sizes[position])
    start = 0
    while start < len(order):
        count = max(1, budget // sizes[order[start]])
        yield order[start : start + count]
        start += count


def even_batches(sizes: Sequence[int], budget: int, workers: int) -> list[list[int]]:
    """Like `sorted_batches`, but as large as one another and a multiple of `workers`, so that none waits."""
    count = -(-len(list(sorted_batches(sizes, budget))) // workers) * workers
    budgets = range(budget, 0, -max(1, budget // 256))[::-1]
    smallest = bisect_left(budgets, True, key=lambda tried: len(list(sorted_batches(sizes, tried))) <= count)
    return list(sorted_batches(sizes, budgets[smallest]))


def encode_batch(
    network: Transformer, sources: Sequence[list[int]], features: Sequence[Tensor | None]
) -> tuple[Tensor, Tensor]:
    """The memory [sentences, length, width] and the bias that hides its padding.

    Sentences of one length are encoded together. Padding would change the rounding, int8 would magnify the
    change, and a sentence's translation would depend on its neighbours.
    """
    device = device_of(network)
    lengths = [len(source) for source in sources]
    longest = max(*lengths, SHORTEST_MEMORY)
    parts = []
    for length, rows in _equal_lengths(lengths, ENCODED_TOKENS[device.type]):
        states, _ = network.encode(torch.tensor([sources[row] for row in rows], device=device))
        states = _fuse(network, states, [features[row] for row in rows])
        parts.append(functional.pad(states, (0, 0, 0, longest - length)))
    memory = torch.cat(parts)
    blocked = torch.arange(longest, device=device) >= torch.tensor(lengths, device=device)[:, None]
    return memory, blocking_bias(blocked, memory.dtype)[:, None, None]


def _equal_lengths(lengths: list[int], most_tokens: int) -> Iterator[tuple[int, list[int]]]:
    for length, group in groupby(range(len(lengths)), key=lengths.__getitem__):
        rows, count = list(group), max(1, most_tokens // length)
        for start in range(0, len(rows), count):
            yield length, rows[start : start + count]


def _fuse(network: Transformer, states: Tensor, features: Sequence[Tensor | None]) -> Tensor:
    pictures = {row: picture for row, picture in enumerate(features) if picture is not None}
    if pictures and network.fusion is not None:
        rows = list(pictures)
        stacked = torch.stack(list(pictures.values())).to(states.device)
        present = torch.ones(len(rows), dtype=torch.bool, device=states.device)
        states[rows] = network.fuse(states[rows], stacked, present).to(states.dtype)
    return states
