"""What a taxonomy's plural names and a dictionary's singulars show of a language, with no rules written for it."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from os.path import commonprefix
from typing import TypeVar

from babel import Locale

Key = TypeVar("Key")

SHORTEST_STEM, LONGEST_ENDING = 3, 3
LONGEST_PREPOSITION = 4
# The least shares: of the pairs of plural and singular, of all names, and of the names that join two things.
USUAL_ENDING, USUAL_PREPOSITION, USUAL_CONJUNCTION = 0.03, 0.003, 0.3


class Grammar:
    """`categories` pairs English names with their translations. `examples` pairs a translation with the dictionary's
    words for its English head, and `nouns` are all of the dictionary's.
    """

    def __init__(
        self,
        language: str,
        categories: Sequence[tuple[str, str]],
        examples: Sequence[tuple[str, set[str]]],
        nouns: Collection[str],
    ) -> None:
        self._nouns = nouns
        self._has_plurals = bool(Locale.parse(language).plural_form.tags)
        joined = [word.split()[1:-1] for english, word in categories if " & " in english]
        inner = Counter(each for words in joined for each in set(words)).most_common(1)
        self._conjunctions = {each for each, count in inner if count >= USUAL_CONJUNCTION * len(joined)}
        phrases = [word.split() for _, word in categories]
        second = Counter(words[1] for words in phrases if len(words) > 2 and len(words[1]) <= LONGEST_PREPOSITION)
        self._prepositions = _usual(second, USUAL_PREPOSITION * len(phrases)) - {words[0] for words in phrases}
        pairs = {(word.split()[0], noun) for word, candidates in examples for noun in candidates}
        endings = Counter(ending for plural, noun in pairs for ending in _endings(plural, noun))
        usual = _usual(endings, USUAL_ENDING * endings.total())
        # Beside -i for -a, Polish -ki for -a only pairs a diminutive with another word.
        self._endings = {(plural, one) for plural, one in usual if not one or (plural[1:], one) not in usual}

    def is_list(self, name: str) -> bool:
        return not self._conjunctions.isdisjoint(name.split())

    def is_singular(self, name: str) -> bool:
        return self._head(name) in self._nouns

    def singular(self, name: str, candidates: set[str]) -> str | None:
        """The one singular that the dictionary bears out. `candidates` are its words for the English head."""
        if not self._has_plurals:
            return name
        if not (head := self._head(name)) or head in candidates:
            return None
        forms = {head.removesuffix(plural) + one for plural, one in self._endings if head.endswith(plural)}
        # A compound ends in its head: "handdoekrek".
        expected = {form for form in forms if form.endswith(tuple(c for c in candidates if len(c) >= SHORTEST_STEM))}
        if not expected and head in self._nouns:
            return None
        found = expected | {form for form in forms if form in self._nouns}
        return found.pop() + name.removeprefix(head) if len(found) == 1 else None

    def _head(self, name: str) -> str | None:
        """Only where no other word can agree with it: alone, or before a preposition and one more word."""
        head, *rest = name.split()
        return head if not rest or (len(rest) == 2 and rest[0] in self._prepositions) else None


def _endings(plural: str, singular: str) -> Iterator[tuple[str, str]]:
    """What each adds to their stem, if they look like forms of one word."""
    stem = len(commonprefix([plural, singular]))  # noqa: RUF071  These are words.
    if stem >= max(SHORTEST_STEM, len(singular) - 1) and 0 < len(plural) - stem <= LONGEST_ENDING:
        yield plural[stem:], singular[stem:]


def _usual(counts: Counter[Key], least: float) -> set[Key]:
    return {key for key, count in counts.items() if count >= least}
