"""The lines on which systems differ most, with the differing words marked and the picture beside them."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np

from sightword.data.pictures import PictureError, open_picture
from sightword.runtime.progress import log

THUMBNAIL = 224


@dataclass(frozen=True)
class Version:
    system: str
    bleu: float
    words: list[tuple[str, bool]]  # a word, and whether some other system lacks it there


@dataclass(frozen=True)
class Difference:
    line: int
    source: str
    reference: str
    versions: list[Version]
    thumbnail: bytes | None


def largest_differences(
    outputs: Mapping[str, Sequence[str]],
    line_bleu: Mapping[str, Sequence[float]],
    sources: Sequence[str],
    references: Sequence[str],
    pictures: Sequence[str | Path | None],
    count: int,
) -> list[Difference]:
    """By the gap in sentence BLEU between the best and the worst system. Sources and pictures may be empty."""
    gaps = np.ptp([line_bleu[system] for system in outputs], axis=0)
    ranked = np.argsort(-gaps, kind="stable").tolist()
    rows = [row for row in ranked if len({lines[row] for lines in outputs.values()}) > 1][:count]
    return [
        Difference(
            row + 1,
            sources[row] if sources else "",
            references[row],
            [
                Version(system, line_bleu[system][row], _marked(lines[row], [other[row] for other in outputs.values()]))
                for system, lines in outputs.items()
            ],
            _thumbnail(pictures[row]) if pictures else None,
        )
        for row in rows
    ]


def _marked(line: str, others: Sequence[str]) -> list[tuple[str, bool]]:
    words = line.split()
    shared = set(range(len(words)))
    for other in others:
        blocks = SequenceMatcher(None, words, other.split()).get_matching_blocks()
        shared &= {start + offset for start, _, size in blocks for offset in range(size)}
    return [(word, position not in shared) for position, word in enumerate(words)]


def _thumbnail(picture: str | Path | None) -> bytes | None:
    """Drawn afresh, so the page carries none of a photo's metadata, such as where it was taken."""
    if not picture:
        return None
    try:
        image = open_picture(picture, THUMBNAIL)
    except PictureError as error:
        log.warning("Left out of the report: %s", error)
        return None
    image.thumbnail((THUMBNAIL, THUMBNAIL))
    image.info.clear()
    file = io.BytesIO()
    image.save(file, "JPEG", quality=85)
    return file.getvalue()
