"""Multi-head attention. A `bias` is added to the scores and broadcasts to [batch, heads, queries, keys]."""

from contextlib import AbstractContextManager, nullcontext

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from sightword.model.config import ModelConfig
from sightword.model.kv_cache import KVCache


def attention_kernels(device: torch.device) -> AbstractContextManager[object]:
    """cuDNN's attention builds a plan for each new shape, which takes longer than a hundred steps."""
    others = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
    return sdpa_kernel(others) if device.type == "cuda" else nullcontext()


class Attention(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.heads = config.heads
        self.head_width = config.attention_width // config.heads
        self.scale = self.head_width**-0.5 if config.scale_attention else 1.0
        self.output = nn.Linear(config.attention_width, config.width, config.biases)

    def split(self, projected: Tensor) -> tuple[Tensor, ...]:
        """[batch, length, parts * heads * head_width] -> parts of [batch, heads, length, head_width]"""
        parts = projected.unflatten(-1, (-1, self.heads, self.head_width)).unbind(2)
        return tuple(part.transpose(1, 2) for part in parts)

    def attend(self, query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
        if query.requires_grad and query.is_cpu:
            # On short bf16 sentences, the fused kernel's backward pass takes six times as long as this one.
            # With the keys first, the softmax is vectorised over the batch and not along a few words.
            scores = torch.add(bias, query @ key.mT, alpha=self.scale).movedim(-1, 0).contiguous()
            mixed = scores.softmax(0).movedim(0, -1) @ value
        else:
            mixed = functional.scaled_dot_product_attention(query, key, value, bias, scale=self.scale)
        return self.output(mixed.transpose(1, 2).flatten(2))


class SelfAttention(Attention):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        self.query_key_value = nn.Linear(config.width, 3 * config.attention_width, config.biases)

    def forward(self, states: Tensor, bias: Tensor | KVCache) -> Tensor:
        projected = self.query_key_value(states)
        if isinstance(bias, KVCache):
            width = self.heads * self.head_width
            query, key_value = projected.split_with_sizes((width, 2 * width), dim=1)
            bias.append(key_value)
            return self.output(bias.attend(query, self.scale))
        query, key, value = self.split(projected)
        return self.attend(query, key, value, bias)


class CrossAttention(Attention):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        self.query = nn.Linear(config.width, config.attention_width, config.biases)
        self.key_value = nn.Linear(config.width, 2 * config.attention_width, config.biases)

    def forward(self, states: Tensor, memory: Tensor | KVCache, bias: Tensor | None = None) -> Tensor:
        if isinstance(memory, KVCache):
            return self.output(memory.attend(self.query(states), self.scale))
        assert bias is not None
        (query,) = self.split(self.query(states))
        key, value = self.split(self.key_value(memory))
        return self.attend(query, key, value, bias)
