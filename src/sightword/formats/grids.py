"""A table that is held whole and changed cell by cell, whether it is a text file or a workbook."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

from sightword.data.lines import decode_lines, suffix_of
from sightword.data.tables import MissingHeaderError, Row, column_key, parse_table
from sightword.formats.store import Options
from sightword.formats.streams import encode
from sightword.formats.table import output_layout

# By the place of a row, the new text of some of its columns.
Changes = Mapping[str, Mapping[str, str]]


class Grid(Protocol):
    @property
    def rows(self) -> Sequence[Row]: ...

    def changed(self, changes: Changes) -> bytes: ...


def open_grid(data: bytes, options: Options, headers: Sequence[Sequence[str]]) -> Grid:
    """The table under the first of `headers` that the file has."""
    from sightword.formats.workbook import Workbook

    kind = Workbook if suffix_of(Path(options.name)) == ".xlsx" else TextGrid
    for required in headers[:-1]:
        try:
            return kind(data, options, required)
        except MissingHeaderError:
            continue
    return kind(data, options, headers[-1])


class TextGrid:
    def __init__(self, data: bytes, options: Options, required: Sequence[str]) -> None:
        table = parse_table(decode_lines(data, options.name, options.encoding), Path(options.name), required)
        self._columns, self._layout = table.columns, output_layout(table, options)
        self.rows = list(table)

    def changed(self, changes: Changes) -> bytes:
        lines = [self._layout.header(self._columns)]
        for row in self.rows:
            cells = list(row.cells)
            for column, text in changes.get(row.place, {}).items():
                # A shop would import the guard's apostrophe, so "- Soft" stays as its owner began it.
                is_own_sign = text.startswith(("-", "+")) and row[column].startswith(text[0])
                cells[row.positions[column_key(column)]] = text if is_own_sign else self._layout.as_text(text)
            lines.append(self._layout.line(self._columns, cells))
        return encode("".join(lines))
