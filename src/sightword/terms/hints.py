"""A hint says how some words of a sentence are to be translated. Each engine honours it in its own way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import regex

from sightword.languages.nouns import Noun, positions

WORD_START, WORD_END = regex.compile(r"(?<!\p{Latin}-?)"), regex.compile(r"(?!-?\p{Latin})")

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
        return self.nouns[0].without_article(self.plural)

    @property
    def forms(self) -> tuple[str, ...]:
        return self.nouns[0].forms(self.plural)

    def is_followed(self, translation: str) -> bool:
        """A glossary's gender and plural are inferred, so any form of its term will do in place of a singular.

        The term base's word is firm only so that it is not garbled.
        """
        if self.cause == "term base":
            return any(noun.is_loosely_in(translation) for noun in self.nouns)
        number = None if self.cause == "glossary" and not self.plural else self.plural
        return any(noun.is_in(translation, number) for noun in self.nouns)


def rewrite(text: str, hints: Sequence[Hint], written: Callable[[Hint], str]) -> str:
    """The text with `written(hint)` in place of each hint's words. Hints are in the order of the text."""
    parts, position = [], 0
    for hint in hints:
        if (start := _find(hint, text, position)) is not None:
            parts += [text[position:start], written(hint)]
            position = start + len(hint.words)
    return "".join([*parts, text[position:]])


def within(text: str, hints: Sequence[Hint]) -> tuple[Hint, ...]:
    """Those of a sentence's hints that concern this part of it."""
    return tuple(hint for hint in hints if _find(hint, text, 0) is not None)


def _find(hint: Hint, text: str, position: int) -> int | None:
    # The one letter whose lower case is longer would shift every position after it.
    words, text = (each.replace("İ", "i").lower() for each in (hint.words, text))
    starts = positions(words, text, position)
    return next((at for at in starts if WORD_START.match(text, at) and WORD_END.match(text, at + len(words))), None)
