"""Putting back the letters for which a model writes its unknown token.

T5 was trained on text in which Ä, Ö, œ and others had all become that one token. It writes the token where
they belong, and the rest of the word tells which it was.
"""

import re

from sightword.languages import rules

# The unknown token's spelling: a letter, so that it is part of its word, and one that no language uses.
LOST = "ꙮ"

# Signs, and the words that all languages borrow. As in each language's own rules, the first that fits decides.
_SHARED = (
    (r"(?:(?<=\d)|(?<=\d ))", r" ?\d", "×"),
    (r"(?<=\bS)", r"o\b", "ã"),
    ("(?<=[aeiou])", "[ao]", "ñ"),
    ("(?<=[ao])", r"l(?![aeo])|ls?\b|lle|n\b|\b", "ë"),
    ("(?<=gu)", r"s?\b", "ë"),
    ("(?<=[aou])", r"[^\W\d]", "ï"),
    (r"(?<=[^\W\d])", "uvre", "œ"),
    (r"(?<=[^\W\d])", r"[an]s?\b", "í"),
)


def restore_letters(text: str, language: str) -> str:
    """A lost character that no rule explains is left out."""
    if LOST not in text:
        return text
    own = rules(language, "lost_letters")
    for before, after, letter in (*(own.RULES if own else ()), *_SHARED):
        text = re.sub(f"{before}{LOST}(?={after})", letter, text)
    return text.replace(LOST, "")
