"""A file's rows between being read and being written."""

from dataclasses import dataclass
from typing import NamedTuple

from sightword.formats.store import Segment
from sightword.formats.streams import Part
from sightword.jobs.ledger import Entry
from sightword.jobs.records import Outcome, Task


@dataclass
class Slot:
    """A segment on its way. `standing` is its translation in the output that is being replaced."""

    segment: Segment
    number: int = 0
    standing: Entry | None = None
    task: Task | None = None
    caution: str | None = None
    outcome: Outcome | None = None


class Row(NamedTuple):
    part: Part
    slots: list[Slot]

    def waiting(self) -> list[tuple[Slot, Task]]:
        return [(slot, slot.task) for slot in self.slots if slot.task and not slot.outcome]

    def is_waiting(self) -> bool:
        return bool(self.waiting())

    def size(self) -> int:
        return sum(len(segment.text) + len(segment.picture or "") for segment in self.part.segments)
