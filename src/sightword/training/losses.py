"""The losses of ConsQA-MMT (Gao et al. 2025), computed a few rows of logits at a time."""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.checkpoint import checkpoint


class OutputLayer(NamedTuple):
    weight: Tensor  # [tokens, width]
    bias: Tensor | None = None

    def chunk_rows(self) -> int:
        """How many rows of logits to hold: what fits a CPU's cache, or what fills a GPU."""
        return max(128, (2**25 if self.weight.is_cuda else 2**21) // len(self.weight))


class TokenLoss(NamedTuple):
    total: Tensor  # the only part with a gradient
    cross_entropy: Tensor
    kl: Tensor


def token_loss(
    states: Tensor,
    output: OutputLayer,
    targets: Tensor,
    weights: Tensor,
    smoothing: float,
    kl_weight: float = 0.0,
    symmetric: bool = False,
) -> TokenLoss:
    """Eq. 6 and 10 for `states` [1, tokens, width]; Eq. 7 for [2, tokens, width], text-only pass first.

    `targets` and `weights` are [tokens]. The result is the weighted sum over tokens.
    """
    reverse_share = 0.5 if symmetric else 0.0
    settings = (output.bias, targets, weights, smoothing, kl_weight, reverse_share)
    return TokenLoss(*_ChunkedLoss.apply(states, output.weight, *settings))


class _ChunkedLoss(torch.autograd.Function):
    """Works out the gradient with the loss, so that each chunk's logits can be dropped at once."""

    @staticmethod
    def forward(
        context: Any,
        states: Tensor,
        weight: Tensor,
        bias: Tensor | None,
        targets: Tensor,
        weights: Tensor,
        smoothing: float,
        kl_weight: float,
        reverse_share: float,
    ) -> tuple[Tensor, Tensor, Tensor]:
        passes, count, _ = states.shape
        cross_entropy, kl = weights.new_zeros(()), weights.new_zeros(())
        states_gradient = torch.empty_like(states)
        weight_gradient = torch.zeros_like(weight, dtype=torch.float32) if weight.requires_grad else None
        mean_logits = (states @ weight.mean(0)).float()[..., None] + (0 if bias is None else bias.mean())
        step = OutputLayer(weight).chunk_rows()
        for rows in (slice(start, start + step) for start in range(0, count, step)):
            chunk, share = states[:, rows], weights[rows, None] / passes
            # Given a slice with three dimensions, `linear` would copy a frozen weight.
            logits = functional.linear(chunk.flatten(0, 1), weight, bias).unflatten(0, (passes, -1))
            # The gradient for the logits starts as p, and ends as p minus the smoothed target.
            gradient = logits.softmax(-1)

            # One token's logit and probability give the softmax's denominator, with no pass over all tokens.
            right = targets[rows, None].expand(passes, -1, -1)
            right_logit = logits.gather(-1, right).float()
            log_total = right_logit - gradient.gather(-1, right).float().clamp_(min=1e-37).log_()
            smoothed_logit = right_logit.lerp(mean_logits[:, rows], smoothing)
            cross_entropy += ((log_total - smoothed_logit) * share).sum()

            if passes == 2:
                log_ratio = logits[0].sub_(logits[1]).sub_((log_total[0] - log_total[1]).to(logits.dtype))
                kl += _add_divergence(gradient, log_ratio, passes * kl_weight, reverse_share).float() @ weights[rows]
            gradient.scatter_add_(-1, right, gradient.new_full(right.shape, smoothing - 1))
            gradient.sub_(smoothing / len(weight))
            states_gradient[:, rows] = gradient @ weight * share
            if weight_gradient is not None:
                weight_gradient += gradient.flatten(0, 1).T @ (chunk * share).to(weight.dtype).flatten(0, 1)
        context.save_for_backward(states_gradient, weight_gradient)
        context.mark_non_differentiable(cross_entropy, kl)
        return cross_entropy + kl_weight * kl, cross_entropy, kl

    @staticmethod
    def backward(context: Any, scale: Tensor, *_: Tensor) -> tuple[Tensor | None, ...]:
        gradients = (None if saved is None else saved * scale for saved in context.saved_tensors)
        return (*gradients, *[None] * 6)


def _add_divergence(p: Tensor, log_ratio: Tensor, weight: float, reverse_share: float) -> Tensor:
    """Eq. 8 for each row of `p` [2, rows, tokens]. Adds `weight` times its gradient to `p`, and spoils `log_ratio`.

    For KL(a || b), the gradient is `a (log a - log b - KL)` for a's logits and `b - a` for b's.
    """
    forward, reverse = weight * (1 - reverse_share), weight * reverse_share
    text, both = p
    gap = both - text
    terms = text * log_ratio
    divergence = terms.sum(-1, keepdim=True)
    text.mul_(1 - forward * divergence).add_(terms, alpha=forward)
    if reverse_share:
        terms = log_ratio.mul_(both)
        reverse_divergence = -terms.sum(-1, keepdim=True)
        both.mul_(1 - reverse * reverse_divergence).sub_(terms, alpha=reverse)
        text.sub_(gap, alpha=reverse)
        divergence = divergence.lerp(reverse_divergence, reverse_share)
    both.add_(gap, alpha=forward)
    return divergence[:, 0]


def consistency_loss(states: Tensor, output: OutputLayer, answers: Tensor, spoken: Tensor) -> Tensor:
    """Eq. 12-14 for each example: [examples].

    `states` is [2, examples, length, width], source language first. `answers` holds the gold tokens and
    `spoken` marks those that are neither padding nor the end; both are [2, examples, length].
    """

    def expected_embedding(rows: Tensor) -> Tensor:
        return functional.linear(rows, *output).softmax(-1) @ output.weight

    def distance(embeddings: Tensor) -> Tensor:
        source, target = (embeddings.float() * spoken[..., None]).sum(2)  # a cosine makes the sum a mean
        return 1 - functional.cosine_similarity(source, target)

    chunks = states.flatten(0, 2).split(output.chunk_rows())
    predicted = [checkpoint(expected_embedding, rows, use_reentrant=False, preserve_rng_state=False) for rows in chunks]
    gold = output.weight.detach()[answers]
    return (distance(torch.cat(predicted).view_as(states)) - distance(gold)).abs()
