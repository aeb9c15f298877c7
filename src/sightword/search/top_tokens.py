"""From a step's logits to each row's likeliest tokens."""

import math

import numpy as np
import torch
from torch import Tensor

from sightword.runtime.kernels import Floats, Integers, compiled, exp, highest, sum_and_squares

LANES = 128


def top_tokens(logits: Tensor, banned: Tensor, count: int) -> tuple[list[list[float]], list[list[int]]]:
    """The best `count` log-probabilities of each row, and their tokens.

    `logits`, float32 [rows, tokens], become log-probabilities, with those of the `banned` tokens at minus infinity.
    """
    count = min(count, logits.shape[1])
    if logits.is_cpu:
        values, tokens = _top_tokens(logits.numpy(), banned.numpy(), count)
    else:
        values, tokens = torch.log_softmax(logits, dim=-1, out=logits).index_fill_(1, banned, -torch.inf).topk(count)
    return values.tolist(), tokens.tolist()


@compiled
def _top_tokens(logits: Floats, banned: Integers, count: int) -> tuple[Floats, Integers]:
    values, tokens = np.empty((len(logits), count), np.float32), np.empty((len(logits), count), np.int64)
    scratch = np.empty(logits.shape[1], np.float32)
    for row in range(len(logits)):
        scores = logits[row]
        _log_softmax(scores, scratch)
        for token in banned:
            scores[token] = -np.inf
        _keep_best(scores, values[row], tokens[row])
    return values, tokens


@compiled
def _log_softmax(scores: Floats, scratch: Floats) -> None:
    peak = highest(scores)
    for token in range(len(scores)):
        scratch[token] = exp(scores[token] - peak)
    shift = peak + np.float32(math.log(sum_and_squares(scratch)[0]))
    for token in range(len(scores)):
        scores[token] -= shift


@compiled
def _keep_best(scores: Floats, values: Floats, tokens: Integers) -> None:
    """The best tokens lie in the lanes with the best maxima, where a token's lane is its number modulo `LANES`."""
    count = len(values)
    lanes = min(max(LANES, count), len(scores))
    # No score is positive, so the greater has the smaller bits, once 0 has the sign too.
    bits, maxima = scores.view(np.uint32), np.full(lanes, 2**32 - 1, np.uint32)
    for start in range(0, len(scores), lanes):
        block = bits[start : start + lanes]
        for lane in range(len(block)):
            maxima[lane] = min(maxima[lane], np.uint32(block[lane] | 2**31))
    peaks = maxima.view(np.float32)
    for lane in range(lanes):
        if lane < count or peaks[lane] > values[count - 1]:
            _insert(values, tokens, min(lane, count - 1), peaks[lane], lane)
    kept = 0
    for lane in tokens.copy():
        for token in range(lane, len(scores), lanes):
            if kept < count or scores[token] > values[count - 1]:
                _insert(values, tokens, min(kept, count - 1), scores[token], token)
                kept += 1


@compiled
def _insert(values: Floats, names: Integers, place: int, value: np.float32, name: int) -> None:
    """Into the falling `values`, in place of the one at `place`, which is the last."""
    while place and values[place - 1] < value:
        values[place], names[place] = values[place - 1], names[place - 1]
        place -= 1
    values[place], names[place] = value, name
