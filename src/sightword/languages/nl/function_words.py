"""Frequent Dutch words that are rare or none in English."""

_WORDS = "de het een en van op voor niet zijn uw ik wij heeft"
WORDS = frozenset(_WORDS.split())
