"""Any recipe can start from a T5 or Marian checkpoint, with LoRA or all its weights."""

import json

import pytest
import torch

from sightword.model.loading import load_model
from sightword.model.saving import read_header
from sightword.search.scoring import score_translations
from tests.checkpoints import write_marian, write_t5
from tests.training.toy import train_arguments

WRITERS = {
    "t5": write_t5,
    "untied t5": lambda folder: write_t5(folder, tie_word_embeddings=False),
    "marian": write_marian,
}
TEXT, REFERENCE = "A dog runs.", "Ein Hund."


@pytest.fixture
def start(sightword, toy, tmp_path):
    """Trains on one sentence pair with the toy's pictures, and returns the result."""

    def train(kind, *settings, reference=REFERENCE):
        WRITERS[kind](tmp_path / "base")
        for split in ("train", "val"):
            rows = "".join(f"{TEXT},train{number}.jpg,{reference}\n" for number in range(4))
            (tmp_path / f"{split}.csv").write_text("text,image,reference\n" + rows, "utf-8")
        pair = {"kind": "action", "source_question": "What?", "source_answer": "dog", "source_form": "rules"}
        pair |= {"target_question": "Was?", "target_answer": "Hund", "target_form": "rules"}
        line = {"format": 1, "languages": "en-de", "text": TEXT, "reference": reference, **pair}
        (tmp_path / "questions.jsonl").write_text(json.dumps(line))
        own = [f"start_from={tmp_path / 'base'}", f"data.questions={tmp_path / 'questions.jsonl'}", "placeholders=0"]
        return sightword(*train_arguments("consqa", tmp_path, tmp_path / "run", [*toy.settings, *own, *settings]))

    return train


def log_probability(folder, features=None):
    model = load_model(folder, "en", "de", precision="fp32")
    sides = [model.vocabulary.encode_source(TEXT)], [model.vocabulary.encode_target(REFERENCE)]
    return score_translations(model, *sides, features)[0]


@pytest.mark.parametrize("fusion", ["consqa", "gated", "selective"])
def test_fusion_starts_as_the_identity(start, tmp_path, fusion):
    assert start("t5", f"fusion={fusion}", "rate=0", "epochs=1", "lora_rank=2").code == 0
    with_picture = log_probability(tmp_path / "run", [torch.randn(4, 16)])
    assert with_picture == pytest.approx(log_probability(tmp_path / "base"), abs=1e-4)


@pytest.mark.parametrize("rank", [0, 4])
@pytest.mark.parametrize("kind", WRITERS)
def test_the_saved_model_has_learned(start, tmp_path, kind, rank):
    assert start(kind, f"lora_rank={rank}", "epochs=6", "rate=0.03", "dropout=0", "average=1").code == 0
    assert log_probability(tmp_path / "run") > log_probability(tmp_path / "base") + 0.5


def test_a_language_that_the_model_cannot_spell_is_refused(start):
    result = start("t5", reference="Hund Příliš žluťoučký.")
    assert result.code == 2
    assert "cannot spell" in result.err


@pytest.mark.parametrize(("rank", "base"), [(4, "base"), (2, "first")])
def test_an_adapter_goes_on_training_at_its_own_rank_and_gets_a_second_at_another(start, tmp_path, rank, base):
    assert start("t5", "lora_rank=4", "epochs=3", "rate=0.03").code == 0
    first = (tmp_path / "run").rename(tmp_path / "first")
    assert start("t5", f"start_from={first}", f"lora_rank={rank}", "epochs=1", "rate=0").code == 0
    assert read_header(tmp_path / "run").adapter.base == str(tmp_path / base)
    assert log_probability(tmp_path / "run") == pytest.approx(log_probability(first), abs=0.01)
    assert log_probability(first) > log_probability(tmp_path / "base") + 0.1


def test_a_share_of_the_starting_weights_is_blended_back(start, tmp_path):
    settings = ("epochs=2", "rate=0.03", "save_int8=false")
    assert start("t5", *settings).code == 0
    whole = (tmp_path / "run").rename(tmp_path / "whole")
    assert start("t5", *settings, "keep_start=0.25").code == 0
    base, trained, blended = (
        load_model(folder, "en", "de", precision="fp32").network.embedding.weight
        for folder in (tmp_path / "base", whole, tmp_path / "run")
    )
    assert not torch.allclose(base, trained)
    torch.testing.assert_close(blended, 0.25 * base + 0.75 * trained)
