"""What makes one transformer differ from another. The defaults are those of models trained here."""

from dataclasses import dataclass
from typing import Literal

# From this width on a network is costly enough to cache its int8 conversion and to prune its search hard.
LARGE_FROM_WIDTH = 512


@dataclass(frozen=True)
class FusionConfig:
    """How picture features are mixed into the encoder's output, and where they come from."""

    kind: str  # one of `fusion.FUSIONS`, or module:Class
    encoder: str
    grid: int
    feature_width: int

    def __post_init__(self) -> None:
        if not (isinstance(self.kind, str) and isinstance(self.encoder, str)):
            raise TypeError("a fusion's kind and encoder are names")


@dataclass(frozen=True)
class ModelConfig:
    vocabulary_size: int
    pad: int
    width: int
    feed_forward: int
    heads: int
    encoder_layers: int
    decoder_layers: int
    head_width: int | None = None  # None shares the width among the heads
    pre_norm: bool = True  # a pre-norm stack also ends in a norm
    norm: Literal["layer", "rms"] = "layer"
    norm_epsilon: float = 1e-5
    biases: bool = False  # of the linear layers
    positions: Literal["sinusoidal", "relative"] = "sinusoidal"
    relative_buckets: int = 32
    relative_distance: int = 128
    scale_attention: bool = True  # by head_width ** -0.5
    scale_embeddings: bool = True  # by width ** 0.5
    scale_output: bool = False  # by width ** -0.5, before the tied output layer
    activation: Literal["relu", "gelu", "swish", "gelu_tanh"] = "relu"
    gated: bool = False  # the activation multiplies a second projection
    tied_output: bool = True  # the embeddings are also the output layer
    logit_bias: bool = True
    fusion: FusionConfig | None = None
    reads_hints: bool = False  # it was trained on sources that hold their terms' translations

    @property
    def attention_width(self) -> int:
        return self.heads * self.head_width if self.head_width else self.width
