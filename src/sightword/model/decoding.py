"""Running the decoder one token at a time, for any number of hypotheses of sentences that come and go."""

import torch
from torch import Tensor
from torch.nn import functional

from sightword.model.kv_cache import NO_SLOT, KVCache, Lookup, slot_type, store
from sightword.model.transformer import Transformer
from sightword.runtime.memory import large_empty


class Decoding:
    """It has room for the keys and values of `slots` tokens; outgrowing that costs a copy.

    A slot that no row attends to is used again. On a CPU, one that is never written takes no memory.
    """

    def __init__(self, network: Transformer, slots: int) -> None:
        self.network, self.device = network, network.embedding.weight.device
        self.past_lookup, self.source_lookup = Lookup(network.config.heads), Lookup(network.config.heads)
        self.tables, self.slots_reached = self._empty_tables(slots), 0
        # [rows, length], padded with `NO_SLOT`
        self.source_slots = self.past_slots = torch.empty(0, 0, dtype=torch.int64, device=self.device)

    def add(self, memory: Tensor, padding: Tensor) -> range:
        """The new rows, one for each sentence of `memory` [sentences, length, width], for a step to continue."""
        present = padding[:, 0, 0] == 0
        memory = memory[present]
        new = self._free_slots(len(memory))
        for layer, table in zip(self.network.decoder.layers, self.tables, strict=True):
            store(layer.get_submodule("cross_attention.block.key_value")(memory), table, new)
        sources = torch.full(present.shape, NO_SLOT, device=self.device).masked_scatter_(present, new)
        self.source_slots = _stacked(self.source_slots, sources)
        self.past_slots = _stacked(self.past_slots, sources[:, :0])
        return range(len(self.source_slots) - len(sources), len(self.source_slots))

    def step(self, tokens: Tensor, parents: Tensor) -> Tensor:
        """Logits [rows, vocabulary_size] of what follows `tokens`, each of which continues row `parents[i]`."""
        network = self.network
        self.source_slots, self.past_slots = _trimmed(self.source_slots[parents]), _trimmed(self.past_slots[parents])
        positions, new = (self.past_slots != NO_SLOT).sum(1, keepdim=True), self._free_slots(len(tokens))
        self.past_slots = functional.pad(self.past_slots, (0, 1), value=NO_SLOT).scatter_(1, positions, new[:, None])
        self.past_lookup.point(self.past_slots, self._position_bias(positions), new)
        self.source_lookup.point(self.source_slots)

        states = network.embed(tokens[:, None], positions)[:, 0]
        for layer, table in zip(network.decoder.layers, self.tables, strict=True):
            states = layer(states, KVCache(table, self.past_lookup), KVCache(table, self.source_lookup))
        return network.logits(network.scale_output(network.decoder.norm(states)))

    def _free_slots(self, count: int) -> Tensor:
        """The lowest, so that the memory in use stays small."""
        is_free = torch.ones(self.slots_reached + count + 1, dtype=torch.bool, device=self.device)
        is_free[self.source_slots] = is_free[self.past_slots] = False  # `NO_SLOT` is the spare one at the end.
        free = is_free.nonzero()[:count, 0]
        self.slots_reached = max(self.slots_reached, int(free[-1]) + 1)
        if self.slots_reached > self.tables.shape[1]:
            self.tables, full = self._empty_tables(2 * self.slots_reached), self.tables
            self.tables[:, : full.shape[1]] = full
        return free

    def _empty_tables(self, slots: int) -> Tensor:
        """One block, which returns to the system when it is freed."""
        config = self.network.config
        shape = (config.decoder_layers, slots, 2 * config.attention_width)
        return large_empty(shape, slot_type(self.network.embedding.weight), self.device)

    def _position_bias(self, positions: Tensor) -> Tensor | None:
        """[rows, 1] -> [rows, length, heads]"""
        relative, length = self.network.decoder.positions, self.past_slots.shape[1]
        if relative is None:
            return None
        of_last = relative(length, length - 1)[0, :, 0].T
        places = torch.arange(length, device=self.device) + (length - 1 - positions)
        return functional.embedding(places.clamp_(max=length - 1), of_last.contiguous())


def _stacked(upper: Tensor, lower: Tensor) -> Tensor:
    slots = upper.new_full((len(upper) + len(lower), max(upper.shape[1], lower.shape[1])), NO_SLOT)
    slots[: len(upper), : upper.shape[1]], slots[len(upper) :, : lower.shape[1]] = upper, lower
    return slots


def _trimmed(slots: Tensor) -> Tensor:
    return slots[:, : int((slots != NO_SLOT).any(0).sum())].contiguous()
