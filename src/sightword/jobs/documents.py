"""A job's input as rows of segments, whether its format streams or is held whole."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from pathlib import Path

from sightword.data.lines import check_whole_size, name_of, read_lines, read_raw_lines, read_whole, suffix_of
from sightword.data.tables import SPREADSHEET_SUFFIXES
from sightword.errors import UserError
from sightword.formats.columns import ERROR_COLUMN
from sightword.formats.registry import LINES, LINES_TO_RECOGNISE, SUFFIXES, Format, recognise
from sightword.formats.store import Options, Segment, Store, Translated
from sightword.formats.streams import Part, encode
from sightword.jobs.destination import is_stream
from sightword.jobs.records import Job, Outcome


@dataclass(frozen=True)
class Document:
    """The output is `head`, then what each part renders, then `tail()`.

    `data` is the input, if it is held whole. Only then can `parts` be gone through twice.
    """

    format: Format
    options: Options
    parts: Iterable[Part]
    head: bytes = b""
    tail: Callable[[], bytes] = bytes
    data: bytes | None = None
    without_pictures: str | None = None


def open_document(job: Job) -> Document:
    options = Options(
        name_of(job.input),
        job.source,
        job.targets[0],
        job.encoding,
        job.text_columns,
        job.image_column,
        job.alt_only,
        more_targets=job.targets[1:],
        output_name="" if job.as_json or is_stream(job.output) else str(job.output),
        marks_picture_errors=job.skip_broken,
        writes_file=not job.as_json,
    )
    source = _Source(job)
    kind = recognise(options, source.first_lines, source.whole)
    _check_options(kind, options, job)
    if kind.streams:
        stream = kind.module.stream(source.lines(), options)
        parts = _with_listed_pictures(stream.parts, job) if job.picture_list else stream.parts
        document = Document(kind, options, parts, encode(stream.head), without_pictures=stream.without_pictures)
    else:
        document = _held_whole(kind, options, source.whole())
    if not job.as_json:
        return document
    parts = document.parts if kind.multilingual else (_for_each_target(part, job) for part in document.parts)
    return replace(document, parts=parts if kind.streams else list(parts), head=b"", tail=bytes)


def json_line(segment: Segment, outcome: Outcome, job: Job, named: bool = False) -> str:
    """A result names its column and language where there are several, and its key where that says what it is."""
    labels = {
        "key": segment.key if named else None,
        "column": segment.column if named or len(job.text_columns) > 1 else None,
        "target": segment.target if len(job.targets) > 1 else None,
        ERROR_COLUMN: outcome.picture_error,
    }
    labelled = outcome.result | {key: label for key, label in labels.items() if label}
    return json.dumps(labelled, ensure_ascii=False) + "\n"


class _Source:
    """An input whose first lines can be looked at. A pipe shows only one, for it may wait for the answer to that."""

    def __init__(self, job: Job) -> None:
        self._job, self._unread = job, read_raw_lines(job.input, job.encoding)
        self._first: list[str] = []
        self._whole: bytes | None = None

    def first_lines(self) -> list[str]:
        self._first = list(islice(self._unread, 1 if self._job.reads_pipe else LINES_TO_RECOGNISE))
        return self._first

    def lines(self) -> Iterator[str]:
        return chain(self._first, self._unread)

    def whole(self) -> bytes:
        if self._whole is None and self._first and self._job.reads_pipe:
            lines, size = [], 0
            for line in self.lines():
                lines.append(line)
                check_whole_size(size := size + len(line), name_of(self._job.input))
            self._whole = "".join(lines).encode(self._job.encoding.lower().removesuffix("-sig"))
        elif self._whole is None:
            self._whole = read_whole(self._job.input)
        return self._whole


def _held_whole(kind: Format, options: Options, data: bytes) -> Document:
    store: Store = kind.module.read(data, options)
    translations: list[Translated] = []

    def collect(more: Sequence[Translated]) -> str:
        translations.extend(more)
        return ""

    def placed(segment: Segment) -> Segment:
        return segment if options.name in segment.place else segment._replace(place=f"{options.name}, {segment.place}")

    parts = [Part([placed(segment)], collect) for segment in store.segments]
    lack = getattr(store, "without_pictures", None)
    return Document(kind, options, parts, b"", lambda: store.render(translations), data, lack)


def _for_each_target(part: Part, job: Job) -> Part:
    return part._replace(segments=[each._replace(target=target) for each in part.segments for target in job.targets])


def _check_options(kind: Format, options: Options, job: Job) -> None:
    name = options.name
    if options.more_targets and not (kind.multilingual or job.as_json):
        raise UserError(
            f"Several --to languages need a table, which gets a column for each, or --json. {name} holds one "
            "language: run the command once for each."
        )
    if job.picture_list and kind is not LINES:
        raise UserError(f"--images is for plain lines. {name} names its own pictures; in a table, see --image-column.")
    if kind is LINES and job.image_dir and not (job.picture_list or job.folder):
        raise UserError("--image-dir needs --images LIST, which names the picture of each line.")
    before, after = suffix_of(job.input), suffix_of(Path(options.output_name))
    is_converted = kind.suffixes and not kind.streams and after in SUFFIXES and after not in (".txt", *kind.suffixes)
    if options.output_name and (is_converted or (before != after and {before, after} & set(SPREADSHEET_SUFFIXES))):
        raise UserError(f"{name} comes back as the kind of file that it is: give {job.output} the same extension.")


def _with_listed_pictures(lines: Iterator[Part], job: Job) -> Iterator[Part]:
    assert job.picture_list
    line_count = picture_count = 0
    aligned = True
    for line, picture in zip_longest(lines, read_lines(job.picture_list, job.encoding)):
        line_count += line is not None
        picture_count += picture is not None
        if line is not None and (picture is not None or not line.segments[0].text.strip()):
            if aligned:
                yield line._replace(segments=[line.segments[0]._replace(picture=picture or None)])
        elif line is not None or picture.strip():  # Blank lines at the end of either file do no harm.
            aligned = False
    if not aligned:
        raise UserError(
            f"{name_of(job.input)} has {line_count} lines and {job.picture_list} has {picture_count}. "
            "The list needs one line for each line of text, blank where there is no picture, and no title."
        )
