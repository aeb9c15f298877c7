"""Running the decoder one token at a time, for any number of hypotheses of each sentence."""

import torch
from torch import Tensor

from sightword.model.kv_cache import KVCache, Lookup, packed_slots, slot_type
from sightword.model.transformer import Transformer
from sightword.runtime.memory import large_empty

# Slots for each source token. On a CPU, what is never written takes no memory; outgrowing it costs a copy.
PAST_SLOTS = 4


class Decoding:
    """Starts with one row for each sentence of `memory` [sentences, length, width].

    `buffer` is that of a decoding which has ended. Using it again spares the page faults of new memory.
    """

    def __init__(self, network: Transformer, memory: Tensor, padding: Tensor, buffer: Tensor | None) -> None:
        self.network = network
        self.past_lookup, self.source_lookup = Lookup(network.config.heads), Lookup(network.config.heads)
        self.layers = []
        present = padding[:, 0, 0] == 0
        memory = memory[present]
        if buffer is None or buffer.shape[1] < len(memory) * PAST_SLOTS:
            # One block, which returns to the system when it is freed.
            config, count = network.config, len(memory) * (1 + PAST_SLOTS)
            shape = (config.decoder_layers, count, 2 * config.attention_width)
            buffer = large_empty(shape, slot_type(network.embedding.weight), memory.device)
        self.buffer = buffer
        for layer, slots in zip(network.decoder.layers, buffer, strict=True):
            source = KVCache(slots[: len(memory)], self.source_lookup)
            source.append(layer.get_submodule("cross_attention.block.key_value")(memory))
            self.layers.append((layer, KVCache(slots[source.used :], self.past_lookup), source))
        self.source_slots = packed_slots(present)
        self.past_slots = self.source_slots[:, :0]
        self.slots_used = 0

    def step(self, tokens: Tensor, parents: Tensor) -> Tensor:
        """Logits [rows, vocabulary_size] of what follows `tokens`, each of which continues row `parents[i]`."""
        network, position = self.network, self.past_slots.shape[1]
        new_slots = torch.arange(self.slots_used, self.slots_used + len(tokens), device=tokens.device)
        self.slots_used += len(tokens)
        self.past_slots = torch.cat([self.past_slots[parents], new_slots[:, None]], dim=1)
        self.source_slots = self.source_slots[parents]
        self.past_lookup.point(self.past_slots, self._position_bias(position))
        self.source_lookup.point(self.source_slots, None)

        states = network.embed(tokens[:, None], position)[:, 0]
        for layer, past, source in self.layers:
            states = layer(states, past, source)
        return network.logits(network.scale_output(network.decoder.norm(states)))

    def _position_bias(self, position: int) -> Tensor | None:
        relative = self.network.decoder.positions
        return None if relative is None else relative(position + 1, position)[:, :, 0]
