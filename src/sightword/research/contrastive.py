"""Contrastive evaluation: does a model, shown the picture, prefer the correct translation to its rival?"""

from dataclasses import dataclass
from pathlib import Path

from sightword.data.corpora import check_aligned
from sightword.data.lines import read_lines
from sightword.data.pictures import read_picture_list
from sightword.errors import UserError
from sightword.jobs.candidates import Candidate, score_all
from sightword.pipeline.translator import Translator
from sightword.text.sentences import tidy


@dataclass(frozen=True)
class Contrast:
    correct: Candidate
    incorrect: Candidate


@dataclass(frozen=True)
class ContrastiveResult:
    """A tie is not right."""

    accuracy: float
    right: int
    ties: int
    rows: int


def read_contrasts(
    folder: Path, source: str, target: str, image_dir: Path | None, encoding: str = "utf-8"
) -> list[Contrast]:
    """A folder in the layout of CoMMuTE (Futeral et al. 2023)."""
    *texts, order = (
        folder / name for name in (f"src.{source}", f"correct.{target}", f"incorrect.{target}", "img.order")
    )
    if missing := [path.name for path in (*texts, order) if not path.is_file()]:
        raise UserError(f"{folder} has no {', '.join(missing)}. Check the folder, --from and --to.")
    columns = {path: _without_blank_end(list(read_lines(path, encoding))) for path in texts}
    pictures = list(read_picture_list(order, image_dir, encoding))
    rows = len(columns[texts[0]])
    pictures = pictures if any(pictures[rows:]) else pictures[:rows]
    check_aligned({**columns, order: pictures})
    if not rows:
        raise UserError(f"{texts[0]} is empty.")
    return [
        Contrast(*(Candidate(text, each, picture, f"{folder}, line {number}") for each in (correct, incorrect)))
        for number, (text, correct, incorrect, picture) in enumerate(zip(*columns.values(), pictures, strict=True), 1)
    ]


def run_contrastive(translator: Translator, contrasts: list[Contrast]) -> ContrastiveResult:
    candidates = [candidate for each in contrasts for candidate in (each.correct, each.incorrect)]
    scores = score_all(translator, candidates)
    # CoMMuTE ranks by perplexity. A sum of log-probabilities would favour the shorter sentence.
    log_perplexities = [
        -score.total / len(translator.model.vocabulary.encode_target(tidy(candidate.translation)))
        for candidate, score in zip(candidates, scores, strict=True)
    ]
    pairs = list(zip(log_perplexities[::2], log_perplexities[1::2], strict=True))
    right = sum(correct < incorrect for correct, incorrect in pairs)
    ties = sum(correct == incorrect for correct, incorrect in pairs)
    return ContrastiveResult(right / len(pairs), right, ties, len(pairs))


def _without_blank_end(lines: list[str]) -> list[str]:
    while lines and not lines[-1].strip():
        lines.pop()
    return lines
