"""Finding the term base's names in an English text."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from sightword.languages.en import phrases
from sightword.terms.lexicon import WORD, Lexicon

LONGEST_NAME = 7  # words
JOINED = regex.compile(r"\s*|[-‑/]")
ARTICLE = regex.compile(r"(?:a|^A) \p{Ll}")  # "a board" is no A-board
HYPHENATED = regex.compile(r"(?<=\w[-‑])|[-‑]\w")

Spans = Sequence[tuple[int, int]]


class Match(NamedTuple):
    """`rows` are its senses, each with whether the name is its plural. A guess only ends the names of those."""

    start: int
    end: int
    name: str
    rows: dict[int, bool]
    kinds: frozenset[str]
    is_guess: bool = False


def find_matches(text: str, lexicon: Lexicon, language: str, taken: Spans) -> list[Match]:
    """In the order of the text. None reaches into a span that is `taken`."""
    return list(_from_the_right(text, lexicon, language, taken))[::-1]


def _from_the_right(text: str, lexicon: Lexicon, language: str, taken: Spans) -> Iterator[Match]:
    """The longest names, since an English compound ends in its head."""
    words = [word for word in WORD.finditer(text) if not (taken and _overlaps(word, taken))]
    spelt = ["and" if word[0] == "&" else word[0].lower().replace("’", "'") for word in words]
    joins_next = [JOINED.fullmatch(text, left.end(), right.start()) for left, right in pairwise(words)]
    end = len(words)
    while end:
        first = end - 1
        while (
            first > max(0, end - LONGEST_NAME)
            and joins_next[first - 1]
            and lexicon.may_join(spelt[first - 1], spelt[first])
        ):
            first -= 1
        for start in range(first, end):
            name, span = " ".join(spelt[start:end]), (words[start].start(), words[end - 1].end())
            if ARTICLE.match(text, span[0]):
                continue
            if (rows := lexicon.rows_of(name, language)) and not any(HYPHENATED.match(text, edge) for edge in span):
                yield Match(*span, name, rows, frozenset(lexicon.senses[row].kind for row in rows))
                end = start + 1
                break
        end -= 1


def unknown_head(text: str, lexicon: Lexicon, language: str, taken: Spans) -> Match | None:
    """A title's last word before any comma, if it is no term but ends some: `Churn`, as in `butter churn`."""
    end = phrases.ENDS_NAME.search(text)
    head = max(WORD.finditer(text, endpos=end.start() if end else len(text)), key=regex.Match.start, default=None)
    if head is None or _overlaps(head, taken) or not (rows := lexicon.kinds_of(head[0].lower(), language)):
        return None
    return Match(head.start(), head.end(), head[0].lower(), rows, frozenset(("thing",)), is_guess=True)


def _overlaps(word: regex.Match[str], spans: Spans) -> bool:
    return any(start < word.end() and word.start() < end for start, end in spans)
