"""Linear layers in 8-bit integers, for the CPU."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor, nn

from sightword.runtime.avx2_product import Avx2Product, suits_this_processor
from sightword.runtime.kernels import Bytes, Floats, compiled, rows_of
from sightword.runtime.sparse_product import SparseProduct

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

    With `rectified`, the input goes through ReLU first, and all eight bits go to its size. Every kind of product
    gives the same integers.
    """

    ROWS_VARY = False

    def __init__(self, values: Tensor, scale: Tensor, bias: Tensor | None, rectified: bool = False) -> None:
        super().__init__()
        self.out_features, self.in_features = values.shape
        self.rectified = rectified
        self.product: Callable[[Bytes], Floats]
        self.offset = np.zeros(self.out_features, np.float32)
        if rectified:
            self.product = SparseProduct(values.numpy())
        elif suits_this_processor():
            self.product = Avx2Product(values.numpy())
        else:
            self.product = product = OneDnnProduct(values, self.ROWS_VARY)
            self.offset = product.offset
        self.scale = rows_of(scale)[0].copy()  # It may be a view that keeps a whole file mapped.
        self.bias = rows_of(torch.zeros(self.out_features) if bias is None else bias)[0].copy()

    def forward(self, states: Tensor) -> Tensor:
        """[..., inputs] -> float32 [..., outputs]"""
        values, steps = _quantise_rows(rows_of(states), self.rectified)
        result = self.product(values)
        _rescale_rows(result, self.offset, self.scale, steps, self.bias)
        return torch.from_numpy(result.reshape(*states.shape[:-1], self.out_features))


class AnyRowsInt8Linear(Int8Linear):
    """For inputs whose number of rows keeps changing."""

    ROWS_VARY = True


class OneDnnProduct:
    """oneDNN is left the integers alone: each of its kernels rounds a scale and a bias in its own way.

    It compiles and keeps a kernel for each number of rows, at 0.4 MB apiece, so a number that varies is rounded up.
    """

    def __init__(self, weights: Tensor, rows_vary: bool) -> None:
        self.packed, self.rows_vary = torch.ops.onednn.qlinear_prepack(weights, None), rows_vary
        self.ones, self.zero_points = torch.ones(len(weights)), torch.zeros(len(weights), dtype=torch.long)
        # The fast kernels take unsigned inputs. Told of a zero point, they work out its effect at every call.
        self.offset = self._multiply(np.full((1, weights.shape[1]), _ZERO, np.uint8))[0]

    def __call__(self, inputs: Bytes) -> Floats:
        """The sums are too large by `offset`."""
        rows = len(inputs)
        if self.rows_vary and rows > 8 and (spare := -rows % max(8, 2 ** rows.bit_length() // 16)):
            inputs = np.concatenate([inputs, inputs[:spare]])
        return self._multiply(inputs)[:rows]

    def _multiply(self, inputs: Bytes) -> Floats:
        return torch.ops.onednn.qlinear_pointwise.default(
            torch.from_numpy(inputs), 1.0, 0, self.packed, self.ones, self.zero_points, None,
            1.0, 0, torch.float32, "none", [], "",
        ).numpy()  # fmt: skip


@compiled
def _quantise_rows(rows: Floats, rectified: bool) -> tuple[Bytes, Floats]:
    """The values, and the size of one step in each row."""
    values, steps = np.empty(rows.shape, np.uint8), np.empty(len(rows), np.float32)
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
    return values, steps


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
