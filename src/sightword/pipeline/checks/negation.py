"""Whether a draft says the opposite of its source."""

import re
from collections.abc import Iterator

from sightword.pipeline.checks.dictionary import Dictionary, content_words, find_dictionary, folded
from sightword.pipeline.checks.doubts import GRAVE, Attempt, Doubt
from sightword.pipeline.checks.linking import is_in_a_name
from sightword.pipeline.checks.patterns import first, meaning, named

SHORTEST_BASE = 4  # letters
_PAIRS = (
    *(("included", "excluded"), ("with", "without"), ("before", "after"), ("least", "most")),
    *(("left", "right"), ("men", "women"), ("inside", "outside"), ("warm", "cold")),
)
OPPOSITES = dict(_PAIRS) | {other: one for one, other in _PAIRS}
DENIABLE = ("with", "included")


def reversed_meaning(attempt: Attempt) -> Iterator[Doubt]:
    """One reversal is often seen in several ways, and is reported in the first."""
    if meaning(attempt.source) and meaning(attempt.target):
        doubt = _opposite_word(attempt) or _changed_negation(attempt) or _changed_affix(attempt)
        yield from [doubt] if doubt else []


def _opposite_word(attempt: Attempt) -> Doubt | None:
    text, draft = attempt.request.sentence.text, attempt.draft.text
    ours = named(meaning(attempt.source).CONTRASTS, text)
    theirs = named(meaning(attempt.target).CONTRASTS, draft) if ours else {}
    for name, word in ours.items():
        opposite = OPPOSITES[name]
        if name in theirs or opposite not in theirs or opposite in ours or is_in_a_name(theirs[opposite], attempt):
            continue
        # "With no lid" is "ohne Deckel", and "excluded" is "nicht enthalten".
        if name in DENIABLE and _negator(text, attempt.source):
            continue
        if not (opposite in DENIABLE and _negator(draft, attempt.target)):
            return _opposite(word, theirs[opposite])
    return None


def _changed_negation(attempt: Attempt) -> Doubt | None:
    text, draft = attempt.request.sentence.text, attempt.draft.text
    lost, added = first(meaning(attempt.source).NEGATION, text), first(meaning(attempt.target).NEGATION, draft)
    if lost and not added and not _negator(draft, attempt.target) and not is_in_a_name(lost, attempt):
        return Doubt("negation", f"The negation “{lost}” seems to be missing.", GRAVE)
    if added and not lost and not _negator(text, attempt.source) and not is_in_a_name(added, attempt):
        return Doubt("negation", f"The negation “{added}” is not in the source.", GRAVE, (added,))
    return None


def _changed_affix(attempt: Attempt) -> Doubt | None:
    """`unsafe` must not be translated as `safe` is, nor `safe` as `unsafe` is."""
    dictionary = find_dictionary(attempt.source, attempt.target)
    text, draft = attempt.request.sentence.text, attempt.draft.text
    if not dictionary:
        return None
    words, written = content_words(text, "en"), content_words(draft, attempt.target)
    for word, base in _negated(words, "en"):
        plain = _translating(base, written, dictionary)
        is_explained = not set(_translating(word, written, dictionary)) <= set(plain)
        if plain and not is_explained and not _negator(draft, attempt.target) and not is_in_a_name(word, attempt):
            return _opposite(word, plain[0])
    for word, base in _negated(written, attempt.target):
        plain = [each for each in words if _translating(each, [base], dictionary)]
        is_explained = any(_translating(each, [word], dictionary) for each in words)
        if plain and not is_explained and not _negator(text, "en"):
            return _opposite(plain[0], word)
    return None


def _opposite(word: str, written: str) -> Doubt:
    return Doubt("negation", f"“{written}” seems to say the opposite of “{word}”.", GRAVE, (written,))


def _negator(text: str, language: str) -> str | None:
    return first(meaning(language).NEGATION, text) or first(meaning(language).MAY_NEGATE, text)


def _negated(words: list[str], language: str) -> Iterator[tuple[str, str]]:
    """The words that could have a negative affix, each with the rest of it."""
    known, base = meaning(language), rf"(\w{{{SHORTEST_BASE},}})"
    pattern = re.compile(rf"(?:{known.NEGATIVE_PREFIX}){base}|{base}(?:{known.NEGATIVE_SUFFIX})", re.IGNORECASE)
    return ((word, match[1] or match[2]) for word in words if (match := pattern.fullmatch(word)))


def _translating(word: str, written: list[str], dictionary: Dictionary) -> list[str]:
    """Those of the written words that begin as a translation of this English word."""
    stems = tuple(stem for stem in dictionary.translations(word.lower()) if len(stem) >= SHORTEST_BASE)
    return [each for each in written if folded(each).startswith(stems)]
