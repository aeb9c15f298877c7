"""Which stems can translate an English word: a table learned from parallel text, joined with the term base."""

import gzip
import json
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from sightword.pipeline.checks.patterns import WORD, meaning
from sightword.runtime.storage import check_format, replacing
from sightword.terms.lexicon import Lexicon, find_lexicon

FORMAT = 1
TABLES = Path(__file__).with_name("stems")
SHORTEST_STEM, LONGEST_STEM = 3, 7
SHORTEST_COGNATE = 5
REMEMBERED_WORDS = 20_000
# The weights of a word that the table has no count for, by whether a translation of it is known.
KNOWN, UNKNOWN = "+", "?"
LIGHT = 0.5  # The table has few captions, and overrates the words that they lose.
# Spellings in which cognates differ.
_ALIKE = str.maketrans({"k": "c", "z": "c", "y": "i", "œ": "oe"})


class Table(NamedTuple):
    """All is by stem, and `translations` are separated by spaces. `shared` are English stems that both languages use.

    A word's weight is the surprise, in nats, that a good translation has no counterpart of it that we can find.
    """

    translations: dict[str, str]
    source_weights: dict[str, float]
    target_weights: dict[str, float]
    shared: list[str]

    def save(self, path: Path) -> None:
        stored = json.dumps({"format": FORMAT, **self._asdict()}, separators=(",", ":"), sort_keys=True)
        with replacing(path) as scratch:
            scratch.write_bytes(gzip.compress(stored.encode(), mtime=0))


@lru_cache(maxsize=REMEMBERED_WORDS)
def folded(word: str) -> str:
    """Without case, accents, and the spellings in which cognates differ."""
    letters = unicodedata.normalize("NFD", word.casefold().replace("ph", "f"))
    if not letters.isascii():
        letters = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return letters.translate(_ALIKE)


@lru_cache(maxsize=REMEMBERED_WORDS)
def root_of(word: str, language: str) -> str:
    """A word folded, and without its inflection."""
    whole = folded(word)
    ending = _ending(language).search(whole, SHORTEST_STEM)
    return whole[: ending.start()] if ending else whole


def stem_of(word: str, language: str) -> str:
    return root_of(word, language)[:LONGEST_STEM]


@lru_cache(maxsize=16)
def content_words(text: str, language: str) -> list[str]:
    """Numbers have a check of their own."""
    known = meaning(language)
    words = ((word, word.lower()) for word in WORD.findall(text) if len(word) > 1)
    return [
        word
        for word, lower in words
        if lower not in known.FUNCTION_WORDS and re.sub(known.ORDINAL_ENDING, "", lower) not in known.NUMBERS
    ]


class Dictionary:
    """From English into `language`."""

    def __init__(self, table: Table, lexicon: Lexicon | None, language: str) -> None:
        self.table, self.lexicon, self.language = table, lexicon, language
        self._shared = frozenset(table.shared)
        self.terms = lru_cache(REMEMBERED_WORDS)(self._terms)
        self.translations = lru_cache(REMEMBERED_WORDS)(self._translations)
        self.counterparts = lru_cache(REMEMBERED_WORDS)(self._counterparts)
        self.roots = lru_cache(REMEMBERED_WORDS)(self._roots)

    def source_weight(self, word: str) -> float:
        if word.lower() in meaning("en").LIGHT_WORDS:
            return LIGHT
        weights = self.table.source_weights
        return weights.get(stem_of(word, "en")) or weights[KNOWN if self.translations(word.lower()) else UNKNOWN]

    def target_weight(self, word: str) -> float:
        if word.lower() in meaning(self.language).LIGHT_WORDS:
            return LIGHT
        weights = self.table.target_weights
        return weights.get(stem_of(word, self.language)) or weights[UNKNOWN]

    def is_only_english(self, word: str) -> bool:
        """Whether this is a known English word that the other language neither has nor borrows."""
        stems = self.translations(word.lower())
        if word.lower() in meaning(self.language).FUNCTION_WORDS:
            return False
        return bool(stems) and stem_of(word, "en") not in self._shared and not folded(word).startswith(stems)

    def _roots(self, term: str) -> list[str]:
        return [root_of(word, self.language) for word in content_words(term, self.language)]

    def _counterparts(self, word: str) -> tuple[str, ...]:
        """Its translations, and how it begins where it was borrowed or copied."""
        root = root_of(word, "en")
        starts = (root[:end] for end in range(SHORTEST_COGNATE, min(len(root), 2 * LONGEST_STEM)))
        return tuple(dict.fromkeys([*self.translations(word), folded(word), root, *starts]))

    def _terms(self, name: str) -> tuple[str, ...]:
        """The term base's translations of a name, in both numbers."""
        if not self.lexicon:
            return ()
        senses = (self.lexicon.senses[row] for row in self.lexicon.rows_of(name, self.language))
        nouns = (noun for sense in senses for noun in sense.nouns(self.language))
        return tuple(dict.fromkeys(form for noun in nouns for form in (noun.text, noun.plural) if form))

    def _translations(self, word: str) -> tuple[str, ...]:
        learned = self.table.translations.get(stem_of(word, "en"), "").split()
        return tuple(dict.fromkeys([*learned, *(root for term in self.terms(word) for root in self.roots(term))]))


def table_path(target: str) -> Path:
    return TABLES / f"en-{target}.json.gz"


@cache
def find_dictionary(source: str, target: str) -> Dictionary | None:
    if source != "en" or not meaning(target) or not (path := table_path(target)).exists():
        return None
    stored = json.loads(gzip.decompress(path.read_bytes()))
    check_format(stored.pop("format"), FORMAT, path)
    return Dictionary(Table(**stored), find_lexicon(source, target), target)


@cache
def _ending(language: str) -> re.Pattern[str]:
    return re.compile(folded(meaning(language).ENDING))
