import pytest
import torch

from sightword.errors import UserError
from sightword.runtime.devices import choose_device
from sightword.runtime.frozen import FrozenInt8Linear
from sightword.runtime.int8 import Int8Linear, quantise_weight
from sightword.runtime.precision import int8_is_exact

needs_int8 = pytest.mark.skipif(not int8_is_exact(), reason="this CPU has no exact int8")


@needs_int8
@pytest.mark.parametrize("rectified", [False, True])
def test_close_to_float_whatever_the_size_of_a_row(rectified):
    torch.manual_seed(0)
    linear = torch.nn.Linear(96, 40)
    states = torch.randn(2, 3, 96) * torch.tensor([0.0, 1.0, 1e4])[:, None]
    layer = Int8Linear(*quantise_weight(linear.weight), linear.bias, rectified)
    expected, found = linear(states.relu() if rectified else states).detach(), layer(states)
    assert ((found - expected).norm(dim=-1) / expected.norm(dim=-1)).max() < 0.02
    assert torch.equal(layer(states[1, 1:2]), found[1, 1:2])


@pytest.mark.parametrize("name", ["gpu", "cuda:x", "cuda:99"])
def test_a_device_that_is_not_there(name):
    with pytest.raises(UserError, match=name):
        choose_device(name)


@needs_int8
def test_a_frozen_layer_passes_back_the_gradient_of_a_float_one():
    torch.manual_seed(0)
    linear, states = torch.nn.Linear(96, 40), torch.randn(11, 96, requires_grad=True)
    above = torch.randn(11, 40) * torch.logspace(-6, 0, 11)[:, None]
    above[0] = 0  # padding
    expected, found = (
        torch.autograd.grad(layer(states), states, above)[0] for layer in (linear, FrozenInt8Linear(linear))
    )
    assert ((found - expected).norm(dim=1) <= 0.03 * expected.norm(dim=1)).all()
