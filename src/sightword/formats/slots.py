"""The store of a file in which each translation takes the place of its source."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from sightword.formats.source import Copy, Edit, Source
from sightword.formats.store import Segment, Translated


class Slot(NamedTuple):
    """Where a segment stands. `write` turns its translation into the file's syntax.

    A slot of no length is an entry that only the translated file has.
    """

    segment: Segment
    start: int
    end: int
    write: Callable[[Translated, Copy], str]


@dataclass(frozen=True)
class SlotStore:
    """`edits` do not depend on the translations. `read_back` finds the slots of a translated file.

    `in_ascii` writes all other characters as references, which only markup can read.
    """

    source: Source
    slots: Sequence[Slot]
    edits: Sequence[Edit]
    read_back: Callable[[Source], Sequence[Slot]]
    encoding: str
    in_ascii: bool = False

    @property
    def segments(self) -> list[Segment]:
        return [slot.segment for slot in self.slots]

    def render(self, translations: Sequence[Translated]) -> bytes:
        # A text that has not changed keeps its spelling in the file: its escapes, quotes and line breaks.
        edits = [
            Edit(slot.start, slot.end, partial(slot.write, translation))
            for slot, translation in zip(self.slots, translations, strict=True)
            if translation.text != slot.segment.text or slot.start == slot.end or translation.picture_error
        ]
        return self.source.write([*edits, *self.edits], "ascii" if self.in_ascii else self.encoding)

    def translations_in(self, output: bytes) -> dict[str, str]:
        translated = Source.decode(output, f"The translation of {self.source.name}", self.encoding)
        return {slot.segment.key: slot.segment.text for slot in self.read_back(translated)}
