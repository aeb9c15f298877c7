"""One vision transformer for MAE, ViT and the picture side of SigLIP, and reading their checkpoints."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from sightword.runtime.int8 import convert_to_int8

TensorReader = Callable[[str], Tensor]


@dataclass(frozen=True)
class VitShape:
    """Fields and defaults are those of a transformers config.json, which omits defaults for SigLIP."""

    is_siglip: bool
    hidden_size: int = 768
    intermediate_size: int = 3072
    num_attention_heads: int = 12
    num_hidden_layers: int = 12
    image_size: int = 224
    patch_size: int = 16
    layer_norm_eps: float = 1e-6

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "VitShape":
        settings = config.get("vision_config", config)
        known = {key: value for key, value in settings.items() if key in cls.__dataclass_fields__}
        return cls(is_siglip=config["model_type"] == "siglip", **known)


def _attend(queries: Tensor, keys: Tensor, values: Tensor, heads: int) -> Tensor:
    """[pictures, queries, width] over [pictures, patches, width] -> [pictures, queries, width]"""
    split = (part.unflatten(-1, (heads, -1)).transpose(1, 2) for part in (queries, keys, values))
    return functional.scaled_dot_product_attention(*split).transpose(1, 2).flatten(2)


def _attend_in_bf16(queries: Tensor, keys: Tensor, values: Tensor, heads: int) -> Tensor:
    """The same. Over so few patches, a CPU's plain bf16 products take half the time of its fused kernel."""
    queries, keys, values = (
        part.unflatten(-1, (heads, -1)).transpose(1, 2).to(torch.bfloat16, memory_format=torch.contiguous_format)
        for part in (queries, keys, values)
    )
    weights = (queries.mul_(queries.shape[-1] ** -0.5) @ keys.mT).softmax(-1)
    return (weights @ values).transpose(1, 2).to(torch.float32, memory_format=torch.contiguous_format).flatten(2)


class FeedForward(nn.Module):
    def __init__(self, shape: VitShape) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(shape.hidden_size, shape.layer_norm_eps)
        self.up = nn.Linear(shape.hidden_size, shape.intermediate_size)
        self.down = nn.Linear(shape.intermediate_size, shape.hidden_size)
        self.approximation = "tanh" if shape.is_siglip else "none"

    def forward(self, states: Tensor) -> Tensor:
        hidden = torch.ops.aten.gelu_(self.up(self.norm(states)), approximate=self.approximation)
        return self.down(hidden).add_(states)


class Block(nn.Module):
    def __init__(self, shape: VitShape) -> None:
        super().__init__()
        self.heads = shape.num_attention_heads
        self.attend = _attend
        self.norm = nn.LayerNorm(shape.hidden_size, shape.layer_norm_eps)
        self.query_key_value = nn.Linear(shape.hidden_size, 3 * shape.hidden_size)
        self.output = nn.Linear(shape.hidden_size, shape.hidden_size)
        self.feed_forward = FeedForward(shape)

    def forward(self, states: Tensor) -> Tensor:
        queries, keys, values = self.query_key_value(self.norm(states)).chunk(3, -1)
        return self.feed_forward(self.output(self.attend(queries, keys, values, self.heads)).add_(states))


class AttentionPool(nn.Module):
    """SigLIP's head: one learned query reads all the patches."""

    def __init__(self, shape: VitShape) -> None:
        super().__init__()
        self.heads = shape.num_attention_heads
        self.query = nn.Parameter(torch.empty(1, 1, shape.hidden_size))
        self.key_value = nn.Linear(shape.hidden_size, 2 * shape.hidden_size)
        self.output = nn.Linear(shape.hidden_size, shape.hidden_size)
        self.feed_forward = FeedForward(shape)

    def forward(self, patches: Tensor) -> Tensor:
        keys, values = self.key_value(patches).chunk(2, -1)
        queries = self.query.expand(len(patches), -1, -1)
        return self.feed_forward(self.output(_attend(queries, keys, values, self.heads)))


def regions_of(patches: Tensor, grid: int) -> list[Tensor]:
    """[pictures, side, side, width] -> grid * grid of [pictures, patches, width], row by row.

    Neighbours overlap by half. The middle of an odd grid is the whole picture.
    """
    edges = [round(patches.shape[1] * step / (grid + 1)) for step in range(grid + 2)]
    spans = [slice(start, stop) for start, stop in zip(edges, edges[2:], strict=False)]
    regions = [patches[:, rows, columns] for rows in spans for columns in spans]
    if grid % 2:
        regions[len(regions) // 2] = patches
    return [region.flatten(1, 2) for region in regions]


class VisionTransformer(nn.Module):
    """SigLIP's head reads each region of a `grid`, which puts all of them in the space of its texts."""

    def __init__(self, shape: VitShape, grid: int = 1) -> None:
        super().__init__()
        self.grid = grid
        self.patch_size = shape.patch_size
        self.side = shape.image_size // shape.patch_size
        self.class_tokens = 0 if shape.is_siglip else 1
        self.embed = nn.Linear(3 * shape.patch_size**2, shape.hidden_size)
        # The class token is added into its position's vector.
        self.positions = nn.Parameter(torch.empty(self.class_tokens + self.side**2, shape.hidden_size))
        self.blocks = nn.Sequential(*(Block(shape) for _ in range(shape.num_hidden_layers)))
        self.norm = nn.LayerNorm(shape.hidden_size, shape.layer_norm_eps)
        self.pool = AttentionPool(shape) if shape.is_siglip else None

    def forward(self, pixels: Tensor) -> Tensor:
        """[pictures, 3, size, size] -> [pictures, width, side, side]; SigLIP's side is the grid's."""
        size = self.patch_size
        patches = pixels.unfold(2, size, size).unfold(3, size, size).permute(0, 2, 3, 1, 4, 5)
        states = self.embed(patches.flatten(3).flatten(1, 2).to(self.positions.dtype))
        states = functional.pad(states, (0, 0, self.class_tokens, 0)) + self.positions
        states = self.norm(self.blocks(states))[:, self.class_tokens :].unflatten(1, (self.side, self.side))
        if self.pool:
            pooled = [self.pool(region) for region in regions_of(states, self.grid)]
            states = torch.cat(pooled, dim=1).unflatten(1, (self.grid, self.grid))
        return states.permute(0, 3, 1, 2)

    def use_int8(self, bf16_is_fast: bool) -> None:
        """For a CPU. Residuals and norms stay in float32."""
        convert_to_int8(self)
        for block in self.blocks.children():
            assert isinstance(block, Block)
            block.attend = _attend_in_bf16 if bf16_is_fast else _attend
            # The tanh form is six times slower here, and differs by far less than one step of int8.
            block.feed_forward.approximation = "none"


# Our name for a part of a block, and the parts of a checkpoint that are stacked to make it.
_VIT_BLOCK = {
    "norm": ["layernorm_before"],
    "query_key_value": [f"attention.attention.{part}" for part in ("query", "key", "value")],
    "output": ["attention.output.dense"],
    "feed_forward.norm": ["layernorm_after"],
    "feed_forward.up": ["intermediate.dense"],
    "feed_forward.down": ["output.dense"],
}
_SIGLIP_BLOCK = {
    "norm": ["layer_norm1"],
    "query_key_value": [f"self_attn.{part}_proj" for part in "qkv"],
    "output": ["self_attn.out_proj"],
    "feed_forward.norm": ["layer_norm2"],
    "feed_forward.up": ["mlp.fc1"],
    "feed_forward.down": ["mlp.fc2"],
}
_VIT_ENDS = {"embed": ["embeddings.patch_embeddings.projection"], "norm": ["layernorm"]}
_SIGLIP_ENDS = {
    "embed": ["embeddings.patch_embedding"],
    "norm": ["post_layernorm"],
    "pool.output": ["head.attention.out_proj"],
    "pool.feed_forward.norm": ["head.layernorm"],
    "pool.feed_forward.up": ["head.mlp.fc1"],
    "pool.feed_forward.down": ["head.mlp.fc2"],
}


def vit_weights(shape: VitShape, read: TensorReader) -> dict[str, Tensor]:
    """Our state dict from a transformers checkpoint. Only the picture encoder's tensors are read."""
    if shape.is_siglip:
        root, layers, block, names = "vision_model", "encoder.layers", _SIGLIP_BLOCK, dict(_SIGLIP_ENDS)
        weights = _siglip_extras(shape, read)
    else:
        root, layers, block, names = "vit", "encoder.layer", _VIT_BLOCK, dict(_VIT_ENDS)
        positions = read("vit.embeddings.position_embeddings")[0].clone()
        positions[0] += read("vit.embeddings.cls_token").flatten()
        weights = {"positions": positions}
    for layer in range(shape.num_hidden_layers):
        for ours, parts in block.items():
            names[f"blocks.{layer}.{ours}"] = [f"{layers}.{layer}.{part}" for part in parts]
    for ours, parts in names.items():
        for kind in ("weight", "bias"):
            tensors = [read(f"{root}.{part}.{kind}") for part in parts]
            weights[f"{ours}.{kind}"] = torch.cat(tensors) if len(tensors) > 1 else tensors[0]
    weights["embed.weight"] = weights["embed.weight"].flatten(1)
    return weights


def _siglip_extras(shape: VitShape, read: TensorReader) -> dict[str, Tensor]:
    width = shape.hidden_size
    weight = read("vision_model.head.attention.in_proj_weight")
    bias = read("vision_model.head.attention.in_proj_bias")
    return {
        "positions": read("vision_model.embeddings.position_embedding.weight"),
        "pool.query": functional.linear(read("vision_model.head.probe"), weight[:width], bias[:width]),
        "pool.key_value.weight": weight[width:],
        "pool.key_value.bias": bias[width:],
    }
