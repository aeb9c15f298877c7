"""Capitals. Models have read little but sentence case, so they are given that, and capitals are put back."""

from collections.abc import Callable

import regex

from sightword.languages import rules
from sightword.languages.en.words import MINOR_WORD, is_name, is_ordinary
from sightword.languages.tagging import usual_tag
from sightword.text.spans import CLOSE, OPEN, WORD, Span, Spans

LETTERS = regex.compile(r"\p{L}+(?:['’]\p{L}+)?")
_CAPITALS = r"\p{Lu}+(?:['’]\p{Lu}+)?"
CAPITAL_RUN = regex.compile(rf"(?<![\w'’.]){_CAPITALS}(?:[ ,&/\d%{WORD}-]+{_CAPITALS})*(?![\w'’]|\.\w)")
FIRST_LETTER = regex.compile(rf"""^[{OPEN}{CLOSE}"'“„«(\s]*\K\p{{L}}""")


def upper(text: str, language: str) -> str:
    return text.translate(getattr(rules(language, "capitals"), "TO_UPPER", {})).upper()


def lower(text: str, language: str) -> str:
    return text.translate(getattr(rules(language, "capitals"), "TO_LOWER", {})).lower()


def is_shouted(text: str, language: str) -> bool:
    """Whether a whole sentence is in capitals. `USB HDMI` is not: it has no other spelling."""
    words, own = LETTERS.findall(text), rules(language, "words")
    if not words or not all(word.isupper() for word in words):
        return False
    return any(len(word) > 4 or (len(word) > 2 and (not own or own.is_ordinary(word))) for word in words)


def lower_shouting(text: str, keep: Callable[[str], str], language: str) -> str:
    """A sentence in capitals, in small letters. Acronyms and names go through `keep` or stay names."""
    if not (own := rules(language, "words")):
        return capitalise(lower(text, language), language)

    def lowered(match: regex.Match[str]) -> str:
        word = match[0]
        if own.is_ordinary(word) and not own.WORDLIKE_ACRONYM.fullmatch(word):
            return word if _has_own_capital(word, language) else word.lower()
        if usual_tag(word.capitalize(), language) == "PROPN":
            return word.capitalize()
        return word.lower() if len(word) > 4 else _acronym(word, keep, language)

    return LETTERS.sub(lowered, text)


def mark_emphasis(text: str, spans: Spans, keep: Callable[[str], str], language: str) -> str:
    """Phrases in capitals are lowered and marked; acronyms go through `keep`."""
    own = rules(language, "words")

    def mark(run: regex.Match[str]) -> str:
        if not any(own.is_emphasis(word) if own else len(word) > 4 for word in LETTERS.findall(run[0])):
            return LETTERS.sub(lambda word: _acronym(word[0], keep, language), run[0])
        opening, closing = spans.add_pair(Span("", kind="capitals"), Span(""))
        lowered = lower_shouting(run[0], keep, language)
        return opening + (capitalise(lowered, language) if run.start() == 0 else lowered) + closing

    return CAPITAL_RUN.sub(mark, text)


def _acronym(word: str, keep: Callable[[str], str], language: str) -> str:
    own = rules(language, "words")
    return word if len(word) == 1 or (own and own.TRANSLATED_ACRONYM.fullmatch(word)) else keep(word)


def _has_own_capital(word: str, language: str) -> bool:
    test = getattr(rules(language, "capitals"), "has_own_capital", None)
    return test is not None and test(word)


def is_title(text: str) -> bool:
    """Whether English text is in Title Case."""
    words = [word for word in LETTERS.findall(text) if not MINOR_WORD.fullmatch(word)]
    return len(words) > 1 and not any(word.islower() for word in words)


def lower_title(text: str) -> str:
    """English Title Case in sentence case."""
    if not is_title(text):
        return text

    def lowered(match: regex.Match[str]) -> str:
        word = match[0]
        is_proper = is_name(word) and not is_ordinary(word)
        is_first = not LETTERS.search(text, endpos=match.start())
        return word if is_first or _has_own_capital(word, "en") or not word.istitle() or is_proper else word.lower()

    return LETTERS.sub(lowered, text)


def capitalise(text: str, language: str = "") -> str:
    return FIRST_LETTER.sub(lambda letter: upper(letter[0], language), text, count=1)


def match_first_letter(translation: str, source: str, language: str) -> str:
    """Begin with a capital if the source does. If it does not, only a word that always has one may."""
    original, first = FIRST_LETTER.search(source), FIRST_LETTER.search(translation)
    if not original or not first or original[0].isupper() == first[0].isupper():
        return translation
    if original[0].isupper():
        return capitalise(translation, language)
    word = LETTERS.findall(translation)[0]
    if not original[0].islower() or not word.istitle() or word in source or _has_own_capital(word, language):
        return translation
    return translation[: first.start()] + lower(first[0], language) + translation[first.end() :]
