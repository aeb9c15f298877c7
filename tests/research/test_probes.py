import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from sightword.data.corpora import Example
from sightword.errors import UserError
from sightword.model.fusion import Fusion
from sightword.research import probes
from sightword.research.probe_tables import looks_on, probe_verdict
from sightword.research.systems import Corpus, System
from sightword.training.run_folder import RunFolder
from sightword.vision import recent
from tests.tiny import colour_features, picture, save_tiny_model, tiny_model

COLOURS = ["red", "green", "blue", "yellow"]


@pytest.fixture
def examples(tmp_path):
    for colour in COLOURS:
        (tmp_path / f"{colour}.png").write_bytes(picture(colour))
    return [
        Example(f"A {colour} dog runs.", f"Ein Hund, {colour}, läuft.", tmp_path / f"{colour}.png")
        for colour in COLOURS
    ]


def pictures_of(examples):
    return [example.image for example in examples]


def system_that(looks):
    """Copies the colour from the text and, if it `looks`, prefers the picture's."""

    def translate(texts, pictures=None):
        seen = [path.stem for path in pictures] if looks and pictures else [text.split()[1] for text in texts]
        return [f"Ein Hund, {colour}, läuft." for colour in seen]

    return SimpleNamespace(model=tiny_model(), translate=translate, pictures=pictures_of)


def test_probes_tell_a_model_that_looks_from_one_that_does_not(examples):
    seeing, blind = (probes.probe(system_that(looks), examples, "sacrebleu", "[v]", 0) for looks in (True, False))
    curve = seeing["swap_curve"]["bleu"]
    assert curve == sorted(curve, reverse=True)
    assert (curve[0], curve[-1]) == (100, seeing["sources"]["whole"]["swapped"])
    assert curve[-1] < 60
    masked = seeing["sources"]["colours masked"]
    assert masked["own"] == 100 > masked["none"]
    assert masked["lines_masked"] == 4
    assert set(blind["swap_curve"]["bleu"]) == {100}
    assert blind["sources"]["colours masked"]["own"] < 100
    assert blind["sources"]["colours masked"]["p_swapped"] == 1


@pytest.mark.parametrize(
    ("own", "p", "looks"), [(9, 0.01, True), (9, 0.04, False), (1, 0.01, False)], ids=["better", "one of two", "worse"]
)
def test_the_verdict_needs_a_gain_that_several_tries_would_not_give_by_chance(own, p, looks):
    whole, masked = {"own": 40.1, "swapped": 40, "p_swapped": 0.8}, {"own": own, "swapped": 5, "p_swapped": p}
    found = {"sources": {"whole": whole, "nouns masked": masked}}
    assert looks_on(found) == ["nouns masked"] * looks
    verdict = probe_verdict(found, "it")
    assert verdict.startswith("it looks:" if looks else "it shows no sign of looking:")
    assert f"{own - 5:+.2f} BLEU with nouns masked (p = {p:.3f})" in verdict


def test_experiments_give_the_model_the_very_features_that_translate_does(
    sightword, examples, tmp_path, monkeypatch, empty_cache
):
    def encode(pictures):
        return colour_features(pictures) * torch.linspace(0.1, 1, 768)  # values that rounding would change

    seen, forward = [], Fusion.forward
    monkeypatch.setattr(Fusion, "forward", lambda self, *given: seen.extend(given[1]) or forward(self, *given))
    monkeypatch.setattr(recent, "_encoder", lambda *settings: SimpleNamespace(encode=encode))
    monkeypatch.setattr(recent, "_encodings", lambda *settings: {})
    rows = [f"{example.text}\t{example.image.name}\t{example.reference}" for example in examples[:2]]
    (tmp_path / "val.tsv").write_text("\n".join(["text\timage\treference", *rows]), encoding="utf-8")
    model = ["--to", "de", "--model", save_tiny_model(tmp_path / "seeing", fusion=True), "--beam", 1]

    def features_of(*command):
        seen.clear()
        assert sightword(*command, *model).code == 0
        return {row.numpy().tobytes() for row in seen}

    translated = features_of("translate", "--input", tmp_path / "val.tsv", "--output", tmp_path / "out.jsonl")
    data = ["--data", tmp_path, "--split", "val"]
    assert len(translated) == 2
    assert features_of("probe", *data) == translated
    assert features_of("semd", "sweep", *data, "--output", tmp_path / "sweep.json") == translated
    lines = [json.loads(line)["translation"] for line in (tmp_path / "out.jsonl").read_text("utf-8").splitlines()]
    assert json.loads((tmp_path / "sweep.json").read_text())["outputs"]["multimodal"] == lines


def test_a_swap_never_returns_the_same_picture(examples, tmp_path):
    (tmp_path / "copy.png").write_bytes(picture("red"))
    own = [example.image for example in examples] * 2 + [tmp_path / "copy.png"]
    for seed in range(10):
        swapped = probes.swap_pictures(own, np.random.default_rng(seed))
        assert all(ours.read_bytes() != other.read_bytes() for ours, other in zip(own, swapped, strict=True))
    with pytest.raises(UserError, match="two different"):
        probes.swap_pictures([tmp_path / "red.png", tmp_path / "copy.png"], np.random.default_rng(0))


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("nouns", "A _ in a dark-blue _ reads two _."), ("colours", "A man in a _ shirt reads two books.")],
)
def test_masking(kind, expected):
    assert probes.mask_words("A man in a dark-blue shirt reads two books.", "en", probes.MASKED[kind], "_") == expected


def test_gate_size_matches_what_fusion_does():
    model, features = tiny_model(fusion=True), colour_features([picture()])
    states, _ = model.network.encode(torch.tensor([model.vocabulary.encode_source("A dog.")]))
    change = (model.network.fuse(states, features, torch.tensor([True])) - states).norm(dim=-1) / states.norm(dim=-1)
    assert probes.gate_size(model, ["A dog."], features)["change"] == pytest.approx(change.mean().item(), rel=1e-4)
    for weight in model.network.fusion.gate.parameters():
        torch.nn.init.zeros_(weight)
    assert probes.gate_size(model, ["A dog."], features) == {"mean": 0, "change": 0}


def test_probe_and_sweep_decode_a_users_corpus_for_the_report(sightword, examples, tmp_path, monkeypatch):
    monkeypatch.setattr(System, "features", lambda self, pictures: colour_features(pictures))
    rows = [f"{example.text}\t{example.image.name}\t{example.reference}" for example in examples[:2]]
    for split in ("val", "test"):
        (tmp_path / f"{split}.tsv").write_text("\n".join(["text\timage\treference", *rows, "A cat.\t\tEine Katze."]))
    model = save_tiny_model(tmp_path / "seeing", fusion=True)
    common = ["--data", tmp_path, "--to", "de", "--model", model, "--beam", 1, "--json", "--output"]

    probed = json.loads(sightword("probe", *common, tmp_path / "probe.json").out)
    assert (probed["lines"], probed["answers"]) == (2, {})
    assert probed["gate"]["mean"] > 0
    text_model = save_tiny_model(tmp_path / "blind", seed=1)
    swept = json.loads(sightword("semd", "sweep", *common, tmp_path / "sweep.json", "--text-model", text_model).out)
    assert swept["lines"] == 2
    assert "validated" in swept["tables"]["semd-oanc-lsa"]

    parts = ["--probe", tmp_path / "probe.json", "--sweep", tmp_path / "sweep.json"]
    assert sightword("report", *parts, "--output", tmp_path / "r.html").code == 0
    page = Path(tmp_path / "r.html").read_text()
    assert all(part in page for part in ("nouns masked", "Hybrid (1)", "Semantic diversity", "image/jpeg"))


def test_answers_are_probed_with_the_runs_kind_of_question(examples, tmp_path, monkeypatch):
    rows = [f"{example.text}\t{example.image.name}\t{example.reference}" for example in examples]
    (tmp_path / "train.tsv").write_text("\n".join(["text\timage\treference", *rows]), encoding="utf-8")
    recipe = SimpleNamespace(loss=SimpleNamespace(questions="source"), data=SimpleNamespace(question_level="word"))
    monkeypatch.setattr(RunFolder, "description", lambda self: SimpleNamespace(recipe=recipe))
    run = RunFolder(tmp_path / "run")
    run.checkpoints.mkdir(parents=True)
    run.answer_decoder.touch()
    own = colour_features([example.image for example in examples])

    def right_with_its_own_picture(run, questions, answers, features):
        assert all(len(answer.split()) == 1 for answer in answers)
        return float(torch.equal(torch.stack(features), own))

    monkeypatch.setattr(probes, "answer_accuracy", right_with_its_own_picture)
    system = SimpleNamespace(features=colour_features, pictures=pictures_of, translator=SimpleNamespace(device="cpu"))
    found = probes.probe_answers(system, run.path, Corpus(tmp_path, "en", "de"), examples, 0)
    assert found == {"en": {"questions": 4, "own": 1, "swapped": 0}}
