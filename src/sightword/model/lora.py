"""Low-rank adapters (Hu et al. 2021) on the linear layers of the encoder and decoder."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from sightword.model.transformer import Transformer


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
        update = functional.linear(functional.linear(states, self.down), self.up * self.row_size)
        return self.base(states) + update

    @torch.no_grad()
    def merged(self) -> nn.Linear:
        self.base.weight = nn.Parameter(self.base.weight + (self.up * self.row_size) @ self.down)
        return self.base


def add_lora(network: Transformer, rank: int) -> None:
    """Freeze all but the fusion, and give the stacks' linear layers adapters that change nothing yet."""
    for part in network.children():
        if part is not network.fusion:
            part.requires_grad_(False)
    for stack in (network.encoder, network.decoder):
        for name, module in list(stack.named_modules()):
            if isinstance(module, nn.Linear):
                stack.set_submodule(name, LoraLinear(module, rank))


def merge_lora(network: nn.Module) -> None:
    for name, module in list(network.named_modules()):
        if isinstance(module, LoraLinear):
            network.set_submodule(name, module.merged())
