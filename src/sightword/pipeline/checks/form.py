"""Whether a draft has its spans and its hints, and is one translation with nothing around it."""

import re
from collections import Counter
from collections.abc import Iterator

from sightword.pipeline.checks.doubts import GRAVE, SERIOUS, Attempt, Doubt
from sightword.pipeline.checks.length import FEWEST_WORDS, WORD, length_ratio, most_repeats
from sightword.pipeline.checks.patterns import first, meaning
from sightword.text.faults import REPEATED

# Not the brackets of `file(s)`, which other languages put into words.
ASIDE, BRACKET = re.compile(r"(?<!\w)[(\[][^()\[\]]+[)\]]"), re.compile(r"[(\[（【]")
# A sentence has none of these, so they set a preamble or a note apart.
LAYOUT = re.compile(r"\S\s*?\n\s*\S|```|</?think>")


def damaged_spans(attempt: Attempt) -> Iterator[Doubt]:
    if attempt.request.sentence.damaged(attempt.draft.text):
        yield Doubt("span", "A name, number or placeholder may be out of place.", GRAVE)


def lost_brackets(attempt: Attempt) -> Iterator[Doubt]:
    if len(BRACKET.findall(attempt.draft.text)) < len(ASIDE.findall(attempt.request.sentence.text)):
        yield Doubt("brackets", "A pair of brackets is missing.", SERIOUS)


def missed_hints(attempt: Attempt) -> Iterator[Doubt]:
    for hint in attempt.request.hints:
        if hint.firm and not hint.is_followed(attempt.draft.text):
            weight = GRAVE if hint.cause == "glossary" else SERIOUS
            yield Doubt("hint", f"“{hint.words}” should be “{hint.term}”, by the {hint.cause}.", weight)


def loops(attempt: Attempt) -> Iterator[Doubt]:
    text, draft = attempt.request.sentence.text, attempt.draft.text
    words = len(text.split())
    # Some languages need the same two particles again and again, but they do not grow by it.
    spare = 1 + words // 15 + (length_ratio(text, draft) < 1.7)
    stutters = words < FEWEST_WORDS and _stutters(draft) and not _stutters(text)
    echoes = words == 1 and max(Counter(WORD.findall(draft.lower())).values(), default=0) > len(WORD.findall(text))
    if stutters or echoes or most_repeats(draft) > most_repeats(text) + spare:
        yield Doubt("loop", "The translation repeats itself.", GRAVE)


def chatter(attempt: Attempt) -> Iterator[Doubt]:
    """An LLM may introduce its translation, refuse it or explain it, in English or in the target language."""
    text, draft = attempt.request.sentence.text, attempt.draft.text
    source, spoken = meaning(attempt.source), filter(None, map(meaning, ("en", attempt.target)))
    remark = source and any(first(known.CHATTER, draft) for known in spoken) and not first(source.MAY_CHATTER, text)
    if remark or (LAYOUT.search(draft) and not LAYOUT.search(text)):
        yield Doubt("chatter", "The answer has remarks of the model's own.", GRAVE)


def _stutters(text: str) -> bool:
    # Short words double innocently: "die die", "nous nous".
    repeats = ((match[0], match[1] or match[2]) for match in REPEATED.finditer(text))
    return any(len(unit) > 4 or row.lower().count(unit.lower()) > 3 for row, unit in repeats)
