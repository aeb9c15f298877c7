"""Does the model look? Wrong pictures (Gao et al. 2025, Figure 4), masked words, the gate and VQA."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from sightword.data.corpora import Example
from sightword.data.pictures import Picture, picture_digest
from sightword.errors import UserError
from sightword.languages.tagging import Word, can_tag, tag
from sightword.metrics.scores import Score, evaluate
from sightword.metrics.significance import TEST, chance_gap, p_value
from sightword.model.saving import Model
from sightword.research.sweep import mixing_curve
from sightword.research.systems import Corpus, System
from sightword.runtime.progress import log
from sightword.training.masking import is_colour, with_masks
from sightword.training.probing import answer_accuracy
from sightword.training.questions.offline import make_pairs
from sightword.training.recipe import Recipe
from sightword.training.run_folder import RunFolder

SWAP_PERCENTAGES = list(range(0, 101, 10))
RANDOM_ORDERS = 100
MASKED: dict[str, Callable[[Word], bool]] = {
    "nouns": lambda word: word.tag == "NOUN",
    "colours": lambda word: is_colour(word.text),
}


def probe(system: System, examples: Sequence[Example], protocol: str, mask: str, seed: int) -> dict[str, Any]:
    source, target = system.model.source, system.model.target
    texts, references = [example.text for example in examples], [example.reference for example in examples]
    own, random = system.pictures(examples), np.random.default_rng(seed)
    views = {"own": own, "swapped": swap_pictures(own, random), "none": None}
    kinds = {"whole": texts}
    for kind in maskable(source):
        kinds[f"{kind} masked"] = [mask_words(text, source, MASKED[kind], mask) for text in texts]

    sources, curves = {}, {}
    for kind, lines in kinds.items():
        scores = {
            view: evaluate(system.translate(lines, pictures), [references], target, protocol, ["bleu"])["bleu"]
            for view, pictures in views.items()
        }
        curves[kind] = swap_curve(scores["own"], scores["swapped"], random)
        sources[kind] = {view: round(score.value, 4) for view, score in scores.items()} | {
            "p_swapped": p_value(scores["swapped"], scores["own"]),
            "chance_gap": round(chance_gap(scores["swapped"], scores["own"]), 4),
            "lines_masked": sum(map(str.__ne__, lines, texts)),
        }
    return {
        "model": Path(system.model.name).name,
        "lines": len(examples),
        "swap_curve": {"percent": SWAP_PERCENTAGES, "bleu": curves.pop("whole"), "masked": curves},
        "sources": sources,
        "gate": gate_size(system.model, texts, system.features(own)) if system.model.network.fusion else None,
        "signature": f"BLEU|{scores['own'].signature}|mask:{mask}|seed:{seed}|test:{TEST}",
    }


def swap_pictures(pictures: Sequence[Picture], random: np.random.Generator) -> list[Picture]:
    """For each line another of the pictures: never its own, even where lines or file names share one."""
    digests = [picture_digest(picture) for picture in pictures]
    picture_of = dict(zip(digests, pictures, strict=True))
    if len(picture_of) < 2:
        raise UserError("Swapping pictures needs at least two different ones.")
    ring = random.permutation(list(picture_of))
    following = dict(zip(ring, np.roll(ring, 1), strict=True))
    return [picture_of[following[digest]] for digest in digests]


def swap_curve(own: Score, swapped: Score, random: np.random.Generator) -> list[float]:
    """Lines are translated independently, so two decodings give the mean BLEU at every share."""
    lines = len(own.statistics)
    sizes = [round(lines * percent / 100) for percent in SWAP_PERCENTAGES]
    curves = [mixing_curve(own, swapped, random.permutation(lines), sizes) for _ in range(RANDOM_ORDERS)]
    return np.mean(curves, axis=0).round(4).tolist()


def maskable(language: str) -> list[str]:
    kinds = list(MASKED) if language == "en" else ["nouns"] * can_tag(language)
    if skipped := MASKED.keys() - kinds:
        log.info("Cannot find %s in '%s', so they are not masked", " or ".join(sorted(skipped)), language)
    return kinds


def mask_words(text: str, language: str, hidden: Callable[[Word], bool], mask: str) -> str:
    return with_masks(text, [(word.start, word.end) for word in tag(text, language) if hidden(word)], mask)


@torch.inference_mode()
def gate_size(model: Model, texts: Sequence[str], features: Tensor) -> dict[str, float]:
    """Means over source tokens. An open gate may let little through, so the change it makes is given too."""
    network, gates, changes = model.network, [], []
    assert network.fusion
    device = network.fusion.strength.device
    for text, picture in zip(texts, features.to(device), strict=True):
        states, _ = network.encode(torch.tensor([model.vocabulary.encode_source(text)], device=device))
        gate, offer = network.fusion.gate_and_offer(states, picture[None])
        change = gate * offer * network.fusion.strength
        gates.append(gate[0].float().abs().mean(-1))
        changes.append(change[0].float().norm(dim=-1) / states[0].float().norm(dim=-1))
    return {"mean": torch.cat(gates).mean().item(), "change": torch.cat(changes).mean().item()}


def probe_answers(system: System, run: Path, corpus: Corpus, examples: list[Example], seed: int) -> dict[str, Any]:
    """VQA accuracy in each language that the run was asked in; nothing for a model with no VQA branch."""
    folder = RunFolder(run)
    # An unsaid answer comes from a picture's other descriptions, which a test set lacks.
    if not folder.answer_decoder.exists() or folder.description().recipe.data.question_level == "unsaid":
        return {}
    own = system.pictures(examples)
    views = {"own": own, "swapped": swap_pictures(own, np.random.default_rng(seed))}
    features = {view: system.features(pictures) for view, pictures in views.items()}
    accuracies = {}
    for language, asked in _questions(folder.description().recipe, corpus, examples, system.translator.device).items():
        rows, questions, answers = zip(*asked, strict=True)
        accuracies[language] = {"questions": len(rows)} | {
            view: answer_accuracy(run, questions, answers, list(seen[list(rows)])) for view, seen in features.items()
        }
    return accuracies


def _questions(
    recipe: Recipe, corpus: Corpus, examples: list[Example], device: str
) -> dict[str, list[tuple[int, str, str]]]:
    """By language: a line's position, a question of the kind that the run was trained on, and its answer."""
    # The training lines are there only so that the word aligner has enough text.
    background = corpus.split("train")
    wanted = [False] * len(background) + [True] * len(examples)
    sides = recipe.loss.questions
    kind = {"word_level": recipe.data.question_level == "word", "source_only": sides == "source"}
    pairs = make_pairs(background + examples, corpus.source, corpus.target, device, wanted, **kind)
    asked = defaultdict(list)
    for row, pair in enumerate(pairs[len(background) :]):
        if pair and sides != "target":
            asked[corpus.source].append((row, pair.source_question, pair.source_answer))
        if pair and pair.target_question and pair.target_answer:
            asked[corpus.target].append((row, pair.target_question, pair.target_answer))
    return asked
