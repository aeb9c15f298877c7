import copy

import pytest
import torch
from torch import nn

from sightword.runtime.processes import Processes
from sightword.training.optimizer import Optimizer, flat_weights, learning_rate
from sightword.training.recipe import load_recipe


def settings(*overrides):
    return load_recipe("consqa", overrides).training


@pytest.mark.parametrize(("name", "tolerance"), [("adam", 1e-6), ("muon", 1e-3)])  # PyTorch's Muon works in bf16
def test_steps_match_pytorch(name, tolerance):
    torch.manual_seed(0)
    ours = nn.Sequential(nn.Linear(8, 16), nn.Linear(16, 16), nn.Linear(16, 16), nn.Linear(16, 4))
    theirs, inputs = copy.deepcopy(ours), torch.randn(64, 8)
    optimizer = Optimizer(ours, flat_weights(ours), settings(f"optimizer={name}", "weight_decay=0.1"), Processes())
    for_adam = [p for p in theirs.parameters() if name == "adam" or p.dim() == 1]
    references = [torch.optim.AdamW(for_adam, 0.01, (0.9, 0.98), weight_decay=0.1)]
    if name == "muon":
        matrices = [p for p in theirs.parameters() if p.dim() == 2]
        references.append(torch.optim.Muon(matrices, 0.01, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"))
    for _ in range(3):
        optimizer.step(optimizer.gradient((ours(inputs) - inputs[:, :4]).square().sum()), torch.tensor(0.01))
        theirs.zero_grad()
        (theirs(inputs) - inputs[:, :4]).square().sum().backward()
        nn.utils.clip_grad_norm_(theirs.parameters(), 1.0)
        for reference in references:
            reference.step()
    assert (flat_weights(ours) - flat_weights(theirs)).abs().mean() < tolerance


def test_the_papers_schedule_peaks_at_step_4000():
    paper = load_recipe("consqa-paper").training
    assert [learning_rate(paper, step, 0.5) for step in (2000, 4000, 16000)] == pytest.approx([5e-4, 1e-3, 5e-4])


def test_the_linear_schedule_warms_holds_and_decays():
    linear = settings("rate=1", "warmup=200")
    places = [(100, 0.01), (2000, 0.3), (7000, 0.7), (10000, 1.0), (5, 0.1)]
    assert [learning_rate(linear, *place) for place in places] == pytest.approx([0.5, 1, 0.5, 0, 1])
