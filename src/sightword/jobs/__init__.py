"""Translating whole files and folders: streaming, resuming, sharing, and keeping corrections."""
