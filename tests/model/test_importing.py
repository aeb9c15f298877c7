import json
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file

from sightword.errors import UserError
from sightword.model.loading import load_model
from sightword.model.saving import save_model
from sightword.search.beam import beam_search
from tests.checkpoints import write_marian, write_t5

TEXTS = ["A small dog runs over the green field.", "Two cats sleep.", "This is a bat by the window, " * 4]


@pytest.fixture(scope="module")
def marian(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marian")
    return folder, write_marian(folder)


@pytest.fixture
def copied(marian, tmp_path):
    return shutil.copytree(marian[0], tmp_path / "model")


@torch.no_grad()
def logit_error(model, reference):
    """On a padded batch, with a target long enough to reach T5's shared position buckets."""
    vocabulary = model.vocabulary
    rows = [torch.tensor(vocabulary.encode_source(text)) for text in TEXTS]
    source = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=vocabulary.pad)
    target = vocabulary.encode_target("Ein kleiner Hund läuft über die grüne Wiese, und zwei Katzen. " * 2)
    inputs = torch.tensor([[vocabulary.start, *target]] * len(TEXTS))
    expected = reference(source, attention_mask=source != vocabulary.pad, decoder_input_ids=inputs).logits
    found = model.network.logits(model.network.decode(inputs, *model.network.encode(source)))
    return ((found - expected).norm(dim=-1) / expected.norm(dim=-1)).max()


def assert_same_greedy_output(model, reference):
    sources = [model.vocabulary.encode_source(text) for text in TEXTS[:2]]
    for source, (found,) in zip(sources, beam_search(model, sources, beam=1), strict=True):
        expected = reference.generate(
            torch.tensor([source]),
            num_beams=1,
            use_cache=False,
            max_new_tokens=2 * len(source) + 16,
            bad_words_ids=[[model.vocabulary.pad]],
        )
        assert found.tokens == [token for token in expected[0, 1:].tolist() if token != model.vocabulary.end]


def test_marian_matches_transformers(marian):
    model = load_model(marian[0], "en", "de", precision="fp32")
    assert logit_error(model, marian[1]) < 1e-4
    assert_same_greedy_output(model, marian[1])


@pytest.mark.parametrize("settings", [{}, {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}])
def test_t5_matches_transformers(tmp_path, settings):
    reference = write_t5(tmp_path, **settings)
    model = load_model(tmp_path, "en", "de", precision="fp32")
    assert logit_error(model, reference) < 1e-4
    assert_same_greedy_output(model, reference)


@pytest.mark.parametrize(("pad", "end", "unknown", "start"), [(2, 0, 1, 2), (0, 1, 2, 1), (0, 1, 3, 0), (1, 2, 0, 7)])
def test_t5_with_token_ids_of_its_own(tmp_path, pad, end, unknown, start):
    reference = write_t5(tmp_path / "base", pad, end, unknown, decoder_start_token_id=start)
    save_model(load_model(tmp_path / "base", "en", "de", precision="fp32"), tmp_path / "tuned")
    for name in ("base", "tuned"):
        model = load_model(tmp_path / name, "en", "de", precision="fp32")
        for vocabulary in (model.vocabulary, model.vocabulary.into("fr")):
            assert (vocabulary.pad, vocabulary.start) == (pad, start)
            assert vocabulary.encode_target("☃")[-2:] == [unknown, end]
        assert_same_greedy_output(model, reference)


@pytest.mark.parametrize("write", [write_t5, write_marian])
@pytest.mark.parametrize("ids", [{"eos_token_id": 9}, {"pad_token_id": 9}, {"decoder_start_token_id": 10**6}])
def test_token_ids_that_contradict_the_vocabulary_are_refused(tmp_path, write, ids):
    write(tmp_path)
    (tmp_path / "config.json").write_text(json.dumps(json.loads((tmp_path / "config.json").read_text()) | ids))
    with pytest.raises(UserError, match="does not fit the vocabulary"):
        load_model(tmp_path, "en", "de")


@pytest.mark.pretrained
def test_t5_small_matches_transformers():
    from transformers import AutoTokenizer, T5ForConditionalGeneration

    name = "google-t5/t5-small"
    model, reference = load_model(name, "en", "de", precision="fp32"), T5ForConditionalGeneration.from_pretrained(name)
    expected_ids = AutoTokenizer.from_pretrained(name)(f"translate English to German: {TEXTS[0]}").input_ids
    assert model.vocabulary.encode_source(TEXTS[0]) == expected_ids
    assert logit_error(model, reference) < 1e-4
    assert_same_greedy_output(model, reference)


def test_marian_vocabulary_matches_transformers(tmp_path):
    from transformers import MarianTokenizer

    write_marian(tmp_path, languages=("deu", "fra"))
    reference = MarianTokenizer(*(str(tmp_path / name) for name in ("source.spm", "target.spm", "vocab.json")))
    vocabulary = load_model(tmp_path, "en", "fr", precision="fp32").vocabulary
    assert vocabulary.encode_source("A dog ☃ runs.") == reference(">>fra<< A dog ☃ runs.").input_ids
    target = reference(text_target="Un petit chien court.").input_ids
    assert vocabulary.encode_target("Un petit chien court.") == target
    assert vocabulary.decode(target) == "Un petit chien court."
    with pytest.raises(UserError, match=r"cannot write es.*deu, fra"):
        load_model(tmp_path, "en", "es")


def test_reads_a_pytorch_file(marian, copied):
    (copied / "model.safetensors").unlink()
    torch.save(marian[1].state_dict(), copied / "pytorch_model.bin")
    assert logit_error(load_model(copied, "en", "de", precision="fp32"), marian[1]) < 1e-4


def test_refuses_a_pytorch_file_that_holds_an_object(copied):
    (copied / "model.safetensors").unlink()
    torch.save({"settings": json.JSONEncoder()}, copied / "pytorch_model.bin")
    with pytest.raises(UserError, match="more than weights"):
        load_model(copied, "en", "de")


def test_a_missing_tensor_is_an_error(copied):
    tensors = load_file(copied / "model.safetensors")
    del tensors["model.decoder.layers.1.fc1.bias"]
    save_file({name: tensor.clone() for name, tensor in tensors.items()}, copied / "other")
    (copied / "other").replace(copied / "model.safetensors")
    with pytest.raises(UserError, match=r"layers\.1\.fc1\.bias"):
        load_model(copied, "en", "de")


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "source.spm", "vocab.json"])
@pytest.mark.parametrize("fault", ["missing", "cut short"])
def test_a_broken_file_is_named(copied, name, fault):
    path = copied / name
    content = path.read_bytes()
    path.unlink()
    if fault == "cut short":
        path.write_bytes(content[: len(content) // 2])
    with pytest.raises(UserError, match=name):
        load_model(copied, "en", "de")


def test_another_architecture_is_named(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(UserError, match="is a bert model"):
        load_model(tmp_path, "en", "de")
