"""Encoder and decoder layers, and a stack of them."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional

from sightword.model.attention import CrossAttention, SelfAttention
from sightword.model.config import ModelConfig
from sightword.model.dropout import Dropout
from sightword.model.kv_cache import KVCache
from sightword.model.positions import RelativePositions

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": functional.relu,
    "gelu": functional.gelu,
    "swish": functional.silu,
    "gelu_tanh": partial(functional.gelu, approximate="tanh"),
}


def make_norm(config: ModelConfig) -> nn.Module:
    return (nn.RMSNorm if config.norm == "rms" else nn.LayerNorm)(config.width, config.norm_epsilon)


class FeedForward(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.expand = nn.Linear(config.width, config.feed_forward * (1 + config.gated), config.biases)
        self.gated = config.gated
        self.activation = ACTIVATIONS[config.activation]
        self.output = nn.Linear(config.feed_forward, config.width, config.biases)

    def forward(self, states: Tensor) -> Tensor:
        if self.gated:
            gate, values = self.expand(states).chunk(2, dim=-1)
            return self.output(self.activation(gate) * values)
        return self.output(self.activation(self.expand(states)))


class Residual(nn.Module):
    """A block with its skip connection, dropout and norm."""

    def __init__(self, config: ModelConfig, block: nn.Module) -> None:
        super().__init__()
        self.block = block
        self.norm = make_norm(config)
        self.dropout = Dropout()
        self.pre_norm = config.pre_norm

    def forward(self, states: Tensor, *context: Tensor | KVCache) -> Tensor:
        change = self.block(self.norm(states) if self.pre_norm else states, *context)
        states = states + (self.dropout(change) if self.training else change)
        return states if self.pre_norm else self.norm(states)


class Layer(nn.Module):
    def __init__(self, config: ModelConfig, decoder: bool) -> None:
        super().__init__()
        self.attention = Residual(config, SelfAttention(config))
        self.cross_attention = Residual(config, CrossAttention(config)) if decoder else None
        self.feed_forward = Residual(config, FeedForward(config))

    def forward(self, states: Tensor, bias: Tensor | KVCache, *memory_and_bias: Tensor | KVCache) -> Tensor:
        """While decoding, the cached keys and values take the place of the biases and the memory."""
        states = self.attention(states, bias)
        if self.cross_attention is not None:
            states = self.cross_attention(states, *memory_and_bias)
        return self.feed_forward(states)


class Stack(nn.Module):
    def __init__(self, config: ModelConfig, decoder: bool) -> None:
        super().__init__()
        depth = config.decoder_layers if decoder else config.encoder_layers
        self.layers = nn.ModuleList(Layer(config, decoder) for _ in range(depth))
        self.positions = RelativePositions(config, decoder) if config.positions == "relative" else None
        self.norm = make_norm(config) if config.pre_norm else nn.Identity()

    def forward(self, states: Tensor, bias: Tensor, *memory_and_bias: Tensor) -> Tensor:
        """[batch, length, width] in and out."""
        if self.positions is not None:
            bias = bias + self.positions(states.shape[1])
        for layer in self.layers:
            states = layer(states, bias, *memory_and_bias)
        return self.norm(states)


def blocking_bias(blocked: Tensor, dtype: torch.dtype) -> Tensor:
    """An attention bias that hides the keys where `blocked` is true."""
    return torch.zeros_like(blocked, dtype=dtype).masked_fill_(blocked, -torch.inf)
