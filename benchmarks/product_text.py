"""How the default model does on the text that shops and captions bring.

    python -m benchmarks.product_text FOLDER [SET ...] [--show]

FOLDER holds `data/` and `cases/`; docs/quality.md describes each set and where it is from.
"""

import argparse
import csv
import gzip
import json
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from sacrebleu import corpus_chrf

from sightword import Translator
from sightword.metrics.right_word import is_right
from sightword.results import Translation

Row = dict[str, str]
Judged = list[tuple[Translation, bool]]
# A figure's name and value, and each source with its result and, where there is one, its verdict.
Figure = tuple[str, float, list[tuple[str, Translation, bool | None]]]


def title_results(translator: Translator, folder: Path) -> Judged:
    return _judged(translator, _rows(folder / "data/products/titles.tsv"), folder / "data/products")


def case_results(translators: Mapping[str, Translator], folder: Path) -> Judged:
    return [pair for translator in translators.values() for pair in _judged_cases(translator, folder)]


def titles(translator: Translator, folder: Path) -> Iterator[Figure]:
    rows, judged = _rows(folder / "data/products/titles.tsv"), title_results(translator, folder)
    yield _share("titles, right product", [row["text"] for row in rows], judged)
    yield "titles, chrF", _chrf([result for result, _ in judged], [row[translator.target] for row in rows]), []
    blind = _judged(translator, rows, None)
    yield *_share("titles without their photos, right product", [row["text"] for row in rows], blind)[:2], []


def shop_titles(translator: Translator, folder: Path) -> Iterator[Figure]:
    if (path := folder / f"data/products/shop-titles-{translator.target}.tsv").exists():
        yield _scored("shop titles", translator, [(row["text"], row["reference"]) for row in _rows(path)])


def descriptions(translator: Translator, folder: Path) -> Iterator[Figure]:
    rows = _rows(folder / f"data/products/descriptions-{translator.target}.tsv")
    yield _scored("descriptions", translator, [(row["text"], row["reference"]) for row in rows])


def cases(translator: Translator, folder: Path) -> Iterator[Figure]:
    texts = [case["text"] for case in _cases(folder, translator.target)]
    yield _share(f"text kinds, {len(texts)} cases", texts, _judged_cases(translator, folder))


def gender(translator: Translator, folder: Path) -> Iterator[Figure]:
    rows = _rows(folder / "data/word-senses/gender.tsv")
    yield _share("gender", [row["text"] for row in rows], _judged(translator, rows, folder / "data/multi30k/images"))


def senses(translator: Translator, folder: Path) -> Iterator[Figure]:
    rows: list[Any] = _rows(folder / f"data/word-senses/en-{translator.target}.tsv")
    texts = [row["text"] for row in rows]
    results = translator.translate_batch(texts, [folder / "data/word-senses" / row["image"] for row in rows])
    yield _share("word senses", texts, [(r, is_right(r.text, row)) for r, row in zip(results, rows, strict=True)])


def news(translator: Translator, folder: Path) -> Iterator[Figure]:
    sides = ((folder / f"data/news/news.{code}").read_text("utf-8").splitlines() for code in ("en", translator.target))
    yield _scored("news", translator, list(zip(*sides, strict=True)))


def captions(translator: Translator, folder: Path) -> Iterator[Figure]:
    paths = (folder / f"data/multi30k/data/task1/raw/val.{code}.gz" for code in ("en", translator.target))
    sides = (gzip.decompress(path.read_bytes()).decode().splitlines() for path in paths)
    yield _scored("Multi30k validation", translator, list(zip(*sides, strict=True)))


SETS: dict[str, Callable[[Translator, Path], Iterator[Figure]]] = {
    each.__name__: each for each in (titles, shop_titles, descriptions, cases, gender, senses, news, captions)
}


def _rows(path: Path) -> list[Row]:
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


def _cases(folder: Path, target: str) -> list[dict[str, Any]]:
    every = map(json.loads, (folder / "cases/text-kinds.jsonl").read_bytes().splitlines())
    return [case for case in every if case["to"] == target]


def _judged(translator: Translator, rows: list[Row], photos: Path | None) -> Judged:
    results = translator.translate_batch(
        [row["text"] for row in rows], photos and [photos / r["picture"] for r in rows]
    )
    has, lacks = (f"{translator.target}_{key}" for key in ("has", "lacks"))
    return [
        (result, _matches(result.text, [row[has]], [row[lacks]] if row.get(lacks) else []))
        for result, row in zip(results, rows, strict=True)
    ]


def _judged_cases(translator: Translator, folder: Path) -> Judged:
    own = _cases(folder, translator.target)
    results = translator.translate_batch([case["text"] for case in own])
    return [(result, _passes(result.text, case)) for result, case in zip(results, own, strict=True)]


def _passes(text: str, case: dict[str, Any]) -> bool:
    keeps = all(text.count(span) == case["text"].count(span) for span in case["keep"])
    fits = len(text.split()) <= case.get("max_words", len(text)) and (text.isupper() or not case.get("upper"))
    return keeps and fits and _matches(text, case["has"], [*case["lacks"], "<unk>|⁇|extra_id"])


def _matches(text: str, has: list[str], lacks: list[str]) -> bool:
    return all(re.search(each, text, re.I) for each in has) and not any(re.search(each, text, re.I) for each in lacks)


def _share(name: str, texts: list[str], judged: Judged) -> Figure:
    share = 100 * sum(right for _, right in judged) / len(judged)
    return f"{name}, %", share, [(text, *pair) for text, pair in zip(texts, judged, strict=True)]


def _scored(name: str, translator: Translator, pairs: list[tuple[str, str]]) -> Figure:
    results = translator.translate_batch([text for text, _ in pairs])
    score = _chrf(results, [reference for _, reference in pairs])
    return f"{name}, chrF", score, [(text, result, None) for (text, _), result in zip(pairs, results, strict=True)]


def _chrf(results: list[Translation], references: list[str]) -> float:
    return corpus_chrf([result.text for result in results], [references]).score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"any of {', '.join(SETS)}; all by default")
    parser.add_argument("--to", action="append", help="de and fr by default")
    parser.add_argument("--model")
    parser.add_argument("--show", action="store_true", help="print the translations")
    options = parser.parse_args()
    for target in options.to or ("de", "fr"):
        translator = Translator(target, model=options.model)
        for name, value, lines in (f for each in options.sets or SETS for f in SETS[each](translator, options.folder)):
            for text, result, right in lines if options.show else ():
                print(
                    {True: "right", False: "WRONG", None: ""}[right],
                    repr(text),
                    repr(result.text),
                    *result.review,
                    sep="\t",
                )
            print(f"{target}: {name}: {value:.1f}", flush=True)


if __name__ == "__main__":
    main()
