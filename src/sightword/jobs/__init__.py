"""Translating whole files and pages."""
