"""Frequent English words that are none in the languages which English is mistaken for."""

_WORDS = """the and with without of from your you our this that these those it its they their she his not have been
were which what how when would should there about into than only please"""
WORDS = frozenset(_WORDS.split())
