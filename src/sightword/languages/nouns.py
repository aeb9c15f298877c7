"""A target-language term, and the forms that it takes in a sentence."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import regex

from sightword.languages import rules
from sightword.languages.scripts import UNSPACED

SPACED_LETTER = regex.compile(rf"[^\W{UNSPACED}]")
WORD_BEFORE = regex.compile(r"(?<=\b(\w+) )")
WORD = regex.compile(r"\w+")
LONGEST_PARTICLE = 3  # letters


@dataclass(frozen=True)
class Noun:
    """`gender` is m, f, n or empty; `plural` is empty where not known. An adjective or a phrase has neither."""

    text: str
    language: str
    gender: str = ""
    plural: str = ""
    plural_only: bool = False

    @classmethod
    @lru_cache(maxsize=50_000)
    def parse(cls, label: str, language: str) -> "Noun":
        """`die Bank/Bänke` or `die Lampe/-n`: the article and the plural may each be left out."""
        singular, _, plural = label.strip().partition("/")
        article, _, rest = singular.partition(" ")
        grammar = rules(language, "nouns")
        gender, plural_only = "", False
        if rest and grammar and article in grammar.ARTICLES:
            singular, (gender, plural_only) = rest, grammar.ARTICLES[article]
        if plural_only or plural.startswith("-"):
            plural = singular + plural[1:] * (not plural_only)
        return cls(singular, language, gender, plural, plural_only)

    def written(self, plural: bool) -> str:
        """The dictionary form in that number, as far as it is known."""
        return self.forms(plural)[0]

    def without_article(self, plural: bool) -> str:
        """As a label has it: `verdeckter Reißverschluss`."""
        inflect = getattr(rules(self.language, "nouns"), "without_article", None)
        return inflect(self, plural) if inflect else self.written(plural)

    def with_article(self, plural: bool) -> str:
        grammar = rules(self.language, "nouns")
        return f"{grammar.article(self, plural) if grammar else ''} {self.written(plural)}".lstrip()

    @lru_cache(maxsize=50_000)  # noqa: B019  A noun is a small value.
    def forms(self, plural: bool) -> tuple[str, ...]:
        """Every case of that number. Where the plural is not known, the regular guesses."""
        if grammar := rules(self.language, "nouns"):
            return grammar.forms(self, plural)
        if not plural:
            return (self.text,)
        return (self.plural,) if self.plural else (self.text, self.text + "s", self.text + "es")

    @property
    def ends_compounds(self) -> bool:
        grammar = rules(self.language, "nouns")
        return bool(grammar and grammar.COMPOUNDS) and len(self.text) > LONGEST_PARTICLE

    def is_in(self, translation: str, plural: bool | None = None) -> bool:
        """In any case of that number, or at the end of a compound. As a singular, `le manche` is not `la manche`."""
        text, has_article = _plain(translation), plural is False and self.gender and not self.plural_only
        wrong = rules(self.language, "nouns").WRONG_ARTICLES[self.gender] if has_article else ()
        return any(
            not SPACED_LETTER.match(text, start + len(form))
            and (self.ends_compounds or not start or not SPACED_LETTER.match(text, start - 1))
            and not ((article := WORD_BEFORE.match(text, start)) and article[1] in wrong)
            for form in self._plain_forms(plural)
            for start in positions(form, text)
        )

    def is_loosely_in(self, translation: str) -> bool:
        """In either number, however hyphenated, and with other words between its own: `Fil rond pour coupe-bordure`."""
        text = _plain(translation).replace("-", "")
        parts = (_long_words(form.replace("-", "")) for form in self._plain_forms(None))
        return any(words and all(word in text for word in words) for words in parts) or self.is_in(translation)

    def is_kind_of(self, other: "Noun") -> bool:
        """As `Regenhut` is of `Hut`, and `chapeau de pluie` of `chapeau`."""
        grammar = rules(self.language, "nouns")
        return other.text in grammar.heads(self.text) if grammar else other.is_in(self.text)

    def is_traceable_in(self, translation: str) -> bool:
        """Whether the stems of its words are there, however inflected or compounded: `Wolle` in `Wollsocken`."""
        stems = [word[: max(LONGEST_PARTICLE + 1, len(word) - 2)] for word in _long_words(self.text.casefold())]
        return (bool(stems) and all(stem in translation.casefold() for stem in stems)) or self.is_in(translation)

    def _plain_forms(self, plural: bool | None) -> set[str]:
        return {_plain(form) for number in (False, True) if plural in (None, number) for form in self.forms(number)}


def positions(part: str, text: str, start: int = 0) -> Iterator[int]:
    """Where a string occurs. Compiling a pattern for each term would cost a hundred times as much."""
    while (start := text.find(part, start)) >= 0:
        yield start
        start += 1


def _plain(text: str) -> str:
    return text.casefold().replace("’", "'")


def _long_words(text: str) -> list[str]:
    return [word for word in WORD.findall(text) if len(word) > LONGEST_PARTICLE]
