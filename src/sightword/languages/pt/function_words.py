"""Frequent Portuguese words that are rare or none in English."""

_WORDS = "os um uma de da dos em e é com para que não seu sua muito"
WORDS = frozenset(_WORDS.split())
