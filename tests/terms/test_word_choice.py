"""The shipped lexicon, with stand-in pictures: a picture here is the description of the sense that it shows."""

from pathlib import Path

import numpy as np
import pytest
import torch

from sightword import Translator
from sightword.errors import UserError
from sightword.terms import word_choice
from sightword.terms.lexicon import SHIPPED, Lexicon, Sense, find_lexicon, lexicon_path, read_lexicon
from sightword.terms.word_choice import WordChooser
from tests.tiny import picture, tiny_model

ANIMAL, CLUB, NEITHER = "bat, flying mammal with wings", "baseball bat", "pipe organ"
EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def seen(monkeypatch):
    """The pictures that were encoded."""
    lexicon, pictures_seen = read_lexicon(find_lexicon("en", "de")), []
    vector_of = {sense.description: vector for sense, vector in zip(lexicon.senses, lexicon.vectors, strict=True)}

    def encode(name, pictures, grid, device):
        pictures_seen.extend(pictures)
        return torch.tensor(np.stack([vector_of.get(each, vector_of[ANIMAL]) for each in pictures]))[:, None]

    monkeypatch.setattr(word_choice, "encode_pictures", encode)
    return pictures_seen


def decide(text, shown, draft, target="de", fixed=()):
    return WordChooser(tiny_model(target)).choose([text], [shown], [draft], fixed)[0]


def test_the_picture_overrules_the_draft(seen):
    decision = decide("This is a bat.", ANIMAL, "Das ist ein Schläger.")
    (choice,) = decision.choices
    assert (choice.word, choice.chosen, choice.changed) == ("bat", "Fledermaus", True)
    assert choice.candidates[0].translation == "Fledermaus"
    assert sum(candidate.score for candidate in choice.candidates) == pytest.approx(1, abs=0.001)
    assert decision.text == "This is a lamp."
    assert decision.constraints.required == (("Lampe",),)
    assert decision.finished("Das ist eine Lampe.") == "Das ist eine Fledermaus."


def test_a_word_of_unknown_gender_is_required_itself_and_its_rivals_are_barred(empty_cache, monkeypatch):
    senses = [Sense("bat", "", {"es": [word]}, {}, True) for word in ("murciélago", "bate", *"abcdefghijklmn")]
    Lexicon(senses, np.eye(16), [], {"bat": 0}).save(lexicon_path(["es"]))
    monkeypatch.setattr(word_choice, "encode_pictures", lambda *_, **__: torch.eye(16)[:1, None])
    decision = decide("Two bats.", ANIMAL, "Dos bates.", "es")
    assert decision.text == "Two murciélago."
    assert "murciélagos" in decision.constraints.required[0]
    assert {"bate", "bates"} <= set(decision.constraints.barred)


def test_a_named_compound_has_its_sense_whatever_the_picture(seen):
    decision = decide("He holds a baseball bat.", ANIMAL, "Il tient un bâtonnet de baseball.", "fr")
    assert (decision.choices[0].word, decision.choices[0].chosen) == ("baseball bat", "batte")
    assert decision.text == "He holds a lamp."


def test_a_word_that_stands_is_kept_while_another_changes(seen):
    decision = decide("A bat and a seal.", ANIMAL, "Ein Schläger und eine Robbe.")
    assert set(decision.constraints.required) == {("Lampe",), ("Robbe",)}


@pytest.mark.parametrize("draft", ["Das ist ein Schläger.", "Das ist ein Holzschläger."])
def test_a_draft_that_agrees_stands(seen, draft):
    decision = decide("This is a bat.", CLUB, draft)
    assert decision.constraints is None
    assert (decision.choices[0].chosen, decision.choices[0].changed) == ("Schläger", False)


def test_a_picture_that_shows_no_sense_changes_nothing(seen):
    decision = decide("This is a bat.", NEITHER, "Das ist ein Dingsda.")
    assert decision.constraints is None
    assert decision.choices[0].chosen is None


def test_a_sentence_that_settles_the_sense_wins(seen):
    decision = decide("The bat flew out of the cave.", CLUB, "Der Schläger flog aus der Höhle.")
    assert decision.choices[0].chosen == "Fledermaus"
    assert decide("He swung the bat.", ANIMAL, "Er schwang den Schläger.").constraints is None


def test_plurals(seen):
    decision = decide("Look at the two bats.", ANIMAL, "?")
    assert decision.text == "Look at the two cows."
    assert decision.finished("Mit den zwei Kühen.") == "Mit den zwei Fledermäusen."
    assert decide("Two bats.", ANIMAL, "?", "fr").finished("Deux lampes.") == "Deux chauves-souris."


@pytest.mark.parametrize(
    "text", ["A dog sleeps.", "They bat first.", "A rolling pin.", "It is on top of it.", "The bat cave is dark."]
)
def test_verbs_idioms_and_compounds_need_no_picture(seen, text):
    assert not WordChooser(tiny_model()).is_ambiguous(text)
    assert decide(text, ANIMAL, "?").choices == ()
    assert seen == []


def test_a_draft_that_no_picture_could_change_needs_none():
    chooser, text = WordChooser(tiny_model()), "The bat flew out of the cave."
    assert chooser.is_ambiguous(text)
    assert not chooser.is_ambiguous(text, "Die Fledermaus flog aus der Höhle.")
    assert chooser.is_ambiguous(text, "Der Schläger flog aus der Höhle.")


def test_glossary_terms_are_left_alone(seen):
    assert decide("This is a bat.", ANIMAL, "?", fixed={"bat"}).choices == ()


def test_sense_scores_follow_the_picture(seen):
    translations = ["Eine Fledermaus.", "Ein Schläger.", "Ein Dingsda."]
    chooser = WordChooser(tiny_model())
    animal, club, unknown = chooser.sense_scores(["A bat."] * 3, [ANIMAL] * 3, translations)
    assert animal > unknown == 0 > club
    animal, club, unknown = chooser.sense_scores(["A bat."] * 3, [CLUB] * 3, translations)
    assert club > unknown == 0 > animal


def test_any_model_writes_the_chosen_word(seen):
    result = Translator("de", model=tiny_model(), device="cpu", beam=2).translate("This is a bat.", picture())
    assert "Fledermaus" in result.text
    assert result.used_image and result.choices[0].changed


@pytest.mark.parametrize(("source", "target", "advice"), [("en", "cs", "sightword lexicon"), ("de", "fr", "English")])
def test_a_pair_without_a_lexicon_says_so(empty_cache, caplog, source, target, advice):
    result = Translator(target, source, tiny_model(target, source), "cpu", beam=1).translate("A bat.", picture())
    assert not result.used_image
    assert "no sense lexicon" in caplog.text and advice in caplog.text


def test_a_built_lexicon_comes_before_the_shipped_one(empty_cache):
    senses = [Sense("bat", shown, {"de": [word]}, {}, True) for shown, word in (("a", "Eins"), ("b", "Zwei"))]
    vectors = np.random.default_rng(0).normal(size=(2, 768))
    Lexicon(senses, vectors, [], {"bat": 0}).save(lexicon_path(["de"]))
    stored = read_lexicon(find_lexicon("en", "de"))
    assert stored.senses == senses
    assert np.allclose(stored.vectors, vectors - vectors.mean(axis=0), atol=0.05)
    assert find_lexicon("en", "fr").parent == SHIPPED


@pytest.mark.parametrize("kept", [0, 100, 100_000])
def test_a_cut_lexicon_is_named(tmp_path, kept):
    path = tmp_path / "de.npz"
    path.write_bytes((SHIPPED / "de+fr.npz").read_bytes()[:kept])
    with pytest.raises(UserError, match=r"de\.npz"):
        read_lexicon(path)


@pytest.mark.pretrained
def test_the_demo_pictures_choose_different_words():
    translator = Translator("de", model="google-t5/t5-small", device="cpu")
    pictures = [EXAMPLES / "bat-animal.png", EXAMPLES / "bat-baseball.png"]
    results = translator.translate_batch(["This is a bat."] * 2, pictures)
    assert results[0].text.endswith("ist eine Fledermaus.")
    assert results[1].text.endswith("ist ein Schläger.")


def test_a_draft_with_the_wrong_number_does_not_stand(seen):
    assert decide("Old bat", ANIMAL, "Altes Fledermäuse").choices[0].changed
