"""Several systems side by side, each tested against the first."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sightword.data.corpora import check_aligned
from sightword.data.lines import read_lines
from sightword.metrics.scores import Score
from sightword.metrics.significance import LEVEL, SAMPLES, SEED, p_value

TITLES = {"bleu": "BLEU", "chrf": "chrF2", "ter": "TER", "meteor": "METEOR", "comet": "COMET"}


@dataclass(frozen=True)
class Result:
    """One row of a score table. A baseline has no p-values."""

    system: str
    values: dict[str, float]
    p_values: dict[str, float]

    def cell(self, metric: str) -> str:
        return f"{self.values[metric]:.2f}{'*' if self.p_values.get(metric, 1) < LEVEL else ''}"

    def as_json(self) -> dict[str, Any]:
        tests = {"p_values": self.p_values} if self.p_values else {}
        return {"system": self.system, **self.values, **tests}

    @staticmethod
    def from_json(row: Mapping[str, Any]) -> "Result":
        values = {metric: row[metric] for metric in TITLES if metric in row}
        return Result(row["system"], values, row.get("p_values", {}))


def score_table(results: Sequence[Result]) -> list[list[str]]:
    """A header, then a row for each system."""
    metrics = list(results[0].values)
    rows = [[result.system, *map(result.cell, metrics)] for result in results]
    return [["system", *(TITLES[metric] for metric in metrics)], *rows]


def read_aligned(paths: Iterable[Path | None], encoding: str) -> dict[Path, list[str]]:
    """The lines of the files that were given, which must match line for line but for blank lines at the end."""
    lines = {path: list(read_lines(path, encoding)) for path in dict.fromkeys(paths) if path}
    shortest = min(map(len, lines.values()), default=0)
    for file_lines in lines.values():
        if not any(map(str.strip, file_lines[shortest:])):
            del file_lines[shortest:]
    check_aligned(dict(lines))
    return lines


def result_of(
    system: str,
    scores: Mapping[str, Score],
    baseline: Mapping[str, Score] | None = None,
    test: str = "bootstrap",
) -> Result:
    values = {metric: round(score.value, 4) for metric, score in scores.items()}
    p_values = {metric: round(p_value(scores[metric], other, test), 4) for metric, other in (baseline or {}).items()}
    return Result(system, values, p_values)


def compare(systems: Sequence[tuple[str, Mapping[str, Score]]], test: str = "bootstrap") -> list[Result]:
    (first, baseline), *others = systems
    return [result_of(first, baseline)] + [result_of(name, scores, baseline, test) for name, scores in others]


def signatures(scores: Mapping[str, Score]) -> list[str]:
    return [f"{TITLES[metric]}|{score.signature}" for metric, score in scores.items()]


def star_note(baseline: str, test: str = "bootstrap") -> str:
    return f"* p < {LEVEL} against {baseline} (paired {test}, {SAMPLES[test]} samples, seed {SEED})"
