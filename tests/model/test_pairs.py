import json

import pytest

from sightword import Translator, UserError
from sightword.model import shipped
from sightword.model.pairs import default_model
from tests.checkpoints import write_marian


def test_pairs_whose_model_is_not_named_after_them():
    assert default_model("en", "no") == default_model("en", "nb") == "Helsinki-NLP/opus-mt-tc-big-en-gmq"
    assert default_model("en", "ja") == "Helsinki-NLP/opus-tatoeba-en-ja"
    with pytest.raises(UserError, match="Use an LLM"):
        Translator("ko")


def test_a_variety_gets_its_own_token(tmp_path):
    write_marian(tmp_path, languages=("por", "pob", "cmn", "cmn_Hans", "cmn_Hant", "nob", "srp_Cyrl"))
    tokens = {"pt": "por", "pt-PT": "por", "pt_BR": "pob", "zh": "cmn_Hans", "zh-Hant": "cmn_Hant", "zh-TW": "cmn_Hant"}
    for target, token in (tokens | {"no": "nob", "sr": "srp_Cyrl"}).items():
        vocabulary = Translator(target, model=tmp_path, precision="fp32").model.vocabulary
        assert vocabulary.piece(vocabulary.encode_source("A dog.")[0]) == f">>{token}<<"
    with pytest.raises(UserError, match="cannot write sr-Latn"):
        Translator("sr-Latn", model=tmp_path, precision="fp32")


def test_the_listing_shows_the_default_and_what_has_been_run(sightword, tmp_path, monkeypatch, empty_cache):
    (folder := tmp_path / "products-en").mkdir()
    (folder / "sightword.json").write_text('{"source": "en", "target": "de+fr"}')
    (folder / "README.md").write_text("# products-en\n\nFor shops.\n\n")
    monkeypatch.setattr(shipped, "SHIPPED", tmp_path)
    listed = sightword("models").out
    assert "en to de, fr" in listed and "(default) For shops." in listed and "opus-mt-tc-big-en-gmq" in listed
    rows = map(json.loads, sightword("models", "--pairs", "--json").out.splitlines())
    found = {row["target"]: (row["model"], row["uses_pictures"], row["has_been_run"]) for row in rows}
    assert found["fr"] == ("products-en", True, True)
    assert found["ro"] == ("google-t5/t5-base", False, True)
    assert found["es"] == ("Helsinki-NLP/opus-mt-tc-big-en-es", False, False)
