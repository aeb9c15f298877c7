"""WooCommerce's product export."""

import re
from collections.abc import Iterator, Sequence

from sightword.data.tables import Row
from sightword.formats.dividing import Divided
from sightword.formats.shop import WHOLE, Field, ShopStore, Spelling, cell_text, option, text_field
from sightword.formats.store import Options, Store

HEADERS = (["Type", "SKU", "Name"], ["Name", "Regular price"], ["Name", "Short description"])
PLAIN_TEXTS = re.compile(r"name|button text|download \d+ name")
HTML_TEXTS = ("short description", "description", "purchase note")
ATTRIBUTE = re.compile(r"(attribute \d+) (name|value\(s\)|default)")

# A list has commas between its items, and `\,` within them.
LIST = Spelling(
    lambda cell: [item.strip().replace("\\,", ",") for item in re.split(r"(?<!\\),", cell)],
    lambda items: ", ".join(item.replace(",", "\\,") for item in items),
)
# The exporter writes a line break as `\n`, and those two characters themselves as `\\n`.
PARAGRAPHS = Spelling(
    lambda cell: [re.sub(r"\\(\\?)n", lambda escape: "\\n" if escape[1] else "\n", cell)],
    lambda texts: texts[0].replace("\\n", "\\\\n").replace("\n", "\\n"),
)


def read(data: bytes, options: Options) -> Store:
    return Divided(ShopStore(data, options, HEADERS, _fields))


def _fields(rows: Sequence[Row], options: Options) -> Iterator[Field]:
    pictures = {name: _picture(row) for row in rows for name in _names(row)}
    products = {name: _names(row)[0] for row in rows for name in _names(row)}
    for row in rows:
        name, parent = next(iter(_names(row)), ""), row["Parent"].strip()
        picture, product = _picture(row) or pictures.get(parent), products.get(parent) or name or row.place
        for key, position in row.positions.items():
            column = row.columns[position]
            if not row[column].strip():
                continue
            if PLAIN_TEXTS.fullmatch(key):
                yield text_field(f"{name}/{key}", row, column, picture, html=False)
            elif key in HTML_TEXTS:
                spelling = WHOLE if "\n" in row[column] else PARAGRAPHS
                yield text_field(f"{name}/{key}", row, column, picture, True, spelling)
            elif match := ATTRIBUTE.fullmatch(key):
                attribute = row[f"{match[1]} name"].strip()
                kind = "option" if match[2] == "name" else f"value of {attribute}"
                spelling = LIST if match[2] == "value(s)" else WHOLE
                items = [option(text, row, column, kind) for text in spelling.split(cell_text(row, column))]
                yield Field(f"{name}/{key}", row, column, items, spelling, choices=f"{product}/{kind}")


def _names(row: Row) -> list[str]:
    """How a variation's `Parent` may refer to this row."""
    number, sku = row["ID"].strip().removesuffix(".0"), row["SKU"].strip()  # pandas writes 7 as 7.0
    return [f"id:{number}"] * bool(number) + [sku] * bool(sku)


def _picture(row: Row) -> str:
    """The first of several is the product's main picture."""
    return LIST.split(row["Images"])[0]
