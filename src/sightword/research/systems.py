"""A model and the lines of a corpus, set up for experiments that decode them several times."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from torch import Tensor

from sightword.data.corpora import Example, read_split
from sightword.data.pictures import Picture
from sightword.errors import UserError
from sightword.model.fusion import FEATURE_FILE
from sightword.pipeline.translator import Translator
from sightword.research.sweep import Outputs
from sightword.results import ItemError, Translation
from sightword.runtime.progress import log, progress
from sightword.vision.store import FeatureStore

LINES_AT_ONCE = 256


@dataclass(frozen=True)
class Corpus:
    folder: Path
    source: str
    target: str
    image_dir: Path | None = None
    encoding: str = "utf-8"

    def split(self, name: str) -> list[Example]:
        return read_split(self.folder, name, self.source, self.target, self.image_dir, encoding=self.encoding)

    def pictured(self, name: str) -> list[Example]:
        """The lines that have a picture on disk. On the others, all systems would be text-only."""
        every = self.split(name)
        examples = [example for example in every if example.image and example.text and example.reference]
        if not examples:
            raise UserError(f"No line of {name} in {self.folder} has a picture on disk. See --image-dir.")
        log.info("%s: %d of %d lines have a picture", name, len(examples), len(every))
        return examples


class System:
    """Consults every picture that it is given, and keeps fusion features in the feature store."""

    def __init__(
        self,
        model: str | None,
        source: str,
        target: str,
        device: str = "auto",
        beam: int = 4,
        text_model: str | None = None,
    ) -> None:
        self.translator = Translator(
            target, source, model, device, beam=beam, route="always", text_model=text_model, features_of=self.features
        )
        self.model = self.translator.model

    def features(self, pictures: Sequence[Picture]) -> Tensor:
        """-> [pictures, vectors, width]"""
        fusion = self.model.network.config.fusion
        if fusion is None or fusion.encoder == FEATURE_FILE:
            raise UserError(f"{self.model.name} was trained on a file of features, so it cannot encode a picture.")
        return FeatureStore(None, fusion.encoder, fusion.grid).features_of(pictures, self.translator.device)[:]

    def outputs(self, examples: Sequence[Example]) -> Outputs:
        texts, pictures = [example.text for example in examples], [example.image for example in examples]
        return Outputs(
            texts,
            [example.reference for example in examples],
            text_only=self.translate(texts),
            multimodal=self.translate(texts, pictures),
            pictures=[str(picture.resolve()) if picture else "" for picture in pictures],
        )

    def translate(self, texts: Sequence[str], pictures: Sequence[Path | None] | None = None) -> list[str]:
        return [result.text for result in translate_all(self.translator, texts, pictures)]


def translate_all(
    translator: Translator, texts: Sequence[str], pictures: Sequence[Path | None] | None = None
) -> list[Translation]:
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
