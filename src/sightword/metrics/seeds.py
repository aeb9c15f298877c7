"""Files and folders that belong to one system, trained with several seeds: `RUN/seed-1`, `RUN/seed-2` and so on."""

import glob
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean, stdev

from sightword.errors import UserError

ANY_SEED = "seed-*"
_SEED = re.compile(r"(?<![^\W_])seed-\d+(?![^\W_])")


def with_seeds(paths: Iterable[Path]) -> list[Path]:
    """Each `seed-*` is expanded, since not every shell does that."""
    return [found for path in paths for found in (_matches(path) if ANY_SEED in str(path) else [path])]


def by_system(paths: Iterable[Path]) -> list[tuple[Path, list[Path]]]:
    """Paths that differ only in their `seed-N` are one system, whose name has `seed-*` in that place."""
    systems: list[list[Path]] = []
    for path in paths:
        # A file that is given twice is compared with itself, and is no second run.
        same = (runs for runs in systems if _system_of(runs[0]) == _system_of(path) and path not in runs)
        if runs := next(same, None):
            runs.append(path)
        else:
            systems.append([path])
    return [(_system_of(runs[0]) if len(runs) > 1 else runs[0], runs) for runs in systems]


def mean_and_spread(values: Sequence[float], sign: str = "") -> str:
    """The spread is the sample standard deviation. `sign` is `+` for a difference."""
    return f"{mean(values):{sign}.2f}" + (f" ± {stdev(values):.2f}" if len(values) > 1 else "")


def _system_of(path: Path) -> Path:
    return Path(_SEED.sub(ANY_SEED, str(path)))


def _matches(pattern: Path) -> list[Path]:
    wildcard = ANY_SEED.join(map(glob.escape, str(pattern).split(ANY_SEED)))
    candidates = map(Path, glob.glob(wildcard))  # noqa: PTH207 (Path.glob takes no absolute pattern)
    if not (found := [path for path in candidates if _system_of(path) == _system_of(pattern)]):
        raise UserError(f"Nothing matches {pattern}.")
    return sorted(found, key=lambda path: (len(str(path)), path))
