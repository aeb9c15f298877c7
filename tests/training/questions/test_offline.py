import json

import pytest

from sightword.data.corpora import Example
from sightword.errors import DownloadError
from sightword.training.questions import offline
from sightword.training.questions.offline import make_pairs, make_questions
from sightword.training.questions.pairs import GAP, read_pairs
from tests.training.questions.toy_corpus import ALL, EXAMPLES, in_german, write_corpus

pytestmark = pytest.mark.usefixtures("empty_cache")
BACKWARDS = [Example(example.reference, example.text) for example in EXAMPLES]


def test_answers_are_translations_of_each_other_and_of_several_kinds():
    made = make_questions(EXAMPLES, "en", "de", ALL, cloze=True)
    assert all(made.pairs)
    right = [in_german(pair.source_answer) == pair.target_answer for pair in made.pairs]
    assert sum(right) >= 0.8 * len(right)
    assert all(in_german(pair.source_answer) in pair.target_answer for pair in made.pairs)
    assert {pair.kind for pair in made.pairs} >= {"action", "place", "phrase", "person", "time"}
    for pair, example in zip(made.pairs, EXAMPLES, strict=True):
        assert pair.target_form == "cloze"
        assert pair.target_question.replace(GAP, pair.target_answer) == example.reference


def test_into_english_the_english_side_gets_the_wh_question():
    forwards = make_questions(EXAMPLES, "en", "de", ALL, cloze=True).pairs
    backwards = make_questions(BACKWARDS, "de", "en", ALL, cloze=True).pairs
    assert [(pair.target_question, pair.source_answer) for pair in backwards] == [
        (pair.source_question, pair.target_answer) for pair in forwards
    ]


@pytest.mark.parametrize("source", ["de", "tr"])
def test_with_no_english_side_both_questions_are_clozes(source):
    pairs = [pair for pair in make_pairs(BACKWARDS, source, "fr", wanted=ALL) if pair]
    assert len(pairs) > 0.9 * len(ALL)
    assert {(pair.source_form, pair.target_form) for pair in pairs} == {("cloze", "cloze")}


def pairs_when_every_translation_is(question, monkeypatch):
    monkeypatch.setattr(offline, "_translate", lambda questions, *_: dict.fromkeys(questions, question))
    pairs = make_questions(EXAMPLES, "en", "de", ALL).pairs
    assert all(pairs)
    return [pair for pair in pairs if pair.target_form == "translated"]


def test_a_translation_that_gives_the_answer_away_is_not_used(monkeypatch):
    pairs = pairs_when_every_translation_is("Wer hält, wirft, bemalt oder schläft nachts?", monkeypatch)
    assert pairs and "nachts" not in {pair.target_answer for pair in pairs}


def test_a_translation_with_the_wrong_verb_is_not_used(monkeypatch):
    questions = " ".join(pair.source_question for pair in pairs_when_every_translation_is("Wer wirft?", monkeypatch))
    assert "throw" in questions and "doing" in questions
    assert "hold" not in questions and "paint" not in questions


def test_a_failed_download_stops_the_command_and_names_the_other_method(sightword, monkeypatch, tmp_path):
    def unreachable(*_):
        raise DownloadError("No network.")

    monkeypatch.setattr("sightword.model.loading.load_model", unreachable)
    output = tmp_path / "questions.jsonl"
    result = sightword("questions", "--data", write_corpus(tmp_path), "--to", "de", "--all-lines", "--output", output)
    assert result.code == 2 and "No network." in result.err and "--cloze" in result.err
    assert not output.exists()
    with pytest.raises(DownloadError):
        make_pairs(EXAMPLES, "en", "fr", wanted=ALL)


def test_damaged_cached_pairs_are_made_again(empty_cache):
    first = make_pairs(EXAMPLES, "en", "de", wanted=ALL, cloze=True)
    (cached,) = empty_cache.glob("questions/*")
    cached.write_bytes(cached.read_bytes().replace(b"What", b"Wait"))
    assert make_pairs(EXAMPLES, "en", "de", wanted=ALL, cloze=True) == first


def test_cached_pairs_equal_fresh_ones(monkeypatch):
    wanted = [line % 2 == 0 for line in range(len(ALL))]
    first = make_pairs(EXAMPLES, "en", "de", wanted=wanted, cloze=True)
    assert [bool(pair) for pair in first] == wanted
    monkeypatch.delattr(offline, "select_spans")
    assert make_pairs(EXAMPLES, "en", "de", wanted=wanted, cloze=True) == first


def test_word_level_source_questions():
    pairs = make_pairs(EXAMPLES, "en", "de", wanted=ALL, word_level=True, source_only=True)
    assert {(len(pair.source_answer.split()), pair.target_answer) for pair in pairs} == {(1, None)}


def test_lines_with_no_question_are_counted():
    odd = [Example("A man runs.", ""), Example("word " * 200, "Wort"), Example("Oh!", "Oh!")]
    made = make_questions(EXAMPLES + odd, "en", "de", [*ALL, True, True, True], cloze=True)
    assert made.pairs[-3:] == [None] * 3
    assert sorted(made.dropped.values()) == [1, 2]


@pytest.mark.pretrained
def test_t5_translates_the_questions():
    wanted = [line < 6 for line in range(len(ALL))]
    pairs = make_questions(EXAMPLES, "en", "de", wanted, model="google-t5/t5-small").pairs[:6]
    assert {pair.target_question[0] for pair in pairs if pair.target_form == "translated"} == {"W"}


def test_the_command_writes_pairs_that_load_again(sightword, tmp_path):
    arguments = ("questions", "--data", write_corpus(tmp_path), "--to", "de", "--all-lines", "--cloze", "--json")
    for _ in range(2):
        result = sightword(*arguments, "--output", tmp_path / "questions.jsonl")
        assert json.loads(result.out)["pairs"] == len(EXAMPLES)
    expected = make_questions(EXAMPLES, "en", "de", ALL, cloze=True).pairs
    assert read_pairs(tmp_path / "questions.jsonl", EXAMPLES[::-1], "en", "de") == expected[::-1]

    corpus = (tmp_path / "train.tsv").read_bytes()
    assert sightword(*arguments, "--output", tmp_path / "train.tsv").code == 2
    assert (tmp_path / "train.tsv").read_bytes() == corpus
