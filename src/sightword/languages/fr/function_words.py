"""Frequent French words that are rare or none in English."""

_WORDS = """le la les un une des du de en et ou à au aux avec dans sur est sont ne pas votre vos vous nous ce cette qui
que il elle je pour sa ses"""
WORDS = frozenset(_WORDS.split())
