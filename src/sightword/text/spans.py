"""Parts of a text that a model must not change, each replaced by a one-character marker.

A marker is a code point that Unicode does not use. Its plane gives its role and the rest its number, so
a masked text is still a string, and splitting it or changing its case cannot damage what is protected.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, NamedTuple

import regex

from sightword.languages.nouns import Noun

Kind = Literal["exact", "number", "ordered", "capitals"]


class Role(IntEnum):
    WORD = 4  # has a place in the grammar: a name, a price, a placeholder
    DECORATION = 5  # an emoji or a hashtag, which the model need not see at the edge of a sentence
    BREAK = 6  # no sentence runs across it
    OPEN = 7  # the two ends of a marked phrase, numbered n and n + 1
    CLOSE = 8
    SENTENCE = 9  # where a translation will go
    KEPT = 10  # a word or a decoration, numbered within its sentence
    CHOICE = 11  # an ICU plural or select
    DEFERRED = 12  # a part that can be built only from translated sentences

    def marker(self, number: int) -> str:
        return chr(self << 16 | number)

    @property
    def pattern(self) -> str:
        """The role's markers, for use inside a character class."""
        return f"{self.marker(0)}-{self.marker(0xFFFF)}"


WORD, DECORATION, BREAK, OPEN, CLOSE, SENTENCE, KEPT, CHOICE, DEFERRED = (role.pattern for role in Role)
MARKER = regex.compile(f"[{''.join(role.pattern for role in Role)}]")
SPAN_MARKER = regex.compile(f"[{WORD}{DECORATION}{BREAK}{OPEN}{CLOSE}{CHOICE}]")


def number_of(marker: str) -> int:
    return ord(marker) & 0xFFFF


def partner_of(opening: str) -> str:
    return Role.CLOSE.marker(number_of(opening) + 1)


class Term(NamedTuple):
    """A glossary's term: the words `found` in the text must become `noun`."""

    found: str
    noun: Noun
    plural: bool
    is_shouted: bool = False


class Spellings(NamedTuple):
    """The ways in which a translation may write a span. If its way `stands`, only the numbers are put right.

    `pattern` has a group for each number. `parts` are the right numbers, at the odd places, and what is around them.
    """

    pattern: str
    parts: tuple[str, ...] = ()
    stands: bool = True


@dataclass(frozen=True)
class Span:
    """`text` is what comes back. The model reads `shown` in its place, or a placeholder if that is None.

    An `ordered` span, such as `%s`, must not change places with another. `capitals` opens a phrase that was in
    capitals. A count is read as some number. Markup comes back byte for byte, and all else is escaped like text.
    """

    text: str
    shown: str | None = None
    kind: Kind = "exact"
    term: Term | None = None
    is_count: bool = False
    spellings: Spellings | None = None
    is_markup: bool = True


class Spans:
    """The spans of one text. A span's own text may hold the markers of others."""

    def __init__(self) -> None:
        self._spans: list[Span] = []

    def __getitem__(self, marker: str) -> Span:
        return self._spans[number_of(marker)]

    def add(self, span: Span, role: Role = Role.WORD) -> str:
        self._spans.append(span)
        return role.marker(len(self._spans) - 1)

    def add_pair(self, opening: Span, closing: Span) -> tuple[str, str]:
        return self.add(opening, Role.OPEN), self.add(closing, Role.CLOSE)

    def hide(self, pattern: regex.Pattern[str], text: str, role: Role = Role.WORD) -> str:
        return pattern.sub(lambda match: self.add(Span(match[0]), role), text)

    def expand(self, text: str, markup: bool = True) -> str:
        """The text with its spans written out, or with only those that are not markup."""

        def expanded(match: regex.Match[str]) -> str:
            span = self[match[0]]
            return self.expand(span.text, markup) if markup or not span.is_markup else match[0]

        return SPAN_MARKER.sub(expanded, text)
