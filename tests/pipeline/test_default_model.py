"""The default adapter with its real weights, on lines that it was not trained on."""

import re
from pathlib import Path

import pytest

from sightword import Translator

pytestmark = pytest.mark.pretrained

EXAMPLES = Path(__file__).parents[2] / "examples"
CASES = [
    ("Enamel Colander with Two Handles, Teal", "sieb|seiher", "passoire"),
    ("Size", "^größe$", "^taille$"),
    ("Short", "^kurz$", "^court$"),
    ("Gloves", "^handschuhe$", "^gants$"),
    ("A stool by the fireplace", r"^ein hocker [\w ]{1,16} kamin\w*$", r"^un tabouret [\w ]{1,16} cheminée$"),
    ("The jetty is eleven feet wide.", "(elf|11) fuß", "(onze|11) pieds"),
    ("Depth: 1.250 m", r"1,250\sm", r"1,250\sm"),
]


@pytest.fixture(scope="module")
def german():
    return Translator("de", device="cpu")


def test_product_text(german):
    for column, translator in ((1, german), (2, Translator("fr", device="cpu"))):
        for case, result in zip(CASES, translator.translate_batch([case[0] for case in CASES]), strict=True):
            assert re.search(case[column], result.text, re.IGNORECASE), result


def test_the_demo_pictures_choose_different_words(german):
    pictures = [EXAMPLES / "bat-animal.png", EXAMPLES / "bat-baseball.png"]
    animal, club = german.translate_batch(["This is a bat."] * 2, pictures)
    assert animal.text.endswith("ist eine Fledermaus.") and club.text.endswith("ist ein Schläger.")
    animal, club = german.translate_batch(["A brown bat"] * 2, pictures)
    assert (animal.text, club.text) == ("Eine braune Fledermaus", "Ein brauner Schläger")
    animal, club = german.translate_batch(["Black Bat"] * 2, pictures)
    assert (animal.text, club.text) == ("Schwarze Fledermaus", "Schwarzer Schläger")


def test_a_glossary_term_is_inflected_and_spares_a_verb(german):
    glossary = {"gown": "Abendkleid", "dress": "Kleid", "hat": "Kopfbedeckung"}
    texts = ["He sewed three gowns.", "They dress warmly in winter.", "I bought a small hat."]
    plural, verb, gender = (result.text for result in german.translate_batch(texts, glossary=glossary))
    assert "drei Abendkleider" in plural and "eine kleine Kopfbedeckung" in gender
    assert not re.search(r"\bKleid\b", verb)


@pytest.mark.parametrize(
    ("target", "formality", "wanted", "unwanted"),
    [
        ("de", "formal", "Ihr", r"\b[Dd](u|ein)"),
        ("de", "informal", "[Dd]ein", r"\b(Sie|Ihr)"),
        ("fr", "informal", r"\b[Tt](u|on|a|es)\b", "[Vv]o(us|tre)"),
    ],
)
def test_one_text_has_one_form_of_address(target, formality, wanted, unwanted):
    text = "Your parcel has left our warehouse. You can follow it in your account."
    result = Translator(target, device="cpu", formality=formality).translate(text).text
    assert re.search(wanted, result) and not re.search(unwanted, result), result
