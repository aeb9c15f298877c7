"""How English builds a noun phrase, as far as finding terms needs it."""

import regex

_PLURAL_ENDINGS = (
    *(("s", ""), ("sses", "ss"), ("xes", "x"), ("ches", "ch"), ("shes", "sh"), ("oes", "o"), ("ises", "is")),
    *(("ies", "y"), ("lves", "lf"), ("aves", "af"), ("ives", "ife"), ("rves", "rf"), ("uses", "us")),
    *(("feet", "foot"), ("teeth", "tooth"), ("geese", "goose"), ("dice", "die"), ("mice", "mouse"), ("men", "man")),
)
# In a title, the product's name ends before one of these.
ENDS_NAME = regex.compile(r"(?i)\s*[,;:(\[|/]|\s[-–—+]\s|\s(?:with|w/|for|in|from|by|on|made|incl\.?|including|of)\s")
BEFORE_PLACE = regex.compile(r"(?i)(?:\b(?:made|designed|produced|grown|based) in|\b(?:from|to)|(?:country|origin):) $")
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
TITLES = frozenset(("mr", "mrs", "ms"))
PRONOUNS = frozenset(("he", "him", "his", "himself", "she", "her", "hers", "herself"))


def singulars(word: str) -> list[str]:
    """What a lower-case word or phrase could be the plural of."""
    if word.endswith("ss"):
        return []
    return [word[: -len(ending)] + stem for ending, stem in _PLURAL_ENDINGS if word.endswith(ending)]
