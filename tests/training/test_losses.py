"""Each loss against a plain computation of its equation, in value and in gradient."""

import pytest
import torch
from torch.nn import functional

from sightword.training.losses import OutputLayer, consistency_loss, token_loss

TOKENS, WIDTH = 9000, 8  # enough tokens that the logits come in several chunks


def assert_same(ours, plain, inputs):
    torch.testing.assert_close(ours, plain, rtol=1e-4, atol=1e-6)
    for found, wanted in zip(
        torch.autograd.grad(3 * ours, inputs), torch.autograd.grad(3 * plain, inputs), strict=True
    ):
        torch.testing.assert_close(found, wanted, rtol=1e-3, atol=1e-6)


def kl(first, second):
    return (first.softmax(-1) * (first.log_softmax(-1) - second.log_softmax(-1))).sum(-1).mean()


@pytest.mark.parametrize(
    ("passes", "smoothing", "kl_weight", "symmetric"),
    [(1, 0.0, 0.0, False), (1, 0.1, 1.0, False), (2, 0.1, 1.0, False), (2, 0.0, 0.5, False), (2, 0.1, 2.0, True)],
)
def test_token_loss_is_equations_6_to_8(passes, smoothing, kl_weight, symmetric):
    torch.manual_seed(0)
    states = torch.randn(passes, 300, WIDTH, requires_grad=True)
    weight, bias = torch.randn(TOKENS, WIDTH, requires_grad=True), torch.randn(TOKENS)
    targets, real = torch.randint(TOKENS, (300,)), torch.rand(300) > 0.2
    output = OutputLayer(weight, bias)
    assert output.chunk_rows() < 300

    ours = token_loss(states, output, targets, real / real.sum(), smoothing, kl_weight, symmetric)

    logits = (states @ weight.T + bias)[:, real]
    plain = sum(functional.cross_entropy(one, targets[real], label_smoothing=smoothing) for one in logits) / passes
    if passes == 2:
        text, both = logits
        plain = plain + kl_weight * ((kl(text, both) + kl(both, text)) / 2 if symmetric else kl(text, both))
    assert_same(ours.total, plain, (states, weight))


def test_consistency_loss_is_equations_12_to_14():
    torch.manual_seed(0)
    states = torch.randn(2, 20, 6, WIDTH, requires_grad=True)
    weight = torch.randn(TOKENS, WIDTH, requires_grad=True)
    answers, lengths = torch.randint(TOKENS, (2, 20, 6)), torch.randint(1, 7, (2, 20))

    ours = consistency_loss(states, OutputLayer(weight), answers, torch.arange(6) < lengths[..., None])

    def distance(source, target):
        return 1 - source @ target / (source.norm() * target.norm())

    plain = []
    for example in range(20):
        sides = [(side, example, slice(lengths[side, example])) for side in (0, 1)]
        gold = distance(*(weight[answers[side]].mean(0).detach() for side in sides))
        predicted = distance(*(((states[side] @ weight.T).softmax(-1) @ weight).mean(0) for side in sides))
        plain.append((predicted - gold).abs())
    assert_same(ours.mean(), torch.stack(plain).mean(), (states, weight))
