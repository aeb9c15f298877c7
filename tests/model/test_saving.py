import copy
import json

import pytest
import torch
from safetensors.torch import load_file, save_file

from sightword.errors import UserError
from sightword.model.config import FusionConfig, ModelConfig
from sightword.model.lora import add_lora
from sightword.model.saving import HEADER, WEIGHTS, Adapter, Model, read_network, save_model
from sightword.model.subwords import Subwords
from sightword.model.transformer import Transformer


@pytest.fixture
def model():
    torch.manual_seed(0)
    vocabulary = Subwords.learn(["a small house", "ein kleines Haus"], 300)
    config = ModelConfig(vocabulary.size, 0, 16, 32, 2, 1, 1, fusion=FusionConfig("consqa", "mae", 2, 12))
    return Model(Transformer(config).eval(), vocabulary, "en", "de", "tiny")


def logits(network):
    tokens = torch.arange(4, 12)[None]
    memory, padding = network.encode(tokens)
    memory = network.fuse(memory, torch.linspace(-1, 1, 48).view(1, 4, 12), torch.tensor([True]))
    return network.logits(network.decode(tokens, memory, padding))


@pytest.mark.parametrize(("int8", "error"), [(False, 1e-7), (True, 0.02)])
def test_a_saved_model_computes_the_same(model, tmp_path, int8, error):
    save_model(model, tmp_path, int8=int8)
    wanted = logits(model.network)
    assert (logits(read_network(tmp_path)) - wanted).norm() / wanted.norm() < error


def test_an_adapter_stores_only_itself_and_merges_into_its_base(model, tmp_path):
    base = copy.deepcopy(model.network)
    add_lora(model.network.requires_grad_(False), rank=2)
    assert torch.equal(logits(model.network), logits(base))
    for parameter in model.network.parameters():
        if parameter.requires_grad:
            parameter.data += 0.1 * torch.randn_like(parameter)
    save_model(model, tmp_path, Adapter("tiny", rank=2))
    assert "embedding.weight" not in load_file(tmp_path / WEIGHTS)
    torch.testing.assert_close(logits(read_network(tmp_path, base)), logits(model.network), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("lost", ["embedding.weight", "embedding.weight.row_scale", "logit_bias"])
def test_a_missing_tensor_is_an_error(model, tmp_path, lost):
    save_model(model, tmp_path, int8=True)
    kept = {name: tensor.clone() for name, tensor in load_file(tmp_path / WEIGHTS).items() if name != lost}
    save_file(kept, tmp_path / WEIGHTS)
    with pytest.raises(UserError, match=lost.removesuffix(".row_scale")):
        read_network(tmp_path)


def test_a_newer_format_is_refused(model, tmp_path):
    save_model(model, tmp_path)
    (tmp_path / HEADER).write_text(json.dumps({"format": 3}))
    with pytest.raises(UserError, match="format version 3"):
        read_network(tmp_path)
