"""Preparing a text for an engine, and restoring what the engine must not change."""
