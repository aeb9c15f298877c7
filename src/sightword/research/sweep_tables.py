"""A sweep's result in words and as rows, for the terminal and the report."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sightword.metrics.comparison import Result
from sightword.metrics.significance import LEVEL, p_text

Sweep = Mapping[str, Any]


def sweep_rows(found: Sweep, table: str) -> list[Result]:
    """Table 1 for one SemD table."""
    swept = found["tables"][table]
    rows = [found["multimodal"], found["text_only"], *swept["hybrids"]]
    return [Result.from_json(row) for row in rows + ([swept["validated"]] if "validated" in swept else [])]


def best_step(found: Sweep, table: str) -> int:
    """The place in `sizes` of the best BLEU; on a tie, of the fewest pictures."""
    return int(np.argmax(np.round(found["tables"][table]["curve"], 6)))


def share_verdict(found: Sweep, table: str) -> str:
    step, swept, lines = best_step(found, table), found["tables"][table], found["lines"]
    size, best = found["sizes"][step], [found["text_only"], *swept["hybrids"], found["multimodal"]][step]
    verdict = f"By {table}, the best share of lines to give their picture is {size / lines:.0%} ({size} of {lines})"
    if size == lines:
        return f"{verdict}: no hybrid reaches the multimodal system's BLEU of {best['bleu']:.2f}."
    p, lead = best["p_values"]["bleu"], best["bleu"] - found["multimodal"]["bleu"]
    caution = "though the best of many shares is favoured by chance" if p < LEVEL else "which is within chance"
    return f"{verdict}: BLEU {best['bleu']:.2f}, {lead:+.2f} against the multimodal system ({p_text(p)}), {caution}."


def sweep_verdict(found: Sweep, table: str) -> str:
    swept = found["tables"][table]
    verdict = (
        f"It routes {'better' if swept['p_chance'] < LEVEL else 'no better'} than chance: averaged over the steps, "
        f"{swept['over_chance']:+z.2f} BLEU from random routing (one-sided {p_text(swept['p_chance'])})."
    )
    if "validated" in swept:
        return f"{verdict} Validation lines chose --semd-threshold {swept['validated']['threshold']}."
    return f"{verdict} If these are validation lines, use --semd-threshold {swept['best_threshold']}."
