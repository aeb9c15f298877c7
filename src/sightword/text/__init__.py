"""Sentences, protected spans, subwords and nouns."""
