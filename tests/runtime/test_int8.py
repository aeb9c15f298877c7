import json
import os
import subprocess
import sys

import pytest
import torch

from sightword.errors import UserError
from sightword.runtime import precision as choice
from sightword.runtime.devices import choose_device
from sightword.runtime.frozen import FrozenInt8Linear
from sightword.runtime.int8 import Int8Linear, quantise_weight
from sightword.runtime.precision import Trial, choose_precision, int8_weight_limit


@pytest.fixture
def limit():
    return int8_weight_limit() or pytest.skip("this CPU has no exact int8")


@pytest.mark.parametrize("rectified", [False, True])
def test_close_to_float_whatever_the_size_of_a_row(limit, rectified):
    torch.manual_seed(0)
    linear = torch.nn.Linear(96, 40)
    states = torch.randn(2, 3, 96) * torch.tensor([0.0, 1.0, 1e4])[:, None]
    layer = Int8Linear(*quantise_weight(linear.weight, limit), linear.bias, rectified)
    expected, found = linear(states.relu() if rectified else states).detach(), layer(states)
    assert ((found - expected).norm(dim=-1) / expected.norm(dim=-1)).max() < 0.02
    assert torch.equal(layer(states[1, 1:2]), found[1, 1:2])


def test_with_onednn_capped_to_avx2_the_chosen_weights_multiply_exactly(tmp_path):
    script = """
import json, torch
from sightword.runtime.precision import choose_precision, int8_weight_limit
from sightword.runtime.int8 import Int8Linear, quantise_weight
limit = int8_weight_limit()
product = Int8Linear(*quantise_weight(torch.ones(8, 256), limit), None)(torch.ones(5, 256)) if limit else None
print(json.dumps([choose_precision("cpu"), limit and product.mean().item()]))
"""
    environment = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2", "SIGHTWORD_CACHE": str(tmp_path)}
    printed = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, check=True)
    precision, product = json.loads(printed.stdout)
    assert product == pytest.approx(256) if product else precision != "int8"
    assert len(list((tmp_path / "precision").iterdir())) == 1


def test_with_onednn_off_int8_is_not_chosen(tmp_path, monkeypatch):
    monkeypatch.setenv("SIGHTWORD_CACHE", str(tmp_path))
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)
    assert int8_weight_limit() is None
    assert choose_precision("cpu") != "int8"


@pytest.mark.parametrize(
    ("trial", "expected"),
    [
        (Trial(127, 6, 3), "int8"),
        (Trial(127, 2, 3), "bf16"),
        (Trial(63, 0.1, 0.2), "fp32"),
        (Trial(None, 0, 1), "fp32"),
    ],
)
def test_the_trial_decides(monkeypatch, trial, expected):
    monkeypatch.setattr(choice, "cpu_trial", lambda: trial)
    assert choose_precision("cpu") == expected


def test_the_trial_is_stored(tmp_path, monkeypatch):
    monkeypatch.setenv("SIGHTWORD_CACHE", str(tmp_path))
    monkeypatch.setattr(choice, "run_trial", [Trial(63, 2.0, 0.5)].pop)
    assert [choice._stored_trial.__wrapped__("machine") for _ in range(2)] == [Trial(63, 2.0, 0.5)] * 2


@pytest.mark.parametrize("name", ["gpu", "cuda:x", "cuda:99"])
def test_a_device_that_is_not_there(name):
    with pytest.raises(UserError, match=name):
        choose_device(name)


def test_a_frozen_layer_passes_back_the_gradient_of_a_float_one(limit):
    torch.manual_seed(0)
    linear, states = torch.nn.Linear(96, 40), torch.randn(11, 96, requires_grad=True)
    above = torch.randn(11, 40) * torch.logspace(-6, 0, 11)[:, None]
    above[0] = 0  # padding
    expected, found = (
        torch.autograd.grad(layer(states), states, above)[0] for layer in (linear, FrozenInt8Linear(linear, limit))
    )
    assert ((found - expected).norm(dim=1) <= 0.03 * expected.norm(dim=1)).all()
