"""The transformer in int8, and the cache that spares a large one its conversion."""

import hashlib
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from sightword.model.config import ModelConfig
from sightword.model.layers import FeedForward
from sightword.model.transformer import Transformer, blank_network
from sightword.runtime.int8 import AnyRowsInt8Linear, Int8Linear, linear_layers, quantise_weight
from sightword.runtime.kernels import Floats, compiled, rows_of
from sightword.runtime.progress import log
from sightword.runtime.storage import cache_folder, replacing

FORMAT = 1


class HalfEmbedding(nn.Module):
    """Embeddings in half the memory, now that they are no longer the output layer."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.weight = weight

    def forward(self, tokens: Tensor) -> Tensor:
        return self.weight[tokens].float()


class QuickNorm(nn.Module):
    """LayerNorm or, without a bias, RMSNorm, in one pass."""

    def __init__(self, weight: Tensor, bias: Tensor | None, epsilon: float) -> None:
        super().__init__()
        self.gain, self.shift = rows_of(torch.stack([weight, torch.zeros_like(weight) if bias is None else bias]))
        self.centred, self.epsilon = bias is not None, epsilon

    def forward(self, states: Tensor) -> Tensor:
        normalised = _normalise(rows_of(states), self.gain, self.shift, self.centred, self.epsilon)
        return torch.from_numpy(normalised.reshape(states.shape))


@compiled
def _normalise(rows: Floats, gain: Floats, shift: Floats, centred: bool, epsilon: float) -> Floats:
    result, width = np.empty(rows.shape, np.float32), rows.shape[1]
    for row in range(len(rows)):
        mean, squares = np.float32(0), np.float32(0)
        for column in range(width if centred else 0):
            mean += rows[row, column]
        mean /= np.float32(width)
        for column in range(width):
            squares += (rows[row, column] - mean) ** 2
        scale = np.float32(1 / math.sqrt(squares / width + epsilon))
        for column in range(width):
            result[row, column] = (rows[row, column] - mean) * scale * gain[column] + shift[column]
    return result


def to_int8(network: Transformer, limit: int) -> Transformer:
    return _assemble(network.config, _quantise(network, limit).__getitem__)


def cached_int8(read: Callable[[], Transformer], config: ModelConfig, files: Sequence[Path], limit: int) -> Transformer:
    """`to_int8(read())`, where `read` is called only if one of the `files` it reads has changed."""
    identity = repr(([str(file.resolve()) for file in files], limit))
    path = cache_folder("int8") / f"{hashlib.sha256(identity.encode()).hexdigest()[:24]}.safetensors"
    stamps = [(file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    metadata = {"format": str(FORMAT), "made_from": repr((stamps, config))}
    with suppress(FileNotFoundError, SafetensorError), safe_open(path, "pt") as stored:
        if stored.metadata() == metadata:
            return _assemble(config, stored.get_tensor)
    log.info("Converting the model to int8; this happens once")
    tensors = _quantise(read(), limit)
    with replacing(path) as scratch:
        save_file(tensors, scratch, metadata)
    return _assemble(config, tensors.__getitem__)


def _quantise(network: Transformer, limit: int) -> dict[str, Tensor]:
    tensors = dict(network.state_dict())
    tensors.setdefault("output.weight", tensors["embedding.weight"])
    for name in {"output", *(name for name, _ in linear_layers(network) if not name.startswith("fusion."))}:
        tensors[f"{name}.values"], tensors[f"{name}.scale"] = quantise_weight(tensors.pop(f"{name}.weight"), limit)
    tensors["embedding.weight"] = tensors["embedding.weight"].to(torch.float16)
    return tensors


def _assemble(config: ModelConfig, tensor: Callable[[str], Tensor]) -> Transformer:
    """Everything is copied out of `tensor`, so that a mapped file leaves memory afterwards."""
    network = blank_network(config)
    is_relu = config.activation == "relu" and not config.gated

    def linear(name: str, bias: Tensor | None, rectified: bool = False) -> Int8Linear:
        return AnyRowsInt8Linear(tensor(f"{name}.values"), tensor(f"{name}.scale"), bias, rectified)

    for name, module in list(network.named_modules()):
        if not name.startswith(("encoder.", "decoder.")):
            continue
        bias = None if getattr(module, "bias", None) is None else tensor(f"{name}.bias")
        if isinstance(module, nn.RMSNorm | nn.LayerNorm):
            network.set_submodule(name, QuickNorm(tensor(f"{name}.weight"), bias, config.norm_epsilon))
        elif isinstance(module, nn.Linear):
            rectified = is_relu and name.endswith("feed_forward.block.output")
            network.set_submodule(name, linear(name, bias, rectified))
        elif isinstance(module, FeedForward) and is_relu:
            module.activation = nn.Identity()  # Its output layer rectifies.
    network.output = linear("output", tensor("logit_bias") if config.logit_bias else None)
    network.logit_bias = None
    network.set_submodule("embedding", HalfEmbedding(tensor("embedding.weight").clone()))
    network.load_state_dict({name: tensor(name) for name in network.state_dict()})
    return network.requires_grad_(False).eval()
