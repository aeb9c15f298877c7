"""The two ways a transformer learns where a token stands."""

import math

import torch
from torch import Tensor, nn

from sightword.model.config import ModelConfig


def sinusoids(length: int, width: int, device: torch.device, first: int | Tensor = 0) -> Tensor:
    """[length, width]: all the sines, then all the cosines. A `first` of [batch, 1] gives [batch, length, width]."""
    rates = 10000.0 ** (torch.arange(0, width, 2, device=device, dtype=torch.float64) / -width)
    angles = (torch.arange(length, device=device) + first)[..., None] * rates
    return torch.cat([angles.sin(), angles.cos()], dim=-1).float()


class RelativePositions(nn.Module):
    """T5's attention bias: near distances have a bucket each, far ones share theirs logarithmically."""

    def __init__(self, config: ModelConfig, causal: bool) -> None:
        super().__init__()
        self.table = nn.Embedding(config.relative_buckets, config.heads)
        self.causal = causal
        self.farthest = config.relative_distance

    def forward(self, length: int, first_query: int = 0) -> Tensor:
        """[1, heads, length - first_query, length]"""
        steps = torch.arange(length, device=self.table.weight.device)
        ahead = steps[None] - steps[first_query:, None]
        buckets = self.table.num_embeddings // (1 if self.causal else 2)
        distance = (-ahead).clamp(min=0) if self.causal else ahead.abs()
        exact = buckets // 2
        spread = (distance.clamp(min=1) / exact).log() / math.log(self.farthest / exact)
        shared = (exact + (spread * (buckets - exact)).long()).clamp(max=buckets - 1)
        bucket = torch.where(distance < exact, distance, shared)
        if not self.causal:
            bucket = bucket + (ahead > 0) * buckets
        return self.table(bucket).permute(2, 0, 1)[None]
