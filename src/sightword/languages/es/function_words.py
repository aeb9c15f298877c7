"""Frequent Spanish words that are rare or none in English."""

_WORDS = "el la los las un una de del en y con por para que es su sus se muy"
WORDS = frozenset(_WORDS.split())
