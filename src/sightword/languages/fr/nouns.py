"""French nouns: articles and plurals."""

import re

from sightword.languages.nouns import Noun

COMPOUNDS = False
# Each article's gender, and whether it marks a noun that has no singular.
ARTICLES = {"un": ("m", False), "une": ("f", False), "des": ("", True), "mpl": ("m", True), "fpl": ("f", True)}
# Articles that cannot stand before a singular noun of each gender.
WRONG_ARTICLES = {"m": ("la", "une", "cette"), "f": ("le", "un", "ce", "du", "au")}

# French compounds that open with a verb or a preposition keep it as it is: des porte-bébés.
_FIXED = re.compile(
    r"(abat|après|cache|casse|coupe|couvre|emporte|en|garde|haut|lance|lave|mini|ouvre|pare|passe|pèse|pick"
    r"|porte|protège|semi|side|sous|taille|tourne|camping|chewing|eye|T)-"
)
# A complement has a preposition, or is a noun that says what the thing is for or like: des imprimantes laser.
_COMPLEMENT = re.compile(
    r"[ -](?:de|du|des|à|au|aux|en|pour|sans|sur|sous|avec|par|dans)[ -]| d'| anti| (?:porte|cache|coupe|passe|pare)-"
    r"| (?:photo|vidéo|audio|auto|laser|vapeur|bébé|enfant|chien|chat|cadeau|visage|corps|arrière|avant|gaming|bois"
    r"|aluminium|vinyle|néoprène|réseau|éponge|cargo|banane|papillon|bistrot|bandeau|portefeuille|soleil|neige|jour)\b"
)


def forms(noun: Noun, plural: bool) -> tuple[str, ...]:
    """Whether a word beside the head agrees with it is a guess, so a plural has both forms."""
    if not plural or noun.plural:
        return (noun.plural if plural else noun.text,)
    head, gap, rest = noun.text.partition(" ")
    return tuple(dict.fromkeys((plural_of(noun.text), plural_of(head) + gap + rest)))


def article(noun: Noun, plural: bool) -> str:
    """A plural keeps the singular's, since its adjectives need the gender."""
    return {"m": "un", "f": "une"}.get(noun.gender, "")


def without_article(noun: Noun, plural: bool) -> str:
    """A country is listed with its own: `la Chine`."""
    return re.sub(r"^(?:l[ae]s? |l')(?=[A-ZÉÎ])", "", noun.written(plural))


def heads(term: str) -> list[str]:
    """What a term is a kind of, the nearest first: `robe` for `robe de soirée`."""
    words = term.split()
    return [" ".join(words[:count]) for count in range(len(words), 0, -1)]


def inherit(term: str, head: Noun) -> Noun:
    return Noun(term, head.language, head.gender, head.plural if term == head.text else "")


def plural_of(noun: str) -> str:
    """The head and its adjectives agree; a complement does not: `chauves-souris`, `fers à repasser`."""
    fixed = _FIXED.match(noun)
    complement = _COMPLEMENT.search(noun)
    start, end = fixed.end() if fixed else 0, complement.start() if complement else len(noun)
    head = re.sub(r"\w+", lambda word: _plural_word(word[0]), noun[start:end])
    return noun[:start] + head + noun[max(start, end) :]


def _plural_word(word: str) -> str:
    if word.endswith(("s", "x", "z")) or not word.islower():
        return word
    if word.endswith("al") and word not in ("bal", "festival", "récital"):
        return word[:-2] + "aux"
    if word in ("émail", "corail", "vitrail", "travail"):
        return word[:-3] + "aux"
    takes_x = word.endswith(("au", "eu")) and word not in ("pneu", "bleu", "landau")
    return word + ("x" if takes_x or word in ("bijou", "caillou", "chou", "genou", "hibou") else "s")
