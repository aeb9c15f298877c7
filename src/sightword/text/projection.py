"""Putting tags back around the right words of a sentence that was translated without them.

Each marked phrase is also translated by itself. Its tags go around the words that most resemble that
translation, and where none does, around those in the same part of the sentence.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import regex

from sightword.text.spans import CLOSE, DECORATION, OPEN, WORD, partner_of

PAIR_MARKER = regex.compile(f"[{OPEN}{CLOSE}]")
TOKEN = regex.compile(rf"\w+|[{WORD}{DECORATION}]|[^\s'’-]")
WORDS = regex.compile(rf"[\w{WORD}{DECORATION}]")
WEIGHT_OF_POSITION = 0.3


@dataclass(frozen=True)
class Mark:
    """A marked phrase. `start` and `end` are fractions of the phrase or sentence that holds it."""

    opening: str
    phrase: str
    start: float
    end: float
    inside: list["Mark"]


def stray_markers(text: str) -> list[int]:
    """The positions of markers whose partner is not in this text, or is wrongly nested."""
    unclosed, strays = [], []
    for match in PAIR_MARKER.finditer(text):
        if regex.match(f"[{OPEN}]", match[0]):
            unclosed.append(match.start())
        elif unclosed and partner_of(text[unclosed[-1]]) == match[0]:
            unclosed.pop()
        else:
            strays.append(match.start())
    return sorted(unclosed + strays)


def unmarked(text: str) -> str:
    return PAIR_MARKER.sub("", text)


def read_marks(text: str) -> list[Mark]:
    """The outermost marked phrases of a text that has no stray markers."""
    marks, position, length = [], 0, max(1, len(unmarked(text)))
    while opening := PAIR_MARKER.search(text, position):
        position = text.index(partner_of(opening[0])) + 1
        inner = text[opening.end() : position - 1]
        start, end = (len(unmarked(text[:place])) / length for place in (opening.start(), position))
        marks.append(Mark(opening[0], unmarked(inner), start, end, read_marks(inner)))
    return marks


def project(translation: str, marks: list[Mark], alone: Mapping[str, str], wrap: Callable[[str, str], str]) -> str:
    """`alone` has each phrase's own translation by its opening marker; `wrap(opening, words)` encloses."""
    if not marks:
        return translation
    tokens = _tokens(translation, [alone[mark.opening] for mark in marks])
    offers = [
        (_fit(mark, alone[mark.opening], translation, start, end), start, end, mark.opening)
        for mark in marks
        for first, (start, _) in enumerate(tokens)
        for _, end in tokens[first : first + 2 * len(TOKEN.findall(mark.phrase)) + 2]
    ]
    places: dict[str, tuple[int, int]] = {}
    for _, start, end, opening in sorted(offers, reverse=True):
        if opening not in places and all(end <= left or right <= start for left, right in places.values()):
            places[opening] = start, end
    # A phrase for which no word is left keeps its tags, at the end.
    nowhere = (len(translation), len(translation))
    parts, position = [], 0
    for mark in sorted(marks, key=lambda mark: places.get(mark.opening, nowhere)):
        start, end = places.get(mark.opening, nowhere)
        words = project(translation[start:end], mark.inside, alone, wrap)
        parts += [translation[position:start], wrap(mark.opening, words)]
        position = end
    return "".join([*parts, translation[position:]])


def _tokens(translation: str, phrases: list[str]) -> list[tuple[int, int]]:
    """Words and punctuation. A compound that two phrases share is divided between them."""
    tokens = []
    for token in TOKEN.finditer(translation):
        word = token[0].lower()
        owners = [phrase.lower() for phrase in phrases if len(phrase) > 2 and phrase.lower() in word]
        last = next((phrase for phrase in owners if word.endswith(phrase) and word != phrase), None)
        if last and len(owners) > 1:
            tokens += [(token.start(), token.end() - len(last)), (token.end() - len(last), token.end())]
        else:
            tokens.append(token.span())
    return tokens


def _fit(mark: Mark, phrase: str, translation: str, start: int, end: int) -> float:
    words = translation[start:end]
    ours, theirs = _letter_pairs(words), _letter_pairs(phrase)
    likeness = 2 * (ours & theirs).total() / (ours.total() + theirs.total())
    distance = abs(start / len(translation) - mark.start) + abs(end / len(translation) - mark.end)
    is_whole = mark.start == 0 and mark.end == 1
    is_same_kind = bool(WORDS.search(words)) == bool(WORDS.search(phrase))
    # Squared, so that a few letters shared by chance count for less than the position.
    return likeness**2 * (not is_whole) + is_same_kind - WEIGHT_OF_POSITION * distance


def _letter_pairs(text: str) -> Counter[str]:
    padded = f" {text.lower()} "
    return Counter(padded[i : i + 2] for i in range(len(padded) - 1))
