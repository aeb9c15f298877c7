"""What preparing a text needs to know of the engine that will read it."""

from collections.abc import Sequence
from typing import Protocol


class Alphabet(Protocol):
    @property
    def placeholders(self) -> Sequence[str]:
        """Strings that the engine copies from source to translation."""

    @property
    def knows_names(self) -> bool:
        """False for a model that was trained on one small corpus, with too few names and headings to learn from."""

    def can_spell(self, text: str) -> bool:
        """Whether the engine knows every character, so that none needs a placeholder."""

    def is_rare(self, word: str) -> bool:
        """Whether the engine would have to spell the word out, and so could garble it."""
