import json

import pytest

from sightword.data.corpora import Example
from sightword.errors import UserError
from sightword.training.questions.pairs import (
    QuestionPair,
    find_span,
    gives_away,
    read_multi30k_vqa,
    read_pairs,
    write_pairs,
)

EXAMPLE = Example("A cat sleeps on the carpet.", "Eine Katze schläft auf dem Teppich.")
PAIR = QuestionPair("place", "Where is the cat?", "on the carpet", "rules", "Wo?", "auf dem Teppich", "llm")


@pytest.mark.parametrize(
    ("answer", "span"),
    [("On the carpet.", "on the carpet"), ("a cat", "A cat"), ("car", None), ("cat on", None), ("?", None)],
)
def test_an_answer_is_a_run_of_whole_words(answer, span):
    assert find_span(answer, EXAMPLE.text) == span


@pytest.mark.parametrize(
    ("question", "expected"),
    [("What is on the red carpet?", True), ("Which carpet?", True), ("What is the cat on?", False)],
)
def test_giving_away(question, expected):
    assert gives_away(question, "on the carpet") == expected


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "format version 2"),
        ({"languages": "en-fr"}, "for en-fr"),
        ({"source_answer": 3}, "line 1"),
        ({"text": "Another corpus."}, "no question about any"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(tmp_path, change, message):
    path = tmp_path / "pairs.jsonl"
    write_pairs(path, [PAIR], [EXAMPLE], "en", "de")
    assert read_pairs(path, [EXAMPLE], "en", "de") == [PAIR]
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(UserError, match=message):
        read_pairs(path, [EXAMPLE], "en", "de")


def test_multi30k_vqa(tmp_path):
    (tmp_path / "train.type").write_text("Noun\nNoun\nNoun\n")
    (tmp_path / "train.query").write_text("What is the cat on?\nWhat sleeps?\nWhich cat?\n")
    (tmp_path / "train.ans").write_text("Carpet.\nDog.\nCat.\n")
    loaded = read_multi30k_vqa(tmp_path, [EXAMPLE] * 3, "en")
    assert loaded.pairs == [QuestionPair("noun", "What is the cat on?", "carpet", "multi30k-vqa"), None, None]
    assert list(loaded.dropped.values()) == [1, 1]
    with pytest.raises(UserError, match="3 lines, but the training set has 2"):
        read_pairs(tmp_path, [EXAMPLE] * 2, "en", "de")
