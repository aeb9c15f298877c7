"""Counting the rows that a person should read, and listing them."""

from collections.abc import Sequence
from pathlib import Path

from sightword.data.table_output import write_table
from sightword.data.tables import refuse_workbook
from sightword.errors import UserError
from sightword.formats.store import Segment
from sightword.jobs.destination import is_stream, refuse_overwriting
from sightword.jobs.records import Job, Outcome
from sightword.runtime.progress import log

COLUMNS = ("place", "column", "language", "source", "translation", "review", "picture")
MAX_PICTURE_NAME = MAX_HEADER_BYTES = 2000


class Review:
    """A row is a line, a row of a table, or a text of any other file."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._listed: list[tuple[float, Sequence[str]]] = []
        self._rows = self._doubtful = 0
        self._last_row = self._last_doubtful = ""

    def add(self, segment: Segment, target: str, outcome: Outcome, continues_row: bool) -> None:
        if not segment.text.strip():
            return
        if segment.place != self._last_row or not (continues_row or segment.column):
            self._rows += 1
            self._last_row, self._last_doubtful = segment.place, ""
        if reasons := outcome.result["review"]:
            self._doubtful += self._last_doubtful != segment.place
            self._last_doubtful = segment.place
            if self._path:
                picture = (segment.picture or "")[:MAX_PICTURE_NAME]
                cells = (segment.place, segment.column or "", target, segment.text, outcome.text, " ".join(reasons))
                self._listed.append((outcome.doubt, (*cells, picture)))

    def close(self) -> None:
        if self._path:
            self._listed.sort(key=lambda listed: -listed[0])
            write_table(self._path, COLUMNS, (cells for _, cells in self._listed))
        elif self._doubtful:
            log.info("--review FILE lists the rows in doubt, worst first.")
        log.info("%d %s, %d to review", self._rows, "row" if self._rows == 1 else "rows", self._doubtful)


def check_review_path(job: Job, inputs: Sequence[Path]) -> None:
    """Before the work starts. The list replaces only an earlier list, which also covers the files of a folder."""
    path = job.review
    if not path:
        return
    refuse_workbook(path)
    if is_stream(path) or path.suffix.lower() == ".gz" or not (path.parent.is_dir() or path.parent == job.output):
        raise UserError(f"Cannot write {path}: name an ordinary, uncompressed file in a folder that exists.")
    refuse_overwriting(path, [*inputs, None if job.input.is_dir() else job.input])
    if path.resolve() == job.output.resolve() or (path.exists() and path.stat().st_size and not _is_list(path)):
        raise UserError(f"--review would overwrite {path}, which is not a list to review. Give it another name.")


def _is_list(path: Path) -> bool:
    with path.open("rb") as stream:
        first_line = stream.readline(MAX_HEADER_BYTES)
    return all(column.encode() in first_line for column in COLUMNS[:3])
