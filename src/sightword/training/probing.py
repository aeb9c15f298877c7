"""The VQA decoder of a run, kept beside its checkpoints, and how well it answers."""

import copy
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sightword.errors import UserError
from sightword.model.layers import Stack
from sightword.model.loading import load_model
from sightword.model.lora import merge_lora
from sightword.model.saving import Model
from sightword.training.objective import Objective, decoder_inputs, output_weight
from sightword.training.run_folder import RunFolder, read_tensors, write_tensors

QUESTIONS_AT_ONCE = 64


def save_answer_decoder(objective: Objective, run: RunFolder) -> None:
    if objective.answer_decoder is not None:
        decoder = copy.deepcopy(objective.answer_decoder)
        merge_lora(decoder)
        write_tensors(run.answer_decoder, {**decoder.state_dict(), "tokens": objective.answer_tokens.tokens})


def answer_accuracy(run: Path, questions: Sequence[str], answers: Sequence[str], features: Sequence[Tensor]) -> float:
    """The share of answers that greedy decoding gives exactly. Each of `features` is [vectors, width]."""
    folder = RunFolder(run)
    if not folder.answer_decoder.exists():
        raise UserError(f"{run} is not a training run with a VQA branch.")
    description = folder.description()
    model = load_model(str(run), description.source, description.target, precision="fp32")
    state, _ = read_tensors(folder.answer_decoder)
    tokens = state.pop("tokens")
    decoder = Stack(model.network.config, decoder=True).eval()
    decoder.load_state_dict(state)
    batches = (slice(start, start + QUESTIONS_AT_ONCE) for start in range(0, len(questions), QUESTIONS_AT_ONCE))
    right = sum(_count_right(model, decoder, tokens, questions[at], answers[at], features[at]) for at in batches)
    return right / len(questions)


@torch.inference_mode()
def _count_right(
    model: Model,
    decoder: Stack,
    tokens: Tensor,
    questions: Sequence[str],
    answers: Sequence[str],
    features: Sequence[Tensor],
) -> int:
    network, vocabulary = model.network, model.vocabulary
    source, target = (
        pad_sequence([torch.tensor(encode(text)) for text in texts], batch_first=True, padding_value=vocabulary.pad)
        for encode, texts in ((vocabulary.encode_source, questions), (vocabulary.encode_target, answers))
    )
    memory, padding = network.encode(source)
    memory = network.fuse(memory, torch.stack(list(features)), torch.ones(len(source), dtype=torch.bool))
    states = network.decode(decoder_inputs(target, vocabulary.start), memory, padding, decoder)
    best = tokens[(states @ output_weight(network)[tokens].T).argmax(-1)]
    # Greedy decoding gives the answer exactly when each of its tokens is the best after those before it.
    return int(((best == target) | (target == vocabulary.pad)).all(-1).sum())
