"""What a file job is asked to do, and the pieces it passes around."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sightword.data.lines import STANDARD_STREAM
from sightword.data.pictures import PictureError, locate_picture


@dataclass(frozen=True)
class Job:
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

    @property
    def picture_folder(self) -> Path:
        return self.image_dir or (self.picture_list or self.input).parent


@dataclass
class Record:
    """A line, a row or an `<img>`. `context` is what its document needs to write it back."""

    place: str
    texts: Sequence[str]
    context: Any = None
    may_hold_html: bool = False
    picture: Path | bytes | None = None
    picture_error: str | None = None

    def name_picture(self, name: str, job: Job) -> "Record":
        """Attach the picture called `name`, unless nothing would look at it."""
        if job.use_pictures and any(text.strip() for text in self.texts):
            try:
                self.picture = locate_picture(name, job.picture_folder)
            except PictureError as error:
                self.picture_error = str(error)
        return self


@dataclass
class Outcome:
    """`results` has what `--json` prints, for each text in turn and within it for each language."""

    results: list[dict[str, Any]] = field(default_factory=list)
    picture_error: str | None = None

    @property
    def translations(self) -> list[str]:
        return [result["translation"] for result in self.results]


# The outcomes of records in order, as far as the first that cannot be translated, and what is wrong with that.
Outcomes = tuple[list[Outcome], str | None]


@dataclass(frozen=True)
class Document:
    """An input file, and how each of its records is written back after `head`."""

    records: Iterator[Record]
    render: Callable[[Record, Outcome], str]
    head: str = ""
    encoding: str = "utf-8"
    remark: str | None = None
