"""What a check is given, and what it finds."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from sightword.engines.protocol import Draft, Request

# A draft's doubts add up, and the draft with the least is kept.
SLIGHT, SERIOUS, GRAVE = 1.0, 3.0, 9.0


class Attempt(NamedTuple):
    """`draft.text` is a translation of `request.sentence.text`, from the language `source` into `target`."""

    request: Request
    draft: Draft
    source: str
    target: str


class Doubt(NamedTuple):
    """`reason` is for a person to read. `barred` are words of the draft that the next search should not write."""

    kind: str
    reason: str
    weight: float
    barred: tuple[str, ...] = ()


Check = Callable[[Attempt], Iterable[Doubt]]
