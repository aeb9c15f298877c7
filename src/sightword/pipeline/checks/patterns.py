"""Searching a text for the patterns of `languages/CODE/meaning.py`."""

import re
from functools import cache
from typing import Any

from sightword.languages import rules

WORD = re.compile(r"\b[^\W\d_]+\b")
_PLAIN = str.maketrans("’‑\u00a0\u202f", "'-  ")


def meaning(language: str) -> Any:
    """What the checks know of a language, or None."""
    return rules(language, "meaning")


def plain(text: str) -> str:
    """With the apostrophe, hyphen and space that patterns are written with."""
    return text if text.isascii() else text.translate(_PLAIN)


@cache
def whole(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})(?!\w)", re.IGNORECASE)


def first(pattern: str, text: str) -> str | None:
    """The first words that match, as the text spells them."""
    match = whole(pattern).search(plain(text))
    return match and text[match.start() : match.end()]


def named(patterns: dict[str, str], text: str) -> dict[str, str]:
    """The names of the patterns that match, each with its words."""
    return {match.lastgroup or "": match[0] for match in whole(by_name(patterns)).finditer(plain(text))}


def by_name(patterns: dict[str, str]) -> str:
    return "|".join([f"(?P<{name}>{pattern})" for name, pattern in patterns.items()])


def quoted(words: list[str]) -> str:
    """The first few, for a person to read."""
    distinct = list(dict.fromkeys(words))
    return ", ".join(f"“{word}”" for word in distinct[:3]) + "…" * (len(distinct) > 3)
