import pytest

from sightword.languages import identifying
from tests.text.pretend import forget, inputs, lay_out, through


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ('Die Lampe "Nora" wiegt 1.250 g und ist sehr hell. Danke!', "de"),
        ("Schwarze Handschuhe", "de-AT"),
        ("Kissen aus Leinen &amp; <b>Wolle</b>", "de"),
        ("Veste courte en laine avec capuche", "fr"),
        ("Vous avez {n, plural, one {# message} other {# messages}} dans votre boîte.", "fr"),
    ],
)
def test_text_in_the_target_language_comes_back_unchanged(text, target):
    assert through(forget, text, target=target) == text
    assert not lay_out(text, target=target).cautions


@pytest.mark.parametrize(
    ("text", "language"),
    [("La lámpara es muy bonita y da mucha luz.", "Spanish"), ("Эта лампа очень красивая и яркая.", "Russian")],
)
def test_a_third_language_comes_back_unchanged_with_a_caution(text, language):
    assert through(forget, text) == text
    assert lay_out(text).cautions == [f"Some text seems to be in {language}, and was left as it is."]


def test_only_the_foreign_sentence_stays():
    assert inputs("A lovely lamp. Die Lampe ist sehr hell und schön.") == ["A lovely lamp."]


def test_english_among_german_sources_stays():
    assert inputs("The lamp is bright and it has a long cable.", source="de", target="en") == []


@pytest.mark.parametrize("target", ["de", "fr"])
@pytest.mark.parametrize(
    "text",
    [
        *("Velvet Scrunchie", "Boho Macramé Pouffe", "Le Creuset casserole", "Eau de parfum gift set 50 ml"),
        *("Chili con carne", "Order à la carte.", "Visit Rio de Janeiro.", "Hoodie en route", "Die Cast Model Car"),
        *("Fjällräven Kånken", "A gift for Ελένη"),
    ],
)
def test_titles_names_and_loanwords_are_english_without_asking_the_statistics(text, target, monkeypatch):
    monkeypatch.delattr(identifying, "_identifier")
    assert identifying.other_language(text, "en", target) is None
