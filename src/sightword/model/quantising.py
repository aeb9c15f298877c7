"""The transformer in int8, and the cache that spares a large one its conversion."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from sightword.model.config import ModelConfig
from sightword.model.layers import FeedForward
from sightword.model.transformer import Transformer, blank_network
from sightword.precision.int8 import AnyRowsInt8Linear, Int8Linear, linear_layers, quantise_weight
from sightword.progress import log
from sightword.storage import cache_folder, replacing

FORMAT = 1


class HalfEmbedding(nn.Module):
    """Embeddings in half the memory, now that they are no longer the output layer."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.weight = weight

    def forward(self, tokens: Tensor) -> Tensor:
        return self.weight[tokens].float()


class QuickRmsNorm(nn.Module):
    """Three operations in place of PyTorch's seven. Its epsilon is far below int8's rounding."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.gain = weight * len(weight) ** 0.5

    def forward(self, states: Tensor) -> Tensor:
        return (states * self.gain).div_(torch.linalg.vector_norm(states, dim=-1, keepdim=True))


class ReluFeedForward(nn.Module):
    """Without biases a row's scale passes through ReLU, so it is applied once, to the narrow result."""

    def __init__(self, expand: Int8Linear, output: Int8Linear) -> None:
        super().__init__()
        self.expand, self.output = expand, output

    def forward(self, states: Tensor) -> Tensor:
        hidden, first_peak = self.expand.unscaled(states, "relu")
        result, second_peak = self.output.unscaled(hidden)
        return result.mul_(first_peak * second_peak)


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

    def linear(name: str, biased: bool = False) -> Int8Linear:
        bias = tensor(f"{name}.bias") if biased else None
        rectified = is_relu and name.endswith("feed_forward.block.output")
        return AnyRowsInt8Linear(tensor(f"{name}.values"), tensor(f"{name}.scale"), bias, rectified)

    for name, module in list(network.named_modules()):
        if isinstance(module, nn.RMSNorm):
            network.set_submodule(name, QuickRmsNorm(tensor(f"{name}.weight")))
        elif isinstance(module, FeedForward) and is_relu and not config.biases:
            network.set_submodule(name, ReluFeedForward(linear(f"{name}.expand"), linear(f"{name}.output")))
    for name, _ in linear_layers(network):
        if name.startswith(("encoder.", "decoder.")):
            network.set_submodule(name, linear(name, config.biases))
    network.output = linear("output")
    network.set_submodule("embedding", HalfEmbedding(tensor("embedding.weight").clone()))
    network.load_state_dict({name: tensor(name) for name in network.state_dict()})
    return network.requires_grad_(False).eval()
