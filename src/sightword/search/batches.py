"""Sorting sentences into batches, and encoding a batch."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from sightword.model.kv_cache import NO_SLOT, KVCache, Lookup, slot_type
from sightword.model.layers import blocking_bias
from sightword.model.transformer import Transformer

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


def encode_batch(
    network: Transformer, sources: Sequence[list[int]], features: Sequence[Tensor | None]
) -> tuple[Tensor, Tensor]:
    """The memory [sentences, length, width] and the bias that hides its padding."""
    device, longest = device_of(network), max(map(len, sources))
    tokens = torch.tensor(
        [source + [network.config.pad] * (longest - len(source)) for source in sources], device=device
    )
    present = torch.arange(longest, device=device) < torch.tensor(list(map(len, sources)), device=device)[:, None]
    count = max(1, ENCODED_TOKENS[device.type] // longest)
    parts = zip(tokens.split(count), present.split(count), strict=True)
    memory = torch.cat(
        [_encode_packed(network, *part) if tokens.is_cpu else network.encode(part[0])[0] for part in parts]
    )
    return _fuse(network, memory, features), blocking_bias(~present, memory.dtype)[:, None, None]


def _encode_packed(network: Transformer, tokens: Tensor, present: Tensor) -> Tensor:
    """`network.encode`, on the tokens that are `present` alone.

    Padding would change the rounding, int8 would magnify the change, and a sentence's translation would depend on
    its neighbours.
    """
    encoder, config = network.encoder, network.config
    sentences, places = present.nonzero(as_tuple=True)
    bias = None if encoder.positions is None else encoder.positions(tokens.shape[1])[0].permute(1, 2, 0)[places]
    table = torch.empty(len(places), 2 * config.attention_width, dtype=slot_type(network.embedding.weight))
    lookup, slots = Lookup(config.heads), torch.arange(len(places))
    lookup.point(torch.full(present.shape, NO_SLOT).masked_scatter_(present, slots)[sentences], bias, slots)
    padded = network.embed(tokens)
    states = padded[present]
    for layer in encoder.layers:
        states = layer(states, KVCache(table, lookup))
    return padded.index_put_((sentences, places), encoder.norm(states))


def _fuse(network: Transformer, states: Tensor, features: Sequence[Tensor | None]) -> Tensor:
    pictures = {row: picture for row, picture in enumerate(features) if picture is not None}
    if pictures and network.fusion is not None:
        rows = list(pictures)
        stacked = torch.stack(list(pictures.values())).to(states.device)
        present = torch.ones(len(rows), dtype=torch.bool, device=states.device)
        states[rows] = network.fuse(states[rows], stacked, present).to(states.dtype)
    return states
