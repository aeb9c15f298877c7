import pytest

from sightword.model.subwords import Subwords
from sightword.text.phrasing import as_sentence, in_familiar_case, with_article, without_articles
from tests.tiny import tiny_vocabulary


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Kettle", "the kettle"),
        ("gloves", "the gloves"),
        ("Old oak chair with arms, 90 cm", "An old oak chair with arms, 90 cm."),
        *((text, None) for text in ("Red", "London", "red chairs", "A red chair", "Open the door", "Dog runs")),
        *((text, None) for text in ("Red Rock Chair", "Man in a hat is reading", "Good idea?", "X1 chair", "Sign in")),
    ],
)
def test_only_a_bare_noun_phrase_gets_an_article(text, expected):
    assert with_article(text, "de") == expected


def test_an_article_is_given_only_where_it_can_be_taken_off():
    assert with_article("Kettle", "ro") is None
    assert without_articles(["l'oreiller"], "the pillow", "fr") == ["oreiller"]


def test_a_singular_phrase_prefers_a_singular_translation():
    translations = ["Ein alte Stühle aus Holz.", "Ein alter Stuhl mit Armen."]
    assert without_articles(translations, "An old chair.", "de")[0] == "alter Stuhl mit Armen."


def test_a_caption_gets_its_capital_and_stop():
    assert as_sentence("a dog runs over the field", tiny_vocabulary()) == "A dog runs over the field."


def test_a_model_is_given_the_case_that_it_was_trained_on():
    lower_case = Subwords.learn(["the dog runs home", "der hund läuft heim"] * 9, 300)
    titles = Subwords.learn(["Small Green Window", "Kleines Grünes Fenster"] * 9, 320)
    assert as_sentence("the dog runs home", lower_case) == "the dog runs home"
    assert in_familiar_case("Small Green Window", titles) == "Small Green Window"
    assert in_familiar_case("Small Green Window", tiny_vocabulary()) == "Small green window"
