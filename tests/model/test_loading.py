import json
import os
import subprocess
import sys

import pytest
import torch

from sightword.errors import UserError
from sightword.model import loading
from sightword.model.loading import load_model
from sightword.model.lora import add_lora
from sightword.model.pairs import default_model
from sightword.model.saving import Adapter, save_model
from sightword.runtime.precision import int8_is_exact
from sightword.search.beam import beam_search
from sightword.search.scoring import score_translations
from tests.checkpoints import write_marian, write_t5
from tests.tiny import save_tiny_model


@pytest.fixture
def int8_cache(tmp_path, monkeypatch):
    """An empty cache, which even tiny models go through."""
    if not int8_is_exact():
        pytest.skip("this CPU has no exact int8")
    monkeypatch.setenv("SIGHTWORD_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(loading, "LARGE_FROM_WIDTH", 0)
    return tmp_path / "cache" / "int8"


def score(name, precision):
    model = load_model(name, "en", "de", precision=precision)
    source, target = model.vocabulary.encode_source("A dog runs."), model.vocabulary.encode_target("Ein Hund läuft.")
    return score_translations(model, [source], [target])[0]


@pytest.mark.parametrize("write", [write_marian, write_t5])
def test_int8_is_close_to_fp32_and_converted_once(tmp_path, int8_cache, monkeypatch, write):
    write(tmp_path / "model")
    converted = score(tmp_path / "model", "int8")
    assert converted == pytest.approx(score(tmp_path / "model", "fp32"), rel=0.03)
    monkeypatch.setattr(loading, "import_network", None)
    assert score(tmp_path / "model", "int8") == converted


def test_int8_cache_follows_changed_weights_and_survives_damage(tmp_path, int8_cache):
    folder = save_tiny_model(tmp_path / "model", seed=0)
    before = score(folder, "int8")
    save_tiny_model(folder, seed=1)
    after = score(folder, "int8")
    assert after != before
    (cached,) = int8_cache.iterdir()
    os.truncate(cached, 100)
    assert score(folder, "int8") == after


@pytest.mark.parametrize("place", [0.0, 0.01, 0.5, 0.999])
def test_a_damaged_int8_cache_of_the_right_size_is_rebuilt(tmp_path, int8_cache, place):
    folder = save_tiny_model(tmp_path / "model")
    before = score(folder, "int8")
    (cached,) = int8_cache.iterdir()
    damaged = bytearray(cached.read_bytes())
    damaged[int(place * len(damaged))] ^= 0x41
    cached.write_bytes(damaged)
    assert score(folder, "int8") == before
    assert cached.read_bytes() != damaged


def test_a_cache_that_cannot_be_written_gives_the_same_result_and_one_warning(tmp_path, int8_cache, caplog):
    folder = save_tiny_model(tmp_path / "model")
    int8_cache.parent.write_text("no folder can be made here")
    without = [score(folder, "int8") for _ in range(2)]
    assert caplog.text.count("Cannot write to the cache") == 1
    int8_cache.parent.unlink()
    assert without == [score(folder, "int8")] * 2


def test_languages_with_the_same_weights_share_one_network(tmp_path, int8_cache):
    write_t5(tmp_path / "base")
    model, adapter = loading.load_to_adapt(str(tmp_path / "base"), "en", "de", 2)
    save_model(model, tmp_path / "tuned", adapter)
    header = tmp_path / "tuned" / "sightword.json"
    header.write_text(json.dumps(json.loads(header.read_text()) | {"target": "de+fr"}))
    german, french = (load_model(tmp_path / "tuned", "en", target) for target in ("de", "fr"))
    bare, romanian = (load_model(tmp_path / "base", "en", target) for target in ("de", "ro"))
    assert german.network is french.network and bare.network is romanian.network
    assert german.network is not bare.network
    assert german.network.embedding is bare.network.embedding and german.network.output is bare.network.output
    assert german.vocabulary.encode_source("A dog.") != french.vocabulary.encode_source("A dog.")
    trainable = [load_model(tmp_path / "base", "en", "de", precision="fp32").network for _ in range(2)]
    assert trainable[0] is not trainable[1]


def test_an_adapter_is_merged_into_its_base(tmp_path, int8_cache):
    write_marian(tmp_path / "base")
    model = load_model(tmp_path / "base", "en", "de", precision="fp32")
    torch.manual_seed(0)
    add_lora(model.network, 2)
    for name, parameter in model.network.named_parameters():
        if name.endswith(".up"):
            parameter.data.normal_(0, 0.2)
    save_model(model, tmp_path / "tuned", Adapter(str(tmp_path / "base"), 2))
    tuned = score(tmp_path / "tuned", "fp32")
    assert abs(score(tmp_path / "tuned", "int8") - tuned) < abs(score(tmp_path / "base", "int8") - tuned) / 3


@pytest.mark.parametrize("write", [write_marian, write_t5])
def test_a_saved_pretrained_model_keeps_its_vocabulary(tmp_path, write):
    write(tmp_path / "base")
    save_model(load_model(tmp_path / "base", "en", "de", precision="fp32"), tmp_path / "saved")
    assert score(tmp_path / "saved", "fp32") == score(tmp_path / "base", "fp32")


@pytest.mark.parametrize(
    ("source", "target", "name"),
    [
        ("en", "ro", "google-t5/t5-base"),
        ("de", "en", "Helsinki-NLP/opus-mt-de-en"),
        ("en", "tr", "Helsinki-NLP/opus-mt-tc-big-en-tr"),
    ],
)
def test_default_models(source, target, name):
    assert default_model(source, target) == name


@pytest.mark.parametrize(
    ("name", "source", "target", "message"),
    [
        (None, "en", "German", "not a language code"),
        (None, "en", "en", "both en"),
        ("nothing-of-the-kind", "en", "de", "sightword models"),
        ("Helsinki-NLP/opus-mt-en-de", "en", "fr", "from en to de, not from en to fr"),
    ],
)
def test_mistaken_names_and_pairs(name, source, target, message):
    with pytest.raises(UserError, match=message):
        load_model(name, source, target)


def test_mistaken_folders(tmp_path):
    with pytest.raises(UserError, match="not a model's folder"):
        load_model(tmp_path, "en", "de")
    (tmp_path / "run.json").write_text("{}")
    with pytest.raises(UserError, match="no model yet"):
        load_model(tmp_path, "en", "de")
    with pytest.raises(UserError, match="from en to de, not from en to fr"):
        load_model(save_tiny_model(tmp_path), "en", "fr")
    write_t5(tmp_path / "t5")
    with pytest.raises(UserError, match="not from en to cs"):
        load_model(tmp_path / "t5", "en", "cs")


def test_a_failed_download_says_what_to_do(monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError("no route")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    with pytest.raises(UserError, match=r"(?s)opus-mt-en-zz.*no route.*--model"):
        load_model(None, "en", "zz")


@pytest.mark.pretrained
def test_t5_small_spells_lost_letters_and_then_works_offline():
    model = load_model("google-t5/t5-small", "en", "de")
    source = model.vocabulary.encode_source("Three apples lie next to a bottle of oil.")
    ((found,),) = beam_search(model, [source])
    assert model.vocabulary.decode(found.tokens) == "Drei Äpfel liegen neben einer Flasche Öl."
    script = (
        "import sys; from sightword.model.loading import load_model;"
        "load_model('google-t5/t5-small', 'en', 'de'); assert 'transformers' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ | {"HF_HUB_OFFLINE": "1"})
