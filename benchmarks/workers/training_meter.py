"""The one clock for every trainer. The peers import it too, so it needs nothing but Python 3.10."""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Translations = list[list[int]]

# The peers' Adam rate, that of fairseq's Multi30k recipes for a transformer of this size.
PEAK_RATE = 0.005


@dataclass(frozen=True)
class TrainingJob:
    folder: str  # holds {train,valid}.{en,de} as subword ids, without the end token
    threads: int
    precision: str
    settings: dict[str, Any]  # Sightword's recipe, by dotted name
    vocabulary_size: int
    seconds: float  # of training, from the end of the first step
    validate_every: int = 0  # target tokens; 0 is never
    first_validation: int = 0  # target tokens
    beam: int = 5


class Meter:
    """Notes the time after each step, and ends the process when it is up. Validation stops the clock."""

    def __init__(self, job: TrainingJob) -> None:
        self.job = job
        self.started = time.perf_counter()
        self.tokens = 0
        self.next_validation = job.first_validation
        self.steps: list[tuple[float, int]] = []  # seconds and target tokens so far
        self.validations: list[tuple[float, Translations]] = []

    def rate(self) -> float:
        """For a peer: the shape of Sightword's schedule, fitted to the time that the peer has."""
        done = (self.steps[-1][0] - self.steps[0][0]) / self.job.seconds if self.steps else 0
        return PEAK_RATE * min(10 * done, 1, (1 - done) / 0.6)

    def step(self, target_tokens: int, translate: Callable[[], Translations]) -> None:
        seconds = time.perf_counter() - self.started
        self.tokens += target_tokens
        self.steps.append((seconds, self.tokens))
        last = seconds - self.steps[0][0] >= self.job.seconds
        if self.job.validate_every and (last or self.tokens >= self.next_validation):
            self.next_validation += self.job.validate_every
            self.validations.append((seconds, translate()))
            self.started = time.perf_counter() - seconds
        if last:
            self.finish()

    def finish(self) -> None:
        print(json.dumps({"steps": self.steps, "validations": self.validations}))
        sys.exit()
