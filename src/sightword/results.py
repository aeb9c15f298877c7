"""What a translator gives back."""

from dataclasses import asdict, dataclass, field
from typing import Any

from sightword.errors import UserError


@dataclass(frozen=True)
class Candidate:
    """The scores of a word's candidates add up to 1."""

    sense: str
    translation: str
    score: float


@dataclass(frozen=True)
class Choice:
    """`chosen` is None where the evidence shows no sense and the model's own word stands.

    `cause` is what decided: picture, sentence, glossary, memory, term base or setting. `changed` says that the picture
    overturned what the text alone suggests.
    """

    word: str
    chosen: str | None
    candidates: tuple[Candidate, ...]
    changed: bool
    cause: str = "picture"


@dataclass(frozen=True)
class Translation:
    """`review` has the reasons to have a person read it, the gravest first. `doubt` ranks results by them."""

    text: str
    used_image: bool = False
    choices: list[Choice] = field(default_factory=list)
    alternatives: list[str] = field(default_factory=list)
    review: list[str] = field(default_factory=list)
    doubt: float = 0.0

    def as_json(self) -> dict[str, Any]:
        choices = [asdict(choice) for choice in self.choices]
        doubts = {"review": self.review, "doubt": round(self.doubt, 2)}
        return {"translation": self.text, "used_image": self.used_image, "choices": choices, **doubts}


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
