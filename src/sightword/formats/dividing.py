"""Cutting a text where it does least harm: to fit the limit of a segment, or to share it out."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import regex

from sightword.formats.store import Segment, Store, Translated, approvals_in
from sightword.languages.scripts import UNSPACED
from sightword.text.limits import MAX_CHARACTERS
from sightword.text.sentences import Piece

SENTENCE, CLAUSE, WORD, CHARACTER = range(4)

# No cut falls in a tag, a short element, a placeholder or a link, nor before a dash or French punctuation.
_WHOLE = r"<[^<>]{1,300}>|\{(?:[^{}]|\{[^{}]{0,300}\}){1,300}\}|\[[^\[\]]{1,300}\]\([^\s()]{1,300}\)"
_VERBATIM = r"`[^`]{1,300}`|<(?P<name>code|kbd|samp|var|span)\b.{0,300}?</(?P=name)>"
_GAP = rf"(?P<gap>(?<![ \t\r\n]|«)[ \t\r\n]++(?![!?:;»–—-])|(?<=[{UNSPACED}。！？，、])(?=[{UNSPACED}]))"
CUT = regex.compile(f"{_WHOLE}|{_GAP}")
CUT_OUTSIDE_CODE = regex.compile(f"(?s){_VERBATIM}|{_WHOLE}|{_GAP}")
AFTER_SENTENCE = regex.compile(r"""(?<=[.!?…。！？](?:["'”’»)]|</\w+>){0,3})""")
AFTER_CLAUSE = regex.compile(r"(?<=[,;:–—，、](?:</\w+>){0,3})|\s*\n")


class Cut(NamedTuple):
    start: int
    end: int
    kind: int


def cuts_in(text: str, pattern: regex.Pattern[str] = CUT) -> list[Cut]:
    def kind(start: int, end: int) -> int:
        if AFTER_SENTENCE.match(text, start):
            return SENTENCE
        return CLAUSE if AFTER_CLAUSE.match(text, start) else WORD if end > start else CHARACTER

    gaps = (match.span() for match in pattern.finditer(text) if match["gap"] is not None)
    return [Cut(start, end, kind(start, end)) for start, end in gaps if start > 0 and end < len(text)]


def share(text: str, sizes: Sequence[int], cuts: Sequence[Cut]) -> list[Piece]:
    """One piece for each size, in proportion, and cut at punctuation if some is near. The last ones may be empty."""
    chosen: list[Cut] = []
    starts, first, total = [cut.start for cut in cuts], 0, sum(sizes) or 1
    reach = len(text) / len(sizes) / 3
    for number, size in enumerate(accumulate(sizes[:-1]), 1):
        if first == len(cuts):
            break
        ideal = len(text) * size / total
        stop = max(first + 1, len(cuts) - (len(sizes) - 1 - number))  # Leave a cut for each later piece.
        low = max(first, bisect_left(starts, ideal - reach, first, stop) - 1)
        near = range(low, min(stop, bisect_left(starts, ideal + reach, low, stop) + 1))
        first = min((abs(starts[n] - ideal) + reach * (cuts[n].kind > CLAUSE), n) for n in near)[1] + 1
        chosen.append(cuts[first - 1])
    return _pieces(text, chosen) + [Piece("", "")] * (len(sizes) - 1 - len(chosen))


def _pieces(text: str, cuts: Sequence[Cut]) -> list[Piece]:
    starts = [0, *(cut.end for cut in cuts)]
    ends = [*cuts, Cut(len(text), len(text), SENTENCE)]
    return [Piece(text[start : cut.start], text[cut.start : cut.end]) for start, cut in zip(starts, ends, strict=True)]


def _divide(text: str) -> list[Piece]:
    if len(text) <= MAX_CHARACTERS:
        return [Piece(text, "")]
    cuts, chosen, start = cuts_in(text, CUT_OUTSIDE_CODE), [], 0
    while len(text) > (limit := start + MAX_CHARACTERS):
        near = cuts[bisect_left(cuts, (limit - MAX_CHARACTERS // 2,)) : bisect_left(cuts, (limit + 1,))]
        chosen.append(min(reversed(near), key=lambda cut: cut.kind, default=Cut(limit, limit, CHARACTER)))
        start = chosen[-1].end
    return _pieces(text, chosen)


def _divide_like(translation: str, pieces: Sequence[Piece]) -> list[Piece]:
    """After as many sentences as the source's pieces have, or else in proportion."""
    cuts = cuts_in(translation, CUT_OUTSIDE_CODE)
    stops = [cut for cut in cuts if cut.kind == SENTENCE]
    counts = [1 + sum(cut.kind == SENTENCE for cut in cuts_in(piece.text, CUT_OUTSIDE_CODE)) for piece in pieces]
    if sum(counts) == len(stops) + 1:
        return _pieces(translation, [stops[count - 1] for count in accumulate(counts[:-1])])
    return share(translation, [len(piece.text) for piece in pieces], cuts)


def _part_key(key: str, number: int) -> str:
    return f"{key}, part {number + 1}" if number else key


class Divided:
    """A store whose segments may be of any length, as one whose segments fit the limit."""

    def __init__(self, whole: Store) -> None:
        self._whole = whole
        self._pieces = [_divide(segment.text) for segment in whole.segments]
        self.segments: Sequence[Segment] = [
            segment._replace(key=_part_key(segment.key, number), text=piece.text)
            for segment, pieces in zip(whole.segments, self._pieces, strict=True)
            for number, piece in enumerate(pieces)
        ]

    def render(self, translations: Sequence[Translated]) -> bytes:
        if len(translations) != len(self.segments):
            raise ValueError(f"{len(self.segments)} segments got {len(translations)} translations.")
        remaining, joined = iter(translations), []
        for pieces in self._pieces:
            parts = [next(remaining) for _ in pieces]
            text = "".join(part.text + piece.gap for part, piece in zip(parts, pieces, strict=True))
            review = list(dict.fromkeys(reason for part in parts for reason in part.review))
            joined.append(parts[0]._replace(text=text, review=review, by_person=all(part.by_person for part in parts)))
        return self._whole.render(joined)

    def translations_in(self, output: bytes) -> dict[str, str]:
        found = self._whole.translations_in(output)
        for segment, pieces in zip(self._whole.segments, self._pieces, strict=True):
            if len(pieces) > 1 and segment.key in found:
                parts = _divide_like(found[segment.key], pieces)
                found |= {_part_key(segment.key, number): part.text for number, part in enumerate(parts)}
        return found

    def approvals_in(self, output: bytes) -> dict[str, str]:
        found = approvals_in(self._whole, output)
        return {
            _part_key(segment.key, number): found[segment.key]
            for segment, pieces in zip(self._whole.segments, self._pieces, strict=True)
            if segment.key in found
            for number in range(len(pieces))
        }
