"""Putting tags back around the right words of a sentence that was translated without them.

For each marked phrase two clues are translated: the phrase alone, and the sentence without it. The tags go
around the words that resemble the first and are missing from the second. Position breaks ties.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import regex

from sightword.text.spans import CLOSE, DECORATION, MARKER, OPEN, WORD, partner_of

PAIR_MARKER = regex.compile(f"[{OPEN}{CLOSE}]")
TOKEN = regex.compile(rf"(?:\w+|[{WORD}{DECORATION}])%?|[^\s'’-]")
WORDS = regex.compile(rf"[\w{WORD}{DECORATION}]")
WEIGHT_OF_MISSING = 0.35
WEIGHT_OF_POSITION = 0.2
STEM = 4  # letters; the rest of a word changes with its neighbours


@dataclass(frozen=True)
class Mark:
    """A marked phrase. `start` and `end` are fractions of the phrase or sentence that holds it."""

    opening: str
    phrase: str
    start: float
    end: float
    inside: list["Mark"]


class Clues(NamedTuple):
    alone: str
    without: str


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


def without(mark: Mark, text: str) -> str:
    return unmarked(text[: text.index(mark.opening)] + text[text.index(partner_of(mark.opening)) :])


def read_marks(text: str) -> list[Mark]:
    """The outermost marked phrases of a text that has no stray markers."""
    marks, position, length = [], 0, max(1, len(unmarked(text)))
    while opening := PAIR_MARKER.search(text, position):
        position = text.index(partner_of(opening[0])) + 1
        inner = text[opening.end() : position - 1]
        start, end = (len(unmarked(text[:place])) / length for place in (opening.start(), position))
        marks.append(Mark(opening[0], unmarked(inner), start, end, read_marks(inner)))
    return marks


def project(translation: str, marks: list[Mark], clues: Mapping[str, Clues], wrap: Callable[[str, str], str]) -> str:
    """`clues` are translated, and go by their phrase's opening marker. `wrap(opening, words)` encloses."""
    if not marks:
        return translation
    trimmed = [_trimmed(clues[mark.opening], mark, translation) for mark in marks]
    tokens = _tokens(translation, [own.alone for own in trimmed])
    offers = [offer for pair in zip(marks, trimmed, strict=True) for offer in _offers(*pair, translation, tokens)]
    places: dict[str, tuple[int, int]] = {}
    for _, start, end, opening in sorted(offers, reverse=True):
        if opening not in places and all(end <= left or right <= start for left, right in places.values()):
            places[opening] = start, end
    # A phrase for which no word is left keeps its tags, at the end.
    nowhere = (len(translation), len(translation))
    parts, position = [], 0
    for mark in sorted(marks, key=lambda mark: places.get(mark.opening, nowhere)):
        start, end = places.get(mark.opening, nowhere)
        words = project(translation[start:end], mark.inside, clues, wrap)
        parts += [translation[position:start], wrap(mark.opening, words)]
        position = end
    return "".join([*parts, translation[position:]])


def _trimmed(clues: Clues, mark: Mark, translation: str) -> Clues:
    """A model of captions pads a lone word: "dog" gives "Ein Hund". Only the word leaves with the phrase."""
    words = list(TOKEN.finditer(clues.alone))
    leaving = _stems(translation) - _stems(clues.without)
    own = [word for word in words if _stem(word[0]) in leaving]
    is_padded = len(words) > len(own) >= len(TOKEN.findall(mark.phrase))
    if not is_padded or all(len(word[0]) < STEM for word in own):
        return clues
    return clues._replace(alone=clues.alone[own[0].start() : own[-1].end()])


def _stem(word: str) -> str:
    return word[:STEM].lower()


def _stems(text: str) -> Counter[str]:
    return Counter(map(_stem, TOKEN.findall(text)))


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


def _offers(
    mark: Mark, clues: Clues, translation: str, tokens: list[tuple[int, int]]
) -> Iterator[tuple[float, int, int, str]]:
    """How well each run of tokens fits a mark: (fit, start, end, opening marker)."""
    if (mark.start, mark.end) == (0, 1):
        yield math.inf, 0, len(translation), mark.opening
    stems = _stems(clues.without)
    # Short words count for less, since articles and prepositions come and go with their neighbours.
    absence = [
        (_stem(translation[start:end]) not in stems) * min(1, (end - start) / STEM) ** 3 for start, end in tokens
    ]
    alone = _letter_pairs(clues.alone)
    expected = max(1, min(len(TOKEN.findall(clues.alone)), len(TOKEN.findall(mark.phrase)) + 2))
    for first, (start, _) in enumerate(tokens):
        for count, (_, end) in enumerate(tokens[first : first + 2 * expected + 2], 1):
            words = translation[start:end]
            # Squared, so that a few letters shared by chance count for less than the position.
            likeness = _likeness(_letter_pairs(words), alone) ** 2
            missing = sum(absence[first : first + count]) / max(count, expected)
            distance = abs(start / len(translation) - mark.start) + abs(end / len(translation) - mark.end)
            is_same_kind = bool(WORDS.search(words)) == bool(WORDS.search(clues.alone))
            fit = is_same_kind + likeness + WEIGHT_OF_MISSING * missing - WEIGHT_OF_POSITION * distance
            yield fit, start, end, mark.opening


def _likeness(ours: Counter[str], theirs: Counter[str]) -> float:
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def _letter_pairs(text: str) -> Counter[str]:
    # A span's marker weighs as much as a long word.
    padded = f" {MARKER.sub(lambda marker: marker[0] * 8, text.lower())} "
    return Counter(padded[i : i + 2] for i in range(len(padded) - 1))
