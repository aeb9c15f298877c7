"""Many token sequences in one array, and the sampling of their subwords."""

from collections.abc import Sequence
from itertools import chain
from typing import Self

import numpy as np

from sightword.model.subwords import Vocabulary


class Sequences:
    def __init__(self, tokens: np.ndarray, lengths: np.ndarray) -> None:
        self.tokens = tokens
        self.lengths = lengths
        self.starts = lengths.cumsum() - lengths

    @classmethod
    def of(cls, sequences: Sequence[Sequence[int]]) -> Self:
        return cls(np.fromiter(chain.from_iterable(sequences), np.int64), np.fromiter(map(len, sequences), np.int64))

    def take(self, rows: np.ndarray) -> "Sequences":
        taken = Sequences(self.tokens, self.lengths[rows])
        shift = np.repeat(self.starts[rows] - taken.starts, taken.lengths)
        taken.tokens = self.tokens[shift + np.arange(len(shift))]
        return taken

    def padded(self, rows: np.ndarray, length: int, pad: int) -> np.ndarray:
        """[rows, length]"""
        result = np.full((len(rows), length), pad)
        result[np.arange(length) < self.lengths[rows, None]] = self.take(rows).tokens
        return result


class SubwordSplitter:
    """Splits subwords at random, as BPE dropout does, without tokenising the text again."""

    ROUNDS = 2

    def __init__(self, vocabulary: Vocabulary, chance: float) -> None:
        self.chance = chance
        self.halves = np.full((vocabulary.size, 2), -1)
        ids = {vocabulary.piece(token): token for token in range(vocabulary.size)} if chance else {}
        for piece, token in ids.items():
            cuts = [(piece[:cut], piece[cut:]) for cut in range(1, len(piece))]
            known = [(ids[left], ids[right]) for left, right in cuts if left in ids and right in ids]
            if known:
                self.halves[token] = min(known, key=max)  # the commonest halves

    def sample(self, sequences: Sequences, random: np.random.Generator) -> Sequences:
        for _ in range(self.ROUNDS):
            tokens = sequences.tokens
            split = (self.halves[tokens, 0] >= 0) & (random.random(len(tokens)) < self.chance / self.ROUNDS)
            sampled = np.repeat(tokens, 1 + split)
            sampled[np.repeat(split, 1 + split)] = self.halves[tokens[split]].ravel()
            sequences = Sequences(sampled, np.add.reduceat(1 + split, sequences.starts))
        return sequences

    def reachable(self, sequences: Sequences) -> np.ndarray:
        """Every token that a sample of `sequences` can hold."""
        tokens = np.unique(sequences.tokens)
        for _ in range(self.ROUNDS):
            tokens = np.union1d(tokens, self.halves[tokens])
        return tokens[tokens >= 0]
