"""Paired tests between two systems on the same lines, with sacrebleu's definitions and seed."""

from collections.abc import Iterator

import numpy as np

from sightword.metrics.scores import Score

SEED = 12345
SAMPLES = {"bootstrap": 1_000, "randomisation": 10_000}
LEVEL = 0.05


def p_value(system: Score, baseline: Score, test: str = "bootstrap") -> float:
    """The chance of a difference this large, in either direction, between equally good systems."""
    observed = abs(system.value - baseline.value)
    if observed < 1e-9:
        return 1.0  # sacrebleu gives its smallest p here, and so calls a system different from itself
    by_chance = _bootstrap(system, baseline) if test == "bootstrap" else _randomisation(system, baseline)
    # Ties count as chance: systems that differ in one line tie in every trial of the randomisation.
    return float((by_chance >= observed - 1e-9).sum() + 1) / (len(by_chance) + 1)


def _bootstrap(system: Score, baseline: Score) -> np.ndarray:
    """Koehn 2004: differences on resampled test sets, moved to a mean of zero."""
    differences = np.array(
        [
            abs(system.from_totals(times @ system.statistics) - baseline.from_totals(times @ baseline.statistics))
            for times in _resamples(len(system.statistics))
        ]
    )
    return differences - differences.mean()


def _resamples(lines: int) -> Iterator[np.ndarray]:
    """How often each line is drawn [lines], for each resampled test set."""
    random = np.random.default_rng(SEED)
    for _ in range(SAMPLES["bootstrap"]):
        yield np.bincount(random.choice(lines, size=lines), minlength=lines).astype(float)


def _randomisation(system: Score, baseline: Score) -> np.ndarray:
    """Riezler and Maxwell 2005: differences after the systems exchange a random half of their lines."""
    random = np.random.default_rng(SEED)
    gap = baseline.statistics - system.statistics
    ours, theirs = system.statistics.sum(0), baseline.statistics.sum(0)
    exchanges = (random.integers(2, size=len(gap)) @ gap for _ in range(SAMPLES["randomisation"]))
    return np.array([abs(system.from_totals(ours + moved) - system.from_totals(theirs - moved)) for moved in exchanges])
