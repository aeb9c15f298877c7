"""Several systems side by side, each tested against the first."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from sightword.data.corpora import check_aligned
from sightword.data.lines import read_lines
from sightword.metrics.scores import Score
from sightword.metrics.significance import LEVEL, SAMPLES, SEED, TEST, p_value_of_runs

TITLES = {"bleu": "BLEU", "chrf": "chrF2", "ter": "TER", "meteor": "METEOR", "comet": "COMET"}
LOWER_IS_BETTER = {"ter"}

Scores = Mapping[str, Score]  # by metric
Runs = Sequence[Scores]  # of one system, one for each seed


@dataclass(frozen=True)
class Result:
    """One row of a score table. A baseline has no p-values. With several runs, `values` are their means."""

    system: str
    values: dict[str, float]
    p_values: dict[str, float]
    deviations: dict[str, float] = field(default_factory=dict)
    runs: int = 1

    @property
    def label(self) -> str:
        return self.system if self.runs == 1 else f"{self.system} ({self.runs} runs)"

    def star(self, metric: str) -> str:
        return "*" if self.p_values.get(metric, 1) < LEVEL else ""

    def spread(self, metric: str) -> str:
        return f" ± {self.deviations[metric]:.2f}" if self.deviations else ""

    def cell(self, metric: str) -> str:
        return f"{self.values[metric]:.2f}{self.spread(metric)}{self.star(metric)}"

    def as_json(self) -> dict[str, Any]:
        tests = {"p_values": self.p_values} if self.p_values else {}
        spread = {"runs": self.runs, "deviations": self.deviations} if self.deviations else {}
        return {"system": self.system, **self.values, **spread, **tests}

    @staticmethod
    def from_json(row: Mapping[str, Any]) -> "Result":
        values = {metric: row[metric] for metric in TITLES if metric in row}
        return Result(row["system"], values, row.get("p_values", {}))


def best_value(results: Sequence[Result], metric: str) -> float:
    return (min if metric in LOWER_IS_BETTER else max)(result.values[metric] for result in results)


def score_table(results: Sequence[Result]) -> list[list[str]]:
    """A header, then a row for each system."""
    metrics = list(results[0].values)
    rows = [[result.label, *map(result.cell, metrics)] for result in results]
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


def result_of(system: str, runs: Runs, baseline: Runs = (), test: str = TEST) -> Result:
    values, p_values, deviations = {}, {}, {}
    for metric in runs[0]:
        ours, theirs = ([run[metric] for run in group] for group in (runs, baseline))
        values[metric] = round(mean(score.value for score in ours), 4)
        if len(ours) > 1:
            deviations[metric] = round(stdev(score.value for score in ours), 4)
        if theirs:
            p_values[metric] = round(p_value_of_runs(ours, theirs, test), 4)
    return Result(system, values, p_values, deviations, len(runs))


def compare(systems: Sequence[tuple[str, Runs]], test: str = TEST) -> list[Result]:
    (first, baseline), *others = systems
    return [result_of(first, baseline)] + [result_of(name, runs, baseline, test) for name, runs in others]


def signatures(*runs: Scores) -> list[str]:
    return list(dict.fromkeys(f"{TITLES[metric]}|{score.signature}" for run in runs for metric, score in run.items()))


def star_note(baseline: str, test: str = TEST) -> str:
    return f"* p < {LEVEL} against {baseline} (paired {test}, {SAMPLES[test]} samples, seed {SEED})"


def table_notes(results: Sequence[Result], test: str = TEST) -> list[str]:
    notes = [star_note(results[0].system, test)] if len(results) > 1 else []
    if any(result.runs > 1 for result in results):
        over_seeds = "; p is the larger of the paired test's and a t-test's over the runs" if notes else ""
        notes.append(f"± is the standard deviation over runs{over_seeds}")
    return notes
