"""The transformer in int8, and the cache that spares a large one its conversion."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn
from xxhash import xxh3_64

from sightword.model.config import ModelConfig
from sightword.model.layers import FeedForward
from sightword.model.transformer import Transformer, blank_network
from sightword.runtime.cache import entry_path, if_writable
from sightword.runtime.int8 import AnyRowsInt8Linear, Int8Linear, linear_layers, quantise_weight
from sightword.runtime.kernels import Floats, compiled, rows_of, sum_and_squares
from sightword.runtime.progress import log
from sightword.runtime.tensor_files import save_tensors
from sightword.runtime.workers import run_batches, worker_count

FORMAT = 2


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
        total, squares = sum_and_squares(rows[row])
        centre = total / width if centred else 0.0
        mean, scale = np.float32(centre), np.float32(1 / math.sqrt(max(squares / width - centre**2, 0.0) + epsilon))
        for column in range(width):
            result[row, column] = (rows[row, column] - mean) * scale * gain[column] + shift[column]
    return result


def to_int8(network: Transformer) -> Transformer:
    return _assemble(network.config, _quantise(network).__getitem__)


def cached_int8(read: Callable[[], Transformer], config: ModelConfig, files: Sequence[Path]) -> Transformer:
    """`to_int8(read())`, where `read` is called only if one of the `files` it reads has changed."""
    path = entry_path("int8", [str(file.resolve()) for file in files], ".safetensors")
    with suppress(OSError, SafetensorError), safe_open(path, "pt") as stored:
        tensors = {name: stored.get_tensor(name) for name in stored.keys()}  # noqa: SIM118
        if stored.metadata() == _metadata(tensors, config, files):
            return _assemble(config, tensors.__getitem__)
    log.info("Converting the model to int8; this happens once")
    tensors = _quantise(read())
    with if_writable(path):
        save_tensors(path, tensors, _metadata(tensors, config, files))
    return _assemble(config, tensors.__getitem__)


def file_stamps(files: Sequence[Path]) -> tuple[tuple[Path, int, int], ...]:
    return tuple((file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in files)


def _metadata(tensors: dict[str, Tensor], config: ModelConfig, files: Sequence[Path]) -> dict[str, str]:
    """XXH3 keeps up with memory, and the tensors are about to be read anyway."""
    checksum = xxh3_64()
    for name, tensor in sorted(tensors.items()):
        checksum.update(f"{name} {tensor.dtype} {tuple(tensor.shape)}".encode())
        checksum.update(tensor.contiguous().view(torch.uint8).numpy().data)
    return {"format": str(FORMAT), "made_from": ascii((file_stamps(files), config)), "checksum": checksum.hexdigest()}


def _quantise(network: Transformer) -> dict[str, Tensor]:
    tensors = dict(network.state_dict())
    tensors.setdefault("output.weight", tensors["embedding.weight"])
    for name in {"output", *(name for name, _ in linear_layers(network) if not name.startswith("fusion."))}:
        tensors[f"{name}.values"], tensors[f"{name}.scale"] = quantise_weight(tensors.pop(f"{name}.weight"))
    tensors["embedding.weight"] = tensors["embedding.weight"].to(torch.float16)
    return tensors


def _assemble(config: ModelConfig, tensor: Callable[[str], Tensor]) -> Transformer:
    """Everything is copied out of `tensor`, so that a mapped file leaves memory afterwards."""
    network = blank_network(config)
    is_relu = config.activation == "relu" and not config.gated
    biases = {"output": tensor("logit_bias") if config.logit_bias else None}  # of the linear layers

    def linear(name: str) -> Int8Linear:
        rectified = is_relu and name.endswith("feed_forward.block.output")
        return AnyRowsInt8Linear(tensor(f"{name}.values"), tensor(f"{name}.scale"), biases[name], rectified)

    for name, module in list(network.named_modules()):
        if not name.startswith(("encoder.", "decoder.")):
            continue
        bias = None if getattr(module, "bias", None) is None else tensor(f"{name}.bias")
        if isinstance(module, nn.RMSNorm | nn.LayerNorm):
            network.set_submodule(name, QuickNorm(tensor(f"{name}.weight"), bias, config.norm_epsilon))
        elif isinstance(module, nn.Linear):
            biases[name] = bias
        elif isinstance(module, FeedForward) and is_relu:
            module.activation = nn.Identity()  # Its output layer rectifies.
    # Packing the weights is most of the time that loading takes.
    layers = dict(zip(biases, run_batches(linear, list(biases), worker_count(torch.device("cpu"))), strict=True))
    network.output = layers.pop("output")
    for name, layer in layers.items():
        network.set_submodule(name, layer)
    network.logit_bias = None
    network.set_submodule("embedding", HalfEmbedding(tensor("embedding.weight").clone()))
    network.load_state_dict({name: tensor(name) for name in network.state_dict()})
    return network.requires_grad_(False).eval()
