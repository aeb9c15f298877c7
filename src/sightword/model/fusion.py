"""Mixing picture features into the encoder's output. Equation numbers are those of Gao et al. 2025."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn

from sightword.model.config import FusionConfig
from sightword.model.dropout import Dropout
from sightword.runtime.plugins import plugin_class

# In place of an encoder's name, for a model trained on features that its user computed.
FEATURE_FILE = "feature-file"


class Fusion(nn.Module, ABC):
    """What all kinds share. `text` is [batch, length, width] and `picture` [batch, vectors, width]."""

    feature_mean: Tensor
    feature_scale: Tensor

    def __init__(self, config: FusionConfig, width: int) -> None:
        super().__init__()
        # Raw features are mostly what all pictures have in common; training fits these to its pictures.
        self.register_buffer("feature_mean", torch.zeros(config.feature_width))
        self.register_buffer("feature_scale", torch.ones(config.feature_width))
        self.dropout = Dropout()
        self.projection = nn.Linear(config.feature_width, width, bias=False)
        self.gate = nn.Linear(2 * width, width)
        self.strength = nn.Parameter(torch.ones(1), requires_grad=False)

    def start_as_identity(self) -> None:
        """For a network that is trained already. A gate that cannot start shut gets a strength, learned from 0."""
        self.strength = nn.Parameter(torch.zeros(1))

    def forward(self, text: Tensor, features: Tensor, has_picture: Tensor) -> Tensor:
        gate, offer = self.gate_and_offer(text, features)
        return text + gate * offer * (self.strength * has_picture)[:, None, None]

    def gate_and_offer(self, text: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        """The gate, and the change to `text` that it lets through; both [batch, length, width]."""
        standard = ((features - self.feature_mean) * self.feature_scale).to(text.dtype)
        return self.mix(text, self.projection(self.dropout(standard)))

    @abstractmethod
    def mix(self, text: Tensor, picture: Tensor) -> tuple[Tensor, Tensor]:
        """The gate and the offer: `text + gate * offer` is the result."""

    def gate_input(self, text: Tensor, seen: Tensor) -> Tensor:
        return self.gate(torch.cat([text, seen], dim=-1))


class GatedFusion(Fusion):
    """Wu et al. 2021: `H = h_x + sigmoid(W [h_x; z]) z`, with one vector `z` for the whole picture."""

    def mix(self, text: Tensor, picture: Tensor) -> tuple[Tensor, Tensor]:
        whole = picture.mean(dim=1, keepdim=True).expand_as(text)
        return self.gate_input(text, whole).sigmoid(), whole


class AttendingFusion(Fusion):
    def __init__(self, config: FusionConfig, width: int) -> None:
        super().__init__(config, width)
        self.query = nn.Linear(width, width, bias=False)
        self.key_value = nn.Linear(width, 2 * width, bias=False)

    def attend(self, text: Tensor, picture: Tensor) -> Tensor:
        key, value = self.key_value(picture).chunk(2, dim=-1)
        return (self.query(text) @ key.mT * text.shape[-1] ** -0.5).softmax(dim=-1) @ value  # Eq. 3


class ConsQaFusion(AttendingFusion):
    def start_as_identity(self) -> None:
        for weight in self.gate.parameters():
            nn.init.zeros_(weight)

    def mix(self, text: Tensor, picture: Tensor) -> tuple[Tensor, Tensor]:
        attended = self.attend(text, picture)
        return self.gate_input(text, attended).tanh(), attended  # Eq. 4 and 5


class SelectiveAttention(AttendingFusion):
    """Li et al. 2022: `H = (1 - g) h_x + g h_attn`."""

    def mix(self, text: Tensor, picture: Tensor) -> tuple[Tensor, Tensor]:
        attended = self.attend(text, picture)
        return self.gate_input(text, attended).sigmoid(), attended - text


FUSIONS: dict[str, type[Fusion]] = {
    "consqa": ConsQaFusion,
    "gated": GatedFusion,
    "selective": SelectiveAttention,
}


def fusion_class(kind: str) -> type[Fusion]:
    """`kind` is one of `FUSIONS`, or a user's `module:Class`."""
    return FUSIONS.get(kind) or plugin_class(kind, Fusion, "fusion method", FUSIONS)


def make_fusion(config: FusionConfig, width: int) -> Fusion:
    return fusion_class(config.kind)(config, width)
