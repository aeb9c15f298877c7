"""Words, lemmas and parts of speech, from the Hanover Tagger."""

import math
from functools import lru_cache
from typing import NamedTuple

import regex

from sightword.errors import UserError
from sightword.languages.hanta import MODELS, likeliest_tags, tagger
from sightword.languages.scripts import UNSPACED

# The tagger's own tags (BNC C5, STTS, CGN) by prefix. The first match decides.
UNIVERSAL_TAGS = {
    "en": {
        "NOUN": ("NN",),
        "PROPN": ("NP",),
        "VERB": ("VV",),
        "AUX": ("V",),
        "ADJ": ("AJ", "ORD"),
        "ADP": ("PR", "AVP", "IN"),
        "ADV": ("AV",),
        "DET": ("AT", "DT", "DPS"),
        "PRON": ("PN", "EX"),
        "NUM": ("CRD",),
        "CCONJ": ("CJC",),
        "SCONJ": ("CJ",),
        "PART": ("POS", "TO", "XX"),
    },
    "de": {
        "NOUN": ("NN",),
        "PROPN": ("NE",),
        "VERB": ("VV",),
        "AUX": ("VA", "VM"),
        "ADJ": ("ADJ",),
        "ADP": ("AP", "PTKVZ"),
        "ADV": ("ADV", "PROAV", "PWAV"),
        "DET": ("ART", "PPOSAT", "PDAT", "PIAT", "PWAT", "PRELAT"),
        "PART": ("PTK",),
        "PRON": ("P",),
        "NUM": ("CARD",),
        "CCONJ": ("KON", "KOKOM"),
        "SCONJ": ("KOU",),
    },
    "nl": {
        "NOUN": ("N(soort",),
        "PROPN": ("N(", "SPEC(deeleigen"),
        "VERB": ("WW",),
        "ADJ": ("ADJ",),
        "ADP": ("VZ",),
        "ADV": ("BW",),
        "DET": ("LID", "VNW(bez", "VNW(aanw,det", "VNW(onbep,det"),
        "PRON": ("VNW",),
        "NUM": ("TW",),
        "CCONJ": ("VG(neven",),
        "SCONJ": ("VG",),
    },
}

_LETTER = r"[\p{L}\p{M}\p{N}]"
_CLITIC = rf"(?i:n['’]t|['’](?:s|re|ve|ll|d|m))(?!{_LETTER})"
# In scripts written without spaces, each character counts as a word.
_UNSPACED = f"[{UNSPACED}]"
_PART = rf"(?:(?!{_CLITIC}|{_UNSPACED}){_LETTER})+"
TOKEN = regex.compile(rf"(?<={_LETTER}){_CLITIC}|{_PART}(?:(?:-|(?<=\d)[.,](?=\d)){_PART})*|\S\p{{M}}*")

HAS_LETTER = regex.compile(_LETTER)
# The tagger's time is quadratic in a word's length.
LONGEST_WORD = 40
# English words with these tags are their own lemmas, and need no analysis.
UNINFLECTED = frozenset(("NN0", "NN1", "AJ0", "AV0", "VVB", "VVI", "CRD"))


class Word(NamedTuple):
    """`text` is `sentence[start:end]`. `tag` is a universal tag, `fine_tag` the tagger's own.

    German tags do not mark number, so a German word is never `plural`.
    """

    text: str
    lemma: str
    tag: str
    start: int
    end: int
    plural: bool
    fine_tag: str


def can_tag(language: str) -> bool:
    return language in MODELS


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where the words and punctuation marks of a text are. Hyphenated words stay whole."""
    return [match.span() for match in TOKEN.finditer(text)]


def tag(text: str, language: str = "en") -> list[Word]:
    """Tag English, German or Dutch. Lemmas are in lower case, except German nouns."""
    if not can_tag(language):
        raise UserError(f"The tagger knows {', '.join(MODELS)}, and not '{language}'.")
    spans = word_spans(text)
    # Capitals throughout, as in a heading or a listing, would make every noun a name.
    readable = text.lower() if text.isupper() or text.istitle() else text
    readable = readable if len(readable) == len(text) else text
    tokens = tuple(readable[start:end].replace("’", "'")[-LONGEST_WORD:] for start, end in spans)
    words = []
    for (start, end), fine_tag in zip(spans, likeliest_tags(tokens, language), strict=True):
        lemma, universal, plural = _describe(text[start:end], fine_tag, language)
        words.append(Word(text[start:end], lemma, universal, start, end, plural, fine_tag))
    return words


@lru_cache(maxsize=100_000)
def usual_tag(word: str, language: str, least_log_probability: float = -24) -> str | None:
    """A word's likeliest universal tag out of context, or None if the tagger would only be guessing."""
    guesses = tagger(language).tag_word(word) if len(word) <= LONGEST_WORD else []
    if not guesses or guesses[0][1] < least_log_probability:  # Words never seen score below -30.
        return None
    return _universal(word, guesses[0][0], language)


@lru_cache(maxsize=100_000)
def verb_share(word: str) -> float:
    """How often an English word is a verb in the present, as in an order, on a button or in `Fits most cars`."""
    guesses = tagger("en").tag_word(word.lower()) if len(word) <= LONGEST_WORD else []
    odds = {fine_tag: math.exp(score - guesses[0][1]) for fine_tag, score in guesses}
    return sum(odds.get(each, 0) for each in ("VVB", "VVI", "VVZ")) / (sum(odds.values()) or 1)


def _universal(token: str, fine_tag: str, language: str) -> str:
    if not HAS_LETTER.search(token):
        return "PUNCT"
    return next((name for name, prefixes in UNIVERSAL_TAGS[language].items() if fine_tag.startswith(prefixes)), "X")


@lru_cache(maxsize=100_000)
def _describe(token: str, fine_tag: str, language: str) -> tuple[str, str, bool]:
    """A word's lemma and universal tag, and whether it is a plural noun."""
    lemma, universal = token.lower(), _universal(token, fine_tag, language)
    if universal == "PUNCT":
        return token, universal, False
    if len(token) <= LONGEST_WORD and fine_tag not in UNINFLECTED:
        lemma = tagger(language).analyze(token.replace("’", "'"), fine_tag)[0]
    if fine_tag == "NN2" and token.lower().endswith("er"):  # It reads "surfer" as a plural of "surf".
        return token.lower(), universal, False
    marked = fine_tag == "NN2" and (lemma != token.lower() or lemma.endswith("s"))
    return lemma, universal, universal == "NOUN" and (marked or ",mv" in fine_tag or lemma == "people")
