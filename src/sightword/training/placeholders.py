"""Lines that teach a new model to copy placeholders, which stand in for names, codes and emoji."""

import random
from collections.abc import Sequence

import numpy as np
import regex

from sightword.data.corpora import Example
from sightword.training.questions.alignment import Aligner

WORD = regex.compile(r"([\p{L}\p{M}\p{N}]+)")
SURE_LINK = 0.9
MOST_ALIGNED_LINES = 5000


def placeholder_lines(examples: Sequence[Example], placeholders: Sequence[str], share: float) -> list[Example]:
    """Copies of some lines, with placeholders in place of words that translate each other, or at either end."""
    chance = random.Random(0)
    count = round(len(examples) * share)
    if not count:
        return []
    sample = chance.sample(examples, min(len(examples), max(count, MOST_ALIGNED_LINES)))
    # Splitting at a captured pattern leaves the words at the odd places.
    split = [(WORD.split(example.text), WORD.split(example.reference)) for example in sample]
    split = [(source, target) for source, target in split if len(source) > 1 and len(target) > 1]
    if not split:
        return []
    aligner = Aligner([source[1::2] for source, _ in split], [target[1::2] for _, target in split])
    return [_marked(source, target, aligner, placeholders, chance) for source, target in split[:count]]


def _marked(
    source: list[str], target: list[str], aligner: Aligner, placeholders: Sequence[str], chance: random.Random
) -> Example:
    links = aligner.align(source[1::2], target[1::2])
    linked = (2 * np.argwhere(np.minimum(*links) > SURE_LINK) + 1).tolist()
    places = [(here, there) for here, there in linked if len(source[here]) > 3 or source[here].isdigit()]
    chance.shuffle(places)
    for placeholder in chance.sample(placeholders, chance.choice([1, 1, 2, 2, 3, 4])):
        if places and chance.random() < 0.85:
            here, there = places.pop()
            source[here] = target[there] = placeholder
        else:
            edge, form = chance.choice([(0, "{0} {1}"), (-1, "{1} {0}")])
            source[edge], target[edge] = (form.format(placeholder, side[edge]) for side in (source, target))
    return Example("".join(source), "".join(target))
