import json
import subprocess
import sys

import pytest

from sightword.jobs.settings import Settings
from tests.echo import Echo
from tests.tiny import picture, save_tiny_model


@pytest.fixture
def red(tmp_path, monkeypatch):
    monkeypatch.setattr(Settings, "load", lambda settings, target: Echo(target))
    (tmp_path / "red.png").write_bytes(picture("red"))
    return tmp_path / "red.png"


def test_a_sentence_gets_a_line_for_each_language(sightword, red):
    assert sightword("translate", "A bat.", "--image", red, "--to", "de,fr").out == "A bat. [de red]\nA bat. [fr red]\n"


def test_regional_codes_get_their_usual_spelling(sightword, red):
    run = sightword("translate", "A", "--to", "DE,de-ch", "--to", "pt_BR,zh-hant,de")
    assert run.out == "A [de]\nA [de-CH]\nA [pt-BR]\nA [zh-Hant]\n"


def test_a_sentence_written_to_a_spreadsheet_is_no_formula(sightword, red, tmp_path):
    sightword("translate", "=1,=2", "--to", "de", "--output", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == '"\'=1,=2 [de]"\n'
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.csv", "red.png"]


def test_json_and_explain_show_the_choices(sightword, red):
    result = json.loads(sightword("translate", "A bat.", "--image", red, "--to", "de", "--json").out)
    assert list(result) == ["translation", "used_image", "choices", "review", "doubt"]
    assert list(result["choices"][0]) == ["word", "chosen", "candidates", "changed", "cause"]
    assert sightword("translate", "A bat.", "--image", red, "--to", "de", "--explain").out.splitlines()[1:] == [
        "  bat → red (the picture changed it)",
        "       0.90  red  (<i>seen</i>)",
        "       0.10  grey  (unseen)",
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give either"),
        (["a", "--input", "in.txt"], "Give either"),
        (["a", "--image", "gone.png"], "gone.png cannot be read"),
        (["a", "--image", "https://shop.example/a.png"], "web address"),
        (["--input", "gone.txt"], "Cannot read gone.txt"),
        (["a", "--output", "gone/out.txt"], "there is no folder"),
    ],
)
def test_mistakes_exit_2_with_one_message(sightword, red, arguments, message):
    run = sightword("translate", "--to", "de", *arguments)
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1)
    assert message in run.err


def test_a_real_model_answers_standard_input_line_by_line(sightword, tmp_path):
    options = ["--to", "de", "--model", str(save_tiny_model(tmp_path / "model")), "--beam", "1"]
    expected = sightword("translate", "A dog runs.", *options).out
    command = [sys.executable, "-m", "sightword", "translate", "--input", "-", *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        print("A dog runs.", file=process.stdin, flush=True)
        assert process.stdout.readline() == expected
    assert process.returncode == 0


def test_word_choice_can_be_switched_off(sightword, tmp_path):
    (tmp_path / "red.png").write_bytes(picture("red"))
    options = ["--to", "de", "--model", save_tiny_model(tmp_path / "model"), "--no-word-choice", "--json"]
    run = sightword("translate", "A bat.", "--image", tmp_path / "red.png", *options)
    assert not json.loads(run.out)["used_image"]
    assert "word choice is off" in run.err


def test_a_memory_table_is_not_applied_to_several_languages(sightword, tmp_path):
    (tmp_path / "memory.csv").write_text("source,target\nA dog.,Ein Hund.\n")
    result = sightword("translate", "A dog.", "--to", "de,fr", "--memory", tmp_path / "memory.csv")
    assert result.code == 2 and "one pair of languages" in result.err
