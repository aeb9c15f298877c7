"""A model and the lines of a corpus, set up for experiments that decode them several times."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from PIL import Image
from torch import Tensor
from xxhash import xxh3_128

from sightword.data.corpora import Example, read_split
from sightword.data.pictures import Picture, picture_digest
from sightword.errors import UserError
from sightword.model.fusion import FEATURE_FILE
from sightword.pipeline.translator import Translator
from sightword.research.sweep import Outputs
from sightword.results import ItemError, Translation
from sightword.runtime.progress import log, progress
from sightword.training.run_folder import RunFolder
from sightword.vision.export import name_list
from sightword.vision.features import FeatureFile
from sightword.vision.recent import encode_pictures

LINES_AT_ONCE = 256

Pictures = Sequence[Picture | None] | None


def feature_file(array: Path | None, names: Path | None, model: str | None) -> FeatureFile | None:
    """The one that is named, or else the one that the run `model` was trained on, if any."""
    if array:
        return FeatureFile(array, names or name_list(array))
    if names:
        raise UserError("--feature-names lists the rows of --features. Give both.")
    if not model or not (run := RunFolder(Path(model))).description_file.exists():
        return None
    settings = run.description().recipe.picture
    if not settings.features or settings.fusion == "none":
        return None
    array, names = Path(settings.features), Path(settings.feature_names)
    if missing := [path for path in (array, names) if not path.is_file()]:
        raise UserError(f"{model} was trained on {missing[0]}, which is not here. Give --features and --feature-names.")
    return FeatureFile(array, names)


@dataclass(frozen=True)
class Corpus:
    """With `features`, a line has a picture if that file lists it."""

    folder: Path
    source: str
    target: str
    image_dir: Path | None = None
    encoding: str = "utf-8"
    features: FeatureFile | None = None

    def split(self, name: str) -> list[Example]:
        need_pictures = self.features is None
        return read_split(self.folder, name, self.source, self.target, self.image_dir, need_pictures, self.encoding)

    def pictured(self, name: str) -> list[Example]:
        """The lines that have a picture. On the others, all systems would be text-only."""
        every = self.split(name)
        examples = [example for example in every if self._has_picture(example) and example.text and example.reference]
        if not examples:
            place = f"in {self.features.name_list}" if self.features else "on disk"
            raise UserError(
                f"No line of {name} in {self.folder} has a picture {place}. See --image-dir and --features."
            )
        log.info("%s: %d of %d lines have a picture", name, len(examples), len(every))
        return examples

    def _has_picture(self, example: Example) -> bool:
        if self.features is None:
            return example.image is not None
        return example.image_name is not None and example.image_name in self.features


class System:
    """Consults every picture that it is given. With `feature_file`, that file takes the encoder's place."""

    def __init__(
        self,
        model: str | None,
        source: str,
        target: str,
        device: str = "auto",
        beam: int = 4,
        text_model: str | None = None,
        feature_file: FeatureFile | None = None,
    ) -> None:
        self.translator = Translator(
            target, source, model, device, beam=beam, route="always", text_model=text_model, features_of=self.features
        )
        self.model = self.translator.model
        self._file = feature_file
        self._features: dict[str, Tensor] = {}  # by the picture's digest
        if feature_file:
            self._check_width(feature_file.values.shape[-1])

    def pictures(self, examples: Sequence[Example]) -> list[Picture]:
        """Of lines that `Corpus.pictured` gave."""
        if self._file is None:
            return [example.image for example in examples if example.image]
        rows = self._file.features_of([str(example.image_name) for example in examples])[:]
        return [self._stand_in(row) for row in rows]

    def features(self, pictures: Sequence[Picture]) -> Tensor:
        """-> [pictures, vectors, width], made as `translate` makes them.

        The feature store's are rounded, and perhaps from another device, which is enough to change a translation.
        """
        digests = [picture_digest(picture) for picture in pictures]
        if new := {key: picture for key, picture in zip(digests, pictures, strict=True) if key not in self._features}:
            fusion = self.model.network.config.fusion
            if fusion is None or fusion.encoder == FEATURE_FILE:
                raise UserError(
                    f"{self.model.name} was trained on a file of features, so it cannot encode a picture. "
                    "Give --features."
                )
            encoded = encode_pictures(fusion.encoder, list(new.values()), fusion.grid, self.translator.device)
            self._features.update(zip(new, encoded, strict=True))
        return torch.stack([self._features[digest] for digest in digests])

    def outputs(self, examples: Sequence[Example]) -> Outputs:
        texts = [example.text for example in examples]
        return Outputs(
            texts,
            [example.reference for example in examples],
            text_only=self.translate(texts),
            multimodal=self.translate(texts, self.pictures(examples)),
            pictures=[str(example.image.resolve()) if example.image else "" for example in examples],
        )

    def translate(self, texts: Sequence[str], pictures: Pictures = None) -> list[str]:
        return [result.text for result in translate_all(self.translator, texts, pictures)]

    def _stand_in(self, features: Tensor) -> Image.Image:
        """A translator takes pictures, and tells them apart by content. This one's pixels are a hash of `features`."""
        if not features.isfinite().all():
            raise UserError("The file of features has values that are not finite numbers.")
        picture = Image.frombytes("L", (4, 4), xxh3_128(features.numpy().tobytes()).digest())
        self._features[picture_digest(picture)] = features
        return picture

    def _check_width(self, width: int) -> None:
        fusion = self.model.network.config.fusion
        if fusion is None:
            raise UserError(f"{self.model.name} has no fusion, so it cannot read a file of features.")
        if fusion.feature_width != width:
            raise UserError(
                f"{self.model.name} reads features of width {fusion.feature_width}, and these have {width}."
            )


def translate_all(translator: Translator, texts: Sequence[str], pictures: Pictures = None) -> list[Translation]:
    results: list[Translation] = []
    with progress(f"Translating {'with' if pictures else 'without'} pictures", len(texts)) as advance:
        for start in range(0, len(texts), LINES_AT_ONCE):
            part = slice(start, start + LINES_AT_ONCE)
            try:
                results += translator.translate_batch(texts[part], pictures[part] if pictures else None)
            except ItemError as error:
                raise UserError(f"The line {texts[start + error.index][:60]!r}: {error.reason}") from None
            advance(len(texts[part]))
    return results
