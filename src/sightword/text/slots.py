"""The place of one sentence in a text, and finishing its translation."""

from collections.abc import Callable
from dataclasses import dataclass

import regex

from sightword.languages.codes import Locale
from sightword.text.casing import upper
from sightword.text.enclosures import balanced
from sightword.text.ends import with_same_stop
from sightword.text.masked import Sentence
from sightword.text.projection import Clues, Mark, project
from sightword.text.quantities import UNIT
from sightword.text.spans import Role, Spans, partner_of

NOT_A_UNIT = regex.compile(rf"(?<=\d[\s-]?){UNIT}\b(*SKIP)(*FAIL)|\p{{L}}+")


@dataclass(frozen=True)
class Slot:
    """`source` has the sentence's own punctuation, and `markers` are those of its spans. `clues` are templates."""

    sentence: Sentence
    source: str
    markers: list[str]
    marks: list[Mark]
    clues: dict[str, Clues]
    is_shouted: bool

    def finish(self, translation: str, spans: Spans, target: Locale, fill: Callable[[str], str]) -> str:
        """From what `Sentence.restore` gave. `fill` puts the translations into a template."""

        def shouted(text: str) -> str:
            return NOT_A_UNIT.sub(lambda word: upper(word[0], target.language), text)

        def wrap(opening: str, words: str) -> str:
            return shouted(words) if spans[opening].kind == "capitals" else opening + words + partner_of(opening)

        text = translation.translate({ord(Role.KEPT.marker(n)): marker for n, marker in enumerate(self.markers)})
        text = with_same_stop(balanced(text, self.source), self.source, str(target))
        if text[-1:] == "." and text[-2:-1] in self.markers and spans[text[-2]].text == "#.":
            text = text[:-1]  # An ordinal's dot is also the full stop.
        text = project(text, self.marks, {mark: Clues(*map(fill, pair)) for mark, pair in self.clues.items()}, wrap)
        return shouted(text) if self.is_shouted else text

    def as_written_by_engine(self, translation: str, spans: Spans) -> str | None:
        """With the model's spelling of each span that it does not read as it is. None if one is missing."""
        for number, marker in enumerate(self.markers):
            span, spelling = spans[marker], self.sentence.spelling(number)
            text = spans.expand(marker)
            if text == spelling or (span.shown and span.spellings):
                continue
            loosely = r"[\s-]?".join(map(regex.escape, regex.findall(r"\d+|[^\d\s]+", text)))
            if not (found := regex.search(loosely, translation)):
                return None
            translation = translation[: found.start()] + spelling + translation[found.end() :]
        return None if self.is_shouted else translation
