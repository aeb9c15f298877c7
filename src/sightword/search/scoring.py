"""The log-probability that a model gives to translations it is shown."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sightword.model.attention import attention_kernels
from sightword.model.saving import Model
from sightword.search.batches import device_of, encode_batch, sorted_batches

TOKENS_IN_BATCH = {"cpu": 1024, "cuda": 16384}
LOGIT_ROWS = 256  # All of a batch's logits would take more memory than the network.


@torch.inference_mode()
def score_translations(
    model: Model,
    sources: Sequence[list[int]],
    targets: Sequence[list[int]],
    features: Sequence[Tensor | None] | None = None,
) -> list[float]:
    """`targets` come from `encode_target`, so each ends with the end token, which is scored too."""
    sizes = [max(len(source), len(target)) for source, target in zip(sources, targets, strict=True)]
    scores, device = [0.0] * len(sizes), device_of(model.network)
    with attention_kernels(device):
        for batch in sorted_batches(sizes, TOKENS_IN_BATCH[device.type]):
            pictures = [features[row] if features else None for row in batch]
            memory, padding = encode_batch(model.network, [sources[row] for row in batch], pictures)
            for row, score in zip(batch, _score(model, memory, padding, [targets[row] for row in batch]), strict=True):
                scores[row] = score
    return scores


def _score(model: Model, memory: Tensor, padding: Tensor, targets: list[list[int]]) -> list[float]:
    network, device = model.network, memory.device
    shifted = [torch.tensor([model.vocabulary.start, *target[:-1]]) for target in targets]
    inputs = pad_sequence(shifted, batch_first=True, padding_value=model.vocabulary.pad).to(device)
    padded = network.decode(inputs, memory, padding)
    states = torch.cat([row[: len(target)] for row, target in zip(padded, targets, strict=True)])
    tokens = torch.tensor([token for target in targets for token in target], device=device)
    chosen = [
        network.logits(rows).float().log_softmax(dim=-1).gather(1, wanted[:, None])
        for rows, wanted in zip(states.split(LOGIT_ROWS), tokens.split(LOGIT_ROWS), strict=True)
    ]
    return [part.sum().item() for part in torch.cat(chosen).cpu().split([len(target) for target in targets])]
