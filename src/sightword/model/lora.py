"""Low-rank adapters (Hu et al. 2021) on the linear layers of the encoder and decoder."""

from typing import TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from sightword.model.transformer import Transformer

Network = TypeVar("Network", bound=nn.Module)


class LoraLinear(nn.Module):
    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(rank, base.in_features) * base.in_features**-0.5)
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))
        # T5's matrices differ in size by a factor of thirty, so each row's update is relative to that row.
        self.row_size: Tensor
        self.register_buffer("row_size", base.weight.detach().norm(dim=1, keepdim=True), persistent=False)

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, -2)
        result = self.base(rows).addmm_(functional.linear(rows, self.down), (self.up * self.row_size).T)
        return result.unflatten(0, states.shape[:-1])

    @torch.no_grad()
    def merged(self) -> nn.Linear:
        weight = self.base.weight.double()  # In float32 the last bit, and so the int8 weight, would vary by processor.
        weight.addmm_(self.up * weight.norm(dim=1, keepdim=True), self.down.double())
        self.base.weight = nn.Parameter(weight.to(self.base.weight.dtype))
        return self.base


def add_lora(network: Transformer, rank: int) -> None:
    """Give the stacks' linear layers adapters that change nothing yet."""
    for stack in (network.encoder, network.decoder):
        for name, module in list(stack.named_modules()):
            if isinstance(module, nn.Linear):
                stack.set_submodule(name, LoraLinear(module, rank))


def is_adapted(name: str) -> bool:
    """Whether the weight of this name is one that an adapter trains and stores."""
    return name.startswith("fusion.") or name.endswith((".down", ".up"))


def merge_lora(network: Network) -> Network:
    for name, module in list(network.named_modules()):
        if isinstance(module, LoraLinear):
            network.set_submodule(name, module.merged())
    return network
