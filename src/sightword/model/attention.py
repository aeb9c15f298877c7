"""Multi-head attention. A `bias` is added to the scores and broadcasts to [batch, heads, queries, keys]."""

from torch import Tensor, nn
from torch.nn import functional

from sightword.model.config import ModelConfig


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
        mixed = functional.scaled_dot_product_attention(query, key, value, bias, scale=self.scale)
        return self.output(mixed.transpose(1, 2).flatten(2))


class SelfAttention(Attention):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        self.query_key_value = nn.Linear(config.width, 3 * config.attention_width, config.biases)

    def forward(self, states: Tensor, bias: Tensor) -> Tensor:
        query, key, value = self.split(self.query_key_value(states))
        return self.attend(query, key, value, bias)


class CrossAttention(Attention):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        self.query = nn.Linear(config.width, config.attention_width, config.biases)
        self.key_value = nn.Linear(config.width, 2 * config.attention_width, config.biases)

    def forward(self, states: Tensor, memory: Tensor, bias: Tensor) -> Tensor:
        (query,) = self.split(self.query(states))
        key, value = self.split(self.key_value(memory))
        return self.attend(query, key, value, bias)
