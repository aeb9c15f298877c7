"""Reading CSV, TSV and JSON Lines tables as people and spreadsheets save them."""

import importlib.util
import json
import unicodedata
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from sightword.data.lines import BYTE_ORDER_MARK, bare_line, name_of, read_raw_lines, suffix_of
from sightword.data.table_output import SEPARATOR_OF_SUFFIX, Layout
from sightword.errors import UserError

SEPARATORS = "\t;,|"
# In a table of one column every comma and semicolon is text, so it is split on something that never occurs.
NO_SEPARATOR = "\x1f"
MARKDOWN_FENCE = "```"
MAX_LINES_ABOVE_HEADER = 20
MAX_CELL_CHARACTERS = 1_000_000
SPREADSHEET_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers")


def _own_csv_module() -> Any:
    """The limit on a cell belongs to the module, so a second instance leaves the host program's as it is."""
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(MAX_CELL_CHARACTERS)
    return module


csv = _own_csv_module()


class MissingHeaderError(UserError):
    """No line of a file names the required columns."""


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """What two spellings of one column's name share: `Alt Text`, `alt_text`."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


@dataclass(frozen=True)
class Row:
    """`number` is the row a spreadsheet shows; `place` names the file and the row for a message."""

    number: int
    place: str
    columns: Sequence[str]
    cells: Sequence[Any]
    positions: dict[str, int]

    def __getitem__(self, column: str) -> str:
        """A cell's text, whatever the case of its column's name. An absent cell is empty."""
        position = self.positions.get(column_key(column))
        cell = None if position is None else self.cells[position]
        if isinstance(cell, dict | list):
            raise UserError(f"{self.place}: {column} must be a string, not a list or an object.")
        return "" if cell is None else str(cell)

    def __contains__(self, column: str) -> bool:
        return column_key(column) in self.positions


@dataclass(frozen=True)
class Table:
    """A header and its rows, which are read once, as they are asked for. Empty rows are left out."""

    columns: Sequence[str]
    layout: Layout
    rows: Iterator[Row]

    def __iter__(self) -> Iterator[Row]:
        return self.rows

    def __contains__(self, column: str) -> bool:
        return column_key(column) in positions_of(self.columns)


def read_table(path: Path, required: Sequence[str], encoding: str = "utf-8") -> Table:
    """The header is the first line that names every `required` column."""
    refuse_workbook(path)
    return parse_table(read_raw_lines(path, encoding), path, required)


def refuse_workbook(path: Path) -> None:
    if suffix_of(path) in SPREADSHEET_SUFFIXES:
        raise UserError(f'{path} is a spreadsheet workbook. Save it as "CSV UTF-8" and use that file.')


def parse_table(raw_lines: Iterator[str], path: Path, required: Sequence[str]) -> Table:
    name = name_of(path)
    above: list[str] = []
    for raw_line in islice(raw_lines, MAX_LINES_ABOVE_HEADER + 1):
        line = bare_line(raw_line)
        if line.lstrip().startswith(("{", "[{")):
            return _json_table(chain([""] * len(above), [line], raw_lines), name, required)
        if header := find_header(line, required):
            columns, separator = header
            layout = Layout(
                separator if len(columns) > 1 else SEPARATOR_OF_SUFFIX.get(suffix_of(path)) or ",",
                newline="\r\n" if raw_line.endswith("\r\n") else "\n",
                marked=[*above, raw_line][0].startswith(BYTE_ORDER_MARK),
            )
            check_columns(columns, required, name)
            records = split_records(raw_lines, separator, spaced=f"{separator} " in line)
            if any(bare_line(title).startswith(MARKDOWN_FENCE) for title in above):
                records = ([] if cells == [MARKDOWN_FENCE] else cells for cells in records)
            return Table(columns, layout, _separated_rows(records, columns, name, len(above) + 2))
        above.append(raw_line)
    lines = [bare_line(line) for line in above if line.strip()]
    if not lines:
        raise UserError(f"{name} is empty. It needs a header with {listed(required)}.")
    likeliest = max(lines[:5], key=lambda line: sum(column.casefold() in line.casefold() for column in required))
    raise MissingHeaderError(f"{name} has no header with {listed(required)}. It has the line {likeliest[:300]!r}.")


def find_header(line: str, required: Sequence[str]) -> tuple[list[str], str] | None:
    """The columns of a line and its separator, if it names every required column."""
    wanted = {column_key(column) for column in required}
    splits = [
        (
            next(csv.reader([line[:MAX_CELL_CHARACTERS]], delimiter=separator, skipinitialspace=True)),
            separator,
        )
        for separator in NO_SEPARATOR + SEPARATORS
    ]
    fitting = [split for split in splits if split[0] and wanted <= positions_of(split[0]).keys()]
    return max(fitting, key=lambda split: len(split[0]), default=None)


def positions_of(columns: Sequence[str]) -> dict[str, int]:
    return {column_key(column): position for position, column in enumerate(columns)}


def listed(columns: Sequence[str]) -> str:
    return ("the columns " if len(columns) > 1 else "the column ") + ", ".join(map(repr, columns))


def check_columns(columns: Sequence[str], required: Sequence[str], place: str) -> None:
    keys = [column_key(column) for column in columns]
    for column in required:
        if column_key(column) not in keys:
            raise UserError(f"{place} has no {column!r}, only {', '.join(map(repr, columns)) or 'nothing'}.")
        if keys.count(column_key(column)) > 1:
            raise UserError(f"{place} has more than one column named {column!r}. Rename the others.")


def split_records(raw_lines: Iterator[str], separator: str, spaced: bool = False) -> Iterator[list[str]]:
    """Spreadsheets quote tab-separated cells and other programs do not: quotes that do not parse are text."""
    ahead: deque[str] = deque()
    taken: list[str] = []

    def take() -> str:
        taken.append(ahead.popleft() if ahead else next(raw_lines, ""))
        return taken[-1]

    while True:
        taken.clear()
        reader = csv.reader(iter(take, ""), delimiter=separator, skipinitialspace=spaced, strict=True)
        try:
            cells = next(reader, None)
            if separator == "\t" and _are_whole_rows(taken, len(cells or ())):
                raise csv.Error("two stray quotes have joined rows")
        except csv.Error:
            if separator not in ("\t", NO_SEPARATOR):
                raise
            cells = bare_line(taken[0]).split(separator)
            ahead.extendleft(reversed(taken[1:]))
        if cells is None:
            return
        yield cells


def _are_whole_rows(raw_lines: list[str], width: int) -> bool:
    """Whether lines that parsed as one row each have a row's tabs, unlike a cell with line breaks in it."""
    return len(raw_lines) > 1 and width > 1 and all(line.count("\t") == width - 1 for line in raw_lines)


def _separated_rows(records: Iterator[list[str]], columns: list[str], name: str, number: int) -> Iterator[Row]:
    positions, width = positions_of(columns), len(columns)
    try:
        for cells in records:
            place = f"{name}, row {number}"
            if any(cell.strip() for cell in cells[width:]):
                raise UserError(
                    f"{place} has {len(cells)} cells and the header has {width}. "
                    "Put a cell that contains the separator in double quotes."
                )
            if any(cell.strip() for cell in cells):
                yield Row(number, place, columns, (cells + [""] * width)[:width], positions)
            number += 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise UserError(
                f"{name}, row {number} has a cell of over {MAX_CELL_CHARACTERS:,} characters, or an unclosed quote."
            ) from error
        raise UserError(
            f"{name}, row {number} has a quote that is not closed at the end of its cell ({error}). "
            'Inside a quoted cell, write a quote as "".'
        ) from error


def _json_table(raw_lines: Iterator[str], name: str, required: Sequence[str]) -> Table:
    rows = (
        _json_row(bare_line(line), number, f"{name}, row {number}", required)
        for number, line in enumerate(raw_lines, 1)
        if bare_line(line).strip()
    )
    first = next(rows)
    return Table(first.columns, Layout(separator=None), chain([first], rows))


def _json_row(line: str, number: int, place: str, required: Sequence[str]) -> Row:
    try:
        record = json.loads(line, parse_int=str, parse_float=str)  # A number stays as it is spelled.
    except (ValueError, RecursionError) as error:
        raise UserError(f"{place} is not JSON ({error}). JSON Lines has one object on each line.") from error
    if not isinstance(record, dict):
        raise UserError(f"{place} is not a JSON object. JSON Lines has one object on each line.")
    columns = list(record)
    check_columns(columns, required, place)
    return Row(number, place, columns, list(record.values()), positions_of(columns))
