"""One sentence's share of the search: which hypotheses go on, and which have ended."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor

from sightword.model.subwords import Vocabulary

# Hypotheses that end in this many of the same tokens have all but the same future, so the worse cannot win.
SHARED_ENDING = 2
LONGEST_LOOP = 24


@dataclass(frozen=True)
class Hypothesis:
    tokens: list[int]  # without start and end
    log_probability: float  # of the tokens and the end
    score: float  # what the search ranks by


class Branch(NamedTuple):
    log_probability: float
    tokens: tuple[int, ...]
    row: int  # of the network's last step, which it continues


@dataclass(frozen=True)
class Settings:
    beam: int
    alternatives: int
    margin: float  # A hypothesis further than this behind the best, in nats, is dropped.

    @property
    def prune(self) -> bool:
        return self.margin < math.inf


class Frontier:
    """Hypotheses rank by their mean log-probability. A beam of 1 is plain greedy search, with no guards."""

    def __init__(self, vocabulary: Vocabulary, source: Sequence[int], settings: Settings) -> None:
        self.settings = settings
        self.end = vocabulary.end
        self.branches = [Branch(0.0, (), 0)]
        self.finished: list[Hypothesis] = []
        self.usual_rows = (settings.beam + 1) // 2 if settings.prune else settings.beam
        self.longest = 2 * len(source) + 16
        self.shortest = max(1, len(source) // 4 - 1) if settings.beam > 1 else 0
        self._source = source

    def advance(self, first: int, choices: list[list[int]], values: list[list[float]], everything: Tensor) -> None:
        """Extend the branches, which are the rows from `first` on.

        Each row's best tokens are in `choices`, their log-probabilities in `values`, and all in `everything`.
        """
        beam, length = self.settings.beam, len(self.branches[0].tokens)
        if length >= self.longest:
            for row, branch in enumerate(self.branches, first):
                self.finish(branch.tokens, branch.log_probability + everything[row, self.end].item())
            self.branches = []
            return
        candidates = [
            (branch.log_probability + value, token, row, branch.tokens)
            for row, branch in enumerate(self.branches, first)
            for token, value in zip(choices[row], values[row], strict=True)
        ]
        candidates.sort(reverse=True)
        by_ending: dict[tuple[int, ...], Branch] = {}
        floor, taken, start = -math.inf, 0, -SHARED_ENDING if self.settings.prune else 0
        for log_probability, token, row, tokens in candidates:
            if log_probability <= floor or len(by_ending) == beam:
                break
            if not self.allows(tokens, token):
                continue
            if token != self.end:
                grown = (*tokens, token)
                by_ending.setdefault(grown[start:], Branch(log_probability, grown, row))
            elif taken < beam:
                self.finish(tokens, log_probability)
            if not taken:
                floor = log_probability - self.settings.margin
            taken += 1
        self.branches = list(by_ending.values())
        if self.finished:
            self._drop_beaten(length + 1)
        elif not self.branches:
            self.finish(candidates[0][3], candidates[0][0])

    def allows(self, tokens: tuple[int, ...], token: int) -> bool:
        """Guards against ending far too soon, and against repeating a phrase more than the source does."""
        if token == self.end:
            return len(tokens) >= self.shortest
        if self.settings.beam == 1 or tokens.count(token) < 2:
            return True
        repeats = repeats_at_end((*tokens, token))
        return repeats < 3 or any(
            repeats_at_end(self._source[:end]) >= repeats - 1 for end in range(2, len(self._source) + 1)
        )

    def finish(self, tokens: Sequence[int], log_probability: float) -> None:
        self.finished.append(Hypothesis(list(tokens), log_probability, log_probability / (len(tokens) + 1)))

    def best(self) -> list[Hypothesis]:
        return sorted(self.finished, key=lambda found: -found.score)[: self.settings.alternatives + 1]

    def _drop_beaten(self, length: int) -> None:
        if len(self.finished) >= self.settings.beam:
            self.branches = []
        elif self.settings.prune:
            # A branch stays while two more tokens that cost nothing would put it ahead.
            needed = max(found.score for found in self.finished) * (length + 2)
            self.branches = [branch for branch in self.branches if branch.log_probability > needed]


def repeats_at_end(tokens: Sequence[int]) -> int:
    """How many times in a row the most repeated ending occurs."""
    most = 1
    for period in range(1, min(len(tokens) // 2, LONGEST_LOOP) + 1):
        if tokens[-1 - period] == tokens[-1]:
            count = 1
            while tokens[-(count + 1) * period : -count * period] == tokens[-period:]:
                count += 1
            most = max(most, count)
    return most
