import logging
import math
from types import SimpleNamespace

import pytest
import torch

from sightword import Translator, UserError
from sightword.data.pictures import open_picture
from sightword.model.config import FusionConfig
from sightword.model.fusion import FEATURE_FILE
from sightword.model.saving import set_fusion
from sightword.results import ItemError
from sightword.text.limits import MAX_CHARACTERS
from sightword.vision import recent
from tests.tiny import colour_features, picture, save_tiny_model, tiny_model, tiny_translator

RED, BLUE = picture("red"), picture("blue")


@pytest.fixture
def encoded(monkeypatch):
    """The pictures that reach an encoder."""
    pictures = []
    encoder = SimpleNamespace(encode=lambda batch: pictures.extend(batch) or colour_features(batch))
    monkeypatch.setattr(recent, "_encoder", lambda *_: encoder)
    recent._encodings.cache_clear()
    yield pictures
    recent._encodings.cache_clear()


def test_a_saved_model_translates_with_and_without_a_picture(tmp_path, encoded):
    translator = Translator(target="de", model=save_tiny_model(tmp_path, fusion=True))
    path = tmp_path / "red.png"
    path.write_bytes(RED)
    results = [translator.translate("A dog runs.", image) for image in (path, str(path), RED, open_picture(RED))]
    assert all(result.used_image and result.text == results[0].text for result in results)
    assert not translator.translate("A dog runs.").used_image


def test_a_result_does_not_depend_on_its_batch():
    translator = tiny_translator(fusion=True)
    texts = ["A dog.", "Two cats sleep by the window for €3.", "€19", "", "A dog."]
    images = [RED, None, BLUE, RED, BLUE]
    assert translator.translate_batch(texts, images) == list(map(translator.translate, texts, images))


def test_even_a_random_model_keeps_what_is_protected():
    result = tiny_translator().translate("  Ivana Šťastná pays {total} at shop.example.org 🎉\n").text
    assert result.startswith("  ") and result.endswith(" 🎉\n")
    assert all(result.count(span) == 1 for span in ("Ivana", "Šťastná", "{total}", "shop.example.org"))


def test_blank_texts_keep_their_place_and_use_no_picture(script):
    results = tiny_translator(fusion=True).translate_batch(["a dog", "", "  ", "a cat"], [RED, RED, RED, BLUE])
    assert [result.text for result in results] == ["a dog", "", "  ", "a cat"]
    assert [result.used_image for result in results] == [True, False, False, True]
    assert script.calls[1].feature.equal(colour_features([BLUE])[0])


def test_repeats_are_translated_once(script):
    texts = ["A dog. A cat.", "A cat.", "Hello {a}", "Hello {b}"]
    assert [result.text for result in tiny_translator().translate_batch(texts * 2)] == texts * 2
    assert len(script.calls) == 3


def test_translators_share_the_encoding_of_a_picture(script, encoded):
    for target in ("de", "fr"):
        Translator(target, model=tiny_model(target, fusion=True)).translate_batch(
            ["a dog", "a cat"] * 2, [RED, RED, BLUE, RED]
        )
    assert encoded == [RED, BLUE]


def test_only_recent_encodings_are_remembered(encoded, monkeypatch):
    monkeypatch.setattr(recent, "CACHED_PICTURES", 1)
    assert recent.encode_pictures("mae", [RED, BLUE, RED]).equal(colour_features([RED, BLUE, RED]))
    recent.encode_pictures("mae", [BLUE, RED])
    assert encoded == [RED, BLUE, RED]


@pytest.mark.parametrize("broken", ["missing.png", b"", picture(size=(99, 99))[:-40]])
def test_a_picture_that_is_not_consulted_is_checked_but_not_encoded(broken, script, encoded):
    translator = Translator("de", model=tiny_model(fusion=True), route="never")
    assert not translator.translate("a dog", RED).used_image
    with pytest.raises(ItemError, match="picture") as caught:
        translator.translate_batch(["a cat", "a cow"], [RED, broken])
    assert caught.value.index == 1
    assert not encoded and len(script.calls) == 1


@pytest.mark.parametrize(
    ("texts", "images", "message"),
    [
        (["a" * (MAX_CHARACTERS + 1)], None, "limit is 10,000"),
        (["fine", None], None, "Item 1 .* must be a string"),
        (["half \ud83d"], None, "U\\+D83D"),
        (["one", "two"], [RED], "2 texts and 1 pictures"),
        ("one text", None, "call translate"),
    ],
)
def test_a_bad_batch_is_refused(texts, images, message):
    with pytest.raises(UserError, match=message):
        tiny_translator().translate_batch(texts, images)


def test_a_model_of_another_pair_is_refused(tmp_path):
    for model in (tiny_model("fr"), save_tiny_model(tmp_path, "fr")):
        with pytest.raises(UserError, match="fr"):
            Translator("de", model=model)


def test_a_picture_that_cannot_be_used_is_mentioned_once(script, caplog):
    translator = Translator("xx", model=tiny_model("xx"))
    with caplog.at_level(logging.WARNING):
        results = translator.translate_batch(["a bat", "a seal"], [RED, BLUE])
    assert not any(result.used_image for result in results)
    assert len(caplog.records) == 1 and "xx" in caplog.text


def test_a_model_trained_on_a_feature_file_says_that_it_has_no_encoder(script):
    model = tiny_model()
    set_fusion(model.network, FusionConfig("gated", FEATURE_FILE, 1, 768))
    assert Translator("de", model=model).translate("a dog").text == "a dog"
    with pytest.raises(UserError, match="file of features"):
        Translator("de", model=model).translate("a dog", RED)


def test_the_picture_chooses_the_word(script, choosing):
    script.answers = {"a bat for ⟦A⟧": "eine Fledermaus für ⟦A⟧", "a Schläger for ⟦A⟧": "ein Schläger für ⟦A⟧"}
    animal, club, dog = choosing().translate_batch(["a bat for {who}"] * 2 + ["a dog"], [RED, BLUE, RED])
    assert (animal.text, animal.used_image, animal.choices[0].cause) == ("eine Fledermaus für {who}", True, "picture")
    assert (club.text, club.used_image, club.choices[0].cause) == ("ein Schläger für {who}", True, "picture")
    assert animal.choices[0].changed != club.choices[0].changed
    assert (dog.used_image, dog.choices) == (False, [])
    assert club.as_json()["choices"][0]["chosen"] == "Schläger"


def test_the_glossary_wins_over_the_picture(script, choosing):
    result = choosing(glossary={"bat": "Keule"}).translate("the bat", RED)
    assert (result.text, result.used_image, result.choices[0].cause) == ("the Keule", False, "glossary")


def test_a_marked_word_is_reported_once(script, choosing):
    result = choosing().translate("the <b>bat</b> here", BLUE, html=True)
    assert (result.text, len(result.choices)) == ("the <b>Schläger</b> here", 1)


def test_sentences_that_need_no_picture_go_to_the_text_model(script, choosing):
    translator = choosing(text_model=tiny_model(seed=1))
    translator.translate("It is a bat. It is big.", RED)
    assert {call.text for call in script.calls if call.model is translator.text_model} == {"It is big."}


def test_a_damaged_span_is_hidden_and_required_on_a_later_try(script):
    script.answers = {"a case for iPad": "eine Hülle für Ipads", "a case for ⟦A⟧": "eine Hülle für ⟦A⟧"}
    assert tiny_translator().translate("a case for iPad").text == "eine Hülle für iPad"
    assert script.calls[-1].constraint.required == (("⟦A⟧",),)


def test_a_glossary_term_is_written_in_only_if_the_model_does_not_use_it(script):
    script.answers = {"a red cap": "eine rote Kappe", "two caps": "zwei Mützen", "two Kappen": "zwei Kappen"}
    results = tiny_translator(glossary={"cap": "Kappe"}).translate_batch(["a red cap", "two caps"])
    assert [result.text for result in results] == ["eine rote Kappe", "zwei Kappen"]
    assert [call.text for call in script.calls] == ["a red cap", "two caps", "two caps", "two Kappen"]


def test_a_loop_gives_way_to_the_next_translation(script):
    script.answers = {"Boots": "Stiefel Stiefel|Stiefel"}
    assert tiny_translator().translate("Boots").text == "Stiefel"


def test_a_sentence_that_is_cut_short_is_translated_in_parts(script):
    script.answers = {"red hat, blue coat, size 42": "roter Hut 42", "red hat": "roter Hut", "blue coat": "Mantel."}
    assert tiny_translator().translate("red hat, blue coat, size 42").text == "roter Hut, Mantel, size 42"


def test_alternatives_are_distinct_and_sound(script):
    script.answers = {"for ⟦A⟧": "für ⟦A⟧|für dich|für ⟦A⟧.|an ⟦A⟧"}
    result = tiny_translator().translate("for {you}", alternatives=3)
    assert (result.text, result.alternatives) == ("für {you}", ["an {you}"])


def test_scores_are_log_probabilities_of_the_model():

    translator = tiny_translator(fusion=True)
    network, vocabulary = translator.model.network, translator.model.vocabulary
    source, target = torch.tensor([vocabulary.encode_source("a dog")]), vocabulary.encode_target("ein Hund")
    states = network.decode(torch.tensor([[vocabulary.start, *target[:-1]]]), *network.encode(source))
    expected = network.logits(states)[0].log_softmax(-1)[range(len(target)), target].sum().item()
    blind, seeing = translator.score(["a dog"] * 2, ["ein Hund"] * 2, [None, RED])
    assert math.isclose(blind.total, expected, rel_tol=0.02)
    assert seeing.log_probability != blind.log_probability


def test_sense_scores_are_added_to_the_log_probability(choosing):
    blind, red, blue = choosing().score(["a bat"] * 3, ["ein Schläger"] * 3, [None, RED, BLUE])
    assert red.sense_score < blind.sense_score == 0 < blue.sense_score
    assert red.total == pytest.approx(blind.total + red.sense_score)


def test_protected_text_survives_a_marian_model(tmp_path):
    from tests.checkpoints import write_marian

    write_marian(tmp_path)
    result = Translator("de", model=tmp_path, beam=2).translate("the dog of Žofie runs to {place} for €5").text
    assert all(result.count(span) == 1 for span in ("Žofie", "{place}", "€", "5"))


def test_a_calls_glossary_lies_over_the_translators_for_that_call_alone(script):
    translator = tiny_translator(glossary={"Cap": "Kappe", "wool hat": "Wollmütze"})
    results = translator.translate_batch(["cap", "wool hat"], glossary={"cap": "Haube", "hat": "Hut"})
    assert [result.text for result in results] == ["Haube", "Wollmütze"]
    assert translator.translate("cap").text == "Kappe"


def test_a_regional_code_takes_the_model_of_its_language(script):
    script.answers = {"a dog": "ein Hund"}
    translator = Translator("DE_ch", "en-GB", tiny_model("de"), word_choice=False)
    assert (translator.source, translator.target, translator.translate("a dog").text) == ("en-GB", "de-CH", "ein Hund")
