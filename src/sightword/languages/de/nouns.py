"""German nouns: articles, cases and compounds."""

import re

from sightword.languages.nouns import Noun

COMPOUNDS = True
# Each article's gender, and whether it marks a noun that has no singular.
ARTICLES = {"der": ("m", False), "die": ("f", False), "das": ("n", False), "pl": ("", True), "des": ("", True)}
# Articles that cannot stand before a singular noun of each gender.
WRONG_ARTICLES = {
    "m": ("die", "das", "eine", "einer"),
    "f": ("das", "den", "dem", "des", "ein", "einen", "einem", "eines"),
    "n": ("der", "die", "den", "eine", "einen", "einer"),
}
# Masculine nouns with a plural in -n that are not weak.
_MIXED = ("or", "see", "achel", "trahl", "mast", "Mast", "Dorn", "Zeh", "beer", "Mogul", "Fleck")
_SHORTEST_HEAD = 3
# The ending of each adjective that stands before a noun.
_ADJECTIVE_ENDING = re.compile(r"(?<=[a-zäöüß]{2})e[nrs]?(?=(?: [a-zäöüß]+e[nrs]?)* [A-ZÄÖÜ])")


def forms(noun: Noun, plural: bool) -> tuple[str, ...]:
    """Every case, the plain form first. Where the plural is not known, the regular guesses."""
    cases = _plurals(noun) if plural or noun.plural_only else _singulars(noun)
    endings = ("e", "en", "er", "es", "em") if _has_adjective(noun) else ()
    return tuple(dict.fromkeys([*cases, *(_with_ending(case, ending) for case in cases for ending in endings)]))


def without_article(noun: Noun, plural: bool) -> str:
    """The adjective then shows the gender."""
    ending = "e" if plural or noun.plural_only else {"m": "er", "n": "es"}.get(noun.gender, "e")
    return _with_ending(noun.written(plural), ending) if _has_adjective(noun) else noun.written(plural)


def article(noun: Noun, plural: bool) -> str:
    if noun.plural_only or (plural and noun.plural):
        return "die"
    return {"m": "der", "f": "die", "n": "das"}.get(noun.gender, "")


def heads(term: str) -> list[str]:
    """What a term is a kind of, the nearest first: `Kleid` for `Abendkleid`."""
    return [term, *(term[start:].capitalize() for start in range(2, len(term) - _SHORTEST_HEAD + 1))]


def inherit(term: str, head: Noun) -> Noun:
    start = len(term) - len(head.text)
    plural = head.plural if term[start].isupper() else head.plural.lower()
    return Noun(term, head.language, head.gender, plural and term[:start] + plural, head.plural_only)


def _has_adjective(noun: Noun) -> bool:
    ending = _ADJECTIVE_ENDING.search(noun.text)
    opens = ending is not None and noun.text[0].islower() and " " not in noun.text[: ending.start()]
    return opens and bool(noun.gender or noun.plural_only)


def _with_ending(phrase: str, ending: str) -> str:
    head = re.search(" [A-ZÄÖÜ]", phrase)
    end = head.end() if head else 0
    return _ADJECTIVE_ENDING.sub(ending, phrase[:end]) + phrase[end:]


def _singulars(noun: Noun) -> tuple[str, ...]:
    text = noun.text
    if noun.gender == "f":
        return (text,)
    if noun.gender == "m" and noun.plural in (text + "n", text + "en") and not text.endswith(_MIXED):
        return (text, noun.plural)  # den Dirigenten
    if noun.plural == text + "se":
        return (text, text + "ses")
    if text.endswith(("s", "ß", "x", "z")):
        return (text, text + "es") if noun.plural.endswith(("e", "er")) else (text,)
    return (text, text + "s", text + "es")


def _plurals(noun: Noun) -> tuple[str, ...]:
    if noun.plural:
        return (noun.plural,) if noun.plural.endswith(("n", "s")) else (noun.plural, noun.plural + "n")
    stems = dict.fromkeys((noun.text, _with_umlaut(noun.text)))
    endings = ("", "n") if noun.text.endswith("e") else ("", "e", "en", "n", "er", "ern", "s", "nen")
    return tuple(stem + ending for stem in stems for ending in endings)


def _with_umlaut(noun: str) -> str:
    last_vowel = r"(?i)(au|[aou])(?=[^aeiou]*(?:e[lnr])?$)"
    umlauts = str.maketrans("aouAOU", "äöüÄÖÜ")
    return re.sub(last_vowel, lambda vowel: vowel[0][0].translate(umlauts) + vowel[0][1:], noun, count=1)
