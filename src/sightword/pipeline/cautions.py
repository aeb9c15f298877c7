"""Reasons to read a translation that no further search could remove."""

from collections.abc import Callable, Iterable, Iterator

from sightword.pipeline.checks.doubts import SLIGHT, Doubt
from sightword.pipeline.retrying import Outcome
from sightword.terms.advice import Advice

CLOSE_SECOND = 0.3  # of the best sense's score

Caution = Callable[[Advice, Outcome], Iterable[Doubt]]


def close_senses(advice: Advice, _: Outcome) -> Iterator[Doubt]:
    for choice in advice.choices:
        if choice.chosen and len(choice.candidates) > 1:
            first, second, *_rest = choice.candidates
            if second.score > CLOSE_SECOND * first.score:
                reason = f"“{choice.word}” could be “{first.translation}” or “{second.translation}”."
                yield Doubt("sense", reason, SLIGHT)


CAUTIONS: tuple[Caution, ...] = (close_senses,)
