"""Where a masked text divides into sentences, and where a sentence is best cut."""

import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import regex

from sightword.languages import rules, rules_of_all
from sightword.text.spans import BREAK, CLOSE, DECORATION, KEPT, OPEN, WORD


@cache
def listed(name: str, language: str | None = None) -> regex.Pattern[str]:
    """One of the lists in a language's `sentences.py`. Where it has no such file, those of all others together."""
    own = language and rules(language, "sentences")
    return regex.compile("|".join(getattr(each, name) for each in ([own] if own else rules_of_all("sentences"))))


INITIALS = regex.compile(r"\p{Lu}|(?:\p{L}{1,2}\.)+\p{L}")
NO_VOWEL = regex.compile(r"(?i)[b-df-hj-np-tv-xz]+|\p{L}")
STOP = regex.compile(
    rf"""(?<![.!?…])(?P<stop>[.!?…؟।۔։።។။]++)["'”’“»)\]{CLOSE}]*+(?P<gap>[\s{DECORATION}]++)(?=\S)"""
    rf"|[。！？][」』”）{CLOSE}]*+(?P<gap>\s*)(?=\S)"
    r"|(?<=\b\p{Ll}{3,})[.!?](?P<gap>)(?=\p{Lu}\p{Ll}|[AI] )"
)
_LABEL = (
    rf"\[\p{{Lu}}[^\[\]\n]{{1,30}}\](?= \p{{Lu}})|\p{{Lu}}{{4}}[\p{{Lu}} ]{{0,30}}:"
    rf"|[{OPEN}][^{OPEN}{CLOSE}\n]{{1,40}}(?::[{CLOSE}]|[{CLOSE}]:)"
)
SEPARATOR = regex.compile(
    rf"([\p{{Cc}}\u2028\u2029{BREAK}]++|\s{{3,}}+)"
    # A row of features, as in a listing: divided by bars and bullets, or each closed by an emoji.
    rf"|(?<=\w\W{{1,3}}\w+\s?)((?:[{DECORATION}]\s?)++)(?=\p{{Lu}})"
    # A label that opens a line: [Sold out], **Note:** or WARNING:
    rf"|(?<=(?:^|[\n{BREAK}])(?:{_LABEL}))( )"
)
ONE_LINE = regex.compile(rf"(?:[\w.,'()!?{WORD}-]++ ?)++")  # Most are, which this tells far sooner.
LEADING = regex.compile(rf"(?:[\s{DECORATION}\p{{Cf}}]|[-–—*+>#=_~.,;:!?]++(?=\s)|\(?(?:\d\d?|[a-z])[.)](?=\s))*+")
TRAILING = regex.compile(rf"(?r)(?:[\s{DECORATION}\p{{Cf}},;*=_~–—-]|(?<=[!?])[!?]|(?<=\.{{3}})\.)*")

# From the best place to cut a sentence to the worst.
CUTS = [
    regex.compile(pattern)
    for pattern in (
        r"[;:]\s+|\s[-–—/]+\s+|[；：—]",
        r",\s+|[，、]",
        rf"\s(?=\(|(?:{listed('CONJUNCTION').pattern})\s)",
        rf"\s(?=(?:{listed('PREPOSITION').pattern})\s)",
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


def split_sentences(text: str, language: str, spell: Callable[[str], str] = str) -> list[Piece]:
    """`spell` writes out the spans beside a full stop, since one may end in an abbreviation: 12 oz."""
    pieces = []
    for line in _between(text, [] if ONE_LINE.fullmatch(text) else [each.span() for each in SEPARATOR.finditer(text)]):
        *first, last = _between(line.text, list(_sentence_gaps(line.text, language, spell)))
        pieces += [*first, Piece(last.text, line.gap)]
    return pieces


def _sentence_gaps(line: str, language: str, spell: Callable[[str], str]) -> Iterator[tuple[int, int]]:
    for match in STOP.finditer(line):
        before = regex.findall(r"[\p{L}\d.]*$", spell(line[max(0, match.start() - 12) : match.start()])[-12:])[0]
        after = regex.sub(rf"""^["'“„«({OPEN}]+""", "", line[match.end() : match.end() + 40])
        if not match["stop"] or _ends_sentence(before, match, after, language):
            yield match.span("gap")


def _ends_sentence(word: str, stop: regex.Match[str], after: str, language: str) -> bool:
    goes_on = after[:1].islower()
    if stop.end("stop") < stop.start("gap") and goes_on and regex.search("[\"'”’“»)]", stop[0]):
        return False  # "Stop!" she said.
    if stop["stop"] != ".":
        return not (goes_on and stop["stop"][-1] in ".…")
    opens = bool(regex.match(rf"(?:{listed('OPENER', language).pattern})\b(?!\.)", after))
    if listed("TITLE", language).fullmatch(word) or INITIALS.fullmatch(word):
        return opens and (word in ("St", "Dr") or not word[1:].isalpha())
    unit = word.lstrip("0123456789.")
    if NO_VOWEL.fullmatch(unit) or any(listed(n, language).fullmatch(unit) for n in ("ABBREVIATION", "SHORT_WORD")):
        # `12 oz. Coffee Mug` goes on, and `5 lbs. Ships tomorrow` does not.
        is_prose = bool(regex.match(r"[^.!?]* \p{Ll}{5}|\w+ (?!with |for |and |of )\p{Ll}|\w+[.!?]", after))
        return opens or (unit.islower() and after[:1].isupper() and is_prose)
    # Before a small letter, a word that is not known is taken for an abbreviation.
    own = rules(language, "words")
    return not goes_on or (word.isalpha() and (not own or own.is_ordinary(word)))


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
