"""The tables of an XLSX workbook.

Cells are changed in the sheet's own XML. A library that loads and saves the workbook would drop what it does not
model, such as charts, shapes and the stored results of formulas.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from string import digits
from typing import Any, NamedTuple

from lxml import etree

from sightword.data.tables import (
    MAX_LINES_ABOVE_HEADER,
    MissingHeaderError,
    Row,
    check_columns,
    column_key,
    listed,
    positions_of,
)
from sightword.errors import UserError
from sightword.formats.office import Items, Package
from sightword.formats.store import Options

MAX_CELLS = 10_000_000
ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
REFERENCE = re.compile(r"[A-Z]{1,3}")


class Sheet(NamedTuple):
    """`columns` has the number of each named column, and `width` that of the last one in use."""

    part: str
    header: Row
    columns: Sequence[int]
    width: int
    rows: Sequence[Row]


class Workbook:
    """Its tables are the sheets that have a header with the `required` columns."""

    def __init__(self, data: bytes, options: Options, required: Sequence[str]) -> None:
        self._package, self._name = Package(data, options.name), options.name
        self.first_lines: list[str] = []
        try:
            (book,) = self._package.related("", "officeDocument").values()
            shared = self._package.related(book, "sharedStrings").values()
            self._strings = [_text(item) for part in shared for item in Items(self._package, part, "sst", "si")]
            parts = self._package.related(book, "worksheet")
            titles = {
                parts[value]: sheet.get("name")
                for sheet in self._package.xml(book).iterfind("{*}sheets/{*}sheet")
                for attribute, value in sheet.items()
                if attribute.endswith("}id") and value in parts
            }
            self.sheets = [sheet for each in titles.items() if (sheet := self._read_sheet(*each, required))]
        except UserError:
            raise
        except (ValueError, IndexError) as error:
            raise self._package.damaged(error) from error
        if required and not self.sheets:
            raise MissingHeaderError(f"{self._name} has no sheet with {listed(required)}. --text-column names others.")
        self.rows = [row for sheet in self.sheets for row in sheet.rows]

    def changed(self, changes: Mapping[str, Mapping[str, str]], added: Sequence[str] = (), like: str = "") -> bytes:
        """`added` columns follow the last one in use, in the style of the column `like`."""
        parts = {}
        for sheet in self.sheets:
            rows, last_row = Items(self._package, sheet.part, "sheetData", "row", keep=True), 0
            numbers = {key: sheet.columns[position] for key, position in sheet.header.positions.items()}
            numbers |= {column_key(column): number for number, column in enumerate(added, sheet.width + 1)}
            texts = {row.number: changes.get(row.place, {}) for row in sheet.rows}
            texts[sheet.header.number] = {column: column for column in added}
            for number, row in _numbered(rows):
                cells, last_row = dict(_cells(row)), max(last_row, number)
                for column, text in texts.get(number, {}).items():
                    if text:
                        _set_text(row, number, cells, numbers[column_key(column)], text, numbers.get(column_key(like)))
            for dimension in rows.root.iterfind("{*}dimension") if added else ():
                dimension.set("ref", f"A1:{_letters(sheet.width + len(added))}{last_row}")
            parts[sheet.part] = rows.serialised()
        return self._package.with_parts(parts)

    def _read_sheet(self, part: str, title: str, required: Sequence[str]) -> Sheet | None:
        items = Items(self._package, part, "sheetData", "row")
        filled = ((number, values) for number, row in _numbered(items) if (values := self._values(row)))
        width = 0
        for number, names in islice(filled, MAX_LINES_ABOVE_HEADER + 1):
            self.first_lines.append("\t".join(" ".join(name.split()) for name in names.values()))
            width, columns = max(width, *names), list(names.values())
            positions = positions_of(columns)
            if required and all(column_key(column) in positions for column in required):
                check_columns(columns, required, f"{self._name}, sheet {title}")
                body = [(number, names), *filled]
                break
        else:
            return None
        if len(body) * len(columns) > MAX_CELLS:
            raise UserError(f"{self._name}, sheet {title} has over {MAX_CELLS:,} cells. Save it as CSV.")
        header, *rows = (
            Row(n, f"{self._name}, sheet {title}, row {n}", columns, [values.get(c, "") for c in names], positions)
            for n, values in body
        )
        merged = (_number(cells.get("ref", "").rpartition(":")[2]) for cells in items.root.iterfind("{*}mergeCells/*"))
        return Sheet(part, header, list(names), max(width, *merged, *(max(values) for _, values in body)), rows)

    def _values(self, row: Any) -> dict[int, str]:
        """A formula has its stored result, which may be empty."""
        values = {}
        for number, cell in _cells(row):
            kind, value = cell.get("t"), "".join(each.text or "" for each in cell.iterchildren("{*}v"))
            if kind == "s" and value:
                value = self._strings[int(value)]
            elif kind == "inlineStr":
                value = "".join(map(_text, cell.iterchildren("{*}is")))
            if value.strip() or cell.find("{*}f") is not None:
                values[number] = value
        return values


def _numbered(rows: Items) -> Iterator[tuple[int, Any]]:
    number = 0
    for row in rows:
        number = int(row.get("r") or number + 1)
        yield number, row


def _cells(row: Any) -> Iterator[tuple[int, Any]]:
    number = 0
    for cell in row.iterchildren("{*}c"):
        number = _number(cell.get("r", "").rstrip(digits)) or number + 1
        yield number, cell


def _text(item: Any) -> str:
    """Runs of rich text are joined, and phonetic guides are left out."""
    text = "".join(run.text or "" for run in item.iter("{*}t") if not run.getparent().tag.endswith("rPh"))
    return ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)


def _set_text(row: Any, row_number: int, cells: dict[int, Any], column: int, text: str, like: int | None) -> None:
    """An inline string is text whatever it starts with. A formula is never replaced."""
    namespace = row.tag.removesuffix("row")
    if column not in cells:
        cell = etree.Element(f"{namespace}c", r=f"{_letters(column)}{row_number}")
        if like in cells and (style := cells[like].get("s")):
            cell.set("s", style)
        row.insert(sum(number < column for number in cells), cell)
        row.attrib.pop("spans", None)
        cells[column] = cell
    cell = cells[column]
    if cell.find("{*}f") is None:
        del cell[:]
        cell.set("t", "inlineStr")
        run = etree.SubElement(etree.SubElement(cell, f"{namespace}is"), f"{namespace}t")
        run.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        run.text = NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


@lru_cache(maxsize=1024)
def _number(reference: str) -> int:
    """2 for `B7`, and 0 for no reference."""
    letters = match[0] if (match := REFERENCE.match(reference)) else ""
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _letters(number: int) -> str:
    return _letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""
