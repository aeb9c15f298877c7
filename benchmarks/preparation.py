"""How `questions` and `features` grow with their input. Every run starts from an empty store."""

import json
import tempfile
from pathlib import Path

from PIL import Image

from benchmarks.harness import Bench, print_table
from sightword.data.corpora import Example, read_split

QUESTION_LINES = 2900
PHOTOS = 50
CAPTIONS_IN_A_LONG_LINE = 5


def benchmark(bench: Bench) -> None:
    examples = read_split(bench.data, "train", "en", "de")
    photos = sorted((bench.data / "images").glob("*.jpg"))
    lines, count = bench.lines or QUESTION_LINES, min(bench.lines or PHOTOS, PHOTOS)
    rows = [
        time_questions(bench, f"{lines:,} lines", examples[:lines]),
        time_questions(bench, f"{10 * lines:,} lines", examples[: 10 * lines]),
        time_questions(bench, f"{lines:,} long lines", joined(examples)[:lines]),
        time_features(bench, f"{count} photos", photos[:count]),
        time_features(bench, f"{10 * count} photos", photos[: 10 * count]),
        time_features(bench, f"{count} photos of 12 megapixels", enlarged(photos[:count], bench.scratch)),
    ]
    print_table("Questions and features, from a cold start", rows)


def joined(examples: list[Example]) -> list[Example]:
    starts = range(0, len(examples), CAPTIONS_IN_A_LONG_LINE)
    groups = [examples[start : start + CAPTIONS_IN_A_LONG_LINE] for start in starts]
    return [Example(" ".join(e.text for e in group), " ".join(e.reference for e in group)) for group in groups]


def enlarged(photos: list[Path], folder: Path) -> list[Path]:
    for photo in photos:
        Image.open(photo).resize((4000, 3000)).save(folder / photo.name, quality=90)
    return [folder / photo.name for photo in photos]


def time_questions(bench: Bench, size: str, examples: list[Example]) -> dict[str, object]:
    corpus = Path(tempfile.mkdtemp(dir=bench.scratch))
    table = "".join(json.dumps({"text": one.text, "reference": one.reference}) + "\n" for one in examples)
    (corpus / "train.jsonl").write_text(table, "utf-8")
    run = bench.sightword("questions", "--data", corpus, "--to", "de", "--all-lines", "--output", corpus / "q.jsonl")
    return {"command": "questions", "input": size, "seconds": run.seconds, "peak MB": run.peak_megabytes}


def time_features(bench: Bench, size: str, photos: list[Path]) -> dict[str, object]:
    run = bench.sightword("features", *photos, SIGHTWORD_CACHE=tempfile.mkdtemp(dir=bench.scratch))
    return {"command": "features", "input": size, "seconds": run.seconds, "peak MB": run.peak_megabytes}
