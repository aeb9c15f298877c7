"""Capitals. Models have read little but sentence case, so they are given that, and capitals are put back."""

from collections.abc import Callable
from string import ascii_uppercase

import regex

from sightword.languages.tagging import usual_tag
from sightword.text.spans import CLOSE, OPEN, WORD, Span, Spans

LETTERS = regex.compile(r"\p{L}+(?:['’]\p{L}+)?")
_CAPITALS = r"\p{Lu}+(?:['’]\p{Lu}+)?"
CAPITAL_RUN = regex.compile(rf"(?<![\w'’.]){_CAPITALS}(?:[ ,&/\d%{WORD}-]+{_CAPITALS})*(?![\w'’]|\.\w)")
MINOR_WORD = regex.compile("a|an|and|as|at|but|by|for|from|in|into|of|on|or|per|the|to|vs|with|x")
SHORT_EMPHASIS = regex.compile("ALL|AND|ANY|ARE|BIG|BUY|HOT|NEW|NO|NOT|NOW|OFF|ONE|RED|THE|TOO|TWO|YES|YOU")
# The tagger's numbers include II and XL. Longer number words are too long to pass for acronyms.
SHORT_NUMBER = regex.compile("zero|one|two|four|five|six|nine|ten")
KEPT_LETTERS = frozenset(ascii_uppercase) - {"A"}  # I, and sizes such as M
WORDLIKE_ACRONYM = regex.compile("ABS|LED|RAM|SIM|TV")
# Other languages have their own forms of these.
TRANSLATED_ACRONYM = regex.compile("AM|EU|OK|PM|TV|UK|UN|US|USA")
FIRST_LETTER = regex.compile(rf"""^[{OPEN}{CLOSE}"'“„«(\s]*\K\p{{L}}""")


def is_name(word: str) -> bool:
    """Whether a capitalised English word is usually a name, or is one that the tagger has never seen."""
    return usual_tag(word, "en") in ("PROPN", None)


def is_ordinary(word: str) -> bool:
    """Whether this is an everyday English word, whatever its case."""
    stem = regex.sub("['’].*", "", word.lower())
    return bool(SHORT_NUMBER.fullmatch(stem)) or usual_tag(stem, "en") not in ("PROPN", "X", "NUM", None)


def is_shouted(text: str, language: str) -> bool:
    """Whether a whole sentence is in capitals. `USB HDMI` is not: it has no other spelling."""
    words = LETTERS.findall(text)
    if not words or not all(word.isupper() for word in words):
        return False
    return any(len(word) > 4 or (len(word) > 2 and (language != "en" or is_ordinary(word))) for word in words)


def lower_shouting(text: str, keep: Callable[[str], str], language: str) -> str:
    """A sentence in capitals, in small letters. Acronyms and names go through `keep` or stay names."""

    def lower(match: regex.Match[str]) -> str:
        word = match[0]
        if language != "en" or (is_ordinary(word) and not WORDLIKE_ACRONYM.fullmatch(word)):
            return word if language == "en" and word in KEPT_LETTERS else word.lower()
        if usual_tag(word.capitalize(), "en") == "PROPN":
            return word.capitalize()
        return word.lower() if len(word) > 4 else _acronym(word, keep)

    lowered = LETTERS.sub(lower, text)
    return lowered if language == "en" else capitalise(lowered)


def mark_emphasis(text: str, spans: Spans, keep: Callable[[str], str], language: str) -> str:
    """Phrases in capitals are lowered and marked; acronyms go through `keep`."""

    def mark(run: regex.Match[str]) -> str:
        words = LETTERS.findall(run[0])
        if not any(_is_emphasis(word, language) for word in words):
            return LETTERS.sub(lambda word: _acronym(word[0], keep), run[0])
        opening, closing = spans.add_pair(Span("", kind="capitals"), Span(""))
        lowered = lower_shouting(run[0], keep, language)
        return opening + (capitalise(lowered) if run.start() == 0 else lowered) + closing

    return CAPITAL_RUN.sub(mark, text)


def _is_emphasis(word: str, language: str) -> bool:
    if language != "en":
        return len(word) > 4
    return bool(SHORT_EMPHASIS.fullmatch(word)) or (len(word) > 3 and is_ordinary(word))


def _acronym(word: str, keep: Callable[[str], str]) -> str:
    return word if len(word) == 1 or TRANSLATED_ACRONYM.fullmatch(word) else keep(word)


def is_title(text: str) -> bool:
    words = [word for word in LETTERS.findall(text) if not MINOR_WORD.fullmatch(word)]
    return len(words) > 1 and not any(word.islower() for word in words)


def lower_title(text: str, keep_names: bool) -> str:
    """English Title Case in sentence case. `keep_names` spares words that are names too: Rose, Max."""
    if not is_title(text):
        return text

    def lower(match: regex.Match[str]) -> str:
        word = match[0]
        is_proper = is_name(word) and (keep_names or not is_ordinary(word))
        is_first = not LETTERS.search(text, endpos=match.start())
        return word if is_first or word in KEPT_LETTERS or not word.istitle() or is_proper else word.lower()

    return LETTERS.sub(lower, text)


def capitalise(text: str) -> str:
    return FIRST_LETTER.sub(lambda letter: letter[0].upper(), text, count=1)


def match_first_letter(translation: str, source: str, language: str) -> str:
    """Begin with a capital if the source does. If it does not, only a name or a German noun may."""
    original, first = FIRST_LETTER.search(source), FIRST_LETTER.search(translation)
    if not original or not first or original[0].isupper() == first[0].isupper():
        return translation
    if original[0].isupper():
        return capitalise(translation)
    word = LETTERS.findall(translation)[0]
    is_noun = language == "de" and usual_tag(word, "de") in ("NOUN", "PROPN", None)
    if is_noun or not word.istitle() or word == "I" or word in source or not original[0].islower():
        return translation
    return translation[: first.start()] + first[0].lower() + translation[first.end() :]
