"""Train what is not yet trained, then print the tables of docs/results.md. The same command again resumes."""

import argparse
import json
import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.harness import print_table
from benchmarks.reproduce.runs import RUNS, TABLES, Run, Synthetic
from benchmarks.reproduce.synthetic import POOLS, as_sentence, pictures_of_descriptions, translated
from sightword.data.corpora import read_split
from sightword.data.table_output import write_table
from sightword.data.tables import read_table
from sightword.metrics.scores import Score, evaluate
from sightword.metrics.significance import p_value
from sightword.model.loading import load_model
from sightword.model.saving import HEADER
from sightword.research.probes import SWAP_PERCENTAGES, swap_curve, swap_pictures
from sightword.research.systems import System
from sightword.runtime.devices import choose_device
from sightword.runtime.progress import log
from sightword.runtime.tuning import reuse_freed_memory
from sightword.training.corpus import Corpus
from sightword.training.loop import train
from sightword.training.questions.offline import make_pairs
from sightword.training.questions.pairs import write_pairs
from sightword.training.recipe import load_recipe

SPLITS = {"val": "val", "2016": "test_2016_flickr", "2017": "test_2017_flickr", "MSCOCO": "test_2017_mscoco"}
COLUMNS = ["text", "reference", "image"]
BEAM = 5
SWAPPED = ("mmt-vqa", "no-consistency", "full")


def trained(name: str, data: Path, out: Path) -> Path:
    run, folder = RUNS[name], out / name
    if not (folder / HEADER).exists():
        settings = list(run.settings)
        if run.start:
            settings.append(f"model.start_from={trained(run.start, data, out)}")
        if run.extra:
            if not (table := out / f"{name}.extra.jsonl").exists():
                write_table(table, COLUMNS, [pair for part in run.extra for pair in synthetic_pairs(part, data, out)])
            settings.append(f"data.extra={table}")
        if run.cloze:
            settings.append(f"data.questions={cloze_questions(run, data, out / f'{name}.questions.jsonl')}")
        recipe = load_recipe(run.recipe, settings)
        train(recipe, Corpus.read(data, run.source, run.target, recipe), folder, choose_device("auto"), run.steps)
    return folder


def cloze_questions(run: Run, data: Path, path: Path) -> Path:
    lines = (read_split(data, "train", run.source, run.target), run.source, run.target)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_pairs(path, make_pairs(*lines, cloze=True), *lines)
    return path


def synthetic_pairs(part: Synthetic, data: Path, out: Path) -> list[list[str]]:
    """Kept in `out`, since a teacher takes up to half an hour and two rounds learn from it."""
    if not (table := out / f"{'-'.join(map(str, part))}.jsonl").exists():
        run = RUNS[part.teacher]
        model = load_model(trained(part.teacher, data, out), run.source, run.target, "auto")
        lines = POOLS[part.pool](data)[part.start : part.stop]
        made = [as_sentence(line) for line in translated(model, lines, part.beam)]
        english, foreign = (lines, made) if run.source == "en" else (made, lines)
        pictures = pictures_of_descriptions(data) if part.pool == "english" else {}
        write_table(table, COLUMNS, [(*pair, pictures.get(pair[0], "")) for pair in zip(english, foreign, strict=True)])
    return [[row[column] for column in COLUMNS] for row in read_table(table, COLUMNS)]


def bleu(translations: Sequence[str], references: Sequence[str], language: str) -> Score:
    return evaluate(translations, [references], language, "multi30k", ["bleu"])["bleu"]


def scores(run: Run, folder: Path, data: Path) -> dict[str, Score]:
    """BLEU on each set with the photos that there are, and on test 2016's lines with photos, with and without."""
    system, found = System(str(folder), run.source, run.target, beam=BEAM), {}
    for title, split in SPLITS.items():
        if run.target == "cs" and "2017" in split:
            continue
        examples = read_split(data, split, run.source, run.target)
        # Given pictures, a text-only model that was trained from scratch would get word choice.
        is_blind = run.recipe in ("transformer", "r-drop")
        pictures = None if is_blind else [line.image for line in examples]
        translations = system.translate([line.text for line in examples], pictures)
        found[title] = bleu(translations, [line.reference for line in examples], run.target)
        if title == "2016":
            rows = [row for row, line in enumerate(examples) if line.image]
            references = [examples[row].reference for row in rows]
            found["photo"] = bleu([translations[row] for row in rows], references, run.target)
            found["no photo"] = bleu(system.translate([examples[row].text for row in rows]), references, run.target)
    return found


def swap_row(name: str, data: Path, out: Path) -> dict[str, object]:
    """Figure 4: BLEU as more of test 2016's photos are swapped for others."""
    system, random = System(str(trained(name, data, out)), "en", "de", beam=BEAM), np.random.default_rng(0)
    lines = [line for line in read_split(data, "test", "en", "de") if line.image]
    texts, references, own = zip(*((line.text, line.reference, line.image) for line in lines), strict=True)
    right, wrong = (
        bleu(system.translate(texts, shown), references, "de") for shown in (own, swap_pictures(own, random))
    )
    curve = zip(SWAP_PERCENTAGES, swap_curve(right, wrong, random), strict=True)
    return {"run": name, **{f"{share}%": score for share, score in curve}, "p": p_value(wrong, right)}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.reproduce", description=__doc__)
    parser.add_argument("data", type=Path, help="a Multi30k checkout with images/ in it")
    parser.add_argument("out", type=Path, help="a folder for the runs")
    parser.add_argument("--table", action="append", choices=TABLES, help="repeatable; all by default")
    options = parser.parse_args()
    reuse_freed_memory()
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    for title in options.table or TABLES:
        rows, full = [], None
        for name, run in TABLES[title].items():
            folder = trained(name, options.data, options.out)
            found = scores(run, folder, options.data)
            row: dict[str, object] = {"run": name, **{split: score.value for split, score in found.items()}}
            row["p, photo"] = p_value(found["photo"], found["no photo"])
            if full:
                row["p against full"] = " / ".join(f"{p_value(found[s], full[s]):.2f}" for s in list(SPLITS)[1:])
            full = found if name == "full" else full
            row["seconds"] = json.loads((folder / "metrics.jsonl").read_text("utf-8").splitlines()[-1])["seconds"]
            rows.append(row)
        print_table(title, rows)
        if title == "ablations":
            print_table("swapped photos", [swap_row(name, options.data, options.out) for name in SWAPPED])


if __name__ == "__main__":
    main()
