"""A bottleneck ResNet for inference, with batch normalisation folded into its convolutions."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from sightword.vision.vit import TensorReader

BATCH_NORM_EPSILON = 1e-5


def _convolution(read: TensorReader, name: str, stride: int = 1) -> nn.Conv2d:
    gain, shift, mean, variance = (
        read(f"{name}.normalization.{part}") for part in ("weight", "bias", "running_mean", "running_var")
    )
    scale = gain * torch.rsqrt(variance + BATCH_NORM_EPSILON)
    weight = read(f"{name}.convolution.weight") * scale[:, None, None, None]
    weight = weight.contiguous(memory_format=torch.channels_last)
    outputs, inputs, size, _ = weight.shape
    layer = nn.Conv2d(inputs, outputs, size, stride, padding=size // 2, device="meta")
    layer.load_state_dict({"weight": weight, "bias": shift - mean * scale}, assign=True)
    return layer


class Bottleneck(nn.Module):
    def __init__(self, read: TensorReader, name: str, stride: int, widens: bool) -> None:
        super().__init__()
        self.shortcut = _convolution(read, f"{name}.shortcut", stride) if widens else nn.Identity()
        self.narrow = _convolution(read, f"{name}.layer.0")
        self.mix = _convolution(read, f"{name}.layer.1", stride)
        self.widen = _convolution(read, f"{name}.layer.2")

    def forward(self, maps: Tensor) -> Tensor:
        mixed = self.mix(self.narrow(maps).relu_()).relu_()
        return self.widen(mixed).add_(self.shortcut(maps)).relu_()


class ResNet(nn.Module):
    def __init__(self, config: dict[str, Any], read: TensorReader) -> None:
        super().__init__()
        self.stem = _convolution(read, "resnet.embedder.embedder", stride=2)
        self.blocks = nn.Sequential()
        for stage, depth in enumerate(config["depths"]):
            for layer in range(depth):
                name = f"resnet.encoder.stages.{stage}.layers.{layer}"
                stride = 2 if stage > 0 and layer == 0 else 1
                self.blocks.append(Bottleneck(read, name, stride, widens=layer == 0))

    def forward(self, pixels: Tensor) -> Tensor:
        """[pictures, 3, size, size] -> [pictures, width, size / 32, size / 32]"""
        maps = self.stem(pixels.to(self.stem.weight.dtype, memory_format=torch.channels_last))
        return self.blocks(functional.max_pool2d(maps, 3, stride=2, padding=1).relu_())
