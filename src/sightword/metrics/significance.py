"""Paired tests between two systems on the same lines, with sacrebleu's definitions and seed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import mean, stdev

import numpy as np

from sightword.metrics.scores import Score

SEED = 12345
TEST = "randomisation"
SAMPLES = {"bootstrap": 1_000, "randomisation": 10_000}
LEVEL = 0.05
TRIALS_AT_ONCE = 256  # With a multiple of 32, NumPy draws the bits that it would draw all at once.


def p_value(system: Score, baseline: Score, test: str = TEST) -> float:
    """The chance of a difference this large, in either direction, between equally good systems."""
    observed = abs(system.value - baseline.value)
    if observed < 1e-9:
        return 1.0  # sacrebleu gives its smallest p here, and so calls a system different from itself
    by_chance = _bootstrap(system, baseline) if test == "bootstrap" else _randomisation(system, baseline)
    # Ties count as chance: systems that differ in one line tie in every trial of the randomisation.
    return float((by_chance >= observed - 1e-9).sum() + 1) / (len(by_chance) + 1)


def p_value_of_runs(system: Sequence[Score], baseline: Sequence[Score], test: str = TEST) -> float:
    """For systems trained several times. A difference must hold over the lines and over the seeds: the larger p."""
    over_lines = p_value(_pooled(system, len(baseline)), _pooled(baseline, len(system)), test)
    if len(system) == len(baseline) == 1:
        return over_lines
    return max(over_lines, _t_test([run.value for run in system], [run.value for run in baseline]))


def chance_gap(system: Score, baseline: Score) -> float:
    """A difference between the two must be larger than this to be significant."""
    return float(np.quantile(_randomisation(system, baseline), 1 - LEVEL, method="higher"))


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def _pooled(runs: Sequence[Score], times: int) -> Score:
    """The runs as one system. Counts stay whole, and `times` brings two groups of unequal size to one scale."""
    return replace(runs[0], statistics=times * np.sum([run.statistics for run in runs], axis=0))


def _t_test(ours: Sequence[float], theirs: Sequence[float]) -> float:
    """Welch's. A single run is taken to vary as the other system's runs do."""
    from scipy.stats import ttest_ind_from_stats

    groups = [(mean(runs), stdev(runs) if len(runs) > 1 else 0.0, len(runs)) for runs in (ours, theirs)]
    if not any(deviation for _, deviation, _ in groups):
        return float(groups[0][0] == groups[1][0])
    return float(ttest_ind_from_stats(*groups[0], *groups[1], equal_var=1 in (len(ours), len(theirs))).pvalue)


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
    random, trials = np.random.default_rng(SEED), SAMPLES["randomisation"]
    gap = baseline.statistics - system.statistics
    sizes = (min(TRIALS_AT_ONCE, trials - done) for done in range(0, trials, TRIALS_AT_ONCE))
    exchanges = np.vstack([random.integers(2, size=(size, len(gap)), dtype=bool) @ gap for size in sizes])
    ours, theirs = system.statistics.sum(0), baseline.statistics.sum(0)
    # Scoring is the costly part, and systems that differ in few lines have few different exchanges.
    exchanged = {moved.tobytes(): moved for moved in exchanges}
    differences = {
        key: abs(system.from_totals(ours + moved) - system.from_totals(theirs - moved))
        for key, moved in exchanged.items()
    }
    return np.array([differences[moved.tobytes()] for moved in exchanges])
