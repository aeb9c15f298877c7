"""Checks that compare a draft with its source, and need no reference."""

from sightword.pipeline.checks import form
from sightword.pipeline.checks.doubts import Attempt, Check, Doubt

# A doubt of one of these leads to another try.
CHECKS: tuple[Check, ...] = (form.damaged_spans, form.missed_hints, form.loops, form.cut_short)


def doubts_of(attempt: Attempt) -> list[Doubt]:
    return [doubt for check in CHECKS for doubt in check(attempt)]
