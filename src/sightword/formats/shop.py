"""What shop exports share: cells are translated in place, and an option has one translation throughout."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sightword.data.table_output import without_guard
from sightword.data.tables import Row
from sightword.errors import UserError
from sightword.formats.grids import open_grid
from sightword.formats.store import Options, Segment, Translated

# Sizes and numbers: 42, 10.5, XL, 2XL, S/M, 34B, W32 L34.
SIZE = re.compile(r"(?:(?:\d*X*[SML]|\d+[A-K]{0,2}|[WL]\d+)\b|[\W_])*")
MAX_SIZE_CHARACTERS = 20


class Spelling(NamedTuple):
    """How a cell is cut into texts, and joined again."""

    split: Callable[[str], list[str]] = lambda cell: [cell]
    join: Callable[[Sequence[str]], str] = "".join


WHOLE = Spelling()


class Field(NamedTuple):
    """A cell to translate. `name` is the same in the translated export. It has an item for each of its texts: a
    segment, or a string that stays. Fields with the same `choices` hold options that must remain distinct."""

    name: str
    row: Row
    column: str
    items: Sequence[Segment | str]
    spelling: Spelling = WHOLE
    choices: str | None = None


FindFields = Callable[[Sequence[Row], Options], Iterable[Field]]


class ShopStore:
    """`find_fields` must name the cells of an export and of its translation alike."""

    def __init__(
        self, data: bytes, options: Options, headers: Sequence[Sequence[str]], find_fields: FindFields
    ) -> None:
        self._options, self._headers, self._find_fields = options, headers, find_fields
        self._grid = open_grid(data, options, headers)
        self._fields = list(_numbered(find_fields(self._grid.rows, options)))
        segments: dict[str, Segment] = {}
        self._choices: dict[str | None, dict[str, Segment | str]] = defaultdict(dict)
        for field in self._fields:
            for item in field.items:
                if isinstance(item, Segment):
                    segments.setdefault(item.key, item)
                if field.choices:
                    self._choices[field.choices][item.key if isinstance(item, Segment) else item] = item
        self.segments = list(segments.values())
        self._written: dict[str, str] = {}

    def render(self, translations: Sequence[Translated]) -> bytes:
        texts = {segment.key: each.text for segment, each in zip(self.segments, translations, strict=True)}
        self._written = texts = self._kept_distinct(texts)
        changes: dict[str, dict[str, str]] = defaultdict(dict)
        for field in self._fields:
            if any(isinstance(item, Segment) for item in field.items):
                items = [texts[item.key] if isinstance(item, Segment) else item for item in field.items]
                changes[field.row.place][field.column] = field.spelling.join(items)
        return self._grid.changed(changes)

    def translations_in(self, output: bytes) -> dict[str, str]:
        """An option stands in many cells. One that differs from the last `render` speaks for them all."""
        options = replace(self._options, name=self._options.output_name or self._options.name, encoding="utf-8")
        rows = open_grid(output, options, self._headers).rows
        cells = {field.name: field for field in _numbered(self._find_fields(rows, options))}
        found: dict[str, dict[str, str]] = defaultdict(dict)
        written = {name: {self._written.get(key, key) for key in keys} for name, keys in self._choices.items()}
        for field in self._fields:
            edited = cells.get(field.name)
            texts = field.spelling.split(cell_text(edited.row, field.column)) if edited else []
            for item, text in zip(field.items, texts, strict=True) if len(texts) == len(field.items) else ():
                if isinstance(item, Segment) and edited:
                    # Another option of the same product means that variants were moved, not corrected.
                    is_moved = item.key in self._written and text in written.get(field.choices, ())
                    found[item.key].setdefault(self._written[item.key] if is_moved else text, edited.row.place)
        return {key: self._correction(key, places) for key, places in found.items()}

    def _correction(self, key: str, places: dict[str, str]) -> str:
        new = [text for text in places if text != self._written.get(key)]
        if len(new) > 1 and self._written:
            raise UserError(
                f"One option is {new[0]!r} in {places[new[0]]} and {new[1]!r} in {places[new[1]]}. "
                "Give it one translation."
            )
        return (new or list(places))[0]

    def _kept_distinct(self, texts: dict[str, str]) -> dict[str, str]:
        """A shop refuses two variants of one name, so "Purple" and "Violet" become "Lila" and "Lila (Violet)"."""
        for items in self._choices.values():
            taken = {item.casefold() for item in items.values() if isinstance(item, str)}
            for item in items.values():
                if isinstance(item, Segment):
                    if texts[item.key].casefold() in taken:
                        texts[item.key] += f" ({item.text})"
                    taken.add(texts[item.key].casefold())
        return texts


def cell_text(row: Row, column: str) -> str:
    return without_guard(row[column])


def text_field(name: str, row: Row, column: str, picture: str | None, html: bool, spelling: Spelling = WHOLE) -> Field:
    (text,) = spelling.split(cell_text(row, column))
    segment = Segment("", text, row.place, picture or None, html, column)
    return Field(name, row, column, [segment if text.strip() else text], spelling)


def option(text: str, row: Row, column: str, kind: str) -> Segment | str:
    """An option's name or value. It takes no picture, which could make it differ between products."""
    bare = text.strip()
    return text if is_size(bare) else Segment(f"{kind}: {bare}", bare, row.place, column=column)


def is_size(text: str) -> bool:
    return len(text) <= MAX_SIZE_CHARACTERS and SIZE.fullmatch(text) is not None


def _numbered(fields: Iterable[Field]) -> Iterator[Field]:
    """Tells fields of one name apart, and gives that name to segments with no key of their own."""
    seen: Counter[str] = Counter()
    for field in fields:
        seen[field.name] += 1
        name = field.name + f"#{seen[field.name]}" * (seen[field.name] > 1)
        items = [item._replace(key=item.key or name) if isinstance(item, Segment) else item for item in field.items]
        yield field._replace(name=name, items=items)
