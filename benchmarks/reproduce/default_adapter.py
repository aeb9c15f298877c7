"""Rebuild `products-en`, the default adapter: python -m benchmarks.reproduce.default_adapter OANC WORK"""

import argparse
import json
import logging
import random
import shutil
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks.reproduce.replay import replayed_pairs
from sightword.data.corpora import Example
from sightword.model.pairs import PRODUCTS, PRODUCTS_TARGETS
from sightword.model.saving import HEADER, WEIGHTS
from sightword.model.shipped import SHIPPED
from sightword.runtime.devices import choose_device
from sightword.runtime.progress import log
from sightword.runtime.tuning import reuse_freed_memory
from sightword.training.corpus import Corpus
from sightword.training.loop import train
from sightword.training.recipe import load_recipe

PAIRS = Path(__file__).parents[2] / "corpus"
ONE_HELD_OUT_IN = 40
# The signal for du and tu must do no harm where the reader is not addressed.
INFORMAL_FOR_NOTHING = 0.05


def written_rows(held_out: bool) -> Iterator[dict[str, str]]:
    """The files are not quoted, since their texts hold quotation marks."""
    for path in sorted(PAIRS.glob("*.tsv")):
        header, *lines = path.read_text("utf-8").splitlines()
        for row in (dict(zip(header.split("\t"), line.split("\t"), strict=False)) for line in lines):
            if (zlib.crc32(row["en"].encode()) % ONE_HELD_OUT_IN == 0) == held_out:
                yield row


def written_examples(held_out: bool) -> Iterator[Example]:
    chance = random.Random(0)
    for row in written_rows(held_out):
        for language in PRODUCTS_TARGETS:
            example = Example(row["en"], row[language], language=language)
            informal = row.get(f"{language}_informal")
            if informal and informal != example.reference:
                yield from (example, replace(example, reference=informal, informal=True))
            else:
                is_impersonal = informal or row["kind"] in ("title", "bullet", "alt")
                yield replace(example, informal=bool(is_impersonal) and chance.random() < INFORMAL_FOR_NOTHING)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("oanc", type=Path, help="a tar archive of the Open American National Corpus")
    parser.add_argument("work", type=Path, help="a folder for the run; the same command resumes it")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change a recipe setting")
    parser.add_argument("--device", default="auto")
    options = parser.parse_args()
    reuse_freed_memory()
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)
    options.work.mkdir(parents=True, exist_ok=True)

    lines = list(written_examples(held_out=False))
    for language in PRODUCTS_TARGETS:
        lines += [Example(*pair, language=language) for pair in replayed_pairs(options.oanc, language, options.work)]
    random.Random(0).shuffle(lines)
    recipe = load_recipe(str(SHIPPED / PRODUCTS / "recipe.toml"), options.set)
    validation = list(written_examples(held_out=True))
    validation = random.Random(0).sample(validation, min(len(validation), recipe.data.validation_lines))
    corpus = Corpus("en", PRODUCTS_TARGETS[0], lines[: recipe.data.training_lines or None], validation, [])
    run, model = options.work / "run", options.work / PRODUCTS
    train(recipe, corpus, run, choose_device(options.device))

    model.mkdir(exist_ok=True)
    shutil.copyfile(run / WEIGHTS, model / WEIGHTS)
    header = json.loads((run / HEADER).read_bytes()) | {"target": "+".join(PRODUCTS_TARGETS)}
    (model / HEADER).write_text(json.dumps(header, indent=2) + "\n", "utf-8")
    print(f"The adapter is in {model}.")


if __name__ == "__main__":
    main()
