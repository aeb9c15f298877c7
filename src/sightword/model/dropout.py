"""Dropout that is cheap on a CPU."""

from contextvars import ContextVar

import torch
from torch import Tensor, nn
from torch.nn import functional

# Threads that drew from PyTorch's one generator would do so in no fixed order.
own_generator: ContextVar[torch.Generator | None] = ContextVar("own_generator", default=None)


class Dropout(nn.Module):
    """Spends one random byte on each value, so on a CPU the rate is rounded to a 256th.

    PyTorch draws a whole number for each value, which takes longer than the matrix product beside it.
    """

    def __init__(self) -> None:
        super().__init__()
        self.rate = 0.0

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.rate:
            return values
        if values.device.type != "cpu":
            return functional.dropout(values, self.rate)
        dropped = round(self.rate * 256)
        draws = torch.empty(-(-values.numel() // 8), dtype=torch.int64)
        draws.random_(-(2**63), None, generator=own_generator.get())
        random_bytes = draws.view(torch.uint8)[: values.numel()].view(values.shape)
        kept = random_bytes.ge_(dropped).to(values.dtype)
        return values * kept.mul_(256 / (256 - dropped))


def set_dropout(network: nn.Module, rate: float) -> None:
    for module in network.modules():
        if isinstance(module, Dropout):
            module.rate = rate
