"""Whether a draft has its source's numbers, clock times, units and currencies, and no others."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import permutations

from sightword.pipeline.checks.doubts import GRAVE, SERIOUS, Attempt, Doubt
from sightword.pipeline.checks.linking import is_in_a_name
from sightword.pipeline.checks.numerals import DAY, Time, in_digits, possible_values, read_numbers, take_times
from sightword.pipeline.checks.patterns import by_name, first, meaning, quoted

HALF_DAY = DAY // 2
# What stands for a unit in any language.
SYMBOLS = {
    **{"inch": r'\d ?(?:["”″]|\'\')', "foot": r"\d ?['′]|\bft\b", "yard": r"\byds?\b", "mile": r"\bmph\b"},
    **{"metre": r"(?<![^\W\d])m[²³23]?\b", "millimetre": r"mm\b", "centimetre": r"cm\b", "kilometre": r"km\b"},
    **{"gram": r"\d ?gr?\b", "kilogram": r"kg\b", "ounce": r"oz\b", "pound": r"£|GBP|lbs?\b"},
    **{"litre": r"\d ?l\b", "millilitre": r"ml\b", "celsius": r"\d ?°? ?C\b|℃", "fahrenheit": r"\d ?°? ?F\b|℉"},
    **{"dollar": r"\$|USD", "euro": r"€|EUR", "franc": r"CHF", "cent": r"\d ?(?:ct?|¢)(?!\w)"},
    **{"second": r"\d ?s\b", "minute": r"\d ?min\b", "hour": r"\d ?h(?![^\W\d])"},
}
# A language may leave these out: "aged 3 years" is "ab 3", and "24 hours a day" is "rund um die Uhr".
TIME_UNITS = frozenset(("second", "minute", "hour", "day", "week", "month", "year"))


def changed_numbers(attempt: Attempt) -> Iterator[Doubt]:
    sentence, source, target = attempt.request.sentence, attempt.source, attempt.target
    text, draft = sentence.text, attempt.draft.text
    if not read_numbers(text, source) and not read_numbers(draft, target):
        return
    can_read_both = meaning(source) and meaning(target)
    times, rest = take_times(in_digits(text, source), source)
    if times and can_read_both:
        written, draft = take_times(in_digits(draft, target), target)
        text = rest
        if wrong := [time.text for time in times if not _is_kept(time, written, attempt)]:
            yield Doubt("number", f"The time {quoted(wrong)} seems to have changed.", GRAVE)
            return
    lost = _unmatched(text, source, attempt.draft.text, target, times, ordinals=True)
    added = _unmatched(draft, target, sentence.text, source, times, ordinals=False)
    lost, added = ([words for words in side if not is_in_a_name(words, attempt)] for side in (lost, added))
    if not can_read_both:
        # The other language may spell a number out, count in myriads, or write a month or a time in digits.
        is_changed = len(lost) == len(added) == 1 and not times and lost[0].isdigit() and added[0].isdigit()
        lost, added = (lost, added) if is_changed and lost[0].strip("0") != added[0].strip("0") else ([], [])
    if not (lost or added) or sentence.damaged(attempt.draft.text):
        return
    if lost and added:
        yield Doubt("number", f"The number {quoted(lost)} has become {quoted(added)}.", GRAVE, tuple(added))
    elif lost:
        yield Doubt("number", f"The number {quoted(lost)} seems to be missing.", SERIOUS)
    else:
        yield Doubt("number", f"The number {quoted(added)} is not in the source.", SERIOUS, tuple(added))


def changed_units(attempt: Attempt) -> Iterator[Doubt]:
    text, draft, source, target = attempt.request.sentence.text, attempt.draft.text, attempt.source, attempt.target
    if not (meaning(source) and meaning(target)):
        return
    lost, added = (
        {
            unit: word
            for unit, word in _units(*one).items()
            if not (_may_have(unit, *other) or is_in_a_name(word, attempt))
        }
        for one, other in permutations([(text, source), (draft, target)])
    )
    ours, theirs = quoted(list(lost.values())), list(added.values())
    if lost and added:
        yield Doubt("unit", f"The unit {ours} has become {quoted(theirs)}.", GRAVE, tuple(theirs))
    elif lost.keys() - TIME_UNITS - meaning(source).UNSURE_UNITS:
        yield Doubt("unit", f"The unit {ours} seems to be missing.", SERIOUS)
    elif added.keys() - TIME_UNITS - meaning(target).UNSURE_UNITS:
        yield Doubt("unit", f"The unit {quoted(theirs)} is not in the source.", SERIOUS, tuple(theirs))


def _unmatched(
    text: str, language: str, other: str, other_language: str, times: list[Time], ordinals: bool
) -> list[str]:
    """The numbers of `text` that `other` cannot be read to have."""
    numbers = [each for each in read_numbers(text, language) if each.is_sure and (ordinals or not each.is_ordinal)]
    certain = {value for number in read_numbers(other, other_language) for value in number.values}
    if numbers := [number for number in numbers if certain.isdisjoint(number.values)]:
        possible = possible_values(other, other_language)
        if times:  # "9 to 5 pm" is "9 bis 17 Uhr"
            possible |= {value + shift for value in possible for shift in (-12, 12)}
        numbers = [number for number in numbers if possible.isdisjoint(number.values)]
    return [text[number.start : number.end] for number in numbers]


def _is_kept(time: Time, written: list[Time], attempt: Attempt) -> bool:
    """Five in the afternoon must not become a bare five o'clock, nor midnight twelve.

    Half past noon may be "halb eins", and an hour may lose its word in a range.
    """
    draft, target = attempt.draft.text, attempt.target
    may_be_late = HALF_DAY <= time.minutes < HALF_DAY + 60 or first(meaning(target).LATE_IN_THE_DAY, draft)

    def is_same(other: Time) -> bool:
        if time.minutes == other.minutes:
            return True
        is_open = not time.is_exact or (not other.is_exact and bool(may_be_late))
        return is_open and (time.minutes - other.minutes) % HALF_DAY == 0

    _, rest = take_times(in_digits(draft, target), target)
    hours = [int(value) for number in read_numbers(rest, target) for value in number.values if value <= 24]
    return any(map(is_same, [*written, *(Time("", 60 * hour % DAY, hour > 12) for hour in hours)]))


def _units(text: str, language: str) -> dict[str, str]:
    """The units that follow a number, each with its word."""
    if not read_numbers(text, language):
        return {}
    matches = _measures(language).finditer(in_digits(text, language))
    return {match.lastgroup: match[match.lastgroup] for match in matches if match.lastgroup}


def _may_have(unit: str, text: str, language: str) -> bool:
    known = meaning(language)
    words = rf"\d*(?:{known.UNITS[unit]})|{known.MAY_BE_UNITS.get(unit, '(?!)')}"
    return bool(first(words, text) or (unit in SYMBOLS and re.search(SYMBOLS[unit], text, re.IGNORECASE)))


@cache
def _measures(language: str) -> re.Pattern[str]:
    known = meaning(language)
    return re.compile(rf"\b\d+[ -]?(?:{known.BEFORE_UNIT})?(?:{by_name(known.UNITS)})\b", re.IGNORECASE)
