import json

import pytest

from sightword.engines import native
from tests.tiny import picture, save_tiny_model

SHORT, LONG = "Ein Hund.", "Ein kleiner Hund läuft über die grüne Wiese, und zwei Katzen schlafen am Fenster."


@pytest.fixture
def run(tmp_path, sightword, monkeypatch):
    """The long sentence has the likelier tokens, and the short one the higher sum."""

    def score(model, sources, targets, features):
        return [len(target) * (-1.0 if model.vocabulary.decode(target[:-1]) == LONG else -1.5) for target in targets]

    monkeypatch.setattr(native, "score_translations", score)
    (tmp_path / "images").mkdir()
    (tmp_path / "images/dog.png").write_bytes(picture())
    files = {
        "src.en": ["A dog."] * 4,
        "correct.de": [LONG, LONG, SHORT, SHORT],
        "incorrect.de": [SHORT, SHORT, LONG, SHORT],
        "img.order": ["dog.png"] * 4,
    }
    model = save_tiny_model(tmp_path / "model")

    def contrastive(*arguments, **changed):
        for name, lines in (files | {key.replace("_", "."): value for key, value in changed.items()}).items():
            (tmp_path / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return sightword("contrastive", tmp_path, "--image-dir", tmp_path / "images", "--model", model, *arguments)

    return contrastive


def test_the_lower_perplexity_wins_and_a_tie_is_not_right(run):
    assert json.loads(run("--to", "de", "--json").out) == {"accuracy": 0.5, "right": 2, "ties": 1, "rows": 4}


def test_blank_lines_at_the_end_change_nothing(run):
    assert run("--to", "de", src_en=["A dog."] * 4 + [""], img_order=["dog.png"] * 4 + ["", ""]).out.startswith(
        "Accuracy 50.0%"
    )


@pytest.mark.parametrize(
    ("target", "changed", "cause"),
    [
        ("fr", {}, "correct.fr"),
        ("de", {"correct_de": [SHORT]}, "correct.de has 1"),
        ("de", {"img_order": ["dog.png"] * 3 + ["cat.png"]}, "line 4"),
    ],
)
def test_mistakes_are_named(run, target, changed, cause):
    result = run("--to", target, **changed)
    assert result.code == 2 and cause in result.err
