"""Which columns of a table are translated, and which are added. Text tables and workbooks share this."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from itertools import product

from sightword.data.table_output import without_guard
from sightword.data.tables import Row, column_key
from sightword.errors import UserError
from sightword.formats.store import Options, Segment, Translated
from sightword.formats.streams import Found

ERROR_COLUMN = "picture_error"
IDENTIFIERS = ("id", "key", "sku", "variant sku")
# A shop's descriptions are HTML beside titles that are not.
MARKUP = re.compile(r"</[a-z][a-z0-9]*>|<br ?/?>", re.IGNORECASE)


class Columns:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.texts = list(options.text_columns or ["text"])
        self.picture = options.image_column or "image"
        self._pairs = list(product(self.texts, options.targets))
        if len(self.texts) > 1:
            self.translations = [f"{column}_{target}" for column, target in self._pairs]
        elif options.more_targets:
            self.translations = [f"translation_{target}" for target in options.targets]
        else:
            self.translations = ["translation"]
        self.added = self.translations + [ERROR_COLUMN] * options.marks_picture_errors
        self._added_keys = {column_key(column) for column in self.added}

    def segments(self, row: Row) -> list[Segment]:
        """One for each text column and, within it, for each language."""
        identity, picture = self._identity(row), row[self.picture].strip() or None
        return [
            Segment(
                f"{identity}/{column_key(column)}/{target}",
                row[column],
                row.place,
                picture,
                MARKUP.search(row[column]) is not None,
                column,
                target,
            )
            for column, target in self._pairs
        ]

    def added_cells(self, translations: Sequence[Translated]) -> list[str]:
        error = next((each.picture_error for each in translations if each.picture_error), "")
        return [each.text for each in translations] + [error] * self.options.marks_picture_errors

    def refuse_taken(self, columns: Iterable[str]) -> None:
        if taken := self._added_keys & set(map(column_key, columns)):
            raise UserError(f"{self.options.name} already has a column {min(taken)!r}. Rename or remove it.")

    def found_in(self, rows: Iterable[Row], guarded: bool) -> Found:
        for row in rows:
            for segment, column in zip(self.segments(row), self.translations, strict=True):
                yield segment, without_guard(row[column]) if guarded else row[column]

    def without_pictures(self, columns: Sequence[str]) -> str | None:
        if column_key(self.picture) in map(column_key, columns):
            return None
        return f"{self.options.name} has no column {self.picture!r}, only {', '.join(map(repr, columns))}"

    def _identity(self, row: Row) -> str:
        """The row's own name if it has one, else a digest of its cells."""
        cells = {key: row.cells[position] for key, position in row.positions.items() if key not in self._added_keys}
        if name := next(filter(None, map(cells.get, IDENTIFIERS)), None):
            return str(name)
        return hashlib.sha256(ascii([cell for cell in cells.values() if cell]).encode()).hexdigest()[:16]
