"""What follows the digits of a German ordinal, by its plural category."""

ENDINGS = {"other": "."}
