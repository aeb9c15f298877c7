"""The one beam search. It runs the network; each sentence's `Frontier` decides what survives a step."""

import math
from collections.abc import Sequence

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
from sightword.search.backlog import Backlog, Job
from sightword.search.batches import device_of, encode_batch
from sightword.search.constrained import ConstrainedFrontier
from sightword.search.constraints import Constraints
from sightword.search.frontier import Frontier, Hypothesis, Settings
from sightword.search.joint import joined_searches
from sightword.search.top_tokens import top_tokens

__all__ = ["Hypothesis", "beam_search"]

# What the keys, values and logits of all the sentences in progress may take.
BATCH_BYTES = {"cpu": 400 * 2**20, "cuda": 2 * 2**30}
MOST_SENTENCES = {"cpu": 192, "cuda": 8192}  # Beyond this a small model only outgrows the processor's caches.
# With fewer rows, reading the weights is most of the work, and each worker would read them all.
FEWEST_ROWS_TO_SHARE = 24
# New sentences join once this much of a batch is empty, since the encoder too is slow on a few.
REFILLED_SHARE = 1 / 8
FIRST_JOINT_SLOTS = 2048  # A joint search cannot know what is to come.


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
    device = device_of(model.network)
    workers = worker_count(device) if sum(each.usual_rows for each in frontiers) >= FEWEST_ROWS_TO_SHARE else 1
    budget = BATCH_BYTES[device.type] // max(workers, 2)
    least = budget // MOST_SENTENCES[device.type]
    jobs = [
        Job(source, picture, frontier, max(least, _bytes_needed(model.network, len(source), frontier.usual_rows)))
        for source, picture, frontier in zip(sources, features or [None] * len(sources), frontiers, strict=True)
    ]
    if joint := joined_searches():
        joint.search(model.network, jobs, lambda backlog: _search(model, backlog, budget, FIRST_JOINT_SLOTS))
    else:
        backlog, share = Backlog(jobs), min(budget, sum(job.size for job in jobs) // workers)
        slots = 2 * share // _slot_bytes(model.network) + 1
        with attention_kernels(device):
            run_batches(lambda _: _search(model, backlog, share, slots), range(workers), workers, backlog.abandon)
    return [frontier.best() for frontier in frontiers]


def _margin(network: Transformer, beam: int) -> float:
    """Chosen on Multi30k's validation set. A small network gains from a wide search and pays little for it."""
    return math.log(max(beam, 2)) * (1.3 if network.config.width < LARGE_FROM_WIDTH else 0.5)


def _bytes_needed(network: Transformer, length: int, rows: int) -> int:
    """A translation is about as long as its source, and its hypotheses share much of it."""
    return _slot_bytes(network) * length * (2 + rows) // 2 + 4 * rows * network.config.vocabulary_size


def _slot_bytes(network: Transformer) -> int:
    config = network.config
    return slot_type(network.embedding.weight).itemsize * config.decoder_layers * 2 * config.attention_width


@torch.inference_mode()
def _search(model: Model, backlog: Backlog, budget: int, slots: int) -> None:
    """One worker's batch, in which the place of a finished sentence goes to the next."""
    network, device = model.network, device_of(model.network)
    banned = torch.tensor(model.vocabulary.banned, dtype=torch.int64, device=device)
    decoding = Decoding(network, slots)
    jobs: list[Job] = []
    while not backlog.is_abandoned:
        branches = [branch for job in jobs for branch in job.frontier.branches]
        tokens, parents = [branch.tokens[-1] for branch in branches], [branch.row for branch in branches]
        room = budget - sum(job.size for job in jobs)
        if room >= budget * REFILLED_SHARE and (new := backlog.take(room)):
            parents += decoding.add(*encode_batch(network, [job.source for job in new], [job.picture for job in new]))
            tokens += [model.vocabulary.start] * len(new)
            jobs += new
        if not jobs:
            return
        scores = decoding.step(*torch.from_numpy(np.array([tokens, parents])).to(device)).float()
        # One more than the beam, because a hypothesis that ends leaves its place to another.
        values, choices = top_tokens(scores, banned, max(job.frontier.settings.beam for job in jobs) + 1)
        first = 0
        for job in jobs:
            rows, most = len(job.frontier.branches), job.frontier.settings.beam + 1
            for row in range(first, first + rows):  # A neighbour's wider beam must not give it more choices.
                del choices[row][most:], values[row][most:]
            job.frontier.advance(first, choices, values, scores)
            first += rows
        jobs = [job for job in jobs if job.frontier.branches]
