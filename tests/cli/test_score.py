import json

import pytest

from tests.tiny import save_tiny_model


@pytest.fixture
def score(sightword, tmp_path):
    model = save_tiny_model(tmp_path / "model")
    return lambda *arguments: sightword("score", *arguments, "--to", "de", "--model", model)


def test_arguments_a_table_and_lines_give_the_same_scores(score, tmp_path):
    (tmp_path / "table.csv").write_text("Text;Translation\na dog;ein Hund\na dog;zwei Katzen\n")
    (tmp_path / "texts").write_text("a dog\na dog\n")
    (tmp_path / "hyp").write_text("ein Hund\nzwei Katzen\n")
    printed = score("a dog", "ein Hund", "zwei Katzen").out
    assert score("--input", tmp_path / "table.csv").out == printed
    assert score("--input", tmp_path / "texts", "--hyp", tmp_path / "hyp").out == printed
    first = json.loads(score("a dog", "ein Hund", "--json").out)
    assert first["score"] == first["log_probability"] == pytest.approx(float(printed.split()[0]), abs=1e-3)
    assert first["score"] < 0


def test_mistakes_are_named(score, tmp_path):
    (tmp_path / "table.csv").write_text("text,translation,image\na dog,ein Hund,\na cat,eine Katze,gone.png\n")
    (tmp_path / "one").write_text("ein Hund\n")
    for arguments, message in [
        (["a dog"], "Give TEXT"),
        (["--input", tmp_path / "table.csv"], "row 3: The picture"),
        (["--input", tmp_path / "table.csv", "--hyp", tmp_path / "one"], "has 3"),
    ]:
        result = score(*arguments)
        assert result.code == 2 and message in result.err
