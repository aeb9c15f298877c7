"""The one beam search. It runs the network; each sentence's `Frontier` decides what survives a step."""

import math
from collections.abc import Sequence
from threading import get_ident

import numpy as np
import torch
from torch import Tensor

from sightword.model.attention import attention_kernels
from sightword.model.config import LARGE_FROM_WIDTH
from sightword.model.decoding import Decoding
from sightword.model.kv_cache import slot_type
from sightword.model.saving import Model
from sightword.model.transformer import Transformer
from sightword.runtime.workers import run_batches, worker_count
from sightword.search.batches import device_of, encode_batch, even_batches
from sightword.search.constrained import ConstrainedFrontier
from sightword.search.constraints import Constraints
from sightword.search.frontier import Frontier, Hypothesis, Settings
from sightword.search.top_tokens import top_tokens

__all__ = ["Hypothesis", "beam_search"]

# What the keys, values and logits of all the batches in progress may take.
BATCH_BYTES = {"cpu": 400 * 2**20, "cuda": 2 * 2**30}
MOST_SENTENCES = {"cpu": 192, "cuda": 8192}  # Beyond this a small model only outgrows the processor's caches.
# With fewer sentences, reading the weights is most of the work, and each worker would read them all.
FEWEST_TO_SHARE = 32


def beam_search(
    model: Model,
    sources: Sequence[list[int]],
    *,
    features: Sequence[Tensor | None] | None = None,
    constraints: Sequence[Constraints | None] | None = None,
    beam: int = 4,
    alternatives: int = 0,
    prune: bool = True,
) -> list[list[Hypothesis]]:
    """For each source its best translation, followed by up to `alternatives` others.

    `features` are [vectors, feature_width]. `prune` drops hypotheses that have fallen far behind.
    """
    margin = _margin(model.network, beam) if prune and not alternatives else math.inf
    settings = Settings(max(beam, alternatives + 1), alternatives, margin)
    frontiers = [
        ConstrainedFrontier(model.vocabulary, source, settings, wanted)
        if wanted and (wanted.required or wanted.barred)
        else Frontier(model.vocabulary, source, settings)
        for source, wanted in zip(sources, constraints or [None] * len(sources), strict=True)
    ]
    buffers: dict[int, Tensor] = {}  # by worker

    @torch.inference_mode()
    def search(batch: list[int]) -> None:
        pictures = [features[row] if features else None for row in batch]
        memory, padding = encode_batch(model.network, [sources[row] for row in batch], pictures)
        decoding = Decoding(model.network, memory, padding, buffers.pop(get_ident(), None))
        _search(model, decoding, [frontiers[row] for row in batch], settings)
        buffers[get_ident()] = decoding.buffer

    device = device_of(model.network)
    workers = worker_count(device) if len(sources) >= FEWEST_TO_SHARE else 1
    budget = BATCH_BYTES[device.type] // max(workers, 2)
    sizes = [
        max(_bytes_needed(model.network, len(source), frontier.usual_rows), budget // MOST_SENTENCES[device.type])
        for source, frontier in zip(sources, frontiers, strict=True)
    ]
    with attention_kernels(device):
        run_batches(search, even_batches(sizes, budget, workers), workers)
    return [frontier.best() for frontier in frontiers]


def _margin(network: Transformer, beam: int) -> float:
    """Chosen on Multi30k's validation set. A small network gains from a wide search and pays little for it."""
    return math.log(max(beam, 2)) * (1.3 if network.config.width < LARGE_FROM_WIDTH else 0.5)


def _bytes_needed(network: Transformer, length: int, rows: int) -> int:
    config = network.config
    cached = length * (1 + rows) * config.decoder_layers * 2 * config.attention_width
    return slot_type(network.embedding.weight).itemsize * cached + 8 * rows * config.vocabulary_size


def _search(model: Model, decoding: Decoding, frontiers: list[Frontier], settings: Settings) -> None:
    device = device_of(model.network)
    banned = torch.tensor(model.vocabulary.banned, dtype=torch.int64, device=device)
    tokens, parents = [model.vocabulary.start] * len(frontiers), list(range(len(frontiers)))
    while frontiers:
        scores = decoding.step(*torch.from_numpy(np.array([tokens, parents])).to(device)).float()
        # One more than the beam, because a hypothesis that ends leaves its place to another.
        values, choices = top_tokens(scores, banned, settings.beam + 1)
        tokens, parents, first = [], [], 0
        for frontier in frontiers:
            rows = len(frontier.branches)
            frontier.advance(first, choices, values, scores)
            for branch in frontier.branches:
                tokens.append(branch.tokens[-1])
                parents.append(branch.row)
            first += rows
        frontiers = [frontier for frontier in frontiers if frontier.branches]
