"""A target-language term, and the forms that it takes in a sentence."""

from dataclasses import dataclass

import regex

from sightword.languages import rules
from sightword.languages.scripts import UNSPACED

SPACED_LETTER = rf"[^\W{UNSPACED}]"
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

    def with_article(self, plural: bool) -> str:
        grammar = rules(self.language, "nouns")
        return f"{grammar.article(self, plural) if grammar else ''} {self.written(plural)}".lstrip()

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
        numbers = (False, True) if plural is None else (plural,)
        forms = {form.casefold() for number in numbers for form in self.forms(number)}
        start = "" if self.ends_compounds else rf"(?<!{SPACED_LETTER})"
        if plural is False and self.gender and not self.plural_only:
            wrong = rules(self.language, "nouns").WRONG_ARTICLES[self.gender]
            start += "".join(rf"(?<!\b{article} )" for article in wrong)
        pattern = rf"{start}(?:{'|'.join(map(regex.escape, sorted(forms)))})(?!{SPACED_LETTER})".replace("’", "'")
        return regex.search(pattern, translation.casefold().replace("’", "'")) is not None

    def is_kind_of(self, other: "Noun") -> bool:
        """As `Regenhut` is of `Hut`, and `chapeau de pluie` of `chapeau`."""
        grammar = rules(self.language, "nouns")
        return other.text in grammar.heads(self.text) if grammar else other.is_in(self.text)

    def is_traceable_in(self, translation: str) -> bool:
        """Whether the stems of its words are there, however inflected or compounded: `Wolle` in `Wollsocken`."""
        words = [word for word in regex.findall(r"\w+", self.text.casefold()) if len(word) > LONGEST_PARTICLE]
        stems = [word[: max(LONGEST_PARTICLE + 1, len(word) - 2)] for word in words]
        return (bool(stems) and all(stem in translation.casefold() for stem in stems)) or self.is_in(translation)
