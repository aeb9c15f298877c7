"""An epoch's batches. They depend on the seed and the epoch alone, so a resumed run sees the same ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from sightword.runtime.processes import Processes
from sightword.training.recipe import Recipe
from sightword.training.sequences import Sequences, SubwordSplitter


class Pairs(NamedTuple):
    """Sentences and their translations, or questions and their answers. A line with no question has no answer."""

    sources: Sequences
    targets: Sequences


@dataclass
class TrainingSet:
    translations: Pairs
    questions: list[Pairs]  # one for each language asked in, line by line with the translations
    pictures: np.ndarray  # each line's row among the features, or -1
    extra: range  # these follow the corpus's own lines, and an epoch takes a sample of them
    masked: list[tuple[range, int]]  # then each kind of masked copies, with how many an epoch takes
    splitter: SubwordSplitter
    pad: int


class Task(NamedTuple):
    source: Tensor  # [rows, source length]
    target: Tensor  # [rows, target length]
    weights: Tensor  # [rows, target length]: each token's share of the mean; 0 for padding
    pictures: Tensor  # [rows]
    is_masked: Tensor | None = None  # [rows]; None where the recipe masks nothing


class Batch(NamedTuple):
    translation: Task
    answering: Task | None  # the same examples once for each language
    consistency_weights: Tensor | None  # [examples]

    def share(self, place: int, count: int) -> "Batch":
        """Every `count`th example. The shares' losses add up to the batch's if `count` divides its questions."""

        def of(task: Task) -> Task:
            return Task._make(None if rows is None else rows[place::count] for rows in task)

        translation, answering, weights = self
        return Batch(of(translation), answering and of(answering), None if weights is None else weights[place::count])


class Multiples(NamedTuple):
    length: int
    fills: bool  # a short batch, to the rows of a full one
    questions: int
    question_length: int


KERNEL_MULTIPLES = Multiples(length=1, fills=False, questions=8, question_length=4)
GRAPH_MULTIPLES = Multiples(length=4, fills=True, questions=32, question_length=16)


class Epoch(Sequence[Batch]):
    """Batches are padded to few shapes, since a CPU compiles kernels for each and keeps only so many.

    `graphed` pads them to fewer still, for a GPU that records a graph for each.
    """

    def __init__(self, lines: TrainingSet, recipe: Recipe, number: int, processes: Processes, graphed: bool) -> None:
        random = np.random.default_rng([recipe.training.seed, number])
        own = lines.extra.start
        takes_extra = number < recipe.training.epochs - recipe.data.epochs_without_extra
        pools = [(lines.extra, round(own * recipe.data.extra_per_line * takes_extra)), *lines.masked]
        drawn = [pool.start + random.permutation(len(pool))[:count] for pool, count in pools]
        self.lines = lines
        self.chosen = np.concatenate([np.arange(own), *drawn])
        self.is_masked = self.chosen >= lines.extra.stop
        self.translations = Pairs(
            *(lines.splitter.sample(side.take(self.chosen), random) for side in lines.translations)
        )
        self.processes = processes
        self.multiples = GRAPH_MULTIPLES if graphed else KERNEL_MULTIPLES
        self.batch_tokens = recipe.training.batch_tokens
        self.consistency = (
            len(lines.questions) == 2 and recipe.loss.beta > 0 and number >= recipe.loss.consistency_start
        )
        self.sizes = round_up(np.maximum(*(side.lengths for side in self.translations)), self.multiples.length)
        # A large frozen network costs more for each token than for each shape, and hints make sources the longer side.
        self.is_tight = bool(recipe.model.lora_rank) and not graphed
        ties = self.translations.targets.lengths * self.is_tight
        self.groups = _group_by_size(self.sizes, ties, self.batch_tokens, random)
        self.pictures = _swap_some(lines.pictures[self.chosen], recipe.picture.swapped * ~self.is_masked, random)

    def __len__(self) -> int:
        return len(self.groups)

    def __getitem__(self, index: int) -> Batch:  # type: ignore[override]
        rows = self.groups[index]
        size = int(self.sizes[rows].max())
        mine, live = self._my_share(rows, max(1, self.batch_tokens // size) if self.multiples.fills else 1)
        lengths = _longest([self.translations], rows) if self.is_tight else (size, size)
        arrays = self._arrays(self.translations, rows, mine, live, lengths)
        is_masked = [self.is_masked[mine]] if self.lines.masked else []
        translation = Task(*map(torch.from_numpy, (*arrays, self.pictures[mine], *is_masked)))
        return Batch(translation, *self._questions(self.chosen[rows]))

    def _questions(self, lines: np.ndarray) -> tuple[Task | None, Tensor | None]:
        languages = self.lines.questions
        answered = [pairs.targets.lengths for pairs in languages]
        asked = lines[np.any([lengths[lines] for lengths in answered], axis=0)] if languages else lines[:0]
        if not len(asked):
            return None, None
        mine, live = self._my_share(asked, self.multiples.questions)
        lengths = round_up(np.array(_longest(languages, mine)), self.multiples.question_length)
        each = [self._arrays(pairs, asked, mine, live, lengths) for pairs in languages]
        source, target, weights = map(np.concatenate, zip(*each, strict=True))
        pictures = np.tile(self.lines.pictures[mine], len(languages))
        task = Task(*map(torch.from_numpy, (source, target, weights / len(languages), pictures)))
        if not self.consistency:
            return task, None
        in_both = max(1, np.count_nonzero(answered[0][asked] * answered[1][asked]))
        return task, torch.from_numpy((answered[0][mine] * answered[1][mine] * live > 0) / in_both).float()

    def _my_share(self, rows: np.ndarray, multiple: int) -> tuple[np.ndarray, np.ndarray]:
        """This process's rows, filled up with repeats, and which of them count."""
        rank, count = self.processes.rank, self.processes.count
        places = np.arange(rank, int(round_up(round_up(len(rows), multiple), count)), count)
        return rows[places % len(rows)], places < len(rows)

    def _arrays(
        self, pairs: Pairs, rows: np.ndarray, mine: np.ndarray, live: np.ndarray, lengths: Sequence[int] | np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        source, target = (side.padded(mine, n, self.lines.pad) for side, n in zip(pairs, lengths, strict=True))
        counted = np.arange(lengths[1]) < (pairs.targets.lengths[mine] * live)[:, None]
        return source, target, (counted / max(1, pairs.targets.lengths[rows].sum())).astype(np.float32)


def round_up(sizes: np.ndarray | int, multiple: int) -> np.ndarray:
    return -(-np.asarray(sizes) // multiple) * multiple


def _swap_some(pictures: np.ndarray, chances: np.ndarray, random: np.random.Generator) -> np.ndarray:
    swapped = (pictures >= 0) & (random.random(len(pictures)) < chances)
    pictures[swapped] = random.permutation(pictures[swapped])
    return pictures


def _longest(languages: list[Pairs], rows: np.ndarray) -> tuple[int, ...]:
    return tuple(max(1, *(int(pairs[side].lengths[rows].max()) for pairs in languages)) for side in (0, 1))


def _group_by_size(
    sizes: np.ndarray, ties: np.ndarray, batch_tokens: int, random: np.random.Generator
) -> list[np.ndarray]:
    order = np.lexsort((random.random(len(sizes)), ties, -sizes))
    groups, start = [], 0
    while start < len(order):
        groups.append(order[start : start + max(1, batch_tokens // sizes[order[start]])])
        start += len(groups[-1])
    return [groups[index] for index in random.permutation(len(groups))]
