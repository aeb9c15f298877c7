import json
import re
from pathlib import Path

import pytest

from sightword import Translator
from sightword.model.shipped import SHIPPED, shipped_models
from sightword.training.recipe import load_recipe

EXAMPLES = Path(__file__).parents[2] / "examples"
NAMES = [
    *("captions-en-de", "captions-en-fr", "consqa-en-cs", "consqa-en-de", "consqa-en-fr"),
    *("distilled-en-de", "distilled-en-fr", "products-en"),
]


def test_the_models_are_listed_small_and_described(sightword):
    assert [json.loads(line)["name"] for line in sightword("models", "--json").out.splitlines()] == NAMES
    sizes = [model.megabytes for model in shipped_models()]
    assert max(sizes) < 14 and sum(sizes) < 62
    for model in shipped_models():
        assert ("non-commercial" in model.card.read_text("utf-8")) == (model.name != "products-en")
        assert (SHIPPED / model.name / "recipe.toml").is_file()
        for path in (SHIPPED / model.name).glob("*.toml"):
            blends_rounds = path.name == "recipe.toml" and model.name.startswith("distilled")
            recipe = load_recipe(str(path), ["model.start_from=round-2"] if blends_rounds else [])
            assert bool(recipe.model.lora_rank) == (not model.name.startswith(("distilled", "consqa-en-cs")))


@pytest.mark.parametrize(("target", "words"), [("de", "Hund"), ("fr", "chien"), ("cs", "pes")])
def test_a_shipped_model_translates_and_keeps_unseen_characters(target, words):
    result = Translator(target, model=f"consqa-en-{target}").translate("A black dog runs in 東京.")
    assert words in result.text and "東京" in result.text
    assert not result.used_image


@pytest.mark.pretrained
def test_the_german_model_takes_a_picture(sightword):
    options = ["--to", "de", "--model", "consqa-en-de", "--image", EXAMPLES / "bat-baseball.png", "--json"]
    result = json.loads(sightword("translate", "A ball lies on the grass.", *options).out)
    assert result["used_image"]
    assert re.fullmatch(r"Ein Ball liegt (auf dem|im) (Gras|Rasen)\.", result["translation"])


@pytest.mark.pretrained
def test_an_adapter_keeps_word_choice():
    translator = Translator("de", model="captions-en-de")
    pictures = [EXAMPLES / "bat-animal.png", EXAMPLES / "bat-baseball.png"]
    animal, club = translator.translate_batch(["This is a bat."] * 2, pictures)
    assert "Fledermaus" in animal.text and "chläger" in club.text
