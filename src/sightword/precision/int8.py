"""Linear layers in 8-bit integers, on oneDNN's kernels for the CPU."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

FULL_RANGE = 127
# Without VNNI, pairs of products are summed in 16 bits, which only 7-bit weights cannot overflow.
REDUCED_RANGE = 63

# Adding this to a float rounds it and leaves the integer in the lowest bits: one pass in place of three.
_ROUNDER = 1.5 * 2**23


def quantise_weight(weight: Tensor, limit: int = FULL_RANGE) -> tuple[Tensor, Tensor]:
    """[outputs, inputs] -> int8 values within ±`limit`, and a float32 scale for each output."""
    weight = weight.detach().float()
    scale = weight.abs().amax(dim=1).clamp_(min=1e-30) / limit
    return (weight / scale[:, None]).round_().to(torch.int8), scale


class Int8Linear(nn.Module):
    """Each row of the input gets its own scale, so that no row's result depends on the others.

    With `rectified`, inputs must not be negative, and all eight bits go to their size.
    """

    def __init__(self, values: Tensor, scale: Tensor, bias: Tensor | None, rectified: bool = False) -> None:
        super().__init__()
        self.out_features, self.in_features = values.shape
        self.rectified = rectified
        self.levels, zero = (255, 0) if rectified else (127, 128)
        self.rounder = torch.full((self.in_features,), _ROUNDER + zero)  # A scalar would not be vectorised.
        self.packed = torch.ops.onednn.qlinear_prepack(values, None)
        self.scale = scale / self.levels
        self.zero_points = torch.zeros(self.out_features, dtype=torch.long)
        self.bias = None if bias is None else bias.detach().float().clone()
        # The fast kernels take unsigned inputs. Told of a zero point, they work out its effect at every call.
        self.shift = None
        if zero:
            self.shift = -self._multiply(torch.full((1, self.in_features), zero, dtype=torch.uint8))[0]

    def forward(self, states: Tensor) -> Tensor:
        """float32 [..., inputs] -> float32 [..., outputs]"""
        result, peak = self.unscaled(states)
        return result.mul_(peak) if self.bias is None else torch.addcmul(self.bias, result, peak, out=result)

    def unscaled(self, states: Tensor, activation: str = "none") -> tuple[Tensor, Tensor]:
        """The product, without bias, of each row divided by its peak; and those peaks [..., 1]."""
        peak = (states if self.rectified else states.abs()).amax(dim=-1, keepdim=True)
        rounded = torch.addcdiv(self.rounder, states, peak, value=self.levels)
        return self._multiply(rounded.view(torch.int32).to(torch.uint8), activation), peak

    def _multiply(self, values: Tensor, activation: str = "none") -> Tensor:
        return torch.ops.onednn.qlinear_pointwise.default(
            values, 1.0, 0, self.packed, self.scale, self.zero_points, self.shift,
            1.0, 0, torch.float32, activation, [], "",
        )  # fmt: skip


class AnyRowsInt8Linear(Int8Linear):
    """For inputs whose number of rows keeps changing.

    oneDNN compiles and keeps a kernel for each number, at 0.4 MB apiece, so the number is rounded up.
    """

    def _multiply(self, values: Tensor, activation: str = "none") -> Tensor:
        rows = values.numel() // self.in_features
        spare = -rows % max(8, 2 ** rows.bit_length() // 16) if rows > 8 else 0
        if not spare:
            return super()._multiply(values, activation)
        padded = torch.constant_pad_nd(values.view(rows, -1), (0, 0, 0, spare))
        return super()._multiply(padded, activation)[:rows].view(*values.shape[:-1], -1)


def linear_layers(module: nn.Module) -> Iterator[tuple[str, nn.Linear]]:
    """The module's linear layers by name. Each may be replaced as it is visited."""
    for name in [name for name, child in module.named_modules() if isinstance(child, nn.Linear)]:
        layer = module.get_submodule(name)
        assert isinstance(layer, nn.Linear)
        yield name, layer


def convert_to_int8(module: nn.Module, limit: int) -> None:
    """Replace the module's linear layers, for inference. `limit` is `choice.int8_weight_limit()`."""
    for name, layer in linear_layers(module):
        module.set_submodule(name, Int8Linear(*quantise_weight(layer.weight, limit), layer.bias))
