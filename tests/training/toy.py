"""A task that only the picture can solve: the sentence hides a colour that its translation names."""

import csv
import itertools
import random

import numpy as np

from sightword.data.corpora import read_split
from sightword.training.questions.pairs import QuestionPair, write_pairs

COLOURS = ["rot", "blau", "gelb", "grün"]
THINGS = {"car": "Auto", "house": "Haus", "boat": "Boot", "shirt": "Hemd"}
PLACES = {"here": "hier", "there": "dort", "outside": "draußen"}
TINY = [
    *("model.width=32", "model.feed_forward=64", "model.heads=2", "model.encoder_layers=1", "model.decoder_layers=1"),
    *("model.subwords=420", "training.batch_tokens=320", "training.precision=fp32", "training.save_int8=false"),
    *("training.dropout=0.1", "training.average=3", "loss.consistency_start=1", "data.validation_lines=20"),
]


def write_toy_data(folder, lines=240):
    """Tables, features of pictures that are noise around their colour, and questions. Returns the settings."""
    folder.mkdir()
    chance, noise = random.Random(0), np.random.default_rng(0)
    looks = noise.normal(size=(len(COLOURS), 4, 16))
    names, features = [], []
    for split, count in {"train": lines, "val": 20, "test": 100}.items():
        with (folder / f"{split}.csv").open("w", newline="", encoding="utf-8") as file:
            table = csv.writer(file)
            table.writerow(["text", "image", "reference"])
            for number, colour in zip(range(count), itertools.cycle(range(len(COLOURS)))):
                thing, place = chance.choice(list(THINGS)), chance.choice(list(PLACES))
                names.append(f"{split}{number}.jpg")
                features.append(looks[colour] + 0.3 * noise.normal(size=(4, 16)))
                shown = "" if split == "train" and number % 5 == 4 else names[-1]
                reference = f"Das {THINGS[thing]} {PLACES[place]} ist {COLOURS[colour]}."
                table.writerow([f"The {thing} {place} is painted.", shown, reference])
    np.save(folder / "features.npy", np.array(features, np.float32))
    (folder / "names.txt").write_text("\n".join(names))
    examples = read_split(folder, "train", "en", "de", need_pictures=False)
    pairs = [
        QuestionPair("state", "How is it?", "painted", "rules", "Wie ist es?", line.reference.split()[-1][:-1], "rules")
        for line in examples
    ]
    write_pairs(folder / "questions.jsonl", pairs, examples, "en", "de")
    files = {
        "picture.features": "features.npy",
        "picture.feature_names": "names.txt",
        "data.questions": "questions.jsonl",
    }
    return [*TINY, *(f"{key}={folder / name}" for key, name in files.items())]


def train_arguments(recipe, data, out, settings):
    options = [part for setting in settings for part in ("--set", setting)]
    return ["train", recipe, "--data", str(data), "--to", "de", "--out", str(out), "--device", "cpu", *options]
