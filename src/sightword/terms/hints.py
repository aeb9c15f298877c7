"""A hint says how some words of a sentence are to be translated. Each engine honours it in its own way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import regex

from sightword.languages.nouns import Noun

Cause = Literal["glossary", "memory", "picture", "sentence", "term base", "setting"]


@dataclass(frozen=True)
class Hint:
    """`words` of the sentence mean the first of `nouns`; the others will do as well.

    A `firm` hint must be followed. Any other is a suggestion, which may not fit the sentence.
    """

    words: str
    nouns: tuple[Noun, ...]
    plural: bool
    cause: Cause
    firm: bool

    @property
    def term(self) -> str:
        return self.nouns[0].written(self.plural)

    @property
    def forms(self) -> tuple[str, ...]:
        return self.nouns[0].forms(self.plural)

    def is_followed(self, translation: str) -> bool:
        """A glossary's gender and plural are inferred, so any form of its term will do in place of a singular."""
        number = None if self.cause == "glossary" and not self.plural else self.plural
        return any(noun.is_in(translation, number) for noun in self.nouns)


def rewrite(text: str, hints: Sequence[Hint], written: Callable[[Hint], str]) -> str:
    """The text with `written(hint)` in place of each hint's words. Hints are in the order of the text."""
    parts, position = [], 0
    for hint in hints:
        if match := _find(hint, text, position):
            parts += [text[position : match.start()], written(hint)]
            position = match.end()
    return "".join([*parts, text[position:]])


def within(text: str, hints: Sequence[Hint]) -> tuple[Hint, ...]:
    """Those of a sentence's hints that concern this part of it."""
    return tuple(hint for hint in hints if _find(hint, text, 0))


def _find(hint: Hint, text: str, position: int) -> regex.Match[str] | None:
    pattern = rf"(?<!\p{{Latin}}-?){regex.escape(hint.words)}(?!-?\p{{Latin}})"
    return regex.search(pattern, text, regex.IGNORECASE, pos=position)
