"""Telling everyday English words from names and acronyms."""

import unicodedata

import regex

from sightword.languages.en.meaning import NUMBERS
from sightword.languages.tagging import usual_tag

MINOR_WORD = regex.compile("a|an|and|as|at|but|by|for|from|in|into|of|on|or|per|the|to|vs|with|x")
WORDLIKE_ACRONYM = regex.compile("ABS|LED|RAID|RAM|SIM|TV")
# Other languages have their own forms of these, or say them in words.
TRANSLATED_ACRONYM = regex.compile(
    "ABV|AC|AI|AM|ASAP|ATM|ATV|AV|BBQ|BTW|CCTV|CEO|CPAP|CPR|CRT|DC|DIY|DNA|DOB|DSLR|EQ|ETA|EU|EV|FAQ|FM|FYI|GDPR|GMO|"
    "GST|HR|HVAC|ID|MSRP|NATO|NGO|OK|PCB|PCS|PIN|PM|PO|PPE|QTY|RC|RCA|RCD|RPM|RRP|RSVP|RV|SPF|TBA|TBC|TBD|TIG|TV|UK|UN|"
    "US|USA|VAT|VCR|VR|WHO|ZIP|[HW]i-?Fi"
)
_SHORT_EMPHASIS = regex.compile("ALL|AND|ANY|ARE|BIG|BUY|HOT|NEW|NO|NOT|NOW|OFF|ONE|RED|THE|TOO|TWO|YES|YOU")
BORROWED_PHRASE = regex.compile(r"(?i)\b(?:[àa] la|(?:eau|cr[èe]me|fleur) de(?: la)?) \w+|\ben (?:route|suite)\b")
# Without their accents.
_LOANWORD = regex.compile(
    "(?:applique|attache|boucle|brulee|cafe|cafetiere|canape|consomme|creme|crepe|decor|eclair|entree|etagere|"
    "flambe|frappe|glace|jalapeno|lame|macrame|melange|ombre|pate|pique|plisse|puree|resume|rose|saute|souffle|veloute)s?"
)
_PERSON = regex.compile(
    r"(?<=\b(?:by|[Dd]ear|(?:Author|Artist|Contact|Designer|Name|Photo):) )"
    r"(?P<given>[A-Z][a-z]+) [A-Z][a-z]+\b(?![-'’]| [A-Z])|(?<=\b(?:Mrs?|Ms|Dr)\.? )[A-Z][a-z]++(?![-'’]|\w)"
)
_ANNOUNCER = regex.compile("by |ear |: |Mr|Ms|Dr")
_AFTER_AN_ADJECTIVE = regex.compile(r"(?<=an|ese|ish|ern|ic|al) ([a-z]+)")


def people_in(text: str) -> list[tuple[int, int]]:
    """Where a name follows a title, or a word that announces a person. It may be made of everyday words."""
    people = _PERSON.finditer(text) if _ANNOUNCER.search(text) else ()
    return [match.span() for match in people if not match["given"] or usual_tag(match["given"], "en") == "PROPN"]


def is_name(word: str) -> bool:
    """Whether a capitalised word is usually a name, or is one that the tagger has never seen."""
    return usual_tag(word, "en") in ("PROPN", None)


def is_ordinary(word: str) -> bool:
    """Whether this is an everyday word, whatever its case. The tagger's numbers include II and XL."""
    stem = word.lower().replace("’", "'").partition("'")[0]
    return stem in NUMBERS or usual_tag(stem, "en") not in ("PROPN", "X", "NUM", None)


def is_frequent(word: str) -> bool:
    """Stricter than `is_ordinary`, which lets through what the tagger can piece together: `grandes`."""
    return usual_tag(word.lower(), "en", -18) not in ("PROPN", "X", None)


def is_loanword(word: str) -> bool:
    """`Sauté` is a word to translate, and `Zoë` a name to keep."""
    return bool(_LOANWORD.fullmatch(regex.sub(r"\p{M}", "", unicodedata.normalize("NFD", word.lower()))))


def is_emphasis(word: str) -> bool:
    """Whether a word in capitals is stressed, and is no acronym."""
    is_word = len(word) > 3 and is_ordinary(word) and not WORDLIKE_ACRONYM.fullmatch(word)
    return is_word or bool(_SHORT_EMPHASIS.fullmatch(word))


def is_adjective(text: str, end: int) -> bool:
    """Of the word that ends here: `Cuban` in `a Cuban flag`, which the tagger takes for a name."""
    following = _AFTER_AN_ADJECTIVE.match(text, end)
    return following is not None and usual_tag(following[1], "en") in ("NOUN", "ADJ")
