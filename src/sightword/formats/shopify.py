"""Shopify's product export, with its old or its new headers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sightword.data.tables import Row
from sightword.formats.dividing import Divided
from sightword.formats.shop import Field, ShopStore, cell_text, option, text_field
from sightword.formats.store import Options, Store

HEADERS = (["Handle", "Title"], ["URL handle", "Title"])
PLAIN_TEXTS = ("Title", "SEO Title", "SEO Description")
HTML_TEXTS = ("Body (HTML)", "Body HTML", "Description")
PICTURE = ("Image Src", "Product image URL")
VARIANT_PICTURE = ("Variant Image", "Variant image URL")
# Shopify knows a product without options by these very words.
NO_OPTIONS = ("Title", "Default Title")


def read(data: bytes, options: Options) -> Store:
    return Divided(ShopStore(data, options, HEADERS, _fields))


def _fields(rows: Sequence[Row], options: Options) -> Iterator[Field]:
    products: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        products[_first([row], ("Handle", "URL handle"))].append(row)
    for handle, variants in products.items():
        picture = _first(variants, PICTURE) or _first(variants, VARIANT_PICTURE)
        names = {number: _first(variants, [f"Option{number} Name"]) for number in (1, 2, 3)}
        # The values of a linked option are the handles of metaobjects.
        linked = {number for number in names if _first(variants, [f"Option{number} Linked To"])}
        for row in variants:
            own = _first([row], PICTURE)
            shown = picture if handle else own
            for column in PLAIN_TEXTS + HTML_TEXTS:
                if row[column].strip():
                    yield text_field(f"{handle}/{column}", row, column, shown, html=column in HTML_TEXTS)
            if row["Image Alt Text"].strip():
                yield text_field(f"{handle}/alt/{own.partition('?')[0]}", row, "Image Alt Text", own or shown, False)
            sku = _first([row], ("Variant SKU", "SKU"))
            for number, name in names.items():
                column = f"Option{number} Name"
                if text := cell_text(row, column):
                    item = text if text.strip() in NO_OPTIONS else option(text, row, column, "option")
                    yield Field(f"{handle}/{column}", row, column, [item], choices=f"{handle}/options")
                column = f"Option{number} Value"
                if (text := cell_text(row, column)) and number not in linked:
                    item = text if text.strip() == "Default Title" else option(text, row, column, f"value of {name}")
                    yield Field(f"{handle}/{sku}/{column}", row, column, [item], choices=f"{handle}/{column}")


def _first(rows: Sequence[Row], columns: Sequence[str]) -> str:
    return next(filter(None, (row[column].strip() for row in rows for column in columns)), "")
