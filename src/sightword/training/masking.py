"""Copies of training lines that only their picture can complete (Caglayan et al. 2019).

A caption says nearly all that its translation needs, so without them a model learns to ignore its picture.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from sightword.data.corpora import Example
from sightword.errors import UserError
from sightword.languages.tagging import can_tag, usual_tag, word_spans
from sightword.training.questions.english_words import COLOURS
from sightword.training.recipe import MaskingSettings
from sightword.training.role_lines import role_lines

MASK = "something"  # as in `sightword probe`
NOUN_VERSIONS = 4  # of each line, from a quarter of its nouns masked to all of them


def masked_copies(
    lines: Sequence[Example], source: str, target: str, settings: MaskingSettings
) -> list[tuple[list[Example], int]]:
    """For each kind of mask, its copies and how many of them an epoch takes."""
    pictured, chance = [line for line in lines if line.image_name], random.Random(0)
    if (source != "en" and (settings.colours or settings.roles)) or (settings.nouns and not can_tag(source)):
        raise UserError(f"Sightword cannot find the words to mask in '{source}'. Set the [masking] settings to 0.")
    kinds: list[tuple[float, Callable[[], Iterator[Example]]]] = [
        (settings.nouns, lambda: _without_nouns(pictured, source, chance)),
        (settings.colours, lambda: _without_colours(pictured)),
        (settings.roles, lambda: role_lines(lines, target, chance)),
    ]
    return [(list(make()), round(share * len(pictured))) for share, make in kinds if share and pictured]


def nouns_of(text: str, language: str) -> list[tuple[int, int]]:
    """Each word is tagged once, out of context, which is fast enough for any corpus."""
    spans = [(start, end) for start, end in word_spans(text) if text[start].isalpha()]
    return [(start, end) for start, end in spans if usual_tag(text[start:end], language) == "NOUN"]


def is_colour(word: str) -> bool:
    return any(part in COLOURS for part in word.lower().split("-"))


def with_masks(text: str, spans: Sequence[tuple[int, int]], mask: str = MASK) -> str:
    for start, end in sorted(spans, reverse=True):
        text = text[:start] + mask + text[end:]
    return text


def _without_nouns(lines: Sequence[Example], language: str, chance: random.Random) -> Iterator[Example]:
    for line in lines:
        nouns = nouns_of(line.text, language)
        for version in range(1, NOUN_VERSIONS + 1) if nouns else ():
            count = -(-len(nouns) * version // NOUN_VERSIONS)
            yield replace(line, text=with_masks(line.text, chance.sample(nouns, count)))


def _without_colours(lines: Sequence[Example]) -> Iterator[Example]:
    for line in lines:
        if colours := [(start, end) for start, end in word_spans(line.text) if is_colour(line.text[start:end])]:
            yield replace(line, text=with_masks(line.text, colours))
