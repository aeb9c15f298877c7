import json
import re
from pathlib import Path

import pytest
import torch

from sightword import Translator
from sightword.model.loading import load_model
from sightword.model.shipped import SHIPPED, shipped_models
from sightword.search.beam import beam_search
from sightword.training.recipe import load_recipe

EXAMPLES = Path(__file__).parents[2] / "examples"
NAMES = [
    *("captions-en-de", "captions-en-fr", "consqa-en-cs", "consqa-en-de", "consqa-en-fr"),
    *("distilled-en-de", "distilled-en-fr", "products-en"),
]


def test_the_models_are_listed_small_and_described(sightword):
    assert [json.loads(line)["name"] for line in sightword("models", "--json").out.splitlines()] == NAMES
    sizes = [model.megabytes for model in shipped_models()]
    assert max(sizes) < 14 and sum(sizes) < 52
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


@pytest.mark.parametrize("name", [name for name in NAMES if name.startswith("consqa")])
def test_a_shipped_fusion_follows_its_equation_and_changes_what_is_written(name):
    model = load_model(name, "en", name[-2:], precision="fp32")
    fusion, config = model.network.fusion, model.network.config.fusion
    noise = torch.randn(8, config.grid**2, config.feature_width, generator=torch.Generator().manual_seed(0))
    sources = [model.vocabulary.encode_source("A something in a something something holds something.")] * 8
    found = beam_search(model, sources, features=list(fusion.feature_mean + noise / fusion.feature_scale))
    assert fusion.strength == 1
    assert len({tuple(best.tokens) for best, *_ in found}) > 1
