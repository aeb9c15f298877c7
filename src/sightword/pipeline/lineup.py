"""A translator's engines, and the order in which they are tried."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from sightword.engines.fallback import FallbackEngine
from sightword.engines.llm import ANY_TEXT, LlmEngine
from sightword.engines.llm_endpoint import Endpoint
from sightword.engines.native import FeaturesOf, NativeEngine
from sightword.errors import UserError
from sightword.languages.codes import Locale
from sightword.model.loading import model_for
from sightword.model.pretrained_vocabularies import MarianVocabulary
from sightword.model.saving import Model
from sightword.pipeline.checks.doubts import SERIOUS
from sightword.pipeline.retrying import Means, llm_means, native_means
from sightword.runtime.progress import log

ModelSetting = str | Path | Model | None
LlmFor = Literal["all", "doubtful"]


def endpoint_of(url: str | None, llm: str | None, llm_for: LlmFor) -> Endpoint | None:
    if url and llm:
        return Endpoint(url, llm)
    if url is not None or llm is not None or llm_for != "all":
        raise UserError("To use an LLM, give both --endpoint and --llm.")
    return None


@dataclass(frozen=True)
class Lineup:
    """`engine` translates the sentences that consult their picture, and `text_engine` the others."""

    source: Locale
    target: Locale
    model: ModelSetting
    text_model: ModelSetting
    device: str
    precision: str
    beam: int
    features_of: FeaturesOf | None
    endpoint: Endpoint | None
    llm_for: LlmFor

    def __post_init__(self) -> None:
        if self.beam < 1:
            raise UserError(f"The beam must be at least 1, not {self.beam}.")
        if self.endpoint and self.source.language == self.target.language:
            raise UserError(
                f"The source and target languages are both {self.source.language}. Name two different ones."
            )

    @property
    def native(self) -> NativeEngine | None:
        """None where the LLM leads and no model is named: the default one is then loaded only if it is needed."""
        is_spare = self.endpoint and self.llm_for == "all" and not (self.model or self.text_model)
        return None if is_spare else self.engine

    @cached_property
    def engine(self) -> NativeEngine:
        return NativeEngine(self._load(self.model), self.beam, self.device, self.features_of)

    @cached_property
    def text_engine(self) -> NativeEngine:
        return NativeEngine(
            self._load(self.text_model) if self.text_model else self.engine.model, self.beam, self.device
        )

    @cached_property
    def llm(self) -> LlmEngine | None:
        alphabet = self.native.alphabet if self.native else ANY_TEXT
        return LlmEngine(self.endpoint, self.source, self.target, alphabet) if self.endpoint else None

    def means(self) -> list[list[Means]]:
        """For the sentences with a picture, and for those without."""
        spare = FallbackEngine(lambda: self.engine, ANY_TEXT)
        ladders = [native_means(each) for each in ((self.engine, self.text_engine) if self.native else (spare, spare))]
        if not self.llm:
            return ladders
        asking = llm_means(self.llm)
        if self.llm_for == "doubtful":
            return [[*ladder, *asking] for ladder in ladders]
        return [[*asking, first._replace(least_doubt=SERIOUS), *rest] for first, *rest in ladders]

    @contextmanager
    def reporting_usage(self) -> Iterator[None]:
        """The running total is logged after each call that has added to it, even one that fails."""
        usage = self.llm.client.usage if self.llm else None
        before = copy(usage)
        try:
            yield
        finally:
            if usage != before:
                log.info("%s", usage)

    def _load(self, name: ModelSetting) -> Model:
        model = model_for(name, self.source.language, self.target.language, self.device, self.precision)
        if isinstance(model.vocabulary, MarianVocabulary):
            return replace(model, vocabulary=model.vocabulary.into(self.target))
        return model
