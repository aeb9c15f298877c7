import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.reproduce.default_adapter import written_rows
from sightword.errors import UserError
from sightword.languages.hanta import likeliest_tags, tagger
from sightword.languages.tagging import tag, usual_tag, word_spans


def nouns(text, language="en"):
    return [(word.lemma, word.plural) for word in tag(text, language) if word.tag == "NOUN"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The man’s bats aren't here.", [("man", False), ("bat", True)]),
        ("Children watch a seal.", [("child", True), ("seal", False)]),
        ("They seal the box.", [("box", False)]),
        ("A surfer in a T-shirt", [("surfer", False), ("t-shirt", False)]),
        ("A BAT IN A CAVE", [("bat", False), ("cave", False)]),
    ],
)
def test_english_nouns(text, expected):
    assert nouns(text) == expected


def test_german_lemmas():
    assert [lemma for lemma, _ in nouns("Zwei Hunde laufen über die Wiesen.", "de")] == ["Hund", "Wiese"]


def test_a_language_with_no_tagger_is_refused():
    with pytest.raises(UserError, match="'tr'"):
        tag("Bir köpek.", "tr")


def test_a_word_never_seen_has_no_usual_tag():
    assert (usual_tag("dog", "en"), usual_tag("xqzwvk", "en")) == ("NOUN", None)


def test_scripts_without_spaces_are_split_by_character():
    assert word_spans("一只狗 runs") == [(0, 1), (1, 2), (2, 3), (4, 8)]


def test_a_model_file_in_the_current_folder_is_not_opened(tmp_path, monkeypatch):
    (tmp_path / "morphmodel_en.pgz").write_text("not a model")
    monkeypatch.chdir(tmp_path)
    tagger.cache_clear()
    assert nouns("An otter swims.") == [("otter", False)]


@pytest.mark.parametrize("language", ["en", "de"])
def test_tags_are_those_of_the_library(language):
    sentences = [tuple(row[language].split()) for row in written_rows(held_out=True)][::8]
    assert [likeliest_tags(each, language) for each in sentences] == [
        tagger(language).tag_sent(each, taglevel=0) for each in sentences
    ]


@given(st.text(max_size=30) | st.text("ab n't’-.,1İ", max_size=30))
def test_words_cover_the_text_in_order(text):
    words = tag(text)
    assert all(text[word.start : word.end] == word.text for word in words)
    assert "".join("".join(word.text for word in words).split()) == "".join(text.split())
