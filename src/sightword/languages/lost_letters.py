"""Putting back the letters for which a model writes its unknown token.

T5 was trained on text in which Ä, Ö, œ and others had all become that one token. It writes the token where
they belong, and the rest of the word tells which it was.
"""

import re

# The unknown token's spelling: a letter, so that it is part of its word, and one that no language uses.
LOST = "ꙮ"

# What comes before the lost letter, what comes after it, and the letter. The first rule that fits decides.
_BY_LANGUAGE = {
    "de": (
        (r"\b", "l(?:ter|test|pler)", "Ä"),
        (r"\b", r"l|ff[ne]|f[et]|k|st(?!h|e\b|en\b|chen|uar)|rt|d[eil]|s(?:e|i)|hr(?:\b|chen)|re|no|tz|z|sch", "Ö"),
        (r"\b", "PNV|BB|VP|L|FF|KO|STERR", "Ö"),
        (r"\b", r"[^\W\d]", "Ä"),
        ("(?<=GR)", "SS|ß", "Ö"),
        ("(?<=[A-Z])", "[A-Z]", "Ä"),
    ),
    "fr": (
        (r"(?:^|(?<=[.!?«] ))", "u[fv]|il|dè|dip|no|so|cum|stro", "Œ"),
        ("", "u", "œ"),
        (r"\b", "il|dè|no|so|cum|stro", "œ"),
        ("(?<=f)", "t[au]", "œ"),
        (r"\b", r"[aà]\b", "Ç"),
        (r"\b", "t[re]", "Ê"),
        (r"\b", r"g[eé]|me|ne|pre", "Â"),
        (r"\b", r"(?:re|ve)\b", "È"),
        (r"(?<!\S)", " ", "À"),
        ("(?<=[A-Z])", "U", "Œ"),
        ("(?<=[A-Z])", "[AO]", "Ç"),
        ("(?<=[A-Z])", "[A-Z]", "È"),
    ),
    "ro": (
        (r"\b", r"ar(?:a|ă|ul|c|in)|ăr|in(?!e\b|a\b|ă\b|ele)|ig|es|eav|ev|el\b|elul|ip|ui[cv]|ânţ|ânț|i-", "Ț"),
        (r"\b", r"st[ae]|ia\b|l[ae]", "Ă"),
        (r"\b", r"[^\W\d]", "Ș"),
    ),
}
# Signs, and the words that all these languages borrow.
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
    for before, after, letter in (*_BY_LANGUAGE.get(language, ()), *_SHARED):
        text = re.sub(f"{before}{LOST}(?={after})", letter, text)
    return text.replace(LOST, "")
