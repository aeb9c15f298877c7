"""What the lengths of a sentence and its translation say, in any pair of scripts."""

from collections import Counter
from itertools import pairwise

import regex

# How many letters of English one character of each script stands for.
DENSITIES = (
    (regex.compile(r"\p{Han}"), 3.5),
    (regex.compile(r"[\p{Hangul}\p{Ethiopic}]"), 2.2),
    (regex.compile(r"[\p{Hiragana}\p{Katakana}]"), 1.4),
    (regex.compile(r"[\p{Arabic}\p{Hebrew}\p{Syriac}]"), 1.35),
    (regex.compile(r"\p{Thai}"), 1.15),
)
WORD = regex.compile(r"\w+")
LETTER = regex.compile(r"\p{L}")
CLAUSE_MARK = regex.compile(r"[,;:](?=\s)|\s[-–—/]\s|[，、；：،؛፣]")
# The shortest sentence whose translation can be judged by its length.
FEWEST_WORDS = 7
FAR_SHORTER, SHORTER = 0.45, 0.6


def length(text: str) -> float:
    if text.isascii():
        return len(text)
    return len(text) + sum((letters - 1) * len(script.findall(text)) for script, letters in DENSITIES)


def length_ratio(source: str, translation: str) -> float:
    return length(translation) / max(1, length(source))


def is_far_longer(source: str, translation: str) -> bool:
    return length(translation) > 3 * length(source) + 30


def is_cut_short(source: str, translation: str) -> bool:
    """Whether a clause or an item of a list seems to be missing."""
    marks, kept = (len(CLAUSE_MARK.findall(text)) for text in (source, translation))
    ratio = length_ratio(source, translation)
    if " " in source and LETTER.search(source) and not LETTER.search(translation):
        return True  # Only the spans are left.
    if kept != marks > 2 and most_repeats(source) > 2 and kept:
        return True  # Models lose count in a list that repeats itself.
    if kept < marks and ratio < (1 if kept and marks - kept > 2 else SHORTER):
        return True
    return ratio < FAR_SHORTER and len(source.split()) >= FEWEST_WORDS


def most_repeats(text: str) -> int:
    """How often the commonest pair of words occurs."""
    return max(Counter(pairwise(WORD.findall(text.lower()))).values(), default=1)
