"""The picture features of a run's lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from sightword.data.corpora import Example
from sightword.errors import UserError
from sightword.training.objective import FeatureLookup
from sightword.training.recipe import PictureSettings
from sightword.vision.features import FeatureFile, Features, dequantize
from sightword.vision.store import FeatureStore

PICTURES_AT_ONCE = 512


@dataclass(frozen=True)
class LinePictures:
    features: Features
    rows: np.ndarray  # each line's row among the features, or -1

    def of_lines(self) -> list[Tensor | None]:
        return [self.features[[row]][0] if row >= 0 else None for row in self.rows]

    def lookup(self, device: torch.device) -> FeatureLookup:
        """A CPU reads each batch from the memory map; a GPU keeps all the features, as int8."""
        if device.type == "cpu":
            return lambda rows: self.features[rows.numpy()]
        starts = range(0, len(self.features), PICTURES_AT_ONCE)
        parts = [self.features.quantized(slice(start, start + PICTURES_AT_ONCE)) for start in starts]
        values, scales = (torch.cat(side).to(device) for side in zip(*parts, strict=True))
        return lambda rows: dequantize(values[rows], scales[rows])

    def mean_and_scale(self) -> tuple[Tensor, Tensor]:
        """What brings each feature to mean 0 and about variance 1, from an even sample of the pictures."""
        sample = self.features[:: -(-len(self.features) // PICTURES_AT_ONCE)].flatten(0, 1)
        variance, mean = torch.var_mean(sample, dim=0, correction=0)
        return mean, (variance + 0.1 * variance.median() + 1e-12).rsqrt()


def find_pictures(examples: Sequence[Example], settings: PictureSettings, device: torch.device) -> LinePictures | None:
    """Encodes the pictures that the store lacks. None when the recipe or the lines have no pictures."""
    if settings.fusion == "none":
        return None
    if settings.features:
        file = FeatureFile(Path(settings.features), Path(settings.feature_names))
        pictured = [bool(example.image_name) and str(example.image_name) in file for example in examples]
        names = [str(example.image_name) for example, has in zip(examples, pictured, strict=True) if has]
        if not names and any(example.image_name for example in examples):
            raise UserError(f"{settings.feature_names} names none of the corpus's pictures.")
        features = file.features_of(names)
    else:
        pictured = [example.image is not None for example in examples]
        paths = [example.image for example in examples if example.image]
        features = FeatureStore(None, settings.encoder, settings.grid).features_of(paths, device)
    return LinePictures(features, np.where(pictured, np.cumsum(pictured) - 1, -1)) if any(pictured) else None
