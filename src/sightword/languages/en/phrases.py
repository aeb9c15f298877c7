"""How English builds a noun phrase, as far as finding terms needs it."""

import regex

from sightword.languages.en.meaning import NUMBERS, UNITS

_PLURAL_ENDINGS = (
    *(("s", ""), ("sses", "ss"), ("xes", "x"), ("ches", "ch"), ("shes", "sh"), ("oes", "o"), ("ises", "is")),
    *(("ies", "y"), ("lves", "lf"), ("aves", "af"), ("ives", "ife"), ("rves", "rf"), ("uses", "us")),
    *(("feet", "foot"), ("teeth", "tooth"), ("geese", "goose"), ("dice", "die"), ("mice", "mouse"), ("men", "man")),
)
_ANY_PLURAL_ENDING = tuple(ending for ending, _ in _PLURAL_ENDINGS)
# In a title, the product's name ends before one of these.
ENDS_NAME = regex.compile(r"(?i)\s*[,;:(\[|/]|\s[-–—+]\s|\s(?:with|w/|for|in|from|by|on|made|incl\.?|including|of)\s")
AFTER_FROM = regex.compile(r"(?i)(?<=(?:\b(?:(?:made|designed|produced|grown|based) in|from|to)|(?:country|origin):) )")
AFTER_COLOUR = regex.compile(r"(?i)(?<=\b(?:(?:colou?r|colou?rway|shade)s?(?::| are| is)|the (?:colou?r|shade)s?) )")
# After a number these are units, whatever else they can be.
MEASURED = regex.compile(rf"(?i)(?<=(?:\d|\b(?:{'|'.join(NUMBERS)})) )(?:{'|'.join(UNITS.values())})")
# These follow the verb of an order, and seldom the name of a product.
AFTER_ORDER = frozenset(
    ("to", "here", "now", "well", "again", "before", "after", "until", "away", "upright", "flat", "open", "dry", "cool")
)
# These count or package the product, and are not it: "Set of 4 Mugs", "Knife Set".
GROUPING = frozenset(
    ("set", "pack", "kit", "pair", "bundle", "piece", "lot", "collection", "assortment", "replacement")
)
CONNECTIVES = frozenset(("and", "or", "with", "for", "in", "from", "by", "on", "of", "to", "at", "made"))
DETERMINERS = frozenset(
    ("a", "an", "the", "this", "that", "these", "those", "my", "your", "his", "her", "its", "our", "their")
)
COLOURS = frozenset(("black", "white", "grey", "gray", "brown", "red", "green", "blue", "yellow", "pink", "purple"))
# Alt text uses these of any picture, so they say nothing about what is in it.
EMPTY_WORDS = frozenset(
    (
        *("photo", "photograph", "picture", "image", "shot", "snapshot", "closeup", "close-up", "view", "thing"),
        *("show", "see", "look", "notice", "watch", "give", "take", "make", "keep", "get", "put", "find", "use"),
        *("like", "want", "need", "think", "know", "say", "tell", "talk", "go", "come"),
    )
)
GENDERED = {
    "m": frozenset(("he", "him", "his", "himself", "male", "man", "mr", "boy", "gentleman", "father", "husband")),
    "f": frozenset(("she", "her", "hers", "herself", "female", "woman", "mrs", "ms", "girl", "lady", "mother", "wife")),
}
PRONOUNS = frozenset(("he", "him", "his", "himself", "she", "her", "hers", "herself"))


def is_grouping(word: str) -> bool:
    return word.removesuffix("s") in GROUPING


def stems(word: str) -> list[str]:
    """What a lower-case word could be inflected from, where no tagger has read it."""
    stem = word.removesuffix("ing") if word.endswith("ing") else word.removesuffix("ed")
    return (
        [stem, stem + "e", stem[:-1] if stem[-1] == stem[-2] else stem]
        if 2 < len(stem) < len(word)
        else singulars(word)
    )


def singulars(word: str) -> list[str]:
    """What a lower-case word or phrase could be the plural of."""
    if word.endswith("ss") or not word.endswith(_ANY_PLURAL_ENDING):
        return []
    return [word[: -len(ending)] + stem for ending, stem in _PLURAL_ENDINGS if word.endswith(ending)]
