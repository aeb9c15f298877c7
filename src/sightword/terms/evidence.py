"""Weighing a term's senses. All evidence is in nats and adds up; docs/word-choice.md explains each part."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sightword.terms.lexicon import NOUN_KINDS
from sightword.terms.mentions import Mention, Option

# A sense is shown when it stands this many deviations above the term base's average for the picture.
SHOWN = 1.3
# For a sense that only WordNet gives, and for a person or a place in a photo that is meant to show a product.
HANDICAP = 0.5
# A longer term is one of many that end in the word, so one of them will stand out a little by chance.
NARROWER_HANDICAP = 0.6
NARROWER_SHOWN = 2.6
# It takes the word's place if it leads the word's own senses by this, and is at most so far behind any sense at all.
NARROWER_LEAD = 1.0
NARROWER_BEHIND = 0.8
FEW_WORDS = 1
PER_DEVIATION = 4.0
MOST_FROM_PICTURE = 6.0
FIRST_SENSE_PER_COMMONNESS = 0.3
LOWEST_RANK = 4
FITTING_KIND = 3.0
FITTING_KINDS = {
    "product": ("thing", "part"),
    "modifier": ("material", "colour", "quality"),
    "attribute": ("material", "colour", "quality"),
    "heading": (),
    "country": ("place",),
    "colour": ("colour",),
    "unit": ("noun",),
    "part": NOUN_KINDS,
    "noun": NOUN_KINDS,
}
TRUST = 0.1
CUES_AGAINST_TRUST = 0.4  # The model has read the cues as well.


class Weights(NamedTuple):
    full_cue: float
    first_sense: float
    first_sense_per_trust: float = 0.0
    per_rank: float = 0.0
    pictured_scene: float = 0.0  # what it lacks of a fitting kind. A poster or a toy can be of anything.
    backdrops: tuple[str, ...] = ()
    trust_per_word: float = 0.0
    trust_per_word_and_commonness: float = 0.0


# One cue outweighs any picture. The model reads the sentence too, and is left to itself more, the more there is to
# read and the commoner the word.
IN_SENTENCE = Weights(
    full_cue=9.0, first_sense=0.3, first_sense_per_trust=0.5, trust_per_word=0.1, trust_per_word_and_commonness=0.3
)
# The photo shows the product, and the term base lists first what shops sell.
IN_LISTING = Weights(full_cue=2.5, first_sense=0.8, per_rank=0.4, pictured_scene=1.0, backdrops=("scene", "role"))


@dataclass(frozen=True)
class Weighing:
    """Evidence for each of `options`: from its place and rank, from the text's cues, and from the picture."""

    options: tuple[Option, ...]
    prior: list[float]
    cues: list[float]
    picture: list[float]
    trust: float

    @cached_property
    def totals(self) -> list[float]:
        return list(map(sum, zip(self.prior, self.cues, self.picture, strict=True)))

    @property
    def best(self) -> int:
        return _argmax(self.totals)

    @property
    def best_without_picture(self) -> int:
        return _argmax(list(map(sum, zip(self.prior, self.cues, strict=True))))

    @property
    def is_supported(self) -> bool:
        """Whether the evidence for the best sense outweighs the model's own reading."""
        return CUES_AGAINST_TRUST * self.cues[self.best] + self.picture[self.best] > self.trust

    @property
    def is_open(self) -> bool:
        """Whether some picture could overturn what the text alone suggests."""
        return any(
            total + MOST_FROM_PICTURE > max(self.totals) and CUES_AGAINST_TRUST * cue + MOST_FROM_PICTURE > self.trust
            for at, (total, cue) in enumerate(zip(self.totals, self.cues, strict=True))
            if at != self.best
        )

    @property
    def probabilities(self) -> list[float]:
        odds = [math.exp(total - self.totals[self.best]) for total in self.totals]
        return [each / sum(odds) for each in odds]


def weigh(mention: Mention, likeness: np.ndarray | None) -> Weighing:
    """`likeness` is the term base's, for the picture."""
    weights = IN_LISTING if mention.in_listing else IN_SENTENCE
    options, picture = mention.options, [0.0] * len(mention.options)
    if likeness is not None and can_be_shown(mention):
        options, picture = _from_picture(mention, likeness, weights)
    per_word = weights.trust_per_word + weights.trust_per_word_and_commonness * mention.commonness
    trust = TRUST + per_word * mention.context
    # A word alone, such as an option's value, may be of any kind.
    fitting = FITTING_KINDS[mention.place] if mention.context or mention.place != "product" else ()
    of_kind = dict.fromkeys(fitting, FITTING_KIND)
    first = weights.first_sense + weights.first_sense_per_trust * trust
    if any(picture):
        of_kind["scene"] = FITTING_KIND * bool(fitting) - weights.pictured_scene
    else:
        first += FIRST_SENSE_PER_COMMONNESS * mention.commonness
    prior = [of_kind.get(option.sense.kind, 0.0) for option in options]
    prior[_argmax(prior)] += first
    for rank in range(len(mention.options)):  # A longer term has none.
        prior[rank] -= weights.per_rank * min(rank, LOWEST_RANK)
    return Weighing(options, prior, [option.cue * weights.full_cue for option in options], picture, trust)


def can_be_shown(mention: Mention) -> bool:
    """A listing's photo shows its product, and says nothing of the words for its parts."""
    return mention.place in ("product", "noun", "country") and (mention.is_ambiguous or bool(mention.narrower))


def is_clearly_shown(mention: Mention, likeness: np.ndarray | None) -> bool:
    if likeness is None:
        return False
    best = max(likeness[option.row] for option in mention.options)
    return bool(best >= max(NARROWER_SHOWN, likeness.max() - NARROWER_BEHIND))


def _from_picture(mention: Mention, likeness: np.ndarray, weights: Weights) -> tuple[tuple[Option, ...], list[float]]:
    """The options, with the longer term that the picture shows if there is one, and the evidence for each."""
    options = list(mention.options)
    deviations = [
        likeness[o.row] - HANDICAP * (o.sense.kind in weights.backdrops or not o.sense.labelled) for o in options
    ]
    narrower = max(mention.narrower, key=lambda option: likeness[option.row], default=None)
    if narrower and (shown := likeness[narrower.row]) >= NARROWER_SHOWN:
        broader = next((at for at, option in enumerate(options) if narrower.nouns[0].is_kind_of(option.nouns[0])), None)
        is_clear = shown > max(deviations) + NARROWER_LEAD and shown > likeness.max() - NARROWER_BEHIND
        # A sentence gets no more detail than its text has: a wine rack that is a "Regal" speaks for that sense.
        if is_clear and (mention.in_listing or (broader is None and mention.context <= FEW_WORDS)):
            options.append(narrower._replace(cue=0 if broader is None else options[broader].cue))
            deviations.append(shown)
        elif broader is not None and shown - NARROWER_HANDICAP > max(likeness[option.row] for option in options):
            deviations[broader] = max(deviations[broader], shown - NARROWER_HANDICAP)
    evidence = [PER_DEVIATION * (float(each) - SHOWN) for each in deviations]
    excess = max(0, max(evidence) - MOST_FROM_PICTURE)
    return tuple(options), [max(0.0, each - excess) for each in evidence]


def _argmax(values: Sequence[float]) -> int:
    return values.index(max(values))
