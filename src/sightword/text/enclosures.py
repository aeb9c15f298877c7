"""Quotation marks and brackets: which belong together, in whatever style a text or a model writes them."""

from collections import defaultdict
from typing import NamedTuple

import regex

from sightword.text.spans import BREAK, CLOSE, KEPT, OPEN, WORD

BRACKETS = dict(zip("([（", ")]）", strict=True))
DOUBLE, SINGLE = '"“”„«»「」', "'‘’‚‹›『』"
ANY_MARK = frozenset([*BRACKETS, *BRACKETS.values(), *DOUBLE, *SINGLE])
# An attribute's quotes are code, and most single marks are apostrophes.
MARK = regex.compile(
    rf"""(?<=[={WORD}{KEPT}])"[\w/#{WORD}{KEPT}][^"\n]*"(*SKIP)(*FAIL)"""
    rf"""|(?<!\w)['‘’]n['’](*SKIP)(*FAIL)|[{DOUBLE}‹›『』()\[\]（）]"""
    rf"""|(?<![\w{WORD}{KEPT}])['‘‚](?!\d0s)|['‘’](?![\w{WORD}{KEPT}{OPEN}])"""
)
AT_START = regex.compile(rf"(?<=^|[\s(\[—–/{OPEN}{BREAK}])")
AT_END = regex.compile(rf"$|[\s.,;:!?)\]—–/{CLOSE}{BREAK}]")
WORDS = regex.compile(rf"(?s)[\w{WORD}](?:.*[\w{WORD}])?")
AFTER_NUMBER = regex.compile(rf"(?<=[\d½¼¾{WORD}{KEPT}])")
AFTER_PUNCTUATION = regex.compile(r"(?<=[.,!?…])")


class Enclosures(NamedTuple):
    """Positions of marks. An inch mark and an apostrophe are in none of the lists."""

    pairs: list[tuple[int, int]]
    unclosed: list[int]
    unopened: list[int]


def find_enclosures(text: str) -> Enclosures:
    pairs, unopened = [], []
    opened: dict[str, list[int]] = defaultdict(list)
    for match in MARK.finditer(text) if not ANY_MARK.isdisjoint(text) else ():
        mark, at = match[0], match.start()
        family = '"' if mark in DOUBLE else "'" if mark in SINGLE else BRACKETS.get(mark, mark)
        if not opened[family] and mark in "\"”“'’" and AFTER_NUMBER.match(text, at):
            continue
        if _opens(text, at, bool(opened[family])):
            opened[family].append(at)
        elif opened[family]:
            pairs.append((opened[family].pop(), at))
        elif family != "'" or AFTER_PUNCTUATION.match(text, at):
            unopened.append(at)
    return Enclosures(sorted(pairs), sorted(at for each in opened.values() for at in each), unopened)


def _opens(text: str, at: int, is_open: bool) -> bool:
    mark = text[at]
    if mark in "([（„‚「『)]）」』":
        return mark in "([（„‚「『"
    if mark in "«‹" and not is_open:
        return True
    starts, ends = bool(AT_START.match(text, at)), bool(AT_END.match(text, at + 1))
    if starts != ends:
        return starts
    if mark in "'‘":
        return not is_open and not ends and text[at - 1] in DOUBLE and text[at + 1] not in DOUBLE
    return mark in "«‹" or (mark in '"“' and not is_open)


def loose_marks(sentence: str) -> list[int]:
    """Where a mark's partner is in another sentence. The model would drop it or invent the partner."""
    unclosed, unopened = map(set, find_enclosures(sentence)[1:])
    start, end = words.span() if (words := WORDS.search(sentence)) else (len(sentence), 0)
    return [
        at
        for at in sorted(unclosed | unopened)
        if sentence[at] in DOUBLE
        or (at < start if at in unclosed else at >= end)
        or (sentence[at] in SINGLE and (at in unopened or sentence[at - 2 : at] in (": ", ", ")))
    ]


def balanced(translation: str, source: str) -> str:
    """A mark that the model left without a partner gets the source's if that was at an end, and otherwise goes."""
    pairs, *loose = find_enclosures(source)
    found = find_enclosures(translation)
    if any(loose):
        return translation
    if not pairs and (0, len(translation) - 1) in found.pairs:
        return translation[1:-1].strip()
    end = len(source.rstrip(".!?"))
    before = source[0] if pairs and pairs[0][0] == 0 and found.unopened else ""
    after = source[end - 1] if found.unclosed and any(closing == end - 1 for _, closing in pairs) else ""
    for at in sorted(found.unopened[len(before) :] + found.unclosed[len(after) :], reverse=True):
        if translation[at] not in SINGLE:
            left, right = translation[:at], translation[at + 1 :]
            translation = left + right.lstrip() if at in found.unclosed else left.rstrip() + right
    place = len(translation.rstrip(".!? ")) if end < len(source) else len(translation)
    return before + translation[:place] + after + translation[place:]
