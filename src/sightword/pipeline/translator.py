"""The Python interface: it checks settings and input, and hands them to the pipeline."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, get_args

from sightword.data.pictures import Picture
from sightword.engines.native import FeaturesOf, NativeEngine
from sightword.errors import UserError
from sightword.languages.codes import parse_language
from sightword.model.loading import model_for
from sightword.model.saving import Model
from sightword.pipeline.advising import Advising
from sightword.pipeline.glossaries import Glossaries, GlossarySetting
from sightword.pipeline.items import Pictures, check_items
from sightword.pipeline.memory import Memory, MemorySetting, memory_of, read_model_pairs
from sightword.pipeline.recalling import Memories
from sightword.pipeline.retrying import native_means
from sightword.pipeline.scoring import score_texts
from sightword.pipeline.steps import Pipeline
from sightword.pipeline.tmx import is_usual_variety
from sightword.results import Score, Translation
from sightword.runtime.devices import choose_device
from sightword.runtime.progress import log
from sightword.terms.advice import Advisor
from sightword.terms.gender import GenderSetting
from sightword.terms.lexicon import find_lexicon
from sightword.text.limits import check_text
from sightword.vision.recent import CheckedPicture, check_picture

Formality = Literal["formal", "informal"]


class Translator:
    """Translates texts, each with its picture or without. docs/python.md describes the settings."""

    def __init__(
        self,
        target: str,
        source: str = "en",
        model: str | Path | Model | None = None,
        device: str = "auto",
        *,
        beam: int = 4,
        precision: str = "auto",
        glossary: GlossarySetting = None,
        memory: MemorySetting = None,
        formality: Formality = "formal",
        gender: GenderSetting = "picture",
        route: str = "auto",
        semd_table: Path | None = None,
        semd_threshold: float | None = None,
        text_model: str | Path | Model | None = None,
        word_choice: bool | None = None,
        features_of: FeaturesOf | None = None,
    ) -> None:
        if beam < 1:
            raise UserError(f"The beam must be at least 1, not {beam}.")
        for name, value, allowed in (("formality", formality, Formality), ("gender", gender, GenderSetting)):
            if value not in get_args(allowed):
                raise UserError(f"There is no {name} {value!r}. Choose one of: {', '.join(get_args(allowed))}.")
        locales = parse_language(source), parse_language(target)
        self.source, self.target, self.device = *map(str, locales), str(choose_device(device))
        source, target = (locale.language for locale in locales)
        lexicon, self._glossaries = find_lexicon(source, target), Glossaries(glossary, source, target)
        own = memory_of(memory, self.source, self.target)
        self.model = model_for(model, source, target, self.device, precision)
        self.text_model = model_for(text_model, source, target, self.device, precision) if text_model else self.model
        self._engine = NativeEngine(self.model, beam, self.device, features_of)
        self._text_engine = NativeEngine(self.text_model, beam, self.device)
        # A model that was trained to look is left to do so, or its scores would not be its own.
        chooses = not self._engine.sees if word_choice is None else word_choice
        advising = Advising(
            Advisor(lexicon if chooses or self.model.network.config.reads_hints else None, target, gender),
            source,
            self.device,
            chooses=chooses,
            engine_sees=self._engine.sees,
            route=route,
            semd_table=semd_table,
            semd_threshold=semd_threshold,
        )
        self._warning = advising.why_pictures_are_unused
        memories = Memories(own, Memory(read_model_pairs(self.model.name).items()), is_usual_variety(locales[1]))
        means = native_means(self._engine), native_means(self._text_engine)
        self._pipeline = Pipeline(*locales, memories, advising, *means, formality == "informal")

    def translate(
        self,
        text: str,
        image: Picture | None = None,
        *,
        html: bool = False,
        alternatives: int = 0,
        glossary: GlossarySetting = None,
    ) -> Translation:
        return self._pipeline.translate(
            [text], [self.check(text, image)], self._glossaries.under(glossary), html, alternatives
        )[0]

    def translate_batch(
        self,
        texts: Sequence[str],
        images: Pictures = None,
        *,
        html: bool = False,
        alternatives: int = 0,
        glossary: GlossarySetting = None,
    ) -> list[Translation]:
        """One result for each text, in order. Every item is checked before any is translated."""
        return self._pipeline.translate(
            texts, check_items(self.check, texts, images), self._glossaries.under(glossary), html, alternatives
        )

    def score(self, texts: Sequence[str], translations: Sequence[str], images: Pictures = None) -> list[Score]:
        """How likely each given translation is, by the path that `translate` would take for its text."""
        if len(translations) != len(texts):
            raise UserError(f"There are {len(texts):,} texts and {len(translations):,} translations.")
        pictures = check_items(self.check, texts, images)
        check_items(self.check, translations)
        return score_texts(texts, translations, pictures, self._pipeline.advising, self._engine, self._text_engine)

    def check(self, text: str, image: Picture | None = None) -> CheckedPicture | None:
        """Raise `UserError` if this item cannot be translated. It runs no model, and threads may share it."""
        check_text(text)
        picture = None if image is None else check_picture(image)
        if picture and self._pipeline.advising.route != "never":
            if self._engine.lacks_encoder:
                raise UserError(
                    f"{self.model.name} was trained on a file of features, so it cannot encode a picture. "
                    "Translate without one, or give Translator features_of=."
                )
            if self._warning:
                log.warning(self._warning)
                self._warning = None
        return picture

    def prepare(self) -> None:
        """Load, and so download, all that a picture could need. Otherwise the first to need it does."""
        if self._pipeline.advising.route != "never":
            self._pipeline.advising.prepare()
            self._engine.prepare()
