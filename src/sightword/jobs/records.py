"""What a file job is asked to do, and the pieces it passes around."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from sightword.data.lines import STANDARD_STREAM


@dataclass(frozen=True)
class Job:
    """`folder` is the one that was handed over, if `input` is a file in it."""

    input: Path
    targets: Sequence[str]
    output: Path = STANDARD_STREAM
    picture_list: Path | None = None
    image_dir: Path | None = None
    text_columns: Sequence[str] = ()
    image_column: str | None = None
    encoding: str = "utf-8"
    html: bool = False
    as_json: bool = False
    explain: bool = False
    use_pictures: bool = True
    skip_broken: bool = False
    source: str = "en"
    alt_only: bool = False
    download_images: bool = False
    overwrite: bool = False
    review: Path | None = None
    folder: Path | None = None

    @property
    def picture_folder(self) -> Path:
        return self.image_dir or (self.picture_list or self.input).parent

    @property
    def reads_pipe(self) -> bool:
        return any(path == STANDARD_STREAM or not path.is_file() for path in (self.input, self.picture_list) if path)


class Task(NamedTuple):
    """A segment as a translator needs it."""

    place: str
    text: str
    target: str
    html: bool
    picture: Path | bytes | None
    picture_error: str | None


class Outcome(NamedTuple):
    """`result` is what `--json` prints, and `doubt` ranks it for review."""

    result: dict[str, Any]
    doubt: float = 0.0
    picture_error: str | None = None

    @property
    def text(self) -> str:
        return self.result["translation"]

    def doubted(self, reason: str, weight: float) -> "Outcome":
        result = self.result | {"review": [reason, *self.result["review"]]}
        return self._replace(result=result, doubt=self.doubt + weight)


# The outcomes of rows in order, as far as the first that cannot be translated, and what is wrong with that.
Outcomes = tuple[list[list[Outcome]], str | None]
