"""How German makes words that no list has: by endings and by compounding."""

import re

_PREFIX = re.compile("^(?:un|ultra|anti)")
_ENDINGS = ("", "e", "em", "en", "er", "es", "n", "s", "ern", "in", "innen", "nen")
# What joins a compound's first part, and what that part has lost: Arbeit-s-, Schul(e)-, Wasch(en)-.
_LINKS, _LOST = ("", "s", "es", "n", "en"), ("e", "en", "n")


def base_forms(word: str) -> list[str]:
    """What a lower-case word may be a form of."""
    forms = [form.removesuffix(ending) for form in (word, _PREFIX.sub("", word)) for ending in _ENDINGS]
    return forms + [form.removesuffix("d") for form in forms if form.endswith(("end", "rnd", "lnd"))]


def as_first_part(part: str) -> list[str]:
    """What the start of a compound may stand for."""
    return [*(part.removesuffix(link) for link in _LINKS), *(part + lost for lost in _LOST)]
