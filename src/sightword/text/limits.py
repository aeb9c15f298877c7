"""What a text must be for Sightword to take it."""

import regex

from sightword.errors import UserError

MAX_CHARACTERS = 10_000

# Halves of surrogate pairs, and planes to which Unicode assigns nothing. `spans` keeps its markers there.
NOT_A_CHARACTER = regex.compile(r"[\ud800-\udfff\U00040000-\U000CFFFF]")


def check_text(text: object) -> None:
    if not isinstance(text, str):
        raise UserError(f"A text must be a string, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise UserError(
            f"The text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Split it into paragraphs."
        )
    if found := NOT_A_CHARACTER.search(text):
        raise UserError(f"The text holds U+{ord(found[0]):04X}, which is not a character. Check its encoding.")
