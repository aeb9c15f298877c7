"""BLEU, chrF2, TER and METEOR, kept as statistics of each line so that lines can be mixed and resampled."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from sacrebleu.metrics import BLEU, CHRF, TER

from sightword.errors import UserError
from sightword.metrics.protocols import is_tokenised, prepare

METRICS = ("bleu", "chrf", "ter", "meteor")


@dataclass(frozen=True)
class Score:
    statistics: np.ndarray  # [lines, counts]; their sum over lines determines the score
    from_totals: Callable[[np.ndarray], float]
    signature: str

    @property
    def value(self) -> float:
        return self.from_totals(self.statistics.sum(0))

    def mixed(self, other: "Score", take_other: np.ndarray) -> "Score":
        """The score of a system that takes the lines marked in `take_other` [lines] from `other`."""
        return replace(self, statistics=np.where(take_other[:, None], other.statistics, self.statistics))

    @staticmethod
    def mean_of(line_scores: Sequence[float], signature: str) -> "Score":
        """A metric that averages scores between 0 and 1, on the others' scale of 0 to 100."""
        statistics = np.array([(score, 1.0) for score in line_scores])
        return Score(statistics, _percentage, signature)


def evaluate(
    hypotheses: Sequence[str],
    references: Sequence[Sequence[str]],
    language: str,
    protocol: str = "sacrebleu",
    metrics: Sequence[str] = METRICS,
    wordnet: bool = False,
) -> dict[str, Score]:
    """Score one system. `references` holds one list of lines for each reference translation."""
    for lines in references:
        if len(lines) != len(hypotheses) or not lines:
            raise UserError(f"Cannot score {len(hypotheses)} hypotheses against {len(lines)} references.")
    language = language.lower().replace("_", "-").partition("-")[0]
    preparation = f"protocol:{protocol}|lang:{language}"
    if protocol == "sacrebleu" and any(map(is_tokenised, [hypotheses, *references])):
        preparation += "|detok:moses"
    hypotheses = prepare(hypotheses, language, protocol)
    references = [prepare(lines, language, protocol) for lines in references]

    scores = {}
    for name in metrics:
        if name == "meteor":
            score = _meteor(hypotheses, references, language, _bleu_metric(language, protocol), wordnet)
        else:
            score = _sacrebleu(_metric(name, language, protocol), hypotheses, references)
        scores[name] = replace(score, signature=f"{score.signature}|{preparation}")
    return scores


def bleu(
    hypotheses: Sequence[str], references: Sequence[Sequence[str]], language: str, protocol: str = "multi30k"
) -> float:
    return evaluate(hypotheses, references, language, protocol, metrics=["bleu"])["bleu"].value


def line_bleu(score: Score) -> np.ndarray:
    """Smoothed sentence BLEU [lines] from a corpus BLEU's statistics."""
    metric = BLEU(effective_order=True)
    return np.array([metric._compute_score_from_stats(row).score for row in score.statistics.tolist()])


def _bleu_metric(language: str, protocol: str) -> BLEU:
    if protocol == "multi30k":
        return BLEU(lowercase=True, tokenize="none", force=True)
    try:
        return BLEU(trg_lang=language, force=True)
    except RuntimeError as error:  # Japanese and Korean need one of sacrebleu's extras
        raise UserError(" ".join(str(error).split())) from None


def _metric(name: str, language: str, protocol: str) -> BLEU | CHRF | TER:
    if name == "bleu":
        return _bleu_metric(language, protocol)
    if name == "chrf":
        return CHRF(lowercase=protocol == "multi30k")
    unspaced = language in ("zh", "ja")
    return TER(normalized=unspaced, asian_support=unspaced)


def _sacrebleu(metric: BLEU | CHRF | TER, hypotheses: Sequence[str], references: Sequence[Sequence[str]]) -> Score:
    # These two methods are the ones sacrebleu's own significance tests are built on.
    statistics = np.array(metric._extract_corpus_statistics(hypotheses, references), dtype=float)
    return Score(statistics, partial(_sacrebleu_score, metric), str(metric.get_signature()))


def _sacrebleu_score(metric: BLEU | CHRF | TER, totals: np.ndarray) -> float:
    return metric._compute_score_from_stats(totals.tolist()).score


def _percentage(totals: np.ndarray) -> float:
    return float(100 * totals[0] / totals[1])


def _meteor(
    hypotheses: Sequence[str], references: Sequence[Sequence[str]], language: str, like: BLEU, wordnet: bool
) -> Score:
    from sightword.metrics.meteor import Meteor

    meteor, split = Meteor(language, wordnet), like.tokenizer
    line_scores = [
        meteor.score(split(hypothesis), [split(reference) for reference in alternatives])
        for hypothesis, *alternatives in zip(hypotheses, *references, strict=True)
    ]
    return Score.mean_of(line_scores, f"nrefs:{len(references)}|case:lc|tok:{split.signature()}|{meteor.signature}")
