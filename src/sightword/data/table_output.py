"""Writing CSV, TSV and JSON Lines tables."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sightword.data.lines import BYTE_ORDER_MARK, suffix_of
from sightword.runtime.storage import replacing

SEPARATOR_OF_SUFFIX = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".jsonl": None, ".ndjson": None}
FORMULA_START = re.compile(r"\s*[=+\-@]")
SIGNED_NUMBER = re.compile(r"[+-][\d.,]*%?")


@dataclass(frozen=True)
class Layout:
    """How a table is spelled. No separator means JSON Lines; `marked` adds Excel's byte-order mark."""

    separator: str | None = "\t"
    newline: str = "\n"
    marked: bool = False

    def suited_to(self, path: Path) -> "Layout":
        """This layout, unless the file's extension asks for another kind of table."""
        separator = SEPARATOR_OF_SUFFIX.get(suffix_of(path), self.separator)
        if separator == "," and self.separator in (";", "|"):
            return self
        return replace(self, separator=separator)

    def header(self, columns: Sequence[str]) -> str:
        if self.separator is None:
            return ""
        return BYTE_ORDER_MARK * self.marked + self.line(columns, columns)

    def line(self, columns: Sequence[str], cells: Sequence[Any]) -> str:
        if self.separator is None:
            return json.dumps(dict(zip(columns, cells, strict=True)), ensure_ascii=False) + self.newline
        text = io.StringIO()
        # The writer quotes the characters of its own line end, and a cell may hold either of them.
        csv.writer(text, delimiter=self.separator, lineterminator="\r\n").writerow(cells)
        return text.getvalue().removesuffix("\r\n") + self.newline

    def as_text(self, cell: Any) -> Any:
        """A cell that a spreadsheet would run as a formula gets an apostrophe in front."""
        if self.separator is None or not isinstance(cell, str) or SIGNED_NUMBER.fullmatch(cell):
            return cell
        return f"'{cell}" if FORMULA_START.match(cell) else cell


def without_guard(cell: str) -> str:
    """Undoes `Layout.as_text`."""
    return cell[1:] if cell.startswith("'") and FORMULA_START.match(cell, 1) else cell


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write the kind of table that the extension names, else TSV. The file appears only when complete."""
    layout = Layout().suited_to(path)
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        stream.write(layout.header(columns))
        stream.writelines(layout.line(columns, [layout.as_text(cell) for cell in row]) for row in rows)
