"""The seam between the pipeline and whatever translates."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol

from sightword.terms.hints import Hint
from sightword.text.alphabet import Alphabet
from sightword.text.masked import Sentence
from sightword.vision.recent import CheckedPicture


class Effort(Enum):
    QUICK = auto()
    FULL = auto()  # nothing is spared, and several drafts are wanted
    CONSTRAINED = auto()  # as FULL, and spans, firm hints and barred words are enforced


class Pair(NamedTuple):
    source: str
    target: str


class Request(NamedTuple):
    """`picture` is there only if routing consults it. `barred` words spoiled an earlier draft.

    `examples` are the memory's translations of similar sentences. `senses` say in English what a word means,
    where no hint has its translation. `faults` are what was wrong with an earlier draft.
    """

    sentence: Sentence
    hints: tuple[Hint, ...] = ()
    picture: CheckedPicture | None = None
    informal: bool = False
    barred: tuple[str, ...] = ()
    examples: tuple[Pair, ...] = ()
    senses: tuple[Pair, ...] = ()
    faults: tuple[str, ...] = ()


class Draft(NamedTuple):
    """What an engine wrote for `sentence.text`. `score` is its mean log-probability, where the engine has one."""

    text: str
    score: float | None = None


class Engine(Protocol):
    @property
    def alphabet(self) -> Alphabet: ...

    @property
    def sees(self) -> bool:
        """Whether it reads a request's picture itself."""

    def translate(self, requests: Sequence[Request], effort: Effort, count: int) -> list[list[Draft]]:
        """For each request up to `count` drafts, the best first. None means that the engine gave no answer."""
