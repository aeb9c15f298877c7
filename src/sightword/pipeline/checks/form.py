"""Whether a draft has its spans and its hints, and is neither looped nor cut short."""

from collections.abc import Iterator

from sightword.pipeline.checks.doubts import GRAVE, SERIOUS, Attempt, Doubt
from sightword.text.faults import is_cut_short, is_looped


def damaged_spans(attempt: Attempt) -> Iterator[Doubt]:
    if attempt.request.sentence.damaged(attempt.draft.text):
        yield Doubt("span", "A name, number or placeholder may be out of place.", GRAVE)


def missed_hints(attempt: Attempt) -> Iterator[Doubt]:
    for hint in attempt.request.hints:
        if hint.firm and not hint.is_followed(attempt.draft.text):
            weight = GRAVE if hint.cause == "glossary" else SERIOUS
            yield Doubt("hint", f"“{hint.words}” should be “{hint.term}”, by the {hint.cause}.", weight)


def loops(attempt: Attempt) -> Iterator[Doubt]:
    if is_looped(attempt.request.sentence.text, attempt.draft.text):
        yield Doubt("loop", "The translation repeats itself.", GRAVE)


def cut_short(attempt: Attempt) -> Iterator[Doubt]:
    if is_cut_short(attempt.request.sentence.text, attempt.draft.text):
        yield Doubt("omission", "Part of the text seems to be missing.", SERIOUS)
