import numpy as np
import pytest
import torch

from sightword.data.corpora import read_split
from sightword.model.loading import load_model
from sightword.search.beam import beam_search
from sightword.training.probing import answer_accuracy
from tests.training.toy import COLOURS

MULTIMODAL = ["gated-fusion", "selective-attention", "mmt-vqa", "consqa", "consqa-paper"]


def accuracy(toy, run):
    model = load_model(str(run), "en", "de", precision="fp32")
    test = read_split(toy.folder, "test", "en", "de", need_pictures=False)
    features = torch.from_numpy(np.load(toy.folder / "features.npy")[-len(test) :])
    found = beam_search(model, [model.vocabulary.encode_source(line.text) for line in test], features=list(features))
    right = [
        model.vocabulary.decode(best.tokens) == line.reference for (best, *_), line in zip(found, test, strict=True)
    ]
    return np.mean(right)


def learn(sightword, toy, recipe, run):
    assert (
        sightword(*toy.arguments(recipe, run, "epochs=20", "warmup=20", "rate=1e-2", "subword_splitting=0")).code == 0
    )
    return accuracy(toy, run)


@pytest.mark.parametrize("recipe", MULTIMODAL)
def test_a_multimodal_recipe_learns_what_only_the_picture_shows(sightword, toy, tmp_path, recipe):
    assert learn(sightword, toy, recipe, tmp_path) > 0.95
    if recipe == "consqa":
        features = list(torch.from_numpy(np.load(toy.folder / "features.npy")[-100:]))
        asked = (tmp_path, ["Wie ist es?"] * 100, COLOURS * 25)
        assert answer_accuracy(*asked, features) > 0.95
        assert answer_accuracy(*asked, features[1:] + features[:1]) < 0.05


def test_the_text_only_recipe_stays_at_chance(sightword, toy, tmp_path):
    assert 0.12 < learn(sightword, toy, "transformer", tmp_path) < 0.38
