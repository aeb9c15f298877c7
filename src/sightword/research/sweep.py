"""Hybrid translation at every share of lines (Hatami et al. 2024, Table 1 and Figures 4 and 5).

Each system is decoded once. A hybrid is then only a choice between their lines' statistics.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from sightword.errors import UserError
from sightword.metrics.comparison import Result, result_of, signatures
from sightword.metrics.scores import Score, evaluate, line_bleu
from sightword.metrics.significance import SEED, TEST
from sightword.research.results import by_name, read_result
from sightword.terms.semd import SHIPPED_TABLE
from sightword.terms.sentence_semd import SentenceScorer

METRICS = ("bleu", "chrf", "ter")
STEPS = 20
RANDOM_ORDERS = 1000
ABOVE_ANY_SEMD = 99.0

Ambiguity = Callable[[str], float]


@dataclass(frozen=True)
class Outputs:
    """The same lines as the text-only and the multimodal system translated them."""

    sources: Sequence[str]
    references: Sequence[str]
    text_only: Sequence[str]
    multimodal: Sequence[str]
    pictures: Sequence[str] = ()


class Hybrids:
    def __init__(self, outputs: Outputs, language: str, protocol: str) -> None:
        self.text_only, self.multimodal = (
            evaluate(lines, [outputs.references], language, protocol, METRICS)
            for lines in (outputs.text_only, outputs.multimodal)
        )
        self.lines = len(outputs.sources)
        self.sizes = step_sizes(self.lines)

    def result(self, name: str, with_picture: np.ndarray) -> Result:
        """Scores of the hybrid that routes the marked lines [lines], tested against the multimodal system."""
        scores = {key: score.mixed(self.multimodal[key], with_picture) for key, score in self.text_only.items()}
        return result_of(name, [scores], [self.multimodal])

    def bleu_curve(self, order: np.ndarray) -> list[float]:
        return mixing_curve(self.text_only["bleu"], self.multimodal["bleu"], order, self.sizes)

    @cached_property
    def chance(self) -> np.ndarray:
        """The BLEU curves of random routing [orders, sizes]"""
        random = np.random.default_rng(SEED)
        return np.array([self.bleu_curve(random.permutation(self.lines)) for _ in range(RANDOM_ORDERS)])

    def against_chance(self, curve: Sequence[float]) -> dict[str, float]:
        """How far a router's curve lies above random routing's on average, and the one-sided p of that."""
        as_good = self.chance.mean(1) >= np.mean(curve) - 1e-9
        p_chance = float(as_good.sum() + 1) / (len(as_good) + 1)
        return {"over_chance": float(np.mean(curve) - self.chance.mean()), "p_chance": p_chance}

    def oracle_order(self) -> np.ndarray:
        """Lines by how much BLEU rises when that line alone goes to the multimodal system."""
        text_only = self.text_only["bleu"]
        changed = text_only.statistics.sum(0) + self.multimodal["bleu"].statistics - text_only.statistics
        return descending(np.array([text_only.from_totals(totals) for totals in changed]))

    def best_threshold(self, ambiguity: np.ndarray) -> float:
        """Of the thresholds between steps, the one with the best BLEU; on a tie, the fewest pictures."""
        ranked = np.sort(ambiguity)[::-1]
        between = [round(float(ranked[size - 1] + ranked[size]) / 2, 4) for size in self.sizes[1:-1]]
        text_only, multimodal = self.text_only["bleu"], self.multimodal["bleu"]
        return max(
            [ABOVE_ANY_SEMD, *between, -1.0],
            key=lambda threshold: text_only.mixed(multimodal, ambiguity > threshold).value,
        )


def step_sizes(lines: int) -> list[int]:
    return sorted({round(lines * step / STEPS) for step in range(STEPS + 1)})


def mixing_curve(start: Score, end: Score, order: np.ndarray, sizes: Sequence[int]) -> list[float]:
    """The score as the first `size` lines of `order` go over from one system to the other."""
    gaps = (end.statistics - start.statistics)[order]
    totals = np.vstack([start.statistics.sum(0), gaps]).cumsum(0)
    return [start.from_totals(totals[size]) for size in sizes]


def scorers_by_name(tables: Sequence[Path], language: str, tagger: str, encoding: str) -> dict[str, SentenceScorer]:
    """A scorer for each table, or for the shipped one."""
    if not tables:
        return {SHIPPED_TABLE.stem: SentenceScorer(None, language, tagger)}
    return {name: SentenceScorer(table, language, tagger, encoding) for name, table in by_name(tables).items()}


def pick_thresholds(
    outputs: Outputs, measures: Mapping[str, Ambiguity], language: str, protocol: str
) -> dict[str, float]:
    hybrids = Hybrids(outputs, language, protocol)
    return {name: hybrids.best_threshold(_measure(measure, outputs)) for name, measure in measures.items()}


def stored_thresholds(path: Path, tables: Sequence[str], settings: Mapping[str, str]) -> dict[str, float]:
    found = read_result(path, "sweep")
    if any(found[key] != value for key, value in settings.items()) or not found["tables"].keys() >= set(tables):
        raise UserError(f"{path} was made with other SemD tables, another mean or another tagger.")
    return {table: found["tables"][table]["best_threshold"] for table in tables}


def sweep(
    outputs: Outputs, measures: Mapping[str, Ambiguity], thresholds: Mapping[str, float], language: str, protocol: str
) -> dict[str, Any]:
    """`measures` has one entry for each SemD table; `thresholds` come from validation lines."""
    hybrids = Hybrids(outputs, language, protocol)
    low, high = np.percentile(hybrids.chance, [2.5, 97.5], axis=0)
    return {
        "lines": hybrids.lines,
        "sizes": hybrids.sizes,
        "multimodal": result_of("Multimodal", [hybrids.multimodal]).as_json(),
        "text_only": result_of("Text-only", [hybrids.text_only], [hybrids.multimodal]).as_json(),
        "tables": {
            name: _sweep_table(hybrids, _measure(measure, outputs), thresholds.get(name))
            for name, measure in measures.items()
        },
        "random": {"mean": hybrids.chance.mean(0).tolist(), "low": low.tolist(), "high": high.tolist()},
        "oracle": hybrids.bleu_curve(hybrids.oracle_order()),
        "line_bleu": {
            "text_only": line_bleu(hybrids.text_only["bleu"]).round(2).tolist(),
            "multimodal": line_bleu(hybrids.multimodal["bleu"]).round(2).tolist(),
        },
        "outputs": vars(outputs),
        "test": TEST,
        "signatures": signatures(hybrids.multimodal),
    }


def _sweep_table(hybrids: Hybrids, ambiguity: np.ndarray, threshold: float | None) -> dict[str, Any]:
    order = descending(ambiguity)
    rank, curve = np.argsort(order), hybrids.bleu_curve(order)
    found = {
        "hybrids": [hybrids.result(f"Hybrid ({size})", rank < size).as_json() for size in hybrids.sizes[1:-1]],
        "curve": curve,
        **hybrids.against_chance(curve),
        "best_threshold": hybrids.best_threshold(ambiguity),
    }
    if threshold is not None:
        routed = ambiguity > threshold
        scores = hybrids.result(f"Validation threshold ({routed.sum()})", routed).as_json()
        found["validated"] = scores | {"threshold": threshold, "routed": int(routed.sum())}
    return found


def _measure(measure: Ambiguity, outputs: Outputs) -> np.ndarray:
    return np.array([measure(source) for source in outputs.sources])


def descending(values: np.ndarray) -> np.ndarray:
    return np.argsort(-values, kind="stable")
