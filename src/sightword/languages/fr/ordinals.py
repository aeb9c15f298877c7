"""What follows the digits of a French ordinal, by its plural category."""

ENDINGS = {"one": "er", "other": "e"}
