"""Which module reads which file. A new format is one module with `read(data, options)` and one line here."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from sightword.data.lines import bare_line, check_whole_size, decode_lines, suffix_of
from sightword.data.table_output import SEPARATOR_OF_SUFFIX
from sightword.data.tables import MAX_LINES_ABOVE_HEADER, find_header
from sightword.errors import UserError
from sightword.formats.refusals import refuse_by_content, refuse_by_name
from sightword.formats.store import Options, Store


class Format(NamedTuple):
    """A kind of file, known by its extension or, if it is a table, by any one of its module's `HEADERS`."""

    name: str
    suffixes: Sequence[str] = ()
    streams: bool = False  # It also has `stream` and `read_back`: see streams.py.
    multilingual: bool = False  # One file takes several target languages.
    positional: bool = False  # Its texts have no names: only their places tie them to their translations.
    links: bool = False  # Its pictures are addresses, as in a web page.

    @property
    def module(self) -> Any:
        return import_module(f"{__package__}.{self.name}")


FORMATS = (
    LINES := Format("lines", [".txt"], streams=True, positional=True),
    TABLE := Format("table", list(SEPARATOR_OF_SUFFIX), streams=True, multilingual=True),
    WORKBOOK := Format("xlsx", [".xlsx"], multilingual=True),
    Format("shopify"),
    Format("shopify_translations", multilingual=True),
    Format("woocommerce"),
    Format("gettext", [".po", ".pot"]),
    Format("xliff", [".xlf", ".xliff"]),
    Format("json_locale", [".json", ".arb"]),
    Format("yaml_locale", [".yml", ".yaml"]),
    Format("markdown", [".md", ".markdown"], positional=True, links=True),
    Format("subtitles", [".srt"], positional=True),
    Format("subtitles", [".vtt"], positional=True),
    PAGE := Format("html_page", [".html", ".htm", ".xhtml"], positional=True, links=True),
)
_BY_SUFFIX = {suffix: each for each in FORMATS for suffix in each.suffixes}
SUFFIXES = tuple(_BY_SUFFIX)
LINES_TO_RECOGNISE = MAX_LINES_ABOVE_HEADER + 1
_JSON_LINE = re.compile(r'\{\s*".*\}\s*')


def open_store(data: bytes, options: Options) -> Store:
    """The file, held whole, in the format that its name and content show."""
    return recognise_content(data, options).module.read(data, options)


def recognise_content(data: bytes, options: Options) -> Format:
    check_whole_size(len(data), options.name)
    lines = decode_lines(data, options.name, options.encoding)
    return recognise(options, lambda: list(islice(lines, LINES_TO_RECOGNISE)), lambda: data)


def recognise(options: Options, first_lines: Callable[[], Sequence[str]], content: Callable[[], bytes]) -> Format:
    """Reads no more than it must: `first_lines` of a text whose extension leaves a doubt, a workbook's `content`."""
    suffix = suffix_of(Path(options.name))
    refuse_by_name(options.name, suffix)
    named = _BY_SUFFIX.get(suffix, LINES)
    lines = cache(lambda: [bare_line(line) for line in first_lines()] or [""])
    names_columns = bool(options.text_columns or options.image_column)
    if named is WORKBOOK:
        return named if names_columns else _by_header(named.module.first_lines(content(), options)) or named
    if suffix == ".json" and (names_columns or sum(bool(_JSON_LINE.fullmatch(line)) for line in lines()[:2]) == 2):
        return TABLE
    if not named.streams:
        if names_columns:
            raise UserError(f"--text-column and --image-column are for tables, and {options.name} is not one.")
        return named
    if names_columns:
        return TABLE
    if shop := _by_header(lines() if named is TABLE else lines()[:1]):
        return shop
    first = lines()[0]
    if named is TABLE or (first.startswith('{"') and '"text"' in first) or find_header(first, ["text", "image"]):
        return TABLE
    if first.lstrip().lower().startswith(("<!doctype html", "<html")):
        return PAGE
    refuse_by_content(options.name, lines())
    return LINES


def _by_header(lines: Sequence[str]) -> Format | None:
    for line in lines:
        if line.lstrip().startswith("{") or find_header(line, ["text"]):
            return None
        for each in FORMATS:
            if not each.suffixes and any(find_header(line, columns) for columns in each.module.HEADERS):
                return each
    return None
