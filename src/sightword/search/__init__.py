"""Beam search, constraints and scoring."""
