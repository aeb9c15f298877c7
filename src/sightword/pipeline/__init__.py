"""The steps from a text to its checked translation."""
