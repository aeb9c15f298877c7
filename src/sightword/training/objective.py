"""The training objective (Eq. 16), and the VQA decoder that only training needs."""

import copy
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from sightword.model.layers import Stack
from sightword.model.saving import Model
from sightword.model.transformer import Transformer
from sightword.training.batches import Batch, Task
from sightword.training.losses import OutputLayer, TokenLoss, consistency_loss, token_loss
from sightword.training.recipe import LossSettings

PARTS = ("loss", "translation", "kl", "answering", "consistency")

FeatureLookup = Callable[[Tensor], Tensor]  # rows [batch] -> [batch, vectors, feature_width]


def decoder_inputs(target: Tensor, start: int) -> Tensor:
    return functional.pad(target[:, :-1], (1, 0), value=start)


def output_weight(network: Transformer) -> Tensor:
    return network.get_parameter("embedding.weight" if network.output is None else "output.weight")


class TokenSubset(nn.Module):
    """The tokens that a decoder can be asked to write. Leaving the rest out of its softmax saves their work."""

    tokens: Tensor
    places: Tensor

    def __init__(self, tokens: Tensor, vocabulary_size: int) -> None:
        super().__init__()
        # Matrix kernels are several times slower on a size that 8 does not divide, so a few others join.
        others = torch.ones(vocabulary_size).index_fill(0, tokens, 0).nonzero()[: -len(tokens) % 8, 0]
        tokens = torch.cat([tokens, others]).sort().values
        places = torch.zeros(vocabulary_size, dtype=torch.int64).index_copy(0, tokens, torch.arange(len(tokens)))
        self.register_buffer("tokens", tokens)
        self.register_buffer("places", places)

    def layer(self, weight: Tensor, bias: Tensor | None = None) -> OutputLayer:
        if len(self.tokens) == len(weight):
            return OutputLayer(weight, bias)
        return OutputLayer(weight.index_select(0, self.tokens), None if bias is None else bias[self.tokens])


class Objective(nn.Module):
    def __init__(self, model: Model, settings: LossSettings, target_tokens: Tensor, answer_tokens: Tensor) -> None:
        super().__init__()
        self.network = model.network
        self.settings = settings
        self.start, self.end = model.vocabulary.start, model.vocabulary.end
        self.target_tokens = TokenSubset(target_tokens, model.network.config.vocabulary_size)
        self.answer_tokens = TokenSubset(answer_tokens, model.network.config.vocabulary_size)
        self.answer_decoder = None if settings.questions == "none" else copy.deepcopy(model.network.decoder)

    def forward(self, batch: Batch, features: FeatureLookup) -> tuple[Tensor, Tensor]:
        """The loss, and the values of `PARTS` for the log."""
        translation = self.translation_loss(batch.translation, features)
        answering = consistency = torch.zeros_like(translation.total)
        if batch.answering is not None:
            answering, consistency = self.question_losses(batch.answering, batch.consistency_weights, features)
        loss = translation.total + self.settings.alpha * answering + self.settings.beta * consistency  # Eq. 16
        return loss, torch.stack([loss, translation.cross_entropy, translation.kl, answering, consistency]).detach()

    def translation_loss(self, task: Task, features: FeatureLookup) -> TokenLoss:
        """Eq. 7, or Eq. 6 alone when the recipe has no text-only pass."""
        settings, network = self.settings, self.network
        states = self.decoded(task, features, network.decoder, 2 if settings.text_only else 1)
        return token_loss(
            states.flatten(1, 2),
            self.target_tokens.layer(output_weight(network), network.logit_bias),
            self.target_tokens.places[task.target.flatten()],
            task.weights.flatten(),
            settings.label_smoothing,
            settings.kl_weight,
            settings.kl_symmetric,
        )

    def question_losses(
        self, task: Task, example_weights: Tensor | None, features: FeatureLookup
    ) -> tuple[Tensor, Tensor]:
        """Eq. 10 and Eq. 14."""
        states = self.decoded(task, features, self.answer_decoder, 1)  # Eq. 9
        output = self.answer_tokens.layer(output_weight(self.network))
        answers = self.answer_tokens.places[task.target]
        smoothing = self.settings.label_smoothing
        answering = token_loss(states.flatten(1, 2), output, answers.flatten(), task.weights.flatten(), smoothing).total
        if example_weights is None:
            return answering, torch.zeros_like(answering)
        spoken = (task.weights > 0) & (task.target != self.end)
        states, answers, spoken = (rows.unflatten(0, (2, -1)) for rows in (states[0], answers, spoken))
        return answering, consistency_loss(states, output, answers, spoken) @ example_weights

    def decoded(self, task: Task, features: FeatureLookup, decoder: Stack | None, passes: int) -> Tensor:
        """[passes, rows, length, width]. Each pass has its own dropout; only the last sees the picture.

        A masked line has no text-only pass, which could only guess and would pull the other pass towards its guess.
        """
        memory, padding = self.network.encode(task.source.repeat(passes, 1))
        if self.network.fusion is not None:
            *text_only, last = memory.chunk(passes)
            seen, has_picture = features(task.pictures.clamp(min=0)), task.pictures >= 0
            if task.is_masked is not None:
                text_only = [self.network.fuse(first, seen, has_picture & task.is_masked) for first in text_only]
            memory = torch.cat([*text_only, self.network.fuse(last, seen, has_picture)])
        inputs = decoder_inputs(task.target, self.start).repeat(passes, 1)
        return self.network.decode(inputs, memory, padding, decoder).unflatten(0, (passes, -1))
