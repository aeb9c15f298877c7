"""Frozen linear layers that multiply in int8 both ways, for training adapters on a CPU (Wortsman et al. 2023)."""

from typing import Any

import torch
from torch import Tensor, nn

from sightword.runtime.int8 import AnyRowsInt8Linear, linear_layers, quantise_weight


class FrozenInt8Linear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.forwards = AnyRowsInt8Linear(*quantise_weight(layer.weight), layer.bias)
        self.backwards = AnyRowsInt8Linear(*quantise_weight(layer.weight.T.contiguous()), None)

    def forward(self, states: Tensor) -> Tensor:
        return _Product.apply(states, self)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, states: Tensor, layer: FrozenInt8Linear) -> Tensor:
        context.layer = layer
        return layer.forwards(states).to(states.dtype)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.layer.backwards(gradient).to(gradient.dtype), None


def convert_frozen_to_int8(module: nn.Module) -> None:
    for name, layer in linear_layers(module):
        if not layer.weight.requires_grad:
            module.set_submodule(name, FrozenInt8Linear(layer))
