"""Content with no source, and source content with no translation."""

from collections.abc import Iterator

from sightword.pipeline.checks.dictionary import find_dictionary
from sightword.pipeline.checks.doubts import GRAVE, SERIOUS, SLIGHT, Attempt, Doubt
from sightword.pipeline.checks.length import is_cut_short, is_far_longer, length_ratio
from sightword.pipeline.checks.linking import Side, link
from sightword.pipeline.checks.patterns import quoted

# Surprise is in nats; see `dictionary.Table`. A length is the draft's, divided by the source's.
UNRELATED_SURPRISE, UNRELATED_SHARE = 4.0, 0.75
ADDED_SURPRISE, ADDED_LENGTH = 3.0, 1.6
OMITTED_SURPRISE, OMITTED_LENGTH = 2.0, 1.0
PLAINLY_OMITTED = 3.5  # at any length, if the draft has no word that could stand for it
# A paraphrase puts about as many letters in the place of those that it loses, and an omission puts few.
FEW_IN_THEIR_PLACE = 0.35


def sides(attempt: Attempt) -> tuple[Side, Side]:
    """The content words of the source and of the draft. There are none for a pair without a dictionary."""
    dictionary = find_dictionary(attempt.source, attempt.target)
    request = attempt.request
    return (
        link(request.sentence.text, attempt.draft.text, request.hints, dictionary) if dictionary else (Side(), Side())
    )


def changed_content(attempt: Attempt) -> Iterator[Doubt]:
    text, draft = attempt.request.sentence.text, attempt.draft.text
    (ours, theirs), ratio = sides(attempt), length_ratio(text, draft)
    if _is_unrelated(ours, theirs):
        yield Doubt("invention", "The translation seems to be about something else.", GRAVE)
    elif is_far_longer(text, draft):
        yield Doubt("invention", "The translation is far longer than its source.", GRAVE)
    elif _has_addition(ours, theirs, ratio):
        yield Doubt("invention", f"Nothing in the source seems to say {_named(theirs)}.", _weight(theirs))
    elif _has_omission(ours, theirs, ratio):
        yield Doubt("omission", f"The translation seems to leave out {_named(ours)}.", _weight(ours))
    elif is_cut_short(text, draft):
        yield Doubt("omission", "Part of the text seems to be missing.", SERIOUS)


def _is_unrelated(ours: Side, theirs: Side) -> bool:
    """One word for another is too often a synonym."""
    is_most = min(ours.lost_share, theirs.lost_share) >= UNRELATED_SHARE and len(ours.lost + theirs.lost) > 2
    return is_most and ours.surprise + theirs.surprise >= UNRELATED_SURPRISE


def _has_addition(ours: Side, theirs: Side, ratio: float) -> bool:
    is_unprompted = len(theirs.lost) > 1 and ours.lost_letters <= FEW_IN_THEIR_PLACE * theirs.lost_letters
    return is_unprompted and theirs.surprise >= ADDED_SURPRISE and ratio >= ADDED_LENGTH


def _has_omission(ours: Side, theirs: Side, ratio: float) -> bool:
    if not theirs.lost and ours.surprise >= PLAINLY_OMITTED:
        return True
    is_unreplaced = theirs.lost_letters <= FEW_IN_THEIR_PLACE * ours.lost_letters
    return is_unreplaced and ours.surprise >= OMITTED_SURPRISE and ratio < OMITTED_LENGTH


def _weight(side: Side) -> float:
    """Of two drafts that both leave something out, the fuller one wins."""
    return min(max(SERIOUS, round(side.surprise, 1)), GRAVE - SLIGHT)


def _named(side: Side) -> str:
    """The words without a counterpart, the most surprising first."""
    return quoted([link.word for link in sorted(side.lost, key=lambda link: -link.weight)])
