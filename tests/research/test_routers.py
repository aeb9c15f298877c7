import json

import numpy as np
import pytest

from sightword.metrics.right_word import is_right
from sightword.research.routers import Trial, compare_routers
from sightword.research.systems import System
from tests.tiny import colour_features, picture, save_tiny_model


@pytest.mark.parametrize(
    ("translation", "wrong", "expected"),
    [
        ("Mit zwei SCHLÄGERN.", "Fledermaus", True),
        ("Ein Schläger.", "", True),
        ("Ein Schläger und eine Fledermaus.", "Fledermaus", False),
        ("Ein Tennis-Schläger.", "Fledermaus", False),
        ("Ein Schlager.", "Fledermaus", False),
    ],
)
def test_right_word(translation, wrong, expected):
    assert is_right(translation, {"right": "Keule|Schläger", "wrong": wrong}) == expected


def test_thresholds_from_captions_hold_for_the_sense_lines():
    def trial(semd):
        signals = {"lexicon": np.array([1, 0, 0, 0]), "semd": np.array(semd), "uncertainty": np.zeros(4)}
        return Trial(signals, np.array([True, True, False, False]), lambda routed: routed.sum())

    rows = {row["router"]: row for row in compare_routers(trial([1, 2, 3, 4]), trial([9, 9, 9, 0]))}
    assert rows["never"]["captions"] == {"quality": 0, "encoded": 0}
    assert rows["always"]["captions"] == {"quality": 4, "encoded": 0.5}
    assert rows["lexicon"]["captions"] == {"quality": 1, "encoded": 0.25}
    assert rows["semd > 2.500 (top 50%)"]["captions"] == {"quality": 2, "encoded": 0}
    assert rows["semd > 2.500 (top 50%)"]["senses"] == {"quality": 3, "encoded": 0.5}


def test_the_command_counts_the_pictures_of_a_fusion_model(sightword, tmp_path, monkeypatch):
    monkeypatch.setattr(System, "features", lambda self, pictures: colour_features(pictures))
    (tmp_path / "a.png").write_bytes(picture())
    table = "text,image,reference,right,wrong\nThis is a bat.,a.png,Schläger,Schläger,\nHe sleeps.,a.png,Er,Er,\n"
    (tmp_path / "val.csv").write_text(table, encoding="utf-8")
    options = ["--model", save_tiny_model(tmp_path / "model", fusion=True), "--senses", tmp_path / "val.csv"]
    run = sightword("semd", "routers", "--data", tmp_path, "--to", "de", "--beam", 1, "--json", *options)
    never, always, lexicon, *_ = map(json.loads, run.out.splitlines())
    assert [row["senses"]["encoded"] for row in (never, always, lexicon)] == [0, 1, 0.5]
