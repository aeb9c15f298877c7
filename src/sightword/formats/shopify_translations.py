"""Shopify's translation export: `Translated content` is filled where it is empty and the locale is a target."""

import re
from collections.abc import Iterator, Sequence

from sightword.data.tables import Row
from sightword.errors import UserError
from sightword.formats.columns import MARKUP
from sightword.formats.dividing import Divided
from sightword.formats.shop import Field, ShopStore, cell_text, is_size
from sightword.formats.store import Options, Segment, Store

SOURCE, TRANSLATION = "Default content", "Translated content"
HEADERS = (["Locale", SOURCE, TRANSLATION],)
# The export lists every setting that may differ by language: addresses, JSON, Liquid programs, keywords, file names.
NOT_TEXT = re.compile(r'\w+://\S+$|/\S*$|[\[{]\s*["{\]}]|(?:true|false|Default Title)$|\S+\.(?:png|jpe?g|svg|webp)$')
LIQUID_TAG = "{%"


def read(data: bytes, options: Options) -> Store:
    return Divided(ShopStore(data, options, HEADERS, _fields))


def _fields(rows: Sequence[Row], options: Options) -> Iterator[Field]:
    targets = {_locale(target): target for target in options.targets}
    locales = {_locale(row["Locale"]): row["Locale"].strip() for row in rows}
    if rows and (absent := targets.keys() - locales.keys()):
        raise UserError(
            f"{options.name} has no rows for the locale {targets[min(absent)]}, only for "
            f"{', '.join(locales.values())}. Give one of those to --to, or export the language from Shopify."
        )
    for row in rows:
        text, target = cell_text(row, SOURCE), targets.get(_locale(row["Locale"]))
        if target and _is_text(text.strip(), row):
            segment = Segment("", text, row.place, None, bool(MARKUP.search(text)), row["Field"] or SOURCE, target)
            name = "/".join((row["Type"], row["Identification"].lstrip("'"), row["Field"], target, row["Market"]))
            yield Field(name, row, TRANSLATION, [row[TRANSLATION] if row[TRANSLATION].strip() else segment])


def _is_text(text: str, row: Row) -> bool:
    is_default_option = text == "Title" and row["Type"].upper() == "PRODUCT_OPTION"
    is_handle = row["Field"].strip() == "handle"
    return not (is_default_option or is_handle or is_size(text) or NOT_TEXT.match(text) or LIQUID_TAG in text)


def _locale(code: str) -> str:
    return code.strip().lower().replace("_", "-")
