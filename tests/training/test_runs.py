"""Resuming, sharing among processes, stopping, and leaving other files alone."""

import json
import shutil
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file

from sightword.model.saving import read_network
from sightword.runtime import storage, tensor_files
from sightword.training import loop, run_folder
from sightword.training.optimizer import flat_weights
from sightword.training.run_folder import RunFolder, read_tensors
from tests.training.toy import TINY, train_arguments

SHORT = ("epochs=3", "subword_splitting=0.1")


def weights(run):
    return load_file(run / "weights.safetensors")


def metrics(run):
    return [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]


class Killed(BaseException):
    pass


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_a_run_killed_again_and_again_ends_as_an_unbroken_one(sightword, toy, tmp_path, monkeypatch, precision):
    settings = (*SHORT, f"precision={precision}", "batch_tokens=800")
    assert sightword(*toy.arguments("consqa", tmp_path / "whole", *settings)).code == 0

    writes = []

    def dying(path):  # at every fifth write, wherever in the run that falls
        writes.append(path)
        if len(writes) % 5 == 0:
            raise Killed
        return storage.replacing(path)

    monkeypatch.setattr(run_folder, "replacing", dying)
    monkeypatch.setattr(tensor_files, "replacing", dying)
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    for _ in range(30):
        try:
            assert sightword(*toy.arguments("consqa", tmp_path / "broken", *settings)).code == 0
            break
        except Killed:
            continue
    assert len(writes) > 20
    torch.testing.assert_close(weights(tmp_path / "broken"), weights(tmp_path / "whole"), rtol=0, atol=0)
    scores = [[row["val_bleu"] for row in metrics(tmp_path / run) if "val_bleu" in row] for run in ("broken", "whole")]
    assert scores[0] == scores[1]


def test_max_steps_pauses_with_a_usable_model(sightword, toy, tmp_path):
    whole, paused = (toy.arguments("consqa", tmp_path / name, *SHORT) for name in ("whole", "paused"))
    first = sightword(*paused, "--max-steps", 3)
    assert "192 of 240 training lines have a picture" in first.err
    assert metrics(tmp_path / "paused")[0]["step"] == 3
    assert sightword("translate", "The car here.", "--to", "de", "--model", tmp_path / "paused").code == 0
    assert "Resuming at step 3" in sightword(*paused).err
    assert "finished" in sightword(*paused).err
    sightword(*whole)
    torch.testing.assert_close(weights(tmp_path / "paused"), weights(tmp_path / "whole"), rtol=0, atol=0)


def test_two_processes_equal_one(sightword, toy, tmp_path):
    settings = ("epochs=2", "dropout=0", "rate=1e-3")
    assert sightword(*toy.arguments("consqa", tmp_path / "one", *settings)).code == 0
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    arguments = toy.arguments("consqa", tmp_path / "two", *settings)
    subprocess.run([*torchrun, "--nproc-per-node=2", "-m", "sightword", *arguments], check=True, timeout=200)
    one, two = (read_tensors(RunFolder(tmp_path / name).latest)[0]["weights"] for name in ("one", "two"))
    torch.testing.assert_close(two, one, rtol=0, atol=2e-4)


def test_training_stops_early_and_averages_the_last_epochs(sightword, toy, tmp_path, monkeypatch):
    scores = iter([1, 2, 5, 4, 3, 6])  # the last is the average's
    monkeypatch.setattr(loop, "bleu", lambda *_: next(scores))
    result = sightword(*toy.arguments("transformer", tmp_path, "epochs=30", "patience=2", "average=3"))
    assert "the average of epochs 3 to 5" in result.err
    run = RunFolder(tmp_path)
    epochs = [read_tensors(run.epoch_file(epoch))[0]["weights"] for epoch in (3, 4, 5)]
    torch.testing.assert_close(flat_weights(read_network(tmp_path)), torch.stack(epochs).mean(0))
    assert not run.epoch_file(2).exists()


def test_the_average_can_be_kept_though_one_epoch_scores_higher(sightword, toy, tmp_path, monkeypatch):
    scores = iter([9, 1, 1])
    monkeypatch.setattr(loop.Trainer, "validate", lambda *_: next(scores))
    result = sightword(*toy.arguments("transformer", tmp_path, "epochs=2", "best_epoch=false"))
    assert "Saved the average of epochs 1 to 2" in result.err


def test_other_files_and_other_runs_are_left_alone(sightword, toy, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert sightword(*toy.arguments("transformer", tmp_path, "epochs=1")).code == 0
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    refused = sightword(*toy.arguments("transformer", tmp_path, "epochs=1"), "--seed", 5)
    assert refused.code == 2
    assert "training.seed was 1" in refused.err
    assert {path: path.read_bytes() for path in before} == before
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("first", "again", "code", "message"),
    [
        ((), (), 0, "finished training already"),
        ((), ("--seed", 5), 2, "holds another run"),
        (("--max-steps", 1), (), 2, "checkpoints are gone"),
    ],
)
def test_a_model_outlives_its_checkpoints(sightword, toy, tmp_path, first, again, code, message):
    arguments = toy.arguments("transformer", tmp_path, "epochs=1")
    sightword(*arguments, *first)
    shutil.rmtree(tmp_path / "checkpoints")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = sightword(*arguments, *again)
    assert result.code == code and message in result.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_run_does_not_write_over_the_questions_that_it_is_given(sightword, toy, tmp_path):
    (tmp_path / "checkpoints").mkdir()
    questions = shutil.copy(toy.folder / "questions.jsonl", tmp_path / "checkpoints")
    assert sightword(*toy.arguments("consqa", tmp_path, f"data.questions={questions}")).code == 2
    assert (toy.folder / "questions.jsonl").read_bytes() == (tmp_path / "checkpoints" / "questions.jsonl").read_bytes()


def test_a_folder_with_a_model_but_no_run_is_refused(sightword, toy, tmp_path):
    (tmp_path / "weights.safetensors").write_text("precious")
    assert sightword(*toy.arguments("transformer", tmp_path)).code == 2
    assert (tmp_path / "weights.safetensors").read_text() == "precious"


def test_changed_data_is_another_run(sightword, toy, tmp_path):
    data = shutil.copytree(toy.folder, tmp_path / "data")
    arguments = train_arguments("transformer", data, tmp_path / "run", toy.settings)
    sightword(*arguments, "--max-steps", 1)
    with (data / "train.csv").open("a") as table:
        table.write("One more.,,Noch einer.\n")
    assert "its data was different" in sightword(*arguments).err


def test_a_missing_picture_is_named(sightword, toy, tmp_path):
    result = sightword(*train_arguments("consqa", toy.folder, tmp_path / "run", TINY))
    assert result.code == 2
    assert "train0.jpg" in result.err


def test_a_loss_that_is_not_finite_stops_the_run(sightword, toy, tmp_path):
    result = sightword(*toy.arguments("transformer", tmp_path, "rate=1e30", "epochs=1"))
    assert result.code == 2
    assert "not finite" in result.err
    assert not (tmp_path / "weights.safetensors").exists()


def test_each_of_several_seeds_is_the_run_that_it_would_be_alone(sightword, toy, tmp_path):
    assert sightword(*toy.arguments("r-drop", tmp_path / "group", "epochs=1"), "--seeds", "2").code == 0
    assert sightword(*toy.arguments("r-drop", tmp_path / "alone", "epochs=1"), "--seed", "2").code == 0
    first, second, alone = (weights(tmp_path / name) for name in ("group/seed-1", "group/seed-2", "alone"))
    torch.testing.assert_close(second, alone, rtol=0, atol=0)
    assert not first["embedding.weight"].equal(second["embedding.weight"])
    assert metrics(tmp_path / "alone")[0]["kl"] > 0
