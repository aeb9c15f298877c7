"""Everything a run needs before its first step, built the same way each time so that it can resume."""

from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor

from sightword.errors import UserError
from sightword.model.loading import load_model, load_to_adapt
from sightword.model.pretrained_vocabularies import T5Vocabulary
from sightword.model.saving import Adapter, Model
from sightword.model.subwords import Subwords
from sightword.runtime.processes import Processes
from sightword.runtime.progress import log
from sightword.training.batches import TrainingSet
from sightword.training.corpus import Corpus, tokenise
from sightword.training.hinting import hinted
from sightword.training.masking import masked_copies
from sightword.training.objective import FeatureLookup, Objective
from sightword.training.pictures import LinePictures, find_pictures
from sightword.training.questions.offline import make_pairs
from sightword.training.questions.pairs import QuestionPair, read_pairs, write_pairs
from sightword.training.questions.unsaid import unsaid_questions
from sightword.training.recipe import Recipe
from sightword.training.run_folder import RunFolder
from sightword.training.starting import make_objective, new_model


@dataclass(frozen=True)
class Setup:
    recipe: Recipe
    corpus: Corpus
    model: Model  # in fp32 on the CPU, as is `objective`
    adapter: Adapter | None
    objective: Objective
    lines: TrainingSet
    pictures: LinePictures | None

    def features(self, device: torch.device) -> FeatureLookup:
        return self.pictures.lookup(device) if self.pictures else _no_features


def set_up(recipe: Recipe, corpus: Corpus, run: RunFolder, device: torch.device, processes: Processes) -> Setup:
    adapter = None
    if recipe.model.lora_rank:
        torch.manual_seed(recipe.training.seed)
        model, adapter = load_to_adapt(recipe.model.start_from, corpus.source, corpus.target, recipe.model.lora_rank)
    elif recipe.model.start_from:
        model = load_model(recipe.model.start_from, corpus.source, corpus.target, "cpu", precision="fp32")
    else:
        vocabulary = processes.from_leader(lambda: _subwords(recipe, corpus, run))
        torch.manual_seed(recipe.training.seed)
        model = new_model(recipe.model, vocabulary, corpus.source, corpus.target)
    # Extra lines mostly describe the same pictures again, and a GPU should hold their features once.
    known = {line.image_name for line in corpus.train}
    listed = corpus.train + list({e.image_name: e for e in corpus.extra if e.image_name not in known}.values())
    pictures = find_pictures(listed, recipe.picture, device)
    rows = pictures.rows if pictures else np.full(len(listed), -1)
    picture_rows = {line.image_name: row for line, row in zip(listed, rows.tolist(), strict=True) if row >= 0}
    rows = rows[: len(corpus.train)]
    if recipe.picture.fusion != "none" and processes.leads:
        log.info("%s of %s training lines have a picture.", f"{np.count_nonzero(rows >= 0):,}", f"{len(rows):,}")
        if pictures is None:
            log.warning("With no pictures to learn from, the model will be text-only.")
    questions = processes.from_leader(lambda: _questions(recipe, corpus, (rows >= 0).tolist(), run, device))
    if recipe.loss.questions != "none" and processes.leads:
        log.info("%s have a question.", f"{sum(map(bool, questions)):,}")
    corpus = _with_hints(_with_masked_validation(corpus, recipe, device), model, recipe)
    lines = tokenise(corpus, questions, picture_rows, model.vocabulary, recipe)
    torch.manual_seed(recipe.training.seed + 1)  # loading an encoder or translator may have drawn numbers
    return Setup(recipe, corpus, model, adapter, make_objective(model, recipe, lines, pictures), lines, pictures)


def _with_masked_validation(corpus: Corpus, recipe: Recipe, device: torch.device) -> Corpus:
    """On whole lines alone, an epoch that has not yet learned to look might be chosen."""
    if not any(vars(recipe.masking).values()):
        return corpus
    pictures = find_pictures(corpus.validation, recipe.picture, device)
    lines = list(compress(corpus.validation, pictures.rows >= 0)) if pictures else []
    kinds = masked_copies(lines, corpus.source, corpus.target, recipe.masking)
    masked = [line for copies, count in kinds for line in Random(0).sample(copies, min(count, len(copies)))]
    return replace(corpus, validation=corpus.validation + masked)


def _with_hints(corpus: Corpus, model: Model, recipe: Recipe) -> Corpus:
    """A model that reads hints is trained with them. `data.hints` makes a model one that does."""
    if recipe.data.hints:
        if not isinstance(model.vocabulary, T5Vocabulary):
            raise UserError("data.hints needs a T5 model as model.start_from.")
        model.network.config = replace(model.network.config, reads_hints=True)
    if not model.network.config.reads_hints:
        return corpus
    shares = {"train": recipe.data.swapped_terms, "extra": recipe.data.swapped_terms, "validation": 0}
    parts: dict[str, Any] = {
        part: list(hinted(getattr(corpus, part), corpus.source, corpus.target, model.vocabulary, swapped))
        for part, swapped in shares.items()
    }
    return replace(corpus, **parts)


def _subwords(recipe: Recipe, corpus: Corpus, run: RunFolder) -> Subwords:
    """A resumed run keeps its own, since another release of SentencePiece might learn others."""
    if run.latest.exists():
        return Subwords.read(run.checkpoints)
    vocabulary = Subwords.learn(corpus.sentences(), recipe.model.subwords)
    vocabulary.save(run.checkpoints)
    return vocabulary


def _questions(
    recipe: Recipe, corpus: Corpus, pictured: list[bool], run: RunFolder, device: torch.device
) -> list[QuestionPair | None]:
    """A pair, or None, for each training line. A run keeps those it began with."""
    if recipe.loss.questions == "none" or not any(pictured):
        return [None] * len(pictured)
    if recipe.data.question_level == "unsaid":
        return unsaid_questions(corpus.train, corpus.extra, corpus.source)
    lines = (corpus.train, corpus.source, corpus.target)
    if not run.latest.exists():
        if recipe.data.questions:
            pairs = read_pairs(Path(recipe.data.questions), *lines)
        else:
            word_level, source_only = recipe.data.question_level == "word", recipe.loss.questions == "source"
            pairs = make_pairs(*lines, str(device), pictured, word_level=word_level, source_only=source_only)
        write_pairs(run.questions, pairs, *lines)
    return [pair if seen else None for pair, seen in zip(read_pairs(run.questions, *lines), pictured, strict=True)]


def _no_features(rows: Tensor) -> Tensor:
    raise AssertionError("only a model with fusion looks features up")
