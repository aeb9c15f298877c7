"""Word alignment learned from the corpus itself.

IBM Model 2 starts a hidden Markov aligner. Both run in the two directions, trained to agree.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

Words = Sequence[str]

POSITIONAL_ITERATIONS = 5
MARKOV_ITERATIONS = 2
DIAGONAL_PULL = 1.0
UNALIGNED_WEIGHT = 2e-4
# Forms that share this many first letters share their counts, which stands in for a stemmer.
STEM_LETTERS = 7
LIKELY_TRANSLATION = 0.03
MOST_TRAINING_LINES = 100_000


class Links(NamedTuple):
    """The posterior of each link, under either direction. Both are [..., source words, target words]."""

    forward: np.ndarray  # each target word picks a source word, or none
    backward: np.ndarray  # each source word picks a target word, or none

    def span_of(self, source: range) -> range:
        """The run of target words that gains most from links into `source`, against links out of it."""
        agreed = np.sqrt(self.forward * self.backward)
        inside = agreed[source.start : source.stop].sum(0)
        # The small cost of each word keeps unlinked words off the ends.
        totals = np.concatenate([[0], np.cumsum(2 * inside - agreed.sum(0) - 0.1)])
        stop = int(np.argmax(totals - np.minimum.accumulate(totals)))
        return range(int(np.argmin(totals[: stop + 1])), stop)

    def carries(self, word: int, target: range) -> bool:
        """Whether a source word's translation lies in the span."""
        rows = self.forward[word] + self.backward[word]
        return bool(rows[target.start : target.stop].sum() > 0.5)

    def closeness(self, source: range, target: range) -> float:
        """From 0 to 1: how far the words of each span link to the other span. An unlinked word counts half."""
        rows, columns = slice(source.start, source.stop), slice(target.start, target.stop)
        shares = (
            (2 * self.forward[rows, columns].sum() - self.forward[:, columns].sum()) / len(target),
            (2 * self.backward[rows, columns].sum() - self.backward[rows].sum()) / len(source),
        )
        return float(1 + min(shares)) / 2


class Aligner:
    def __init__(self, sources: Sequence[Words], targets: Sequence[Words]) -> None:
        step = -(-len(sources) // MOST_TRAINING_LINES)
        self.stem_ids: dict[str, int] = {}
        by_shape = defaultdict(list)
        for source, target in zip(sources[::step], targets[::step], strict=True):
            by_shape[len(source), len(target)].append(self._pair_keys(source, target))
        blocks = [np.stack(block) for block in by_shape.values()]  # each [lines, source words, target words]
        self.keys, pairs = np.unique(np.concatenate([block.ravel() for block in blocks]), return_inverse=True)
        parts = np.split(pairs, np.cumsum([block.size for block in blocks])[:-1])
        self.source_of, self.target_of = np.divmod(self.keys, 1 << 32)
        self.forward = self.backward = np.ones(len(self.keys))  # p(target | source), p(source | target)
        for posterior in [_positional] * POSITIONAL_ITERATIONS + [_markov] * MARKOV_ITERATIONS:
            shaped = (part.reshape(block.shape) for part, block in zip(parts, blocks, strict=True))
            agreed = [posterior(self.forward[one]) * posterior(self.backward[one].mT).mT for one in shaped]
            self._estimate(np.bincount(pairs, np.concatenate([block.ravel() for block in agreed])) + 1e-12)
        self.stems = list(self.stem_ids)
        self.entropy = np.bincount(self.source_of, -self.forward * np.log(self.forward))

    def align(self, source: Words, target: Words) -> Links:
        keys = self._pair_keys(source, target)[None]
        pairs = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        seen = self.keys[pairs] == keys
        return Links(_markov(self.forward[pairs] * seen)[0], _markov((self.backward[pairs] * seen).mT)[0].T)

    def uncertainty(self, word: str) -> float:
        """The entropy of a source word's translations, in nats: high for a word that is easy to get wrong."""
        stem = self._stem_id(word)
        return float(self.entropy[stem]) if stem < len(self.entropy) else 0.0

    def translations(self, word: str) -> list[str]:
        """The stems of the target words that a source word gives fairly often."""
        stem = self._stem_id(word)
        pairs = slice(*np.searchsorted(self.source_of, [stem, stem + 1]))
        is_likely = np.minimum(self.forward[pairs], self.backward[pairs]) > LIKELY_TRANSLATION
        return [self.stems[target] for target in self.target_of[pairs][is_likely]]

    def _stem_id(self, word: str) -> int:
        return self.stem_ids.setdefault(word.lower()[:STEM_LETTERS], len(self.stem_ids))

    def _pair_keys(self, source: Words, target: Words) -> np.ndarray:
        rows, columns = (np.array([self._stem_id(w) for w in side], np.int64) for side in (source, target))
        return rows[:, None] << 32 | columns

    def _estimate(self, counts: np.ndarray) -> None:
        self.forward = counts / np.bincount(self.source_of, counts)[self.source_of]
        self.backward = counts / np.bincount(self.target_of, counts)[self.target_of]


def _positional(likelihood: np.ndarray) -> np.ndarray:
    """Which state gave each word, preferring the diagonal. In and out are [lines, states, words]."""
    rows, columns = ((np.arange(length) + 0.5) / length for length in likelihood.shape[1:])
    weights = likelihood * np.exp(-DIAGONAL_PULL * np.abs(rows[:, None] - columns))
    return weights / (weights.sum(1, keepdims=True) + UNALIGNED_WEIGHT)


def _markov(likelihood: np.ndarray) -> np.ndarray:
    """The same by forward-backward, preferring that neighbours stay neighbours."""
    emitted = np.ascontiguousarray(likelihood.transpose(2, 0, 1)) + UNALIGNED_WEIGHT  # [words, lines, states]
    jumps = _jumps(likelihood.shape[1])
    before, after = np.empty_like(emitted), np.ones_like(emitted)
    reach = jumps[0]
    for word in range(len(emitted)):
        before[word] = _normalised(reach * emitted[word])
        reach = before[word] @ jumps[1:]
    for word in range(len(emitted) - 1, 0, -1):
        after[word - 1] = _normalised((after[word] * emitted[word]) @ jumps[1:].T)
    return (_normalised(before * after) * (1 - UNALIGNED_WEIGHT / emitted)).transpose(1, 2, 0)


@cache
def _jumps(states: int) -> np.ndarray:
    """p(next state | state) -> [1 + states, states]. The first row leaves the start of the sentence."""
    distance = np.arange(states) - np.arange(-1, states)[:, None]
    return _normalised(np.exp(-1.2 * np.abs(distance - 1)) + 0.02)


def _normalised(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(-1, keepdims=True)
