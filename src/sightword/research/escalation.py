"""Quality against the share of rows that a weaker engine hands to a stronger one, the most doubted first."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sightword.errors import UserError
from sightword.metrics.scores import evaluate
from sightword.metrics.significance import SEED
from sightword.research.sweep import RANDOM_ORDERS, mixing_curve, step_sizes

WANTED_GAIN = 0.9


def read_results(lines: Sequence[str], path: Path) -> tuple[list[str], list[float]]:
    """Each line's translation and doubt, from what `translate --json` writes."""
    try:
        results = [json.loads(line) for line in lines]
        doubts = [float(each["doubt"] if "doubt" in each else len(each["review"])) for each in results]
        return [str(each["translation"]) for each in results], doubts
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path} is not what `sightword translate --json` writes for plain lines.") from error


def escalate(
    weak: Sequence[str],
    doubts: Sequence[float],
    strong: Sequence[str],
    references: Sequence[str],
    language: str,
    protocol: str = "sacrebleu",
) -> dict[str, Any]:
    """chrF at each step. Rows of equal doubt go in a seeded random order, so that a file's own order gains nothing."""
    if not references:
        raise UserError("There are no lines to score.")
    start, end = (evaluate(lines, [references], language, protocol, ["chrf"])["chrf"] for lines in (weak, strong))
    rows, doubt, random = len(references), np.array(doubts), np.random.default_rng(SEED)
    sizes, order = step_sizes(rows), np.lexsort((random.random(rows), -doubt))
    curve = mixing_curve(start, end, order, sizes)
    chance = np.array([mixing_curve(start, end, random.permutation(rows), sizes) for _ in range(RANDOM_ORDERS)])
    low, high = np.percentile(chance, [2.5, 97.5], axis=0)
    return {
        "rows": rows,
        "shares": [size / rows for size in sizes],
        "curve": curve,
        "random": {"mean": chance.mean(0).tolist(), "low": low.tolist(), "high": high.tolist()},
        "p_chance": float((chance.mean(1) >= np.mean(curve) - 1e-9).sum() + 1) / (len(chance) + 1),
        "doubted": {"share": float((doubt > 0).mean()), "chrf": start.mixed(end, doubt > 0).value},
        "signature": end.signature,
    }


def share_of_gain(found: Mapping[str, Any], score: float) -> float | None:
    """None if the stronger engine is no better."""
    weak, *_, strong = found["curve"]
    return (score - weak) / (strong - weak) if strong > weak else None


def escalation_table(found: Mapping[str, Any]) -> list[list[str]]:
    rows = zip(found["shares"], found["curve"], found["random"]["mean"], strict=True)
    return [
        ["rows sent", "chrF", "of the gain", "chrF at random"],
        *([f"{share:.0%}", f"{score:.2f}", gain_text(found, score), f"{chance:.2f}"] for share, score, chance in rows),
    ]


def gain_text(found: Mapping[str, Any], score: float) -> str:
    gain = share_of_gain(found, score)
    return "-" if gain is None else f"{gain:.0%}"


def escalation_verdict(found: Mapping[str, Any]) -> str:
    gains = [share_of_gain(found, score) or 0 for score in found["curve"]]
    if not gains[-1]:
        return "The stronger engine scores no higher than the weaker, so there is nothing to gain."
    needed = next(share for share, gain in zip(found["shares"], gains, strict=True) if gain >= WANTED_GAIN)
    doubted = found["doubted"]
    gain = gain_text(found, doubted["chrf"])
    return (
        f"The doubted rows are {doubted['share']:.0%} of all, and bring {gain} of the gain. "
        f"{WANTED_GAIN:.0%} of it takes {needed:.0%} of the rows. Against random routing, p = {found['p_chance']:.3f}."
    )
