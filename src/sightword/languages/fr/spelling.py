"""How French makes words that no list has: by endings and a few prefixes."""

_ENDINGS = ("", "s", "e", "es", "x")
_PREFIXES = ("anti", "auto", "éco", "extra", "hyper", "micro", "mini", "multi", "pré", "ré", "semi", "sur", "ultra")


def base_forms(word: str) -> list[str]:
    """What a lower-case word may be a form of."""
    spellings = (word, word.replace("œ", "oe"), f"{word}'hui")
    return [spelt.removesuffix(ending) for spelt in spellings for ending in _ENDINGS]


def as_first_part(part: str) -> list[str]:
    """What the start of a compound may stand for."""
    return [part] * (part in _PREFIXES)
