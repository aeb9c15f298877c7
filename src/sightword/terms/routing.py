"""Deciding, sentence by sentence, whether the picture is consulted."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Literal, get_args

from sightword.errors import UserError

Route = Literal["auto", "always", "never", "semd"]
Router = Callable[[str], bool]

# For the shipped table and the geometric mean; docs/routing.md says how it was chosen.
SHIPPED_THRESHOLD = 1.5171


def make_router(name: str, source: str, semd_table: Path | None, semd_threshold: float | None) -> Router:
    """`auto` passes every picture, and leaves it to the term base to spare those that could change nothing."""
    if name not in get_args(Route):
        raise UserError(f"There is no route '{name}'. Choose one of: {', '.join(get_args(Route))}.")
    if name == "semd":
        return _semd_router(source, semd_table, semd_threshold)
    if semd_table is not None or semd_threshold is not None:
        raise UserError("A SemD table or threshold has an effect only with --route semd.")
    return lambda text: name != "never"


def _semd_router(source: str, table: Path | None, threshold: float | None) -> Router:
    from sightword.terms.sentence_semd import SentenceScorer

    if threshold is None:
        if table is not None:
            raise UserError(
                f"Each SemD table has its own scale, so {table} needs --semd-threshold. "
                "`sightword semd sweep` picks one on validation data."
            )
        threshold = SHIPPED_THRESHOLD
    if math.isnan(threshold):
        raise UserError("--semd-threshold must be a number.")
    scorer = SentenceScorer(table, source)
    return lambda text: scorer.score(text) > threshold
