"""The one beam search. It runs the network; each sentence's `Frontier` decides what survives a step."""

import math
from collections.abc import Sequence
from threading import get_ident

import torch
from torch import Tensor
from torch.nn.attention import sdpa_kernel

from sightword.model.attention import ATTENTION
from sightword.model.config import LARGE_FROM_WIDTH
from sightword.model.decoding import Decoding
from sightword.model.saving import Model
from sightword.model.transformer import Transformer
from sightword.search.batches import device_of, encode_batch, even_batches
from sightword.search.constrained import ConstrainedFrontier
from sightword.search.constraints import Constraints
from sightword.search.frontier import Frontier, Hypothesis, Settings
from sightword.search.workers import run_batches, worker_count

__all__ = ["Hypothesis", "beam_search"]

# What the keys, values and logits of all the batches in progress may take.
BATCH_BYTES = {"cpu": 680 * 2**20, "cuda": 2 * 2**30}
MOST_SENTENCES = {"cpu": 192, "cuda": 8192}  # Beyond this a small model only outgrows the processor's caches.
# With fewer sentences, reading the weights is most of the work, and each worker would read them all.
FEWEST_TO_SHARE = 32
BLOCK = 64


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
    rooms: dict[int, Tensor] = {}  # by worker

    @torch.inference_mode()
    def search(batch: list[int]) -> None:
        batch.sort(key=lambda row: len(sources[row]))
        pictures = [features[row] if features else None for row in batch]
        memory, padding = encode_batch(model.network, [sources[row] for row in batch], pictures)
        decoding = Decoding(model.network, memory, padding, rooms.pop(get_ident(), None))
        _search(model, decoding, [frontiers[row] for row in batch], settings)
        rooms[get_ident()] = decoding.room

    device = device_of(model.network)
    workers = worker_count(device) if len(sources) >= FEWEST_TO_SHARE else 1
    budget = BATCH_BYTES[device.type] // max(workers, 2)
    sizes = [
        max(_bytes_needed(model.network, len(source), frontier.usual_rows), budget // MOST_SENTENCES[device.type])
        for source, frontier in zip(sources, frontiers, strict=True)
    ]
    with sdpa_kernel(ATTENTION):
        run_batches(search, even_batches(sizes, budget, workers), workers)
    return [frontier.best() for frontier in frontiers]


def _margin(network: Transformer, beam: int) -> float:
    """Chosen on Multi30k's validation set. A small network gains from a wide search and pays little for it."""
    return math.log(max(beam, 2)) * (1.3 if network.config.width < LARGE_FROM_WIDTH else 0.5)


def _bytes_needed(network: Transformer, length: int, rows: int) -> int:
    config = network.config
    remembered = length * (1 + rows) * config.decoder_layers * 2 * config.attention_width
    return 4 * (remembered + 2 * rows * config.vocabulary_size)


def _search(model: Model, decoding: Decoding, frontiers: list[Frontier], settings: Settings) -> None:
    device = device_of(model.network)
    banned = torch.tensor(model.vocabulary.banned, device=device)
    tokens, parents = [model.vocabulary.start] * len(frontiers), list(range(len(frontiers)))
    while frontiers:
        logits = decoding.step(*torch.tensor([tokens, parents], device=device)).float()
        log_probabilities = torch.log_softmax(logits, dim=-1, out=logits).index_fill_(1, banned, -torch.inf)
        # One more than the beam, because a hypothesis that ends leaves its place to another.
        values, choices = (part.tolist() for part in top_tokens(log_probabilities, settings.beam + 1))
        tokens, parents, first = [], [], 0
        for frontier in frontiers:
            rows = len(frontier.branches)
            frontier.advance(first, choices, values, log_probabilities)
            for branch in frontier.branches:
                tokens.append(branch.tokens[-1])
                parents.append(branch.row)
            first += rows
        frontiers = [frontier for frontier in frontiers if frontier.branches]


def top_tokens(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`scores.topk(count)`, several times faster on a CPU: the best tokens lie in the blocks with the best maxima."""
    rows, size = scores.shape
    blocks = size // BLOCK
    if blocks <= count:
        return scores.topk(min(count, size))
    best_blocks = scores.unfold(1, BLOCK, BLOCK).amax(dim=-1).topk(count).indices
    in_blocks = (best_blocks[..., None] * BLOCK + torch.arange(BLOCK, device=scores.device)).flatten(1)
    left_over = torch.arange(blocks * BLOCK, size, device=scores.device).expand(rows, -1)
    tokens = torch.cat([in_blocks, left_over], dim=1)
    values, places = scores.gather(1, tokens).topk(count)
    return values, tokens.gather(1, places)
