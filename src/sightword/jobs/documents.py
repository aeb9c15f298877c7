"""Plain lines and tables as records to translate, and the same files written back."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, islice, product, zip_longest

from sightword.data.lines import bare_line, name_of, read_lines, read_raw_lines, suffix_of
from sightword.data.table_output import SEPARATOR_OF_SUFFIX, Layout
from sightword.data.tables import Table, column_key, find_header, parse_table, refuse_workbook
from sightword.errors import UserError
from sightword.jobs.pages import PAGE_SUFFIXES, open_page
from sightword.jobs.records import Document, Job, Outcome, Record

ERROR_COLUMN = "picture_error"


def open_document(job: Job) -> Document:
    document = _open_by_kind(job)

    def as_json(record: Record, outcome: Outcome) -> str:
        return json_lines(outcome, job.targets, job.text_columns)

    return Document(document.records, as_json, remark=document.remark) if job.as_json else document


def json_lines(outcome: Outcome, targets: Sequence[str], columns: Sequence[str] = ()) -> str:
    """One object for each result, which names its column and language where there are several."""
    lines = []
    for result, (column, target) in zip(outcome.results, product(columns or [""], targets), strict=False):
        labels = {
            "column": column if len(columns) > 1 else None,
            "target": target if len(targets) > 1 else None,
            ERROR_COLUMN: outcome.picture_error,
        }
        labelled = result | {key: label for key, label in labels.items() if label}
        lines.append(json.dumps(labelled, ensure_ascii=False) + "\n")
    return "".join(lines)


def _open_by_kind(job: Job) -> Document:
    refuse_workbook(job.input)
    raw_lines = read_raw_lines(job.input, job.encoding)
    first = list(islice(raw_lines, 1))
    raw_lines = chain(first, raw_lines)
    suffix = suffix_of(job.input)
    is_table = job.text_columns or job.image_column or suffix in SEPARATOR_OF_SUFFIX
    if is_table or (first and _opens_table(bare_line(first[0]))):
        return _open_table(raw_lines, job)
    if len(job.targets) > 1 and not job.as_json:
        raise UserError("Several --to languages need a table, which gets a column for each, or --json.")
    if suffix in PAGE_SUFFIXES or (first and bare_line(first[0]).lower().startswith("<!doctype html")):
        return open_page("".join(raw_lines), job)
    return _open_lines(raw_lines, job)


def _opens_table(line: str) -> bool:
    """Recognises a table with no telling extension: on a pipe, or saved by Excel as `.txt`."""
    return (line.startswith('{"') and '"text"' in line) or find_header(line, ["text", "image"]) is not None


def _open_lines(raw_lines: Iterator[str], job: Job) -> Document:
    if job.image_dir and not job.picture_list:
        raise UserError("--image-dir needs --images LIST, which names the picture of each line.")
    sheet = Layout().suited_to(job.output) if SEPARATOR_OF_SUFFIX.get(suffix_of(job.output)) else None

    def render(record: Record, outcome: Outcome) -> str:
        line = outcome.translations[0] if record.texts[0].strip() else ""
        if outcome.picture_error:
            line += f"\t[{ERROR_COLUMN}: {outcome.picture_error}]"
        return sheet.line([""], [sheet.as_text(line)]) if sheet and line else line + "\n"

    return Document(_line_records(map(bare_line, raw_lines), job), render)


def _line_records(lines: Iterator[str], job: Job) -> Iterator[Record]:
    name = name_of(job.input)
    pictures = read_lines(job.picture_list, job.encoding) if job.picture_list else iter(())
    pairs = enumerate(zip_longest(lines, pictures), 1)
    line_count = picture_count = 0
    aligned = True
    for number, (line, picture) in pairs:
        line_count += line is not None
        picture_count += picture is not None
        if line is not None and (picture is not None or not job.picture_list or not line.strip()):
            if aligned:
                yield Record(f"{name}, line {number}", [line]).name_picture(picture or "", job)
        elif line is not None or picture.strip():  # Blank lines at the end of either file do no harm.
            aligned = False
    if not aligned:
        raise UserError(
            f"{name} has {line_count} lines and {job.picture_list} has {picture_count}. "
            "The list needs one line for each line of text, blank where there is no picture, and no title."
        )


def _open_table(raw_lines: Iterator[str], job: Job) -> Document:
    if job.picture_list:
        raise UserError("--images is for plain lines. In a table, name the pictures' column with --image-column.")
    text_columns, image_column = job.text_columns or ["text"], job.image_column or "image"
    table = parse_table(raw_lines, job.input, text_columns)
    added = _added_columns(text_columns, job)
    added_keys = {column_key(column) for column in added}
    layout = table.layout.suited_to(job.output)
    if layout.separator and not table.layout.separator and not job.as_json:
        raise UserError(f"JSON Lines comes back as JSON Lines: give {job.output} the extension .jsonl.")

    def records() -> Iterator[Record]:
        for row in table:
            if not job.as_json and (taken := added_keys & row.positions.keys()):
                raise UserError(f"{name_of(job.input)} already has a column {min(taken)!r}. Rename or remove it.")
            texts = [row[column] for column in text_columns]
            record = Record(row.place, texts, (row.columns, row.cells), may_hold_html=True)
            yield record.name_picture(row[image_column], job)

    def render(record: Record, outcome: Outcome) -> str:
        columns, cells = record.context
        new_cells = outcome.translations + [outcome.picture_error or ""] * job.skip_broken
        return layout.line([*columns, *added], [*cells, *map(layout.as_text, new_cells)])

    # Output is always UTF-8. Whoever saves in a Windows encoding opens it in a program that needs the mark.
    marked = layout.marked or not job.encoding.lower().replace("-", "").startswith("utf8")
    head = Layout(layout.separator, layout.newline, marked).header([*table.columns, *added])
    return Document(records(), render, head, remark=_remark_on_pictures(table, job))


def _remark_on_pictures(table: Table, job: Job) -> str | None:
    """A table may have no pictures, but pictures under another heading must not be passed over in silence."""
    wanted = job.image_column or "image"
    # In JSON Lines a first object with no picture says nothing about the others.
    if wanted in table or not job.use_pictures or not table.layout.separator:
        return None
    lack = f"{name_of(job.input)} has no column {wanted!r}"
    if job.image_column or job.image_dir:
        others = ", ".join(map(repr, table.columns))
        raise UserError(f"{lack}, only {others}. Name the pictures' column with --image-column.")
    return f"{lack}, so no pictures are used. --image-column names another."


def _added_columns(text_columns: Sequence[str], job: Job) -> list[str]:
    if len(text_columns) > 1:
        added = [f"{column}_{target}" for column, target in product(text_columns, job.targets)]
    elif len(job.targets) > 1:
        added = [f"translation_{target}" for target in job.targets]
    else:
        added = ["translation"]
    return added + [ERROR_COLUMN] * job.skip_broken
