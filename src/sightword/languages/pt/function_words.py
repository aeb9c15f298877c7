"""Frequent Portuguese words that are rare or none in English."""

WORDS = "os|um|uma|de|da|dos|em|e|é|com|para|que|não|seu|sua|muito"
