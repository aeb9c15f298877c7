"""Finding each content word of an English sentence in its translation, and what is then left over."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sightword.pipeline.checks.dictionary import (
    REMEMBERED_WORDS,
    SHORTEST_STEM,
    Dictionary,
    content_words,
    find_dictionary,
    folded,
    root_of,
)
from sightword.pipeline.checks.doubts import Attempt
from sightword.pipeline.checks.numerals import read_numbers
from sightword.pipeline.checks.patterns import WORD, meaning, whole
from sightword.terms.hints import Hint
from sightword.terms.lexicon import name_of

LONGEST_NAME = 4  # words
NUMBER_WEIGHT = 2.0
REMEMBERED_SENTENCES = 4096  # The cautions ask again, after a whole batch has been checked.
# What is left of a compound counts as a word from this many letters.
LEFT_OVER = re.compile(r"[^\0]{5,}")


class Link(NamedTuple):
    """`letters` are those of the word, or of the part of a compound that has no source."""

    word: str
    is_found: bool
    weight: float
    letters: int


class Side(tuple[Link, ...]):
    """The content words of one language."""

    __slots__ = ()

    @property
    def lost(self) -> list[Link]:
        return [link for link in self if not link.is_found]

    @property
    def surprise(self) -> float:
        return sum(link.weight for link in self.lost)

    @property
    def lost_letters(self) -> int:
        return sum(link.letters for link in self.lost)

    @property
    def lost_share(self) -> float:
        return self.surprise / (sum(link.weight for link in self) or 1)


class Written:
    """A translation, in which stems are looked for and struck out."""

    def __init__(self, text: str, language: str) -> None:
        self._language, self._compounds = language, meaning(language).COMPOUNDS
        self._folded = {word: folded(word) for word in WORD.findall(text)}
        self.left, self._whole = dict(self._folded), " ".join(self._folded.values())

    def having(self, stem: str) -> list[str]:
        """The words that have this stem."""
        return [word for word, letters in self._folded.items() if stem in letters and self._has(word, stem)]

    def strike(self, stem: str) -> bool:
        words = self.having(stem)
        for word in words:
            start, left = folded(word).find(stem), self.left[word]
            struck = left[:start] + "\0" * len(stem) + left[start + len(stem) :]
            self.left[word] = struck if self._compounds else "\0"
        return bool(words)

    def strike_any(self, stems: Sequence[str]) -> bool:
        return sum(map(self.strike, filter(self._whole.__contains__, stems))) > 0

    def strike_all(self, stems: Sequence[str]) -> bool:
        return bool(stems) and all(map(self.having, stems)) and all(map(self.strike, stems))

    def _has(self, word: str, stem: str) -> bool:
        letters = folded(word)
        if len(stem) > SHORTEST_STEM:
            return self._compounds or letters.startswith(stem)
        root = root_of(word, self._language)
        is_compound = self._compounds and len(root) > len(stem) + 2
        return stem in (letters, root) or (is_compound and (root.startswith(stem) or root.endswith(stem)))


@lru_cache(maxsize=REMEMBERED_SENTENCES)
def link(source: str, translation: str, hints: tuple[Hint, ...], dictionary: Dictionary) -> tuple[Side, Side]:
    """The words of the source and of the translation. A number that both have counts as a word that was found."""
    language = dictionary.language
    written, words = Written(translation, language), content_words(source, "en")
    found = set()
    for word in dict.fromkeys(map(str.lower, words)):
        if written.strike_any(dictionary.counterparts(word)):
            found.add(word)
    for name, term in _terms(source, hints, dictionary):
        if written.strike_all(dictionary.roots(term)):
            found.update(WORD.findall(name))
    ours, theirs = _values(source, "en"), _values(translation, language)
    if ours or theirs:
        found.update(word.lower() for word in words if _measures(word, "en"))
    for word in written.left if ours else ():
        written.left[word] = "\0" if _measures(word, language) else written.left[word]
    numbers = [Link("", True, NUMBER_WEIGHT, 0) for _ in ours & theirs]
    links = (Link(word, word.lower() in found, dictionary.source_weight(word), len(word)) for word in words)
    return Side([*links, *numbers]), Side([*_target_links(translation, written, dictionary), *numbers])


def is_in_a_name(word: str, attempt: Attempt) -> bool:
    """Whether a word of either side was copied, or belongs to a term that was translated whole.

    `Jolly Elf` then counts nothing, nor does `four-poster bed`, and `sans fil` denies nothing.
    """
    if all(word in WORD.findall(text) for text in (attempt.request.sentence.text, attempt.draft.text)):
        return True
    dictionary = find_dictionary(attempt.source, attempt.target)
    if not dictionary:
        return False
    written, parts = Written(attempt.draft.text, attempt.target), set(re.findall(r"\w+", word.lower()))
    return any(
        parts <= set(re.findall(r"\w+", f"{name} {term}".lower()))
        and all(written.having(root_of(each, attempt.target)) for each in WORD.findall(term))
        for name, term in _terms(attempt.request.sentence.text, attempt.request.hints, dictionary, shortest=1)
    )


def _terms(source: str, hints: Sequence[Hint], dictionary: Dictionary, shortest: int = 2) -> Iterator[tuple[str, str]]:
    """The hints, and the term base's names of at least so many words, with each of their translations."""
    yield from ((hint.words.lower(), noun.written(hint.plural)) for hint in hints for noun in hint.nouns)
    words = name_of(source).split()
    for start in range(len(words)):
        may_go_on = (
            dictionary.lexicon and start + 1 < len(words) and dictionary.lexicon.may_join(*words[start : start + 2])
        )
        longest = LONGEST_NAME if may_go_on else 1
        for end in range(start + shortest, min(start + longest, len(words)) + 1):
            name = " ".join(words[start:end])
            for term in dictionary.terms(name):
                yield name, term


def _values(text: str, language: str) -> set[float]:
    return {number.values[0] for number in read_numbers(text, language) if number.is_sure}


@lru_cache(maxsize=REMEMBERED_WORDS)
def _measures(word: str, language: str) -> bool:
    """Units and the words of a clock time may become digits or symbols, and have a check of their own."""
    known = meaning(language)
    return bool(whole("|".join([*known.UNITS.values(), *known.CLOCK_WORDS, known.COUNTING])).fullmatch(word))


def _target_links(translation: str, written: Written, dictionary: Dictionary) -> Iterator[Link]:
    for word in content_words(translation, dictionary.language):
        is_found = "\0" in written.left[word]
        yield Link(word, is_found, dictionary.target_weight(word), len(word))
        for part in LEFT_OVER.findall(written.left[word]) if is_found else ():
            if not whole(meaning(dictionary.language).SUFFIX).fullmatch(part):
                yield Link(word, False, dictionary.target_weight(part) / 2, len(part))
