"""Checks that compare a draft with its source, and need no reference."""

from sightword.pipeline.checks import address, content, form, language, negation, quantities, spelling
from sightword.pipeline.checks.doubts import Attempt, Check, Doubt

# A doubt of one of these leads to another try.
CHECKS: tuple[Check, ...] = (
    form.damaged_spans,
    form.lost_brackets,
    form.missed_hints,
    form.loops,
    form.chatter,
    content.changed_content,
    quantities.changed_numbers,
    quantities.changed_units,
    negation.reversed_meaning,
    language.wrong_language,
    spelling.made_up_words,
    address.wrong_formality,
    address.lost_titles,
)


def doubts_of(attempt: Attempt) -> list[Doubt]:
    return [doubt for check in CHECKS for doubt in check(attempt)]
