"""A model's folder: `sightword.json`, `weights.safetensors` and, unless it is an adapter, its vocabulary."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from sightword.errors import UserError
from sightword.model.config import FusionConfig, ModelConfig
from sightword.model.fusion import make_fusion
from sightword.model.lora import add_lora, is_adapted
from sightword.model.shipped import RENAMED
from sightword.model.subwords import Vocabulary
from sightword.model.transformer import Transformer, blank_network
from sightword.runtime.int8 import quantise_weight
from sightword.runtime.storage import MODEL_HEADER, check_format, replacing
from sightword.runtime.tensor_files import save_tensors

FORMAT = 2  # adds `reads_hints`, and several targets joined by +
HEADER = MODEL_HEADER
WEIGHTS = "weights.safetensors"
_SCALE = ".row_scale"


@dataclass
class Model:
    network: Transformer
    vocabulary: Vocabulary
    source: str
    target: str
    name: str


@dataclass(frozen=True)
class Adapter:
    """Marks a folder that holds only LoRA and fusion weights, for the model named `base`."""

    base: str
    rank: int


@dataclass(frozen=True)
class Header:
    source: str
    target: str
    config: ModelConfig
    adapter: Adapter | None


def save_model(model: Model, folder: Path, adapter: Adapter | None = None, int8: bool = False) -> None:
    """`int8` stores matrices in a quarter of the space, with a scale for each row."""
    folder.mkdir(parents=True, exist_ok=True)
    tensors: dict[str, Tensor] = {}
    for name, tensor in _stored(model.network, adapter).items():
        tensor = tensor.float().cpu().contiguous()
        if int8 and tensor.dim() == 2:
            values, scale = quantise_weight(tensor, torch.iinfo(torch.int8).max)
            tensors |= {name: values, name + _SCALE: scale[:, None]}
        else:
            tensors[name] = tensor.clone()  # safetensors refuses views of one buffer
    save_tensors(folder / WEIGHTS, tensors)
    if adapter is None:
        model.vocabulary.save(folder)
    header = Header(model.source, model.target, model.network.config, adapter)
    with replacing(folder / HEADER) as scratch:
        scratch.write_text(json.dumps({"format": FORMAT, **asdict(header)}, indent=2) + "\n", "utf-8")


def read_header(folder: Path) -> Header:
    try:
        stored = json.loads((folder / HEADER).read_bytes())
        check_format(stored["format"], FORMAT, folder, oldest=1)
        fusion, adapter = stored["config"]["fusion"], stored["adapter"]
        config = ModelConfig(**stored["config"] | {"fusion": fusion and FusionConfig(**fusion)})
        if adapter and stored["format"] == 1:
            adapter["base"] = RENAMED.get(adapter["base"], adapter["base"])
        return Header(stored["source"], stored["target"], config, adapter and Adapter(**adapter))
    except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError) as error:
        raise UserError(f"{folder / HEADER} is damaged: {error}") from error


def read_network(folder: Path, base: Transformer | None = None) -> Transformer:
    """The folder's fp32 network. An adapter is added, unmerged, to `base`, the fp32 network of its base model."""
    header = read_header(folder)
    if header.adapter is None or base is None:
        network = blank_network(header.config)
    else:
        network = base
        set_fusion(network, header.config.fusion)
        network.config = replace(network.config, reads_hints=header.config.reads_hints)
        add_lora(network, header.adapter.rank)
    tensors = _read_tensors(folder / WEIGHTS)
    expected = _stored(network, header.adapter)
    for name in sorted(expected.keys() | tensors.keys()):
        if name not in tensors or name not in expected or tensors[name].shape != expected[name].shape:
            raise UserError(f"{folder / WEIGHTS} does not fit {HEADER}: {name} is missing, extra or misshapen.")
    network.load_state_dict(tensors, strict=False)
    return network.eval()


def set_fusion(network: Transformer, fusion: FusionConfig | None) -> None:
    """Give the network a new, untrained fusion, or none."""
    network.config = replace(network.config, fusion=fusion)
    network.fusion = make_fusion(fusion, network.config.width) if fusion else None


def _stored(network: Transformer, adapter: Adapter | None) -> dict[str, Tensor]:
    return {name: tensor for name, tensor in network.state_dict().items() if adapter is None or is_adapted(name)}


def _read_tensors(path: Path) -> dict[str, Tensor]:
    try:
        stored = load_file(path)
    except SafetensorError as error:
        raise UserError(f"{path} is damaged: {error}") from error
    return {
        name: tensor * stored[name + _SCALE] if tensor.dtype == torch.int8 else tensor
        for name, tensor in stored.items()
        # An int8 matrix that has lost its scales counts as missing.
        if not name.endswith(_SCALE) and (tensor.dtype != torch.int8 or name + _SCALE in stored)
    }
