"""The forms that a target-language noun takes in a sentence."""

import re
from dataclasses import dataclass

GENDER_OF_ARTICLE = {"der": "m", "die": "f", "das": "n", "un": "m", "une": "f", "des": "plural"}

# Articles that cannot stand before a singular noun of each gender.
_WRONG_ARTICLES = {
    ("de", "m"): ("die", "das", "eine", "einer"),
    ("de", "f"): ("das", "den", "dem", "des", "ein", "einen", "einem", "eines"),
    ("de", "n"): ("der", "die", "den", "eine", "einen", "einer"),
    ("fr", "m"): ("la", "une", "cette"),
    ("fr", "f"): ("le", "un", "ce", "du", "au"),
}
# Masculine nouns with a plural in -n that are not weak.
_GERMAN_MIXED = ("or", "see", "achel", "trahl", "mast", "Mast", "Dorn", "Zeh", "beer", "Mogul", "Fleck")
# French compounds that open with a verb or a preposition keep it as it is: des porte-bébés.
_FRENCH_FIXED = re.compile(
    r"(abat|après|cache|casse|coupe|couvre|emporte|en|garde|haut|lance|lave|mini|ouvre|pare|passe|pèse|pick"
    r"|porte|protège|semi|side|sous|taille|tourne|camping|chewing|eye|T)-"
)
_FRENCH_COMPLEMENT = re.compile(r"[ -](?:de|du|des|à|au|aux|en)[ -]| d'")


@dataclass(frozen=True)
class Noun:
    """`gender` is m, f, n, plural (a noun with no singular) or empty; `plural` is empty where not known."""

    text: str
    language: str
    gender: str = ""
    plural: str = ""

    @classmethod
    def parse(cls, label: str, language: str) -> "Noun":
        """`die Bank/Bänke`: the article and the plural may each be left out."""
        singular, _, plural = label.strip().partition("/")
        article, _, rest = singular.partition(" ")
        if rest and language in ("de", "fr") and article in GENDER_OF_ARTICLE:
            gender = GENDER_OF_ARTICLE[article]
            return cls(rest, language, gender, rest if gender == "plural" else plural)
        return cls(singular, language, "", plural)

    def written(self, plural: bool) -> str:
        """The dictionary form in that number, as far as it is known."""
        if plural and not self.plural and self.language == "fr":
            return french_plural(self.text)
        return self.plural if plural and self.plural else self.text

    def forms(self, plural: bool) -> tuple[str, ...]:
        """Every case of that number. Where the plural is not known, the regular guesses."""
        written = self.written(plural)
        if self.language == "de":
            return self._german_plurals() if plural else self._german_singulars()
        if plural and written == self.text and self.language != "fr" and not self.plural:
            return (written, written + "s", written + "es")
        return (written,)

    def is_in(self, translation: str, may_be_plural: bool = True) -> bool:
        """In any case or, in German, at the end of a compound. `le manche` is not `la manche`."""
        forms = {form.casefold() for plural in {False, may_be_plural} for form in self.forms(plural)}
        start = "" if self.language == "de" and len(self.text) > 3 else r"(?<!\w)"
        wrong = () if may_be_plural else _WRONG_ARTICLES.get((self.language, self.gender), ())
        start += "".join(rf"(?<!\b{article} )" for article in wrong)
        pattern = rf"{start}(?:{'|'.join(map(re.escape, sorted(forms)))})(?!\w)"
        return re.search(pattern, translation.casefold().replace("’", "'")) is not None

    @property
    def is_weak(self) -> bool:
        """Like `der Dirigent, den Dirigenten`, and unlike `der Motor, den Motor`."""
        takes_n = self.gender == "m" and self.plural in (self.text + "n", self.text + "en")
        return takes_n and not self.text.endswith(_GERMAN_MIXED)

    def _german_singulars(self) -> tuple[str, ...]:
        """The plain form, then the likeliest for the genitive."""
        if self.gender == "f":
            return (self.text,)
        if self.is_weak:
            return (self.text, self.plural)
        if self.plural == self.text + "se":
            return (self.text, self.text + "ses")
        if self.text.endswith(("s", "ß", "x", "z")):
            return (self.text, self.text + "es") if self.plural.endswith(("e", "er")) else (self.text,)
        return (self.text, self.text + "s", self.text + "es")

    def _german_plurals(self) -> tuple[str, ...]:
        if self.plural:
            return (self.plural,) if self.plural.endswith(("n", "s")) else (self.plural, self.plural + "n")
        stems = dict.fromkeys((self.text, _with_umlaut(self.text)))
        endings = ("n",) if self.text.endswith("e") else ("", "e", "en", "n", "er", "ern", "s", "nen")
        return tuple(stem + ending for stem in stems for ending in endings)


def french_plural(noun: str) -> str:
    """The head and its adjectives agree; a complement does not: `chauves-souris`, `fers à repasser`."""
    fixed = _FRENCH_FIXED.match(noun)
    complement = _FRENCH_COMPLEMENT.search(noun)
    start, end = fixed.end() if fixed else 0, complement.start() if complement else len(noun)
    head = re.sub(r"\w+", lambda word: _french_plural_word(word[0]), noun[start:end])
    return noun[:start] + head + noun[max(start, end) :]


def _french_plural_word(word: str) -> str:
    if word.endswith(("s", "x", "z")):
        return word
    if word.endswith("al") and word not in ("bal", "festival", "récital"):
        return word[:-2] + "aux"
    if word in ("émail", "corail", "vitrail", "travail"):
        return word[:-3] + "aux"
    takes_x = word.endswith(("au", "eu")) and word not in ("pneu", "bleu", "landau")
    return word + ("x" if takes_x or word in ("bijou", "caillou", "chou", "genou", "hibou") else "s")


def _with_umlaut(noun: str) -> str:
    last_vowel = r"(?i)(au|[aou])(?=[^aeiou]*(?:e[lnr])?$)"
    umlauts = str.maketrans("aouAOU", "äöüÄÖÜ")
    return re.sub(last_vowel, lambda vowel: vowel[0][0].translate(umlauts) + vowel[0][1:], noun, count=1)
