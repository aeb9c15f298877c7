"""Files of format 1 still open. Commit 16e4353 wrote everything in `files/`, and gave the numbers here.

`model` is the end of `paused-run`, a toy of width 8, `adapter` lies over it, and `second-run` starts from it.
Newer code must not rewrite them.
"""

import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from sightword.data.corpora import read_split
from sightword.model.loading import load_model
from sightword.model.saving import read_header
from sightword.search.scoring import score_translations
from sightword.terms.lexicon import find_lexicon, read_lexicon
from sightword.terms.semd import read_semd_table
from sightword.training.questions.pairs import read_pairs
from sightword.training.run_folder import RunFolder
from sightword.vision import store
from sightword.vision.store import FeatureStore


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("files"), tmp_path / "files"))


def stored_features():
    return FeatureStore(Path("features"), "siglip2").features_of([Path("red.png")])[:][0, 0]


@pytest.mark.parametrize(("name", "expected"), [("model", -72.2305), ("adapter", -71.9606), ("paused-run", -72.5404)])
def test_a_model_scores_as_it_did(name, expected):
    model = load_model(name, "en", "de", precision="fp32")
    source = model.vocabulary.encode_source("The car here is painted.")
    target = model.vocabulary.encode_target("Das Auto hier ist rot.")
    assert score_translations(model, [source], [target], [torch.ones(4, 16)]) == pytest.approx([expected], abs=1e-3)


@pytest.mark.parametrize(
    ("run", "start", "ended"),
    [("paused-run", "", "model/weights.safetensors"), ("second-run", "model", "second-run-ended.safetensors")],
)
def test_a_paused_run_ends_where_it_would_have(sightword, run, start, ended):
    options = ["--data", "data", "--to", "de", "--device", "cpu", "--set", f"start_from={start}"]
    result = sightword("train", "recipe.toml", *options, "--out", run)
    assert result.code == 0 and "Resuming at step 2" in result.err
    torch.testing.assert_close(load_file(f"{run}/weights.safetensors"), load_file(ended), rtol=0, atol=1e-3)


def test_what_lay_over_a_shipped_model_keeps_those_weights():
    for path, old in {"adapter/sightword.json": '"base": "model"', "second-run/run.json": 'from": "model"'}.items():
        Path(path).write_text(Path(path).read_text().replace(old, old.replace("model", "consqa-en-de")))
    assert read_header(Path("adapter")).adapter.base == "distilled-en-de"
    assert RunFolder(Path("second-run")).description().recipe.model.start_from == "distilled-en-de"


def test_a_feature_store_needs_no_encoder(monkeypatch):
    monkeypatch.delattr(store, "load_encoder")
    assert stored_features()[:3].tolist() == pytest.approx([0.0822, -0.8494, -0.2030], abs=1e-4)


def test_a_lexicon_weighs_a_picture_as_it_did():
    lexicon = read_lexicon(Path("de+fr.npz"))
    cranes = [lexicon.senses[row].nouns("de")[0].text for row in lexicon.rows_of("crane", "de")]
    assert cranes == ["Kran", "Kranich"]
    expected = [-1.073, 0.733, 0.758, 1.325, -0.389, -1.353]
    assert lexicon.likeness(stored_features().numpy()).tolist() == pytest.approx(expected, abs=1e-3)


def test_a_lexicon_in_the_cache_is_used(empty_cache):
    (empty_cache / "lexicons").mkdir(parents=True)
    shutil.copy("de+fr.npz", empty_cache / "lexicons")
    assert list(find_lexicon("en", "de").rows_of("bat", "de")) == [0, 1, 2, 3]


def test_questions():
    pairs = read_pairs(Path("questions.jsonl"), read_split(Path("data"), "train", "en", "de", None, False), "en", "de")
    assert len(list(filter(None, pairs))) == 24
    assert (pairs[0].source_answer, pairs[0].target_question) == ("The shirt", "___ dort ist rot.")


def test_a_semd_table():
    assert read_semd_table(Path("semd.tsv")) == {"bat": 1.24, "café": 1.5, "people": 2.18}
