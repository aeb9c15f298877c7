"""From a data folder to the token arrays that training reads."""

import hashlib
import json
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np

from sightword.data.corpora import Example, picture_folder, read_examples, read_split
from sightword.errors import UserError
from sightword.model.pretrained_vocabularies import T5Vocabulary
from sightword.model.subwords import Vocabulary
from sightword.runtime.progress import log
from sightword.training.batches import Pairs, TrainingSet
from sightword.training.masking import masked_copies
from sightword.training.placeholders import placeholder_lines
from sightword.training.questions.pairs import QuestionPair
from sightword.training.recipe import Recipe
from sightword.training.role_lines import blind_to_roles
from sightword.training.sequences import Sequences, SubwordSplitter


@dataclass(frozen=True)
class Corpus:
    source: str
    target: str
    train: list[Example]
    validation: list[Example]
    extra: list[Example]

    @classmethod
    def read(cls, folder: Path, source: str, target: str, recipe: Recipe, encoding: str = "utf-8") -> Self:
        need_pictures = not recipe.picture.features
        train, validation = (
            read_split(folder, split, source, target, need_pictures=need_pictures, encoding=encoding)
            for split in ("train", "val")
        )
        for name, examples in (("training", train), ("validation", validation)):
            if not any(map(_translated, examples)):
                raise UserError(f"{folder} has no {name} line with both a text and a reference.")
        table, pictures = recipe.data.extra, picture_folder(folder, "train")
        extra = read_examples(Path(table), pictures, need_pictures, encoding) if table else []
        validation = list(filter(_translated, validation))[: recipe.data.validation_lines]
        return cls(source, target, train[: recipe.data.training_lines or None], validation, extra)

    def fingerprint(self) -> str:
        parts = (self.train, self.validation, self.extra)
        lines = [[(line.text, line.reference, line.image_name, bool(line.image)) for line in part] for part in parts]
        return hashlib.sha256(json.dumps(lines).encode()).hexdigest()

    def sentences(self) -> list[str]:
        return [sentence for example in self.train for sentence in (example.text, example.reference)]


def tokenise(
    corpus: Corpus,
    questions: Sequence[QuestionPair | None],
    picture_rows: Mapping[str | None, int],
    vocabulary: Vocabulary,
    recipe: Recipe,
) -> TrainingSet:
    """`questions` has an entry for each training line. `picture_rows` places pictures, by name, among the features."""
    own = corpus.train + placeholder_lines(corpus.train, vocabulary.placeholders, recipe.data.placeholders)
    whole = [line if line.image_name in picture_rows else replace(line, image_name=None) for line in own + corpus.extra]
    if recipe.masking.roles:
        whole = blind_to_roles(whole, corpus.target)
    masked = masked_copies(whole, corpus.source, corpus.target, recipe.masking)
    lines = [*whole, *(line for copies, _ in masked for line in copies)]
    sources = Sequences.of([vocabulary_of(line, vocabulary).encode_source(line.text) for line in lines])
    encoded = [vocabulary.encode_target(line.reference) for line in lines]
    targets = Sequences.of(encoded)
    fits = np.maximum(sources.lengths, targets.lengths) <= recipe.data.longest
    if recipe.model.start_from:
        fits &= _spellable(lines, encoded, vocabulary, recipe.model.start_from)
    kept = np.flatnonzero(fits & np.array([_translated(line) for line in lines]))
    if not np.any(kept < len(corpus.train)):
        raise UserError(f"Every training line is longer than data.longest ({recipe.data.longest} subwords).")
    if left_out := len(lines) - len(kept):
        log.info("Left out %s lines: empty, longer than data.longest, or beyond the model's spelling.", f"{left_out:,}")
    kept_questions = [questions[line] if line < len(questions) else None for line in kept.tolist()]
    ends = np.searchsorted(kept, np.cumsum([len(own), len(corpus.extra), *(len(copies) for copies, _ in masked)]))
    extra, *pools = (range(start, end) for start, end in pairwise(ends.tolist()))
    return TrainingSet(
        translations=Pairs(sources.take(kept), targets.take(kept)),
        questions=_tokenised_questions(kept_questions, vocabulary, recipe) if any(kept_questions) else [],
        pictures=np.array([picture_rows.get(line.image_name, -1) for line in lines])[kept],
        extra=extra,
        masked=[(pool, count) for pool, (_, count) in zip(pools, masked, strict=True)],
        splitter=SubwordSplitter(vocabulary, recipe.data.subword_splitting),
        pad=vocabulary.pad,
    )


def vocabulary_of(line: Example, vocabulary: Vocabulary) -> Vocabulary:
    """T5 is told each line's language, and so can learn several in one run."""
    return vocabulary.into(line.language) if line.language and isinstance(vocabulary, T5Vocabulary) else vocabulary


def _tokenised_questions(pairs: Sequence[QuestionPair | None], vocabulary: Vocabulary, recipe: Recipe) -> list[Pairs]:
    languages = []
    for side in ("source", "target") if recipe.loss.questions == "both" else (recipe.loss.questions,):
        asked = [(getattr(pair, f"{side}_question", ""), getattr(pair, f"{side}_answer", "")) for pair in pairs]
        if not any(answer for _, answer in asked):
            raise UserError("These questions are in the source language only: set loss.questions=source.")
        questions = [vocabulary.encode_source(question) if answer else [vocabulary.end] for question, answer in asked]
        answers = [vocabulary.encode_target(answer) if answer else [] for _, answer in asked]
        languages.append(Pairs(Sequences.of(questions), Sequences.of(answers)))
    return languages


def _spellable(lines: list[Example], encoded: list[list[int]], vocabulary: Vocabulary, model: str) -> np.ndarray:
    """A pretrained vocabulary lacks some letters, and a target that has them would teach the unknown token."""

    def letters(text: str) -> list[str]:
        return unicodedata.normalize("NFKC", text).split()

    references = [line.reference for line in lines]
    written = (vocabulary_of(line, vocabulary).decode(tokens[:-1]) for line, tokens in zip(lines, encoded, strict=True))
    spelled = np.array([letters(ours) == letters(theirs) for ours, theirs in zip(written, references, strict=True)])
    if spelled.mean() < 0.5:
        example = references[int(spelled.argmin())]
        raise UserError(f"{model} cannot spell most of the references, such as {example!r}. Start from another model.")
    return spelled


def _translated(example: Example) -> bool:
    return bool(example.text and example.reference)
