import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sightword.model.loading import load_model
from sightword.search.beam import beam_search
from sightword.search.constraints import Constraints
from tests.search.scripted import scripted_search
from tests.tiny import tiny_model

BAT = Constraints((("Schläger", "Schlägern"),), ("Fledermaus",))


@pytest.mark.parametrize(
    ("constraints", "favourite", "expected"),
    [
        (BAT, "Das ist eine Fledermaus.", "Das ist ein Schläger."),
        (BAT, "mit Fledermäusen.", "mit Schlägern."),
        (BAT, "Ein Schlägertyp.", "Ein Schläger."),
        (BAT, "Ein Schläger-Tier.", "Ein Schläger."),
        (BAT, "Ein Schläger und eine Fledermaus", "Ein Schläger"),
        (Constraints(barred=("Hund",)), "Ein Hund.", "Ein Hundehalter."),
        (Constraints((("huile",),)), "de l'eau", "de l'huile"),
        (Constraints((("chat", "chats"),)), "Chien noir", "Chat noir"),
        (Constraints((("chauve-souris",),), ("souris",)), "une souris", "une chauve-souris"),
        (Constraints((("Hund",), ("Hund",))), "Hund und Katze", "Hund und Hund"),
        (Constraints((("Green Fox",), ("⟦A⟧",))), "Green Fuchs ⟦A⟧-Jacke", "Green Fox ⟦A⟧-Jacke"),
    ],
)
def test_the_likeliest_sentence_that_obeys_wins(monkeypatch, constraints, favourite, expected):
    assert scripted_search(monkeypatch, {favourite: 0.99, expected: 0.01}, constraints=constraints) == [expected]


WORDS = st.sampled_from(["Hund", "Hunde", "die Wiese", "Öl", "m²", "⟦A⟧", "Katzen", "x"])


@settings(max_examples=12)
@given(st.lists(st.lists(WORDS, min_size=1, max_size=2, unique=True), max_size=3), st.integers(1, 4), st.integers(0, 3))
def test_a_random_model_meets_any_constraints(groups, beam, seed):
    model = tiny_model(seed=seed)
    constraints = Constraints(tuple(map(tuple, groups)), ("Fenster",))
    ((found,),) = beam_search(model, [model.vocabulary.encode_source("A")], constraints=[constraints], beam=beam)
    text = model.vocabulary.decode(found.tokens).lower()
    for group in groups:
        pattern = "|".join(re.escape(form.lower()) for form in group)
        assert len(re.findall(pattern, text)) >= groups.count(group)


@pytest.mark.pretrained
@pytest.mark.parametrize(
    ("target", "text", "constraints", "expected"),
    [
        ("de", "A man holds a bat in his hand.", BAT, "hält einen Schläger in"),
        ("de", "The room has 12 m² of carpet.", Constraints((("m²",),)), "12 m² "),
        ("de", "A bottle of Skoda oil.", Constraints((("Škoda-Öl",),)), "Flasche Škoda-Öl."),
        ("fr", "The core of the city.", Constraints((("cœur", "cœurs"),)), "Le cœur de la ville."),
    ],
)
def test_t5_puts_the_word_in_its_place(target, text, constraints, expected):
    model = load_model("google-t5/t5-small", "en", target, precision="fp32")
    ((found,),) = beam_search(model, [model.vocabulary.encode_source(text)], constraints=[constraints])
    assert expected in model.vocabulary.decode(found.tokens)
