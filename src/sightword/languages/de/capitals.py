"""German writes every noun with a capital."""

from sightword.languages.tagging import usual_tag


def has_own_capital(word: str) -> bool:
    return usual_tag(word, "de") in ("NOUN", "PROPN", None)
