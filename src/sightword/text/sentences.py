"""Where a masked text divides into sentences, and where a sentence is best cut."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import regex

from sightword.text.spans import BREAK, CLOSE, DECORATION, KEPT, OPEN, SENTENCE, WORD

# A full stop after one of these never ends a sentence.
TITLE = regex.compile(
    r"Mrs?|Ms|Mx|Dr|Prof|Rev|Fr|Hon|Gen|Col|Capt|Lt|Sgt|Gov|Sen|Rep|St|Mt|Ft|Mme|Mlle|Hr|Sra?|"
    r"(?i:vs|cf|e\.g|i\.e|approx|appx|ca|incl|excl|feat|bzw|z\.b|d\.h|inkl|ggf|vgl)|\p{Lu}"
)
# After one of these it does so only before a capital.
ABBREVIATION = regex.compile(
    r"(?i)etc|inc|ltd|co|corp|bros|dept|jr|no|nos|nr|fig|vol|art|ref|tel|max|min|avg|est|sec|in|oz|sq|cu|ea|"
    r"dia|ave|apt|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|mon|tues?|wed|thu|fri|usw|"
    r"[b-df-hj-np-tv-xz]+|\p{L}|(?:\p{L}{1,2}\.)+\p{L}"
)
SENTENCE_OPENER = regex.compile(r"(?:A|An|The|This|That|These|It|Its|He|She|They|We|You|There|Our|Please)\b(?!\.)")
STOP = regex.compile(
    rf"""(?<![.!?…])(?P<stop>[.!?…؟।]++)["'”’“»)\]{CLOSE}]*+(?P<gap>[\s{DECORATION}]++)(?=\S)"""
    rf"|[。！？][」』”）{CLOSE}]*+(?P<gap>\s*)(?=\S)"
    r"|(?<=\b\p{Ll}{3,})[.!?](?P<gap>)(?=\p{Lu}\p{Ll}|[AI] )"
)
SEPARATOR = regex.compile(
    rf"([\p{{Cc}}\u2028\u2029{BREAK}{SENTENCE}]++|\s{{3,}}+)"
    # A row of features, as in a listing: divided by bars and bullets, or each closed by an emoji.
    rf"|(?<=\w\W{{1,3}}\w+\s?)((?:[{DECORATION}]\s?)++)(?=\p{{Lu}})"
)
LEADING = regex.compile(rf"(?:[\s{DECORATION}\p{{Cf}}]|[-–—*+>#=_~.,;:!?]++(?=\s)|\(?(?:\d\d?|[a-z])[.)](?=\s))*+")
TRAILING = regex.compile(rf"(?r)(?:[\s{DECORATION}\p{{Cf}},;*=_~–—-]|(?<=[!?])[!?]|(?<=\.{{3}})\.)*")

# From the best place to cut a sentence to the worst.
CUTS = [
    regex.compile(pattern)
    for pattern in (
        r"[;:]\s+|\s[-–—/]+\s+|[；：—]",
        r",\s+|[，、]",
        r"\s(?=\(|(?:and|but|or|while|because|although|when|where|which|who|that|und|aber|et|mais)\s)",
        r"\s(?=(?:with|in|on|at|for|from|near|under|behind|beside|mit|auf|avec|dans|sur)\s)",
        r"\s+",
        rf"(?<=[{WORD}{DECORATION}{KEPT}])",
        r"",
    )
]
CLAUSE_CUTS = CUTS[:2]


class Piece(NamedTuple):
    """Some text, and what separates it from the next piece."""

    text: str
    gap: str


def tidy(text: str) -> str:
    """With composed accents and single spaces, as models have seen text."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def split_sentences(text: str, language: str) -> list[Piece]:
    pieces = []
    for line in _between(text, [match.span() for match in SEPARATOR.finditer(text)]):
        *first, last = _between(line.text, list(_sentence_gaps(line.text, language)))
        pieces += [*first, Piece(last.text, line.gap)]
    return pieces


def _sentence_gaps(line: str, language: str) -> Iterator[tuple[int, int]]:
    for match in STOP.finditer(line):
        before = regex.search(r"[\p{L}\d.]*$", line[max(0, match.start() - 12) : match.start()])
        after = line[match.end() : match.end() + 12].lstrip("\"'“„«(")
        if not match["stop"] or _ends_sentence(before[0] if before else "", match, after, language):
            yield match.span("gap")


def _ends_sentence(word: str, stop: regex.Match[str], after: str, language: str) -> bool:
    goes_on = after[:1].islower()
    if stop.end("stop") < stop.start("gap") and goes_on and regex.search("[\"'”’“»)]", stop[0]):
        return False  # "Stop!" she said.
    if stop["stop"] != ".":
        return not (goes_on and stop["stop"][-1] in ".…")
    if TITLE.fullmatch(word) or "." in word or (language == "de" and word.isdigit()):
        return bool(SENTENCE_OPENER.match(after)) and (word in ("St", "Dr") or not word[1:].isalpha())
    if not word:
        return not goes_on  # after a span, such as 12 oz.
    return after[:1].isupper() if ABBREVIATION.fullmatch(word) else True


def trim(text: str) -> tuple[str, str, str]:
    """What stands before a sentence (space, a bullet, an emoji), the sentence, and what follows it."""
    start = match.end() if (match := LEADING.match(text)) else 0
    end = match.start() if (match := TRAILING.match(text, start)) else len(text)
    return text[:start], text[start:end], text[end:]


def halve(text: str) -> list[Piece]:
    """Cut at the best kind of place that is not near an end, and outside marked phrases if possible."""
    for cut in CUTS:
        gaps = [match.span() for match in cut.finditer(text) if 0.15 < match.start() / len(text) < 0.85]
        if gaps:
            return _between(
                text, [min(gaps, key=lambda gap: (_is_marked(text[: gap[0]]), abs(2 * gap[0] - len(text))))]
            )
    return [Piece(text, "")]


def _is_marked(before: str) -> bool:
    return len(regex.findall(f"[{OPEN}]", before)) > len(regex.findall(f"[{CLOSE}]", before))


def split_clauses(text: str) -> list[Piece]:
    """Cut at every mark of the strongest kind that the sentence has."""
    for cut in CLAUSE_CUTS:
        if gaps := [match.span() for match in cut.finditer(text) if match.start() > 0 and match.end() < len(text)]:
            return _between(text, gaps)
    return [Piece(text, "")]


def _between(text: str, gaps: list[tuple[int, int]]) -> list[Piece]:
    starts = [0, *(end for _, end in gaps)]
    ends = [*gaps, (len(text), len(text))]
    return [Piece(text[start:stop], text[stop:end]) for start, (stop, end) in zip(starts, ends, strict=True)]
