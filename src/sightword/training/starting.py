"""The model and objective that a run starts from."""

import math
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from sightword.model.config import FusionConfig, ModelConfig
from sightword.model.dropout import set_dropout
from sightword.model.fusion import FEATURE_FILE
from sightword.model.lora import is_adapted
from sightword.model.saving import Model, set_fusion
from sightword.model.subwords import Subwords
from sightword.model.transformer import Transformer
from sightword.training.batches import TrainingSet
from sightword.training.objective import Objective
from sightword.training.pictures import LinePictures
from sightword.training.recipe import ModelSettings, Recipe

# The logit bias of a token that no training target has. It is left out of training's softmax, so its logit
# means nothing; a finite bias still lets a glossary force it.
UNSEEN = -30.0


def new_model(settings: ModelSettings, vocabulary: Subwords, source: str, target: str) -> Model:
    config = ModelConfig(
        vocabulary_size=vocabulary.size,
        pad=vocabulary.pad,
        width=settings.width,
        feed_forward=settings.feed_forward,
        heads=settings.heads,
        encoder_layers=settings.encoder_layers,
        decoder_layers=settings.decoder_layers,
        pre_norm=settings.pre_norm,
    )
    network = Transformer(config)
    nn.init.normal_(network.embedding.weight, std=settings.width**-0.5)
    network.logit_bias = torch.full((vocabulary.size,), UNSEEN)
    return Model(network, vocabulary, source, target, name="training")


def make_objective(model: Model, recipe: Recipe, lines: TrainingSet, pictures: LinePictures | None) -> Objective:
    """Gives the model the recipe's fusion on the way."""
    network = model.network
    for name, weight in network.named_parameters():
        # Left free, the strength falls to nothing, and the model stops looking.
        weight.requires_grad_(name != "fusion.strength" and (not recipe.model.lora_rank or is_adapted(name)))
    _prepare_fusion(network, recipe, pictures)
    target_tokens = _open_targets(network, lines, frozen=bool(recipe.model.lora_rank))
    answers = [pairs.targets.tokens for pairs in lines.questions]
    answer_tokens = torch.from_numpy(np.unique(np.concatenate([*answers, [model.vocabulary.end]])))
    settings = recipe.loss if lines.questions else replace(recipe.loss, questions="none")
    objective = Objective(model, settings, target_tokens, answer_tokens)
    set_dropout(objective, recipe.training.dropout)
    if network.fusion is not None:
        set_dropout(network.fusion, recipe.picture.feature_dropout or recipe.training.dropout)
    return objective


def _prepare_fusion(network: Transformer, recipe: Recipe, pictures: LinePictures | None) -> None:
    settings, config = recipe.picture, None
    if pictures is not None and settings.fusion != "none":
        features = pictures.features
        config = FusionConfig(settings.fusion, settings.encoder, math.isqrt(features.vectors), features.width)
        if settings.features:
            config = replace(config, encoder=FEATURE_FILE)
    if config == network.config.fusion:
        return
    set_fusion(network, config)
    if network.fusion is not None and pictures is not None:
        network.fusion.feature_mean, network.fusion.feature_scale = pictures.mean_and_scale()
        if recipe.model.start_from:
            network.fusion.start_as_identity()


def _open_targets(network: Transformer, lines: TrainingSet, frozen: bool) -> Tensor:
    """The tokens of the translation decoder's softmax: all that the model could write, and those of `lines`."""
    bias = network.logit_bias
    if bias is None or frozen:
        return torch.arange(network.config.vocabulary_size)
    seen = torch.from_numpy(lines.splitter.reachable(lines.translations.targets))
    bias[seen] = bias[seen].masked_fill(bias[seen] == UNSEEN, 0)
    return (bias != UNSEEN).nonzero()[:, 0]
