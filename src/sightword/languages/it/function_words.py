"""Frequent Italian words that are rare or none in English."""

_WORDS = "il lo la le gli un una di del della sul nel e è con che sono molto"
WORDS = frozenset(_WORDS.split())
