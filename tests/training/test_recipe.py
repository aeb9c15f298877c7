import pytest

from sightword.errors import UserError
from sightword.training.recipe import built_in_recipes, load_recipe, recipe_from


@pytest.mark.parametrize("name", built_in_recipes())
def test_a_recipe_survives_being_stored(name):
    recipe = load_recipe(name)
    assert recipe_from(recipe.settings()) == recipe


def test_a_windows_file_extends_a_built_in_recipe(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_bytes('\ufeffextends = "gated-fusion"\r\n\r\n[Training]\r\nEpochs = 7\r\n'.encode())
    recipe = load_recipe(str(path), ["rate=2e-3", "model.start_from=2024"])
    assert (recipe.picture.encoder, recipe.training.epochs) == ("resnet50", 7)
    assert (recipe.training.rate, recipe.model.start_from) == (0.002, "2024")


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("training.epoch=3", "Did you mean training.epochs"),
        ("questions=none", "loss.questions or data.questions"),
        ("epochs", "key=value"),
        ("epochs=1.5", "whole number"),
        ("epochs=true", "whole number"),
        ("dropout=1", "below"),
        ("rate=nan", "number"),
        ("grid=1", "at least 2"),
        ("fusion=sum", "one of none, consqa"),
        ("heads=7", "multiple"),
        ("lora_rank=4", "start_from"),
        ("picture.features=mine.npy", "feature_names"),
    ],
)
def test_a_wrong_setting_is_named(override, message):
    with pytest.raises(UserError, match=message):
        load_recipe("consqa", [override])


@pytest.mark.parametrize(
    ("text", "message"), [("", "empty"), ("[model", "not valid TOML"), ('extends = "mine.toml"', "itself")]
)
def test_a_broken_file_is_named(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(UserError, match=message):
        load_recipe(str(tmp_path / "mine.toml"))
