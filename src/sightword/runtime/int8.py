"""Linear layers in 8-bit integers, on oneDNN's kernels for the CPU."""

from collections.abc import Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from sightword.runtime.kernels import Floats, compiled, rows_of

# Without VNNI, pairs of products are summed in 16 bits, which only 7-bit weights cannot overflow. Processors with
# VNNI get the same weights, and so the same results.
WEIGHT_LIMIT = 63
_ZERO = 128


def quantise_weight(weight: Tensor, limit: int = WEIGHT_LIMIT) -> tuple[Tensor, Tensor]:
    """[outputs, inputs] -> int8 values within ±`limit`, and a float32 scale for each output."""
    weight = weight.detach().float()
    scale = weight.abs().amax(dim=1).clamp_(min=1e-30) / limit
    return (weight / scale[:, None]).round_().to(torch.int8), scale


class Int8Linear(nn.Module):
    """Each row of the input gets its own scale, so that no row's result depends on the others.

    With `rectified`, the input goes through ReLU first, and all eight bits go to its size.
    """

    def __init__(self, values: Tensor, scale: Tensor, bias: Tensor | None, rectified: bool = False) -> None:
        super().__init__()
        self.out_features, self.in_features = values.shape
        self.rectified = rectified
        self.packed = torch.ops.onednn.qlinear_prepack(values, None)
        self.scale = rows_of(scale)[0].copy()  # It may be a view that keeps a whole file mapped.
        self.bias = rows_of(torch.zeros(self.out_features) if bias is None else bias)[0].copy()
        # oneDNN is left the integers alone: each of its kernels rounds a scale and a bias in its own way.
        self.ones, self.zero_points = torch.ones(self.out_features), torch.zeros(self.out_features, dtype=torch.long)
        # The fast kernels take unsigned inputs. Told of a zero point, they work out its effect at every call.
        self.offset = np.zeros(self.out_features, np.float32)
        if not rectified:
            self.offset = self._multiply(torch.full((1, self.in_features), _ZERO, dtype=torch.uint8)).numpy()[0]

    def forward(self, states: Tensor) -> Tensor:
        """[..., inputs] -> float32 [..., outputs]"""
        rows = rows_of(states)
        values = np.empty((self._padded(len(rows)), self.in_features), np.uint8)
        steps = _quantise_rows(rows, self.rectified, values)
        result = self._multiply(torch.from_numpy(values)).numpy()[: len(rows)]
        _rescale_rows(result, self.offset, self.scale, steps, self.bias)
        return torch.from_numpy(result.reshape(*states.shape[:-1], self.out_features))

    def _padded(self, rows: int) -> int:
        return rows

    def _multiply(self, values: Tensor) -> Tensor:
        return torch.ops.onednn.qlinear_pointwise.default(
            values, 1.0, 0, self.packed, self.ones, self.zero_points, None,
            1.0, 0, torch.float32, "none", [], "",
        )  # fmt: skip


class AnyRowsInt8Linear(Int8Linear):
    """For inputs whose number of rows keeps changing.

    oneDNN compiles and keeps a kernel for each number, at 0.4 MB apiece, so the number is rounded up.
    """

    def _padded(self, rows: int) -> int:
        return rows + -rows % max(8, 2 ** rows.bit_length() // 16) if rows > 8 else rows


@compiled
def _quantise_rows(rows: Floats, rectified: bool, values: NDArray[np.uint8]) -> Floats:
    """Fills `values`, and returns the size of one step in each row."""
    steps = np.empty(len(rows), np.float32)
    levels, offset = np.float32(255 if rectified else 127), np.float32(0.5 if rectified else _ZERO + 0.5)
    # Floats that are not negative are ordered as their bits are, and a negative one's bits are below 0.
    bits, kept = rows.view(np.int32), np.int32(-1 if rectified else 2**31 - 1)
    for row in range(len(rows)):
        highest = np.int32(0)
        for column in range(rows.shape[1]):
            highest = max(highest, np.int32(bits[row, column] & kept))
        peak = max(np.int32(highest).view(np.float32), np.float32(1e-30))
        steps[row], gain = peak / levels, levels / peak
        for column in range(rows.shape[1]):
            values[row, column] = np.int32(max(rows[row, column] * gain + offset, np.float32(0)))
    return steps


@compiled
def _rescale_rows(result: Floats, offset: Floats, scale: Floats, steps: Floats, bias: Floats) -> None:
    for row in range(len(result)):
        step = steps[row]
        for column in range(result.shape[1]):
            result[row, column] = (result[row, column] - offset[column]) * scale[column] * step + bias[column]


def linear_layers(module: nn.Module) -> Iterator[tuple[str, nn.Linear]]:
    """The module's linear layers by name. Each may be replaced as it is visited."""
    for name in [name for name, child in module.named_modules() if isinstance(child, nn.Linear)]:
        layer = module.get_submodule(name)
        assert isinstance(layer, nn.Linear)
        yield name, layer


def convert_to_int8(module: nn.Module) -> None:
    """Replace the module's linear layers, for inference."""
    for name, layer in linear_layers(module):
        module.set_submodule(name, Int8Linear(*quantise_weight(layer.weight), layer.bias))
