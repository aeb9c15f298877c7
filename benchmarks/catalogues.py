"""Made-up catalogues of any size, from the titles and descriptions in corpus/, in each kind of file."""

import csv
import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from html import escape
from itertools import cycle
from pathlib import Path
from random import Random

from PIL import Image

from benchmarks.harness import ROOT
from sightword.data.tables import read_table

STAND_IN = "benchmarks.workers.stand_in"
COLOURS = ("Black", "White", "Navy", "Olive")
PHOTO_SIZE = (1632, 1224)


@cache
def corpus_pairs(kind: str) -> list[tuple[str, str]]:
    """English and German, shuffled."""
    rows = (row for path in sorted((ROOT / "corpus").glob("*.tsv")) for row in read_table(path, ["kind", "en", "de"]))
    pairs = list({row["en"]: row["de"] for row in rows if row["kind"] == kind}.items())
    Random(0).shuffle(pairs)
    return pairs


def title_pairs(count: int) -> list[tuple[str, str]]:
    """All distinct: once the corpus's titles are used up, they come again with a model number."""
    pairs = corpus_pairs("title")
    rounds = (divmod(number, len(pairs)) for number in range(count))
    return [(pairs[at][0] + f", M{turn}" * bool(turn), pairs[at][1] + f", M{turn}" * bool(turn)) for turn, at in rounds]


def titles(count: int) -> list[str]:
    return [title for title, _ in title_pairs(count)]


def with_changes(texts: Sequence[str]) -> list[str]:
    """Every hundredth is another, so that the changes are spread over the whole file."""
    return [text if number % 100 != 50 else f"New {text}" for number, text in enumerate(texts)]


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def write_table(path: Path, texts: Sequence[str]) -> None:
    write_csv(path, ["sku", "text", "price"], ([f"SKU-{n}", text, 9.9] for n, text in enumerate(texts)))


def write_workbook(path: Path, texts: Sequence[str]) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["sku", "text", "price", "stock", "colour"])
    for number, text in enumerate(texts):
        sheet.append([f"SKU-{number}", text, 9.9, number % 50, COLOURS[number % 4]])
    book.save(path)


def write_shopify(path: Path, texts: Sequence[str]) -> None:
    """As many rows as texts: a product has four variants, and its description is made of their titles."""
    header = ["Handle", "Title", "Body (HTML)", "Vendor", "Option1 Name", "Option1 Value", "Variant SKU", "Price"]
    rows = []
    for number, text in enumerate(texts):
        product, variant = divmod(number, len(COLOURS))
        body = "".join(f"<p>{escape(each)}</p>" for each in texts[number + 1 : number + len(COLOURS)])
        own = ["", "", "", ""] if variant else [text, body, "Example Goods", "Color"]
        rows.append([f"product-{product}", *own, COLOURS[variant], f"SKU-{number}", 9.9])
    write_csv(path, header, rows)


def write_xliff(path: Path, texts: Sequence[str]) -> None:
    units = (f'<trans-unit id="u{n}"><source>{escape(text)}</source></trans-unit>\n' for n, text in enumerate(texts))
    head = '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file source-language="en"><body>\n'
    path.write_text(f"{head}{''.join(units)}</body></file></xliff>\n", "utf-8")


def write_po(path: Path, texts: Sequence[str]) -> None:
    entries = (f'\nmsgid {json.dumps(text, ensure_ascii=False)}\nmsgstr ""\n' for text in texts)
    path.write_text(f'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n{"".join(entries)}', "utf-8")


def write_json(path: Path, texts: Sequence[str]) -> None:
    path.write_text(json.dumps({f"title_{n}": text for n, text in enumerate(texts)}, indent=2), "utf-8")


def write_page(path: Path, texts: Sequence[str]) -> None:
    items = (f'<li><a href="/products/{n}">{escape(text)}</a></li>\n' for n, text in enumerate(texts))
    path.write_text(f'<!doctype html>\n<html lang="en"><body><ul>\n{"".join(items)}</ul></body></html>\n', "utf-8")


WRITERS: dict[str, Callable[[Path, Sequence[str]], None]] = {
    "table.csv": write_table,
    "workbook.xlsx": write_workbook,
    "shopify.csv": write_shopify,
    "strings.xlf": write_xliff,
    "strings.po": write_po,
    "strings.json": write_json,
    "page.html": write_page,
}


def write_photos(folder: Path, originals: Sequence[Path], count: int) -> list[Path]:
    """Distinct JPEGs of two megapixels. An enlarged photo is too smooth, so grain gives it a real one's size."""
    grain = Image.merge("RGB", [Image.effect_noise(PHOTO_SIZE, 24)] * 3)
    paths = [folder / f"{number}.jpg" for number in range(count)]
    for number, (path, original) in enumerate(zip(paths, cycle(originals))):
        photo = Image.open(original).convert("RGB").resize(PHOTO_SIZE, Image.Resampling.BILINEAR)
        Image.blend(photo, grain, 0.2).save(path, quality=90, comment=str(number))
    return paths
