"""The one encoder-decoder. Models trained here, T5 and Marian are configurations of it."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from sightword.model.config import ModelConfig
from sightword.model.dropout import Dropout
from sightword.model.fusion import Fusion, make_fusion
from sightword.model.layers import Stack, blocking_bias
from sightword.model.positions import sinusoids


class Transformer(nn.Module):
    logit_bias: Tensor | None

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        self.embedding = nn.Embedding(config.vocabulary_size, config.width)
        self.dropout = Dropout()
        self.encoder = Stack(config, decoder=False)
        self.decoder = Stack(config, decoder=True)
        self.fusion: Fusion | None = make_fusion(config.fusion, config.width) if config.fusion else None
        self.output: nn.Module | None = None
        if not config.tied_output:
            self.output = nn.Linear(config.width, config.vocabulary_size, bias=False)
        self.register_buffer("logit_bias", torch.zeros(config.vocabulary_size) if config.logit_bias else None)

    def embed(self, tokens: Tensor, first: int | Tensor = 0) -> Tensor:
        """[batch, length] -> [batch, length, width], for the positions from `first` on."""
        states = self.embedding(tokens)
        if self.config.scale_embeddings:
            states = states * self.config.width**0.5
        if self.config.positions == "sinusoidal":
            positions = sinusoids(tokens.shape[1], self.config.width, tokens.device, first)
            states = states + positions.to(states.dtype)
        return self.dropout(states)

    def encode(self, source: Tensor) -> tuple[Tensor, Tensor]:
        """Eq. 1: [batch, length] -> states [batch, length, width], and the bias that hides their padding."""
        states = self.embed(source)
        padding = blocking_bias(source == self.config.pad, states.dtype)[:, None, None]
        return self.encoder(states, padding), padding

    def fuse(self, states: Tensor, features: Tensor, has_picture: Tensor) -> Tensor:
        """Mix `features` [batch, vectors, feature_width] into the rows where `has_picture` [batch] is true."""
        return states if self.fusion is None else self.fusion(states, features, has_picture)

    def decode(self, inputs: Tensor, memory: Tensor, padding: Tensor, decoder: Stack | None = None) -> Tensor:
        """Teacher-forced states [batch, length, width], ready for `logits`. `inputs` open with the start token."""
        length = inputs.shape[1]
        future = torch.ones(length, length, dtype=torch.bool, device=inputs.device).triu(1)
        causal = blocking_bias(future, memory.dtype)[None, None]
        return self.scale_output((decoder or self.decoder)(self.embed(inputs), causal, memory, padding))

    def scale_output(self, states: Tensor) -> Tensor:
        return states * self.config.width**-0.5 if self.config.scale_output else states

    def logits(self, states: Tensor) -> Tensor:
        """[..., width] -> [..., vocabulary_size]"""
        if self.output is None:
            return functional.linear(states, self.embedding.weight, self.logit_bias)
        return self.output(states) if self.logit_bias is None else self.output(states).add_(self.logit_bias)


def blank_network(config: ModelConfig) -> Transformer:
    """A network whose weights are about to be replaced, and so take neither time nor memory."""
    with _SkipInitialisation():
        return Transformer(config)


class _SkipInitialisation(TorchFunctionMode):
    # The meta device would do the same, after a second spent importing its operators.
    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if getattr(function, "__module__", None) == nn.init.__name__:
            return kwargs["tensor"]
        return function(*args, **(kwargs or {}))
