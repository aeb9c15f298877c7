"""The finished text in the target's own quotation marks, punctuation and spacing."""

from collections.abc import Iterator
from dataclasses import replace

import regex

from sightword.languages.punctuation import Punctuation
from sightword.languages.scripts import FULL_WIDTH, UNSPACED
from sightword.text.enclosures import BRACKETS, find_enclosures
from sightword.text.spans import WORD

STRAIGHT = (('"', '"'), ("'", "'"))
HALF_WIDTH = {wide: latin for latin, wide in FULL_WIDTH.items()} | {"、": ","}
_WIDE = "".join(HALF_WIDTH)
SPACE = regex.compile(r"(?<=(?P<left>\d++|\p{L}++|\S)(?:(?<=\d)\.)?)[ \u00a0\u202f](?=(?P<right>\d++|\p{L}++|\S))")
ANCHOR = regex.compile(rf"[\d{WORD}]")

# A space that must not break, by the words on its left and right. None is any word.
Ties = dict[tuple[str | None, str | None], str]


def typeset(text: str, punctuation: Punctuation, straight_quotes: bool) -> str:
    """A text that escapes its straight quotes keeps them, since a program reads it."""
    punctuation = replace(punctuation, quotes=STRAIGHT) if straight_quotes else punctuation
    text = text.translate(str.maketrans(dict(punctuation.letters)))
    if punctuation.elided:
        text = regex.sub(rf"(?i)(?<=(?<!\S)(?:{punctuation.elided})['’]) (?=\p{{L}})", "", text)
    if punctuation.is_full_width:
        text = regex.sub(rf"(?<=[{UNSPACED}])(?:[,;:!?]|\.(?![.\w]))", lambda mark: punctuation.mark(mark[0]), text)
        text = regex.sub(rf"(?<=[{_WIDE}]) (?! )", "", text)
    elif own := "".join(mark for mark in ",;:!?" if mark in punctuation.marks):
        # Canadian French has no space where the model, which knows that of France, writes one.
        text = regex.sub(rf"(?<=\S) ([{own}])(?=\s|$)", lambda mark: punctuation.mark(mark[1]), text)
    return _with_quotes(text, punctuation) if punctuation.quotes else text


def _with_quotes(text: str, punctuation: Punctuation) -> str:
    parts, position = [], 0
    for at, depth, opens in sorted(_quotation_marks(text)):
        before, (opening, closing) = text[position:at], punctuation.quotes[depth % 2]
        position = at + 1
        if opens:
            parts += [before, opening]
            position += text[at] in "«‹" and text[position].isspace()
        else:
            quoted = before.rstrip(" \u00a0\u202f")
            moves = (
                quoted.endswith(",") and not punctuation.has_comma_in_quotes and text[position : position + 1] == " "
            )
            parts += [quoted[:-1], closing, ","] if moves else [quoted, closing]
    return "".join([*parts, text[position:]])


def _quotation_marks(text: str) -> Iterator[tuple[int, int, bool]]:
    """The position of each that has a partner, the number of quotations around it, and whether it opens."""
    ends: list[int] = []
    for start, end in find_enclosures(text).pairs:
        if text[start] not in BRACKETS:
            while ends and ends[-1] < start:
                ends.pop()
            yield from ((start, len(ends), True), (end, len(ends), False))
            ends.append(end)


def spaced(gap: str) -> str:
    """What divides two pieces of full-width text, for a language that needs a space there."""
    return gap.translate(str.maketrans(HALF_WIDTH)) + " " * (not gap[-1:].isspace())


def find_ties(text: str) -> Ties:
    """Only a number, a name or a placeholder will be found again in the translation."""
    ties: Ties = {}
    for space in SPACE.finditer(text) if "\u00a0" in text or "\u202f" in text else ():
        if space[0] != " ":
            left, right = space["left"], space["right"]
            ties[left, right] = space[0]
            if ANCHOR.match(left) and not ANCHOR.match(right):
                ties[left, None] = space[0]
            elif not right.islower():
                ties[None, right] = space[0]
    return ties


def with_ties(text: str, ties: Ties) -> str:
    def tied(space: regex.Match[str]) -> str:
        left, right = space["left"], space["right"]
        return ties.get((left, right)) or ties.get((left, None)) or ties.get((None, right)) or space[0]

    return SPACE.sub(tied, text) if ties else text
