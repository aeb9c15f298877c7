"""The frozen picture encoders: from pictures to a few vectors each."""

import inspect
import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional
from xxhash import xxh3_64

from sightword.data.pictures import Picture, open_picture
from sightword.errors import UserError
from sightword.runtime.hub import pretrained_file
from sightword.runtime.partial_download import WEIGHTS, Part, weights_with
from sightword.runtime.plugins import plugin_class
from sightword.runtime.precision import Precision, choose_precision, int8_is_exact, trains_in_bf16
from sightword.runtime.workers import run_batches, worker_count
from sightword.vision.resnet import ResNet
from sightword.vision.vit import VisionTransformer, VitShape, vit_weights

PICTURES_AT_ONCE = {"cpu": 4, "cuda": 64}  # On a CPU, larger batches fall out of the cache.
IMAGENET_MEAN, IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


@dataclass(frozen=True)
class EncoderSpec:
    repository: str  # for a user's network, its name and a digest of its source
    width: int
    largest_grid: int
    size: int = 224
    mean: tuple[float, float, float] = (0.5, 0.5, 0.5)
    deviation: tuple[float, float, float] = (0.5, 0.5, 0.5)
    resampling: Image.Resampling = Image.Resampling.BILINEAR
    part: Part | None = None  # where most of the checkpoint is not the picture encoder


_IMAGENET = (224, IMAGENET_MEAN, IMAGENET_DEVIATION)
_SIGLIP_PICTURE_SIDE = Part("vision_model.", "369f296baab86ee99e9509be2bcb076a")
ENCODERS = {
    "mae": EncoderSpec("facebook/vit-mae-base", 768, 14, *_IMAGENET),
    "vit": EncoderSpec("google/vit-base-patch16-224", 768, 14),
    "resnet50": EncoderSpec("microsoft/resnet-50", 2048, 1, *_IMAGENET, Image.Resampling.BICUBIC),
    "siglip2": EncoderSpec("google/siglip2-base-patch16-224", 768, 1, part=_SIGLIP_PICTURE_SIDE),
    "siglip2-regions": EncoderSpec("google/siglip2-base-patch16-224", 768, 13, part=_SIGLIP_PICTURE_SIDE),
}


class PictureNetwork(nn.Module, ABC):
    """The base of a user's encoder, which is named as `module:Class` and built with no arguments."""

    width: int
    largest_grid = 1
    size = EncoderSpec.size
    mean, deviation = EncoderSpec.mean, EncoderSpec.deviation
    resampling = EncoderSpec.resampling

    @abstractmethod
    def forward(self, pixels: Tensor) -> Tensor:
        """[pictures, 3, size, size] -> [pictures, width, rows, columns] or [pictures, width]"""


def encoder_spec(name: str) -> EncoderSpec:
    if spec := ENCODERS.get(name):
        return spec
    own = _users_network(name)
    if not isinstance(getattr(own, "width", None), int):
        raise UserError(f"The picture encoder {name} must set width, the length of its vectors, in its class.")
    origin = f"{name.replace(':', '.')}-{xxh3_64(Path(inspect.getfile(own)).read_bytes()).hexdigest()}"
    return EncoderSpec(origin, own.width, own.largest_grid, own.size, own.mean, own.deviation, own.resampling)


def _users_network(name: str) -> type[PictureNetwork]:
    return plugin_class(name, PictureNetwork, "picture encoder", ENCODERS)


def feature_grid(name: str, grid: int) -> int:
    """The side of the grid that an encoder really gives: a pooled encoder has one vector whatever is asked."""
    largest = encoder_spec(name).largest_grid
    if largest == 1:
        return 1
    if not 1 <= grid <= largest:
        raise UserError(f"The grid of '{name}' can be from 1 to {largest}, not {grid}.")
    return grid


@dataclass
class PictureEncoder:
    spec: EncoderSpec
    network: nn.Module
    grid: int
    device: torch.device

    def encode(self, pictures: Sequence[Picture]) -> Tensor:
        """-> float32 [pictures, grid * grid, width], on the CPU"""
        features = torch.empty(len(pictures), self.grid**2, self.spec.width)
        size = PICTURES_AT_ONCE[self.device.type]

        @torch.inference_mode()
        def encode_from(first: int) -> None:
            maps = self._maps(self.pixels(pictures[first : first + size]))
            features[first : first + size] = functional.adaptive_avg_pool2d(maps.float(), self.grid).flatten(2).mT

        run_batches(encode_from, range(0, len(pictures), size), worker_count(self.device))
        return features

    def pixels(self, pictures: Sequence[Picture]) -> Tensor:
        """The whole of each picture, resized and not cropped -> [pictures, 3, size, size]"""
        size, resampling = self.spec.size, self.spec.resampling
        resized = [np.asarray(open_picture(one, size).resize((size, size), resampling)) for one in pictures]
        colours = torch.from_numpy(np.stack(resized)).to(self.device) / 255
        mean, deviation = colours.new_tensor([self.spec.mean, self.spec.deviation])
        return ((colours - mean) / deviation).permute(0, 3, 1, 2)

    def _maps(self, pixels: Tensor) -> Tensor:
        maps: Tensor = self.network(pixels)
        if maps.dim() not in (2, 4) or maps.shape[:2] != (len(pixels), self.spec.width):
            raise UserError(
                f"The picture encoder gave the shape {tuple(maps.shape)}. "
                f"Expected [pictures, {self.spec.width}, rows, columns] or [pictures, {self.spec.width}]."
            )
        return maps if maps.dim() == 4 else maps[:, :, None, None]


def load_encoder(
    name: str, grid: int = 2, device: str | torch.device = "cpu", precision: Precision | None = None
) -> PictureEncoder:
    """By default in the precision that `choose_precision` gives."""
    grid, device = feature_grid(name, grid), torch.device(device)
    if name not in ENCODERS:
        # Weights that the class leaves random must be the same in training and in translation.
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(0)
            own = _users_network(name)().requires_grad_(False).eval()
        return PictureEncoder(encoder_spec(name), own.to(device), grid, device)
    precision = precision or choose_precision(device)
    network = _read_network(ENCODERS[name], grid).requires_grad_(False)
    # ResNet-50 has no int8 form: even with a scale for each channel, its features move by a seventh.
    if precision == "int8" and isinstance(network, VisionTransformer) and int8_is_exact():
        network.use_int8(trains_in_bf16(device))
    else:
        is_half = precision == "bf16" or (precision == "int8" and trains_in_bf16(device))
        network.to(device, torch.bfloat16 if is_half else torch.float32)
    # Once glibc has freed a block this large, it keeps smaller ones for reuse. Until then it hands each
    # layer's activations back to the system, and faulting them in again takes a quarter of the time.
    torch.empty(31 << 20, dtype=torch.uint8)
    return PictureEncoder(ENCODERS[name], network, grid, device)


def _read_network(spec: EncoderSpec, grid: int) -> nn.Module:
    config = json.loads(pretrained_file(spec.repository, "config.json").read_bytes())
    path = weights_with(spec.repository, spec.part) if spec.part else pretrained_file(spec.repository, WEIGHTS)

    def read(name: str) -> Tensor:
        # With a mapping of its own, each float32 tensor leaves memory as soon as it has been converted.
        with safe_open(path, "pt") as checkpoint:
            return checkpoint.get_tensor(name)

    if config["model_type"] == "resnet":
        return ResNet(config, read)
    shape = VitShape.from_config(config)
    with torch.device("meta"):
        network = VisionTransformer(shape, grid)
    network.load_state_dict(vit_weights(shape, read), assign=True)
    return network
