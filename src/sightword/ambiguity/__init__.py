"""Semantic diversity, the sense lexicon, word choice and routing."""
