"""The whole objective on padded batches, against Eq. 16 worked out one sentence at a time."""

import numpy as np
import pytest
import torch
from torch.nn import functional

from sightword.runtime.processes import Processes
from sightword.training import stepper
from sightword.training.batches import Epoch
from sightword.training.corpus import Corpus
from sightword.training.objective import PARTS
from sightword.training.preparation import set_up
from sightword.training.recipe import load_recipe
from sightword.training.run_folder import RunFolder

CPU = torch.device("cpu")


@pytest.fixture
def prepare(toy, tmp_path):
    def build(*settings):
        recipe = load_recipe("consqa", [*toy.settings, "dropout=0", "subword_splitting=0", *settings])
        run = RunFolder(tmp_path)
        run.checkpoints.mkdir(exist_ok=True)
        setup = set_up(recipe, Corpus.read(toy.folder, "en", "de", recipe), run, CPU, Processes())
        if setup.pictures:
            setup.model.network.fusion.strength.fill_(30)  # so that the two passes differ by more than rounding
        return setup

    return build


def parts_of(setup, epoch=1, processes=None, graphed=False):
    batch = Epoch(setup.lines, setup.recipe, epoch, processes or Processes(), graphed)[0]
    return dict(zip(PARTS, setup.objective(batch, setup.features(CPU))[1].tolist(), strict=True))


def one_line(setup, pairs, line, decoder, tokens, look=True):
    """Logits [length, tokens] and the right places among them."""
    network = setup.model.network
    source, target = (torch.from_numpy(side.take(np.array([line])).tokens)[None] for side in pairs)
    memory, padding = network.encode(source)
    if look and setup.lines.pictures[line] >= 0:
        memory = network.fuse(memory, setup.pictures.features[[setup.lines.pictures[line]]], torch.tensor([True]))
    inputs = torch.cat([torch.tensor([[setup.model.vocabulary.start]]), target[:, :-1]], dim=1)
    logits = network.decode(inputs, memory, padding, decoder)[0] @ network.embedding.weight[tokens].T
    if decoder is None:
        logits += network.logit_bias[tokens]
    return logits, torch.searchsorted(tokens, target[0])


def cross_entropy(lines):
    return functional.cross_entropy(*map(torch.cat, zip(*lines, strict=True)), label_smoothing=0.1).item()


@torch.no_grad()
def test_objective_is_equation_16(prepare):
    setup = prepare("alpha=0.3", "beta=0.7", "kl_weight=1.5", "kl_symmetric=false")
    objective, lines = setup.objective, setup.lines
    epoch = Epoch(lines, setup.recipe, 1, Processes(), graphed=False)
    batch = epoch.chosen[epoch.groups[0]]
    asked = [line for line in batch if lines.pictures[line] >= 0]
    assert 0 < len(asked) < len(batch)

    targets, answers = objective.target_tokens.tokens, objective.answer_tokens.tokens
    text, both = ([one_line(setup, lines.translations, i, None, targets, look) for i in batch] for look in (0, 1))
    log_text, log_both = (torch.cat([logits for logits, _ in side]).log_softmax(-1) for side in (text, both))
    kl = (log_text.exp() * (log_text - log_both)).sum(-1).mean().item()
    languages = [[one_line(setup, qa, i, objective.answer_decoder, answers) for i in asked] for qa in lines.questions]
    embeddings = setup.model.network.embedding.weight[answers]
    gaps = [
        torch.cosine_similarity(*((logits[:-1].softmax(-1) @ embeddings).mean(0) for logits, _ in pair), dim=0)
        - torch.cosine_similarity(*(embeddings[right[:-1]].mean(0) for _, right in pair), dim=0)
        for pair in zip(*languages, strict=True)
    ]
    plain = {
        "translation": (cross_entropy(text) + cross_entropy(both)) / 2,
        "kl": kl,
        "answering": sum(map(cross_entropy, languages)) / 2,
        "consistency": torch.stack(gaps).abs().mean().item(),
    }
    plain["loss"] = plain["translation"] + 1.5 * kl + 0.3 * plain["answering"] + 0.7 * plain["consistency"]
    assert min(plain.values()) > 1e-4
    assert parts_of(setup) == pytest.approx(plain, rel=1e-3)


def test_consistency_waits_for_its_epoch(prepare):
    setup = prepare("consistency_start=3")
    assert parts_of(setup, epoch=2)["consistency"] == 0 < parts_of(setup, epoch=3)["consistency"]


@pytest.mark.parametrize(
    ("setting", "gone"),
    [
        ("loss.questions=none", {"answering", "consistency"}),
        ("loss.beta=0", {"consistency"}),
        ("loss.text_only=false", {"kl"}),
        ("loss.questions=source", {"consistency"}),
        ("loss.questions=target", {"consistency"}),
    ],
)
def test_each_ablation_is_one_setting(prepare, setting, gone):
    assert {part for part, value in parts_of(prepare(setting)).items() if value == 0} == gone


def test_a_line_without_a_picture_takes_two_dropout_passes(prepare):
    assert parts_of(prepare("fusion=none", "loss.questions=none", "dropout=0.2"))["kl"] > 0.01


def test_padding_to_few_shapes_changes_no_loss(prepare):
    setup = prepare("batch_tokens=30000")
    assert parts_of(setup, graphed=True) == pytest.approx(parts_of(setup), rel=1e-4)


def test_the_shares_of_three_processes_add_up(prepare):
    setup = prepare()
    shares = [parts_of(setup, processes=Processes(rank, 3)) for rank in range(3)]
    assert {part: sum(share[part] for share in shares) for part in PARTS} == pytest.approx(parts_of(setup), rel=1e-4)


def test_an_epoch_swaps_its_share_of_pictures_and_leaves_the_corpus_alone(prepare):
    setup = prepare("swapped=0.5")
    own = setup.lines.pictures.copy()
    shown = Epoch(setup.lines, setup.recipe, 0, Processes(), graphed=False).pictures
    assert 0.4 < np.mean((shown != own)[own >= 0]) < 0.6
    assert np.array_equal(shown < 0, own < 0)
    assert np.array_equal(setup.lines.pictures, own)


def test_extra_lines_are_drawn_anew_and_left_out_of_the_last_epochs(prepare, toy):
    extra = (f"extra={toy.folder / 'test.csv'}", "extra_per_line=0.25", "placeholders=0")
    setup = prepare(*extra, "epochs=3", "epochs_without_extra=1")
    first, second, last = (set(Epoch(setup.lines, setup.recipe, n, Processes(), False).chosen) for n in range(3))
    assert (len(first), len(second), last) == (300, 300, set(range(240)))
    assert first != second and last < first


def after_a_step(setup, workers, monkeypatch):
    monkeypatch.setattr(stepper, "worker_count", lambda device: workers)
    stepping = stepper.Stepper(setup.objective, setup.features(CPU), setup.recipe.training, CPU, Processes())
    torch.manual_seed(0)
    stepping.step(Epoch(setup.lines, setup.recipe, 1, Processes(), graphed=False)[0], rate=0.01)
    return stepping.mean_losses(), stepping.optimizer.state["momentum"]


@pytest.mark.parametrize("workers", [2, 3, 4])
def test_threads_that_share_a_batch_find_its_gradient(prepare, monkeypatch, workers):
    setup = prepare("precision=fp32")
    (losses, gradient), (shared_losses, shared) = (after_a_step(setup, count, monkeypatch) for count in (1, workers))
    assert losses["consistency"] > 0
    assert shared_losses == pytest.approx(losses, rel=1e-4)
    torch.testing.assert_close(shared, gradient, rtol=1e-3, atol=1e-7)


def test_threads_drop_out_the_same_values_for_the_same_seed(prepare, monkeypatch):
    setup = prepare("dropout=0.3")
    first, *others = (after_a_step(setup, 4, monkeypatch)[1] for _ in range(3))
    assert all(torch.equal(first, other) for other in others)
