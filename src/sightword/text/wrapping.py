"""A sentence that is wrapped over several lines is translated whole, and wrapped again."""

from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from sightword.languages import rules
from sightword.languages.scripts import UNSPACED
from sightword.languages.tagging import usual_tag
from sightword.text.sentences import Piece, listed
from sightword.text.spans import BREAK, CLOSE, OPEN, WORD, Spans

GAP = regex.compile(rf"(?<![ \t])[ \t]*+(?:\r?\n|[{BREAK}])[ \t]*")
NEWLINE = regex.compile(r"\r?\n|(?:\\r)?\\n|(?i:<br\s?/?>)")
OPEN_END = regex.compile(rf"""(?r)(?:[\w{WORD}%,]|\p{{L}}-|\w[)"'”’])[{CLOSE}]*""")
FIRST_WORD = regex.compile(rf"""(?!\w{{1,2}}[.)]\s)[{OPEN}("“]*(\w+|[{WORD}\p{{Sc}}])""")
STOP = regex.compile(rf"""[.!?…]["”’){CLOSE}]*(?:\s|$)""")
SPACE = regex.compile(rf"(?<=[^\s«‹]) (?=[^\s:;!?»›%])|(?<=[{UNSPACED}，。、])(?=[{UNSPACED}])")
NEARBY = 3  # spaces on each side of a break's old place, among which a comma is looked for


class LineBreak(NamedTuple):
    text: str
    place: float  # as a share of the paragraph
    follows_comma: bool


class Paragraph(NamedTuple):
    text: str
    breaks: list[LineBreak]
    gap: str


def unwrap(text: str, spans: Spans, language: str) -> Iterator[Paragraph]:
    """The lines of a text, where those of one sentence are joined. A list and verse keep theirs."""
    gaps = [gap for gap in GAP.finditer(text) if NEWLINE.fullmatch(spans.expand(gap[0].strip(" \t")))]
    starts = [0, *(gap.end() for gap in gaps)]
    lines = [Piece(text[start : gap.start()], gap[0]) for start, gap in zip(starts, gaps, strict=False)]
    lines.append(Piece(text[starts[-1] :], ""))
    for run in _runs(lines, [_may_go_on(line.text, after.text, language) for line, after in pairwise(lines)]):
        is_prose = len(run) > 1 and _is_prose([line.text for line in run], language)
        yield from map(_joined, _runs(run, [is_prose or _is_unfinished(line.text, language) for line in run[:-1]]))


def rewrap(text: str, breaks: list[LineBreak], spans: Spans) -> str:
    """Each break goes as near to its old place as the words allow, or to the end if there are too few."""
    spaces = [space.span() for space in SPACE.finditer(text)]
    offsets = [0, *accumulate(len(spans.expand(character, markup=False)) for character in text)]
    parts, position, first = [], 0, 0
    for number, line_break in enumerate(breaks):
        wanted = bisect(offsets, line_break.place * offsets[-1] + 0.5) - 1
        last = max(first, len(spaces) - len(breaks) + number)
        near = min(max(bisect(spaces, (wanted,)), first), last)
        places = range(max(first, near - NEARBY), min(near + NEARBY, last, len(spaces) - 1) + 1)
        costs = [
            (line_break.follows_comma and text[spaces[n][0] - 1] != ",", abs(spaces[n][0] - wanted), n) for n in places
        ]
        chosen = min(costs)[-1] if costs else len(spaces)
        start, end = spaces[chosen] if costs else (len(text), len(text))
        parts += [text[position:start], line_break.text]
        position, first = end, chosen + 1
    return "".join([*parts, text[position:]])


def _runs(lines: list[Piece], links: list[bool]) -> Iterator[list[Piece]]:
    ends = [number for number, is_linked in enumerate([*links, False], 1) if not is_linked]
    return (lines[start:end] for start, end in pairwise([0, *ends]))


def _joined(lines: list[Piece]) -> Paragraph:
    texts = [line.text + " " * (not line.text.endswith("-")) for line in lines[:-1]]
    text = "".join([*texts, lines[-1].text])
    ends = zip(lines, accumulate(map(len, texts)), strict=False)
    breaks = [LineBreak(line.gap, (end - 1) / len(text), line.text.endswith(",")) for line, end in ends]
    return Paragraph(text, breaks, lines[-1].gap)


def _may_go_on(line: str, following: str, language: str) -> bool:
    first = FIRST_WORD.match(following)
    if not first or not OPEN_END.match(line) or line.startswith("#"):
        return False
    if first[1].islower() or _is_unfinished(line, language):
        return True
    # A name, a number or a placeholder goes on only from a line that is no heading.
    own = rules(language, "words")
    if own and own.is_adjective(following, first.end()) and usual_tag(line.split()[-1], language) in ("ADJ", "ADP"):
        return line.split()[-1].islower() and bool(STOP.search(following))  # "from soft", "Italian leather."
    is_word = first[1].isalpha() and (not own or own.is_ordinary(first[1]))
    return not is_word and sum(map(str.islower, line.split())) >= 3 and line[-1] != "," and bool(STOP.search(following))


def _is_unfinished(line: str, language: str) -> bool:
    *others, last = line.split()
    return bool(others and rules(language, "sentences") and listed("UNFINISHED", language).fullmatch(last))


def _is_prose(lines: list[str], language: str) -> bool:
    """As against a list whose items begin with small letters."""
    fewest_words = min(len(line.split()) for line in lines[:-1])
    is_one_sentence = len(lines) == 2 and regex.match(r"\W*\p{Lu}", lines[0]) is not None
    if STOP.search(lines[-1]):
        return is_one_sentence or fewest_words >= 3
    joins = (listed(name, language).fullmatch(lines[1].split()[0]) for name in ("CONJUNCTION", "PREPOSITION"))
    return fewest_words >= 7 or (is_one_sentence and (fewest_words >= 3 or any(joins)))
