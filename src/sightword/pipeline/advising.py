"""The advise step: which sentences consult their picture, and the hints that each is given."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from sightword.data.pictures import Picture
from sightword.terms.advice import Advice, Advisor
from sightword.terms.routing import make_router
from sightword.text.masked import Sentence
from sightword.vision.recent import CheckedPicture, encode_pictures


class Unit(NamedTuple):
    sentence: Sentence
    picture: CheckedPicture | None


class Advised(NamedTuple):
    """`picture` is the unit's, if the router consults it."""

    advice: Advice
    picture: CheckedPicture | None


class Advising:
    """With `chooses`, a picture picks among a term's senses. With `engine_sees`, the engine wants every picture."""

    def __init__(
        self,
        advisor: Advisor,
        source: str,
        device: str,
        *,
        chooses: bool,
        engine_sees: bool,
        route: str,
        semd_table: Path | None,
        semd_threshold: float | None,
    ) -> None:
        self.advisor, self.route, self._device = advisor, route, device
        self.chooses, self._engine_sees = chooses and advisor.lexicon is not None, engine_sees
        self._consults = make_router(route, source, semd_table, semd_threshold)
        self.why_pictures_are_unused = _why_unused(source, advisor, chooses, engine_sees)

    def prepare(self) -> None:
        """Load now what the first picture would."""
        if self.chooses:
            sentence, (vector,) = Sentence("A bat.", (), ()), self._vectors([Image.new("RGB", (1, 1))])
            self.advisor.advise(sentence, self.advisor.mentions(sentence), vector)

    def advise(self, units: Sequence[Unit]) -> list[Advised]:
        """A picture is encoded only if it could change a word."""
        mentions = {sentence: self.advisor.mentions(sentence) for sentence in {unit.sentence for unit in units}}
        routed = [picture if picture and self._consults(sentence.text) else None for sentence, picture in units]
        weighed = [
            picture if picture and self.chooses and self.advisor.needs_picture(s.text, mentions[s]) else None
            for (s, _), picture in zip(units, routed, strict=True)
        ]
        vectors = iter(self._vectors([picture.picture for picture in weighed if picture]))
        consulted = weighed if self.route == "auto" and not self._engine_sees else routed
        return [
            Advised(self.advisor.advise(sentence, mentions[sentence], next(vectors) if picture else None), passed)
            for (sentence, _), picture, passed in zip(units, weighed, consulted, strict=True)
        ]

    def _vectors(self, pictures: Sequence[Picture]) -> list[np.ndarray]:
        return list(encode_pictures("siglip2", pictures, grid=1, device=self._device)[:, 0].numpy()) if pictures else []


def _why_unused(source: str, advisor: Advisor, chooses: bool, engine_sees: bool) -> str | None:
    if not chooses:
        return None if engine_sees else "The model reads only text and word choice is off: pictures are not used."
    if advisor.lexicon:
        return None
    remedy = f"Build one with `sightword lexicon NLTK_DATA --to {advisor.target}`."
    remedy = remedy if source == "en" else "Word choice reads only English."
    return f"Pictures are not used: there is no sense lexicon from {source} to {advisor.target}. {remedy}"
