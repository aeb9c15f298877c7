"""The Python interface: it checks settings and input, and hands them to the pipeline."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from sightword.data.pictures import Picture
from sightword.engines.llm_client import Usage
from sightword.engines.native import FeaturesOf
from sightword.errors import UserError
from sightword.languages.codes import parse_language
from sightword.model.saving import Model
from sightword.pipeline.assembling import PictureSettings, assemble
from sightword.pipeline.glossaries import Glossaries, GlossarySetting
from sightword.pipeline.items import ItemChecker, Pictures, check_choices
from sightword.pipeline.lineup import Lineup, LlmFor, ModelSetting, endpoint_of
from sightword.pipeline.memory import MemorySetting
from sightword.pipeline.scoring import score_texts
from sightword.results import Score, Translation
from sightword.runtime.devices import choose_device
from sightword.terms.gender import GenderSetting
from sightword.vision.recent import CheckedPicture

Formality = Literal["formal", "informal"]


class Translator:
    """Translates texts, each with its picture or without. docs/python.md describes the settings."""

    def __init__(
        self,
        target: str,
        source: str = "en",
        model: ModelSetting = None,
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
        text_model: ModelSetting = None,
        word_choice: bool | None = None,
        features_of: FeaturesOf | None = None,
        endpoint: str | None = None,
        llm: str | None = None,
        llm_for: LlmFor = "all",
    ) -> None:
        check_choices(formality=(formality, Formality), gender=(gender, GenderSetting), llm_for=(llm_for, LlmFor))
        pair, remote = (parse_language(source), parse_language(target)), endpoint_of(endpoint, llm, llm_for)
        self.source, self.target, self.device = str(pair[0]), str(pair[1]), str(choose_device(device))
        self._glossaries = Glossaries(glossary, pair[0].language, pair[1].language)
        self._lineup = Lineup(*pair, model, text_model, self.device, precision, beam, features_of, remote, llm_for)
        pictures = PictureSettings(word_choice, gender, route, semd_table, semd_threshold)
        self._pipeline = assemble(self._lineup, memory, pictures, formality == "informal")
        self._checker = ItemChecker(self._pipeline.advising, self._lineup.native)

    @property
    def model(self) -> Model:
        return self._lineup.engine.model

    @property
    def text_model(self) -> Model:
        return self._lineup.text_engine.model

    @property
    def uses_pictures(self) -> bool:
        return self._pipeline.advising.route != "never" and not self._pipeline.advising.why_pictures_are_unused

    @property
    def llm_usage(self) -> Usage | None:
        return self._lineup.llm.client.usage if self._lineup.llm else None

    def translate(
        self,
        text: str,
        image: Picture | None = None,
        *,
        html: bool = False,
        alternatives: int = 0,
        glossary: GlossarySetting = None,
    ) -> Translation:
        picture, terms = self.check(text, image), self._glossaries.under(glossary)
        with self._lineup.reporting_usage():
            return self._pipeline.translate([text], [picture], terms, html, alternatives)[0]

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
        pictures, terms = self._checker.check_all(texts, images), self._glossaries.under(glossary)
        with self._lineup.reporting_usage():
            return self._pipeline.translate(texts, pictures, terms, html, alternatives)

    def score(self, texts: Sequence[str], translations: Sequence[str], images: Pictures = None) -> list[Score]:
        """How likely the native model finds each given translation, by the path that `translate` would take."""
        if len(translations) != len(texts):
            raise UserError(f"There are {len(texts):,} texts and {len(translations):,} translations.")
        pictures, lineup = self._checker.check_all(texts, images), self._lineup
        self._checker.check_all(translations, None)
        return score_texts(texts, translations, pictures, self._pipeline.advising, lineup.engine, lineup.text_engine)

    def check(self, text: str, image: Picture | None = None) -> CheckedPicture | None:
        """Raise `UserError` if this item cannot be translated. It runs no model, and threads may share it."""
        return self._checker.check(text, image)

    def prepare(self) -> None:
        """Index the memory, and load (so download) all that a picture could need. Else its first use does."""
        self._pipeline.memories.own.prepare()
        if self._pipeline.advising.route != "never":
            self._pipeline.advising.prepare()
            if self._lineup.native:
                self._lineup.native.prepare()
