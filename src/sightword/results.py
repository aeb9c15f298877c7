"""What a translator gives back, and how a text's result is made of those of its sentences."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from sightword.errors import UserError
from sightword.terms.word_choice import Choice
from sightword.text.layout import Layout


@dataclass(frozen=True)
class Translation:
    text: str
    used_image: bool = False
    choices: list[Choice] = field(default_factory=list)
    alternatives: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        choices = [asdict(choice) for choice in self.choices]
        return {"translation": self.text, "used_image": self.used_image, "choices": choices}


@dataclass(frozen=True)
class Score:
    log_probability: float
    sense_score: float

    @property
    def total(self) -> float:
        return self.log_probability + self.sense_score


class ItemError(UserError):
    """A fault in one item of a batch. `index` counts from 0."""

    def __init__(self, index: int, reason: str) -> None:
        super().__init__(index, reason)
        self.index, self.reason = index, reason

    def __str__(self) -> str:
        return f"Item {self.index} of the batch: {self.reason}"


class SentenceResult(NamedTuple):
    """A sentence's translations, best first, with the markers of its spans."""

    texts: list[str]
    used_image: bool
    choices: list[Choice]


def join_parts(parts: Sequence[SentenceResult], gaps: Sequence[str]) -> SentenceResult:
    """The result of a sentence that was translated in parts."""
    text = "".join(part.texts[0] + gap for part, gap in zip(parts, gaps, strict=True))
    choices = [choice for part in parts for choice in part.choices]
    return SentenceResult([text], any(part.used_image for part in parts), choices)


def assemble(layout: Layout, sentences: Sequence[SentenceResult]) -> Translation:
    """The nth alternative of a text has the nth of each sentence that has so many."""
    ranks = range(max((len(each.texts) for each in sentences), default=1))
    versions = ([each.texts[rank if rank < len(each.texts) else 0] for each in sentences] for rank in ranks)
    best, *others = dict.fromkeys(map(layout.assemble, versions))
    choices = [choice for n, each in enumerate(sentences) if not layout.is_hint(n) for choice in each.choices]
    return Translation(best, any(each.used_image for each in sentences), choices, others)
