"""An XLSX workbook as a table: each sheet that has the text columns gains columns for the translations."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from sightword.formats.columns import Columns
from sightword.formats.store import Options, Store, Translated
from sightword.formats.streams import Found, RowStore
from sightword.formats.workbook import Workbook


def read(data: bytes, options: Options) -> Store:
    columns = Columns(options)
    book = Workbook(data, options, columns.texts)
    for sheet in book.sheets if options.writes_file else ():
        columns.refuse_taken(sheet.header.columns)

    def write(translations: Sequence[Translated]) -> bytes:
        given = iter(translations)
        cells = (columns.added_cells(list(islice(given, len(columns.translations)))) for _ in book.rows)
        changes = {row.place: dict(zip(columns.added, next(cells), strict=True)) for row in book.rows}
        return book.changed(changes, columns.added, like=columns.texts[0])

    def read_back(output: bytes) -> Found:
        named = replace(options, name=options.output_name or options.name)
        return columns.found_in(Workbook(output, named, columns.texts + columns.translations).rows, guarded=False)

    lacks = [columns.without_pictures(sheet.header.columns) for sheet in book.sheets]
    segments = [segment for row in book.rows for segment in columns.segments(row)]
    return RowStore(segments, write, read_back, lacks[0] if all(lacks) else None)


def first_lines(data: bytes, options: Options) -> list[str]:
    """The rows that could be a header, with tabs between their cells."""
    return Workbook(data, options, required=()).first_lines
