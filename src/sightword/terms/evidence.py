"""Weighing a term's senses. All evidence is in nats and adds up; docs/word-choice.md explains each part."""

from dataclasses import dataclass

import numpy as np

from sightword.terms.mentions import Mention, Option

# A sense is shown when it stands this many deviations above the term base's average for the picture.
SHOWN = 1.3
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
# In a sentence more than any picture gives, so that the sentence wins. A listing's photo shows its product.
FULL_CUE = 9.0
FULL_CUE_IN_LISTING = 2.5
FIRST_SENSE = 0.3
FIRST_SENSE_IN_LISTING = 0.8
FIRST_SENSE_PER_COMMONNESS = 0.3
PER_RANK_IN_LISTING, LOWEST_RANK = 0.4, 4
FITTING_KIND = 3.0
FITTING_KINDS = {
    "product": ("thing",),
    "modifier": ("material", "colour", "quality"),
    "attribute": ("material", "colour", "quality"),
    "country": ("place",),
    "part": ("part", "thing"),
    "noun": ("thing", "scene", "part", "material", "noun", "role"),
}
# The model reads the sentence too. It is left to itself more, the more there is to read and the commoner the word.
TRUST = 0.1
TRUST_PER_WORD = 0.1
TRUST_PER_WORD_AND_COMMONNESS = 0.3
CUES_AGAINST_TRUST = 0.4  # It has read the cues as well.


@dataclass(frozen=True)
class Weighing:
    """Evidence for each of `options`: from its place and rank, from the text's cues, and from the picture."""

    options: tuple[Option, ...]
    prior: np.ndarray
    cues: np.ndarray
    picture: np.ndarray
    trust: float

    @property
    def totals(self) -> np.ndarray:
        return self.prior + self.cues + self.picture

    @property
    def best(self) -> int:
        return int(self.totals.argmax())

    @property
    def best_without_picture(self) -> int:
        return int((self.prior + self.cues).argmax())

    @property
    def is_supported(self) -> bool:
        """Whether the evidence for the best sense outweighs the model's own reading."""
        return bool(CUES_AGAINST_TRUST * self.cues[self.best] + self.picture[self.best] > self.trust)

    @property
    def is_open(self) -> bool:
        """Whether some picture could overturn or support what the text suggests."""
        totals = self.prior + self.cues
        could_win = (totals + MOST_FROM_PICTURE > totals.max()) & (
            CUES_AGAINST_TRUST * self.cues + MOST_FROM_PICTURE > self.trust
        )
        return bool(np.delete(could_win, self.best).any())

    @property
    def probabilities(self) -> np.ndarray:
        odds = np.exp(self.totals - self.totals.max())
        return odds / odds.sum()


def weigh(mention: Mention, likeness: np.ndarray | None) -> Weighing:
    """`likeness` is the term base's, for the picture."""
    options, picture = mention.options, np.zeros(len(mention.options))
    if likeness is not None and can_be_shown(mention):
        options, picture = _from_picture(mention, likeness)
    per_word = TRUST_PER_WORD + TRUST_PER_WORD_AND_COMMONNESS * mention.commonness
    trust = TRUST + per_word * mention.context * (not mention.in_listing)
    # A word alone, such as an option's value, may be of any kind.
    fitting = FITTING_KINDS[mention.place] if mention.context or mention.place != "product" else ()
    prior = np.array([FITTING_KIND * (option.sense.kind in fitting) for option in options])
    if picture.any():  # A poster or a toy can be of anything.
        prior[[option.sense.kind == "scene" for option in options]] = FITTING_KIND * bool(fitting) - mention.in_listing
    else:
        prior[prior.argmax()] += FIRST_SENSE_PER_COMMONNESS * mention.commonness
    prior[prior.argmax()] += FIRST_SENSE_IN_LISTING if mention.in_listing else FIRST_SENSE + trust / 2
    if mention.in_listing:  # What shops sell is listed first. A longer term is sold too.
        own = len(mention.options)
        prior[:own] -= PER_RANK_IN_LISTING * np.arange(own).clip(max=LOWEST_RANK)
    cues = np.array([option.cue for option in options]) * (FULL_CUE_IN_LISTING if mention.in_listing else FULL_CUE)
    return Weighing(options, prior, cues, picture, trust)


def can_be_shown(mention: Mention) -> bool:
    """A listing's photo shows its product, and says nothing of the words for its parts."""
    return (mention.is_ambiguous or bool(mention.narrower)) and mention.place in ("product", "noun", "country")


def is_clearly_shown(mention: Mention, likeness: np.ndarray | None) -> bool:
    if likeness is None:
        return False
    best = max(likeness[option.row] for option in mention.options)
    return bool(best >= max(NARROWER_SHOWN, likeness.max() - NARROWER_BEHIND))


def _handicap(option: Option, mention: Mention) -> float:
    """For a sense that only WordNet gives, and for a person or a place in a photo that is meant to show a product."""
    is_backdrop = mention.in_listing and option.sense.kind in ("scene", "role")
    return HANDICAP * (is_backdrop or not option.sense.labelled)


def _from_picture(mention: Mention, likeness: np.ndarray) -> tuple[tuple[Option, ...], np.ndarray]:
    """The options, with the longer term that the picture shows if there is one, and the evidence for each."""
    options = list(mention.options)
    deviations = [likeness[option.row] - _handicap(option, mention) for option in options]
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
    evidence = PER_DEVIATION * (np.array(deviations) - SHOWN)
    return tuple(options), (evidence - max(0, evidence.max() - MOST_FROM_PICTURE)).clip(min=0)
