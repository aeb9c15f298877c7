"""T5 and Marian checkpoints, as transformers writes them, read into the one transformer."""

import json
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from sightword.errors import UserError
from sightword.model.config import ModelConfig
from sightword.model.pretrained_vocabularies import MarianVocabulary, T5Vocabulary, check_t5_pair
from sightword.model.token_ids import TokenIds
from sightword.model.transformer import Transformer, blank_network
from sightword.runtime.hub import NotOnHubError, intact_file, pretrained_file

WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")
SIZES = ("vocabulary_size", "width", "feed_forward", "heads", "encoder_layers", "decoder_layers")
ACTIVATIONS: dict[str, Any] = {
    "relu": "relu", "gelu": "gelu", "gelu_new": "gelu_tanh", "gated-gelu": "gelu_tanh",
    "swish": "swish", "silu": "swish", "gated-silu": "swish", "gated-relu": "relu",
}  # fmt: skip

# One of our tensors, and the checkpoint's tensors that are joined to make it.
Sources = Iterator[tuple[str, list[str]]]


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path
    weights: Path
    config: ModelConfig
    token_ids: TokenIds
    sources: Callable[[ModelConfig], Sources]


def find_checkpoint(name: str, source: str, target: str) -> Checkpoint:
    """A folder, or a hub repository whose files are downloaded unless they have been before."""
    path = pretrained_file(name, "config.json")
    try:
        settings = json.loads(path.read_bytes())
        if settings["model_type"] == "t5":
            check_t5_pair(source, target)
            ids = TokenIds.from_config(settings, T5Vocabulary.end)
            config, sources, files = _t5_config(settings, ids.pad), _t5_sources, T5Vocabulary.FILES
        elif settings["model_type"] == "marian":
            ids = TokenIds.from_config(settings, usual_end=0)
            config, sources, files = _marian_config(settings), _marian_sources, MarianVocabulary.FILES
        else:
            raise UserError(f"{name} is a {settings['model_type']} model. Use a T5 or Marian (OPUS-MT) one.")
        if not all(isinstance(getattr(config, name), int) for name in SIZES):
            raise TypeError("its sizes are not whole numbers")
    except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError) as error:
        raise UserError(f"{path} is not the configuration of a T5 or Marian model: {error}") from error
    for file in files:
        if not pretrained_file(name, file).exists():
            raise UserError(f"{name} lacks {file}, which holds its vocabulary. Copy it from the original model.")
    return Checkpoint(name, path.parent, _find_weights(name, path.parent), config, ids, sources)


def import_network(checkpoint: Checkpoint) -> Transformer:
    """The checkpoint's network, in fp32."""
    stored = _read_weights(intact_file(checkpoint.name, checkpoint.weights.name))
    network = blank_network(checkpoint.config)
    expected = network.state_dict()
    tensors = {}
    for ours, theirs in checkpoint.sources(checkpoint.config):
        if missing := [name for name in theirs if name not in stored]:
            raise UserError(f"{checkpoint.weights} lacks the tensor {missing[0]}.")
        joined = torch.cat([stored[name].float() for name in theirs])
        tensors[ours] = joined.flatten() if ours == "logit_bias" else joined
        if tensors[ours].shape != expected[ours].shape:
            raise UserError(f"{checkpoint.weights} does not fit its config.json: {theirs[0]} is misshapen.")
    network.load_state_dict(tensors, assign=True)
    return network.eval()


def _find_weights(name: str, folder: Path) -> Path:
    for file in WEIGHT_FILES:
        if (folder / file).exists():
            return folder / file
    if Path(name).is_dir():
        raise UserError(f"{name} has neither {' nor '.join(WEIGHT_FILES)}.")
    try:
        return pretrained_file(name, WEIGHT_FILES[0])
    except NotOnHubError:
        return pretrained_file(name, WEIGHT_FILES[1])


def _read_weights(path: Path) -> dict[str, Tensor]:
    try:
        is_pickle = path.name == WEIGHT_FILES[1]
        stored = torch.load(path, "cpu", weights_only=True) if is_pickle else load_file(path)
    except (SafetensorError, pickle.UnpicklingError, RuntimeError, EOFError, OSError) as error:
        raise UserError(f"{path} is damaged or holds more than weights. Fetch it again.") from error
    stored = {name.removeprefix("model."): tensor for name, tensor in stored.items()}
    # Tied tensors are saved under any one of their names.
    for name in ("encoder.embed_tokens.weight", "decoder.embed_tokens.weight"):
        if name in stored:
            stored.setdefault("shared.weight", stored[name])
    return stored


def _t5_config(settings: dict[str, Any], pad: int) -> ModelConfig:
    activation = settings.get("feed_forward_proj", "relu")
    # transformers 5 calls every T5 tied, and marks the untied ones by their unscaled output.
    tied = settings.get("scale_decoder_outputs", True) and settings.get("tie_word_embeddings", True)
    return ModelConfig(
        vocabulary_size=settings["vocab_size"],
        pad=pad,
        width=settings["d_model"],
        feed_forward=settings["d_ff"],
        heads=settings["num_heads"],
        head_width=settings["d_kv"],
        encoder_layers=settings["num_layers"],
        decoder_layers=settings.get("num_decoder_layers") or settings["num_layers"],
        norm="rms",
        norm_epsilon=settings.get("layer_norm_epsilon", 1e-6),
        positions="relative",
        relative_buckets=settings.get("relative_attention_num_buckets", 32),
        relative_distance=settings.get("relative_attention_max_distance", 128),
        scale_attention=False,
        scale_embeddings=False,
        scale_output=tied,
        activation=ACTIVATIONS[activation],
        gated=activation.startswith("gated"),
        tied_output=tied,
        logit_bias=False,
    )


def _t5_sources(config: ModelConfig) -> Sources:
    yield "embedding.weight", ["shared.weight"]
    if not config.tied_output:
        yield "output.weight", ["lm_head.weight"]
    expand = ["wi_0", "wi_1"] if config.gated else ["wi"]
    attention = ("attention", "SelfAttention", {"query_key_value": ["q", "k", "v"], "output": ["o"]})
    cross = ("cross_attention", "EncDecAttention", {"query": ["q"], "key_value": ["k", "v"], "output": ["o"]})
    feed_forward = ("feed_forward", "DenseReluDense", {"expand": expand, "output": ["wo"]})
    for stack, depth, blocks in (
        ("encoder", config.encoder_layers, (attention, feed_forward)),
        ("decoder", config.decoder_layers, (attention, cross, feed_forward)),
    ):
        yield f"{stack}.norm.weight", [f"{stack}.final_layer_norm.weight"]
        table = f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"
        yield f"{stack}.positions.table.weight", [table]
        for layer in range(depth):
            for place, (block, their_block, linears) in enumerate(blocks):
                ours, theirs = f"{stack}.layers.{layer}.{block}", f"{stack}.block.{layer}.layer.{place}"
                yield f"{ours}.norm.weight", [f"{theirs}.layer_norm.weight"]
                for linear, parts in linears.items():
                    yield f"{ours}.block.{linear}.weight", [f"{theirs}.{their_block}.{p}.weight" for p in parts]


def _marian_config(settings: dict[str, Any]) -> ModelConfig:
    if not settings.get("share_encoder_decoder_embeddings", True):
        raise UserError("This Marian model has separate source and target vocabularies. Use one that shares them.")
    return ModelConfig(
        vocabulary_size=settings["vocab_size"],
        pad=settings["pad_token_id"],
        width=settings["d_model"],
        feed_forward=settings["encoder_ffn_dim"],
        heads=settings["encoder_attention_heads"],
        encoder_layers=settings["encoder_layers"],
        decoder_layers=settings["decoder_layers"],
        pre_norm=False,
        biases=True,
        scale_embeddings=settings.get("scale_embedding", False),
        activation=ACTIVATIONS[settings.get("activation_function", "gelu")],
        tied_output=settings.get("tie_word_embeddings", True),
    )


def _marian_sources(config: ModelConfig) -> Sources:
    yield "embedding.weight", ["shared.weight"]
    yield "logit_bias", ["final_logits_bias"]
    if not config.tied_output:
        yield "output.weight", ["lm_head.weight"]
    in_encoder = {
        "attention.block.query_key_value": ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
        "attention.block.output": ["self_attn.out_proj"],
        "attention.norm": ["self_attn_layer_norm"],
        "feed_forward.block.expand": ["fc1"],
        "feed_forward.block.output": ["fc2"],
        "feed_forward.norm": ["final_layer_norm"],
    }
    in_decoder = in_encoder | {
        "cross_attention.block.query": ["encoder_attn.q_proj"],
        "cross_attention.block.key_value": ["encoder_attn.k_proj", "encoder_attn.v_proj"],
        "cross_attention.block.output": ["encoder_attn.out_proj"],
        "cross_attention.norm": ["encoder_attn_layer_norm"],
    }
    for stack, depth, modules in (
        ("encoder", config.encoder_layers, in_encoder),
        ("decoder", config.decoder_layers, in_decoder),
    ):
        for layer in (f"{stack}.layers.{number}" for number in range(depth)):
            for ours, theirs in modules.items():
                for kind in ("weight", "bias"):
                    yield f"{layer}.{ours}.{kind}", [f"{layer}.{part}.{kind}" for part in theirs]
