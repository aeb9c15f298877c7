"""Reading translations that someone else made, and scoring them."""

from collections.abc import Iterator, Sequence, Sized
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sightword.data.corpora import check_aligned
from sightword.data.lines import read_lines
from sightword.data.pictures import PictureError, locate_picture, read_picture_list
from sightword.data.tables import read_table
from sightword.errors import UserError
from sightword.jobs.chunks import CHUNK
from sightword.runtime.progress import progress

if TYPE_CHECKING:
    from sightword.pipeline.translator import Translator
    from sightword.results import Score


class Candidate(NamedTuple):
    """`place` says where it came from, for a message."""

    text: str
    translation: str
    picture: Path | None
    place: str


def read_candidate_table(path: Path, image_dir: Path | None, encoding: str) -> list[Candidate]:
    """A table with `text`, `translation` and perhaps `image`, such as `sightword translate` writes."""
    candidates = []
    for row in read_table(path, ["text", "translation"], encoding):
        try:
            picture = locate_picture(row["image"], image_dir or path.parent)
        except PictureError as error:
            raise UserError(f"{row.place}: {error}") from error
        candidates.append(Candidate(row["text"], row["translation"], picture, row.place))
    return candidates


def read_candidate_lines(
    path: Path, hypotheses: Path, picture_list: Path | None, image_dir: Path | None, encoding: str
) -> list[Candidate]:
    texts, translations = list(read_lines(path, encoding)), list(read_lines(hypotheses, encoding))
    pictures = list(read_picture_list(picture_list, image_dir, encoding)) if picture_list else [None] * len(texts)
    files: dict[Path, Sized] = {path: texts, hypotheses: translations}
    check_aligned(files | ({picture_list: pictures} if picture_list else {}))
    lines = zip(texts, translations, pictures, strict=True)
    return [Candidate(*line, f"{path}, line {number}") for number, line in enumerate(lines, 1)]


def score_all(translator: "Translator", candidates: Sequence[Candidate]) -> Iterator["Score"]:
    from sightword.results import ItemError

    with progress("Scoring", len(candidates)) as advance:
        for first in range(0, len(candidates), CHUNK):
            texts, translations, pictures, places = zip(*candidates[first : first + CHUNK], strict=True)
            try:
                yield from translator.score(texts, translations, pictures)
            except ItemError as error:
                raise UserError(f"{places[error.index]}: {error.reason}") from error
            advance(len(texts))
