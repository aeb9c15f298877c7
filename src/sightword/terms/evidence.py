"""Weighing a noun's senses. All evidence is in nats and adds up; docs/word-choice.md explains each part."""

from dataclasses import dataclass

import numpy as np

from sightword.terms.mentions import Mention

# A sense is shown when it stands this many deviations above the lexicon's average for the picture.
SHOWN = 1.5
UNLABELLED_HANDICAP = 0.5
PER_DEVIATION = 4.0
MOST_FROM_PICTURE = 6.0
# More than any picture gives, so that a sentence which settles the sense wins.
FULL_CUE = 9.0
FIRST_SENSE = 0.3
# The model has read the sentence too. It is believed more, the more there was to read and the commoner the noun.
DRAFT = 0.1
DRAFT_PER_WORD = 0.1
DRAFT_PER_WORD_AND_COMMONNESS = 0.3


@dataclass(frozen=True)
class Weighing:
    """Evidence for each option of a mention -> [options]

    `written` marks the options that the draft has, and `trust` is what the draft's word counts for.
    """

    text: np.ndarray
    picture: np.ndarray
    written: np.ndarray
    trust: float

    @property
    def totals(self) -> np.ndarray:
        return self.text + self.picture + self.trust * self.written

    @property
    def winner(self) -> int | None:
        """None where nothing outweighs a word of the model's own."""
        best = int(self.totals.argmax())
        supported = self.text[best] + self.picture[best] > FIRST_SENSE + self.trust
        return best if self.written[best] or supported else None

    @property
    def probabilities(self) -> np.ndarray:
        odds = np.exp(self.totals - self.totals.max())
        return odds / odds.sum()


def weigh(mention: Mention, likeness: np.ndarray | None, draft: str | None) -> Weighing:
    """`likeness` is the lexicon's, for the picture."""
    options = mention.options
    text = np.array([FULL_CUE * option.cue for option in options])
    text[0] += FIRST_SENSE
    written = np.array([draft is not None and option.noun_in(draft) is not None for option in options])
    per_word = DRAFT_PER_WORD + DRAFT_PER_WORD_AND_COMMONNESS * mention.commonness
    picture = np.zeros(len(options)) if likeness is None else _from_picture(mention, likeness)
    return Weighing(text, picture, written, DRAFT + per_word * mention.context)


def is_open(mention: Mention, draft: str) -> bool:
    """Whether the sentence, or any picture, could put another word in place of the draft's."""
    weighing = weigh(mention, None, draft)
    standing = weighing.totals[weighing.written].max(initial=weighing.trust)
    return bool((weighing.text[~weighing.written] + MOST_FROM_PICTURE > standing).any())


def _from_picture(mention: Mention, likeness: np.ndarray) -> np.ndarray:
    above = [
        likeness[option.row] - SHOWN - (0 if option.sense.labelled else UNLABELLED_HANDICAP)
        for option in mention.options
    ]
    evidence = PER_DEVIATION * np.array(above)
    return (evidence - max(0, evidence.max() - MOST_FROM_PICTURE)).clip(min=0)
