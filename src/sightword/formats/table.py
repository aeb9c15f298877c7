"""CSV, TSV and JSON Lines: the same table, with columns added for the translations."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from sightword.data.table_output import Layout
from sightword.data.tables import Row, Table, parse_table
from sightword.errors import UserError
from sightword.formats.columns import Columns
from sightword.formats.store import Options, Segment, Store, Translated
from sightword.formats.streams import Found, Part, Stream, hold_whole


def read(data: bytes, options: Options) -> Store:
    return hold_whole(data, options, stream, read_back)


def stream(raw_lines: Iterator[str], options: Options) -> Stream:
    columns = Columns(options)
    taken: list[str] = []

    def take(line: str) -> str:
        taken.append(line)
        return line

    table = parse_table(map(take, raw_lines), Path(options.name), columns.texts)
    layout = output_layout(table, options)

    def render_row(row: Row, translations: Sequence[Translated]) -> str:
        cells = map(layout.as_text, columns.added_cells(translations))
        return layout.line([*row.columns, *columns.added], [*row.cells, *cells])

    def render_object(original: str, translations: Sequence[Translated]) -> str:
        """The line is not written anew, which would respell its numbers, escapes and spacing."""
        added = json.dumps(dict(zip(columns.added, columns.added_cells(translations), strict=True)), ensure_ascii=False)
        end = len(original[: original.rindex("}")].rstrip())
        return f"{original[:end]}, {added[1:-1]}{original[end:]}"

    def parts() -> Iterator[Part]:
        for row in table:
            if options.writes_file:
                columns.refuse_taken(row.positions)
            render = partial(render_row, row) if table.layout.separator else partial(render_object, "".join(taken))
            taken.clear()
            yield Part(columns.segments(row), render)
        if taken and not table.layout.separator:
            yield Part([], lambda _: "".join(taken))

    # In JSON Lines a first object with no picture says nothing about the others.
    lack = columns.without_pictures(table.columns) if table.layout.separator else None
    return Stream(parts(), layout.header([*table.columns, *columns.added]), lack)


def read_back(raw_lines: Iterator[str], options: Options, segments: Iterable[Segment]) -> Found:
    columns = Columns(options)
    table = parse_table(raw_lines, Path(options.output_name or options.name), columns.texts + columns.translations)
    return columns.found_in(table, guarded=bool(table.layout.separator))


def output_layout(table: Table, options: Options) -> Layout:
    layout = table.layout.suited_to(Path(options.output_name))
    if layout.separator and not table.layout.separator:
        raise UserError(f"JSON Lines comes back as JSON Lines: give {options.output_name} the extension .jsonl.")
    # Output is always UTF-8. Whoever saves in a Windows encoding opens it in a program that needs the mark.
    return replace(layout, marked=layout.marked or not options.encoding.lower().replace("-", "").startswith("utf8"))
