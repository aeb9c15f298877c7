"""Plain lines: one translation for each line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path

from sightword.data.lines import bare_line, suffix_of
from sightword.data.table_output import SEPARATOR_OF_SUFFIX, Layout, without_guard
from sightword.data.tables import NO_SEPARATOR, split_records
from sightword.errors import UserError
from sightword.formats.store import Options, Segment, Store, Translated
from sightword.formats.streams import Found, Part, Stream, hold_whole

PICTURE_MARK = re.compile(r"\t\[picture_error: .*\]$")


def read(data: bytes, options: Options) -> Store:
    return hold_whole(data, options, stream, read_back)


def stream(raw_lines: Iterator[str], options: Options) -> Stream:
    def render(segment: Segment, translations: Sequence[Translated]) -> str:
        text, picture_error = translations[0].text, translations[0].picture_error
        line = re.sub(r"[\r\n]+", " ", text) if text.strip() else ""
        return as_line(line + f"\t[picture_error: {picture_error}]" * bool(picture_error), options.output_name)

    segments = (Segment("", bare_line(line), f"{options.name}, line {n}") for n, line in enumerate(raw_lines, 1))
    return Stream(Part([segment], partial(render, segment)) for segment in segments)


def as_line(text: str, output_name: str) -> str:
    """In a file that a spreadsheet opens, a line is one cell, and never a formula."""
    if not text or not _is_sheet(output_name):
        return text + "\n"
    sheet = Layout().suited_to(Path(output_name))
    return sheet.line([""], [sheet.as_text(text)])


def read_back(raw_lines: Iterator[str], options: Options, segments: Iterable[Segment]) -> Found:
    """Only its place tells which text a line translates."""
    lines: Iterator[str] = map(bare_line, raw_lines)
    if _is_sheet(options.output_name):
        records = split_records((f"{line}\n" for line in lines), NO_SEPARATOR)
        lines = (without_guard("".join(cells)) for cells in records)
    for segment, line in zip_longest(segments, lines):
        if segment is not None and line is not None:
            yield segment, PICTURE_MARK.sub("", line)
        elif (segment.text if segment else line).strip():
            raise UserError("Lines were added to it or taken out, so they no longer match those of the input.")


def _is_sheet(name: str) -> bool:
    return bool(SEPARATOR_OF_SUFFIX.get(suffix_of(Path(name))))
