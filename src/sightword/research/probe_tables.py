"""A probe's result in words and as tables, each a header and its rows, for the terminal and the report."""

from collections.abc import Mapping
from typing import Any

from sightword.metrics.significance import LEVEL, p_text

Probe = Mapping[str, Any]


def looks_on(found: Probe) -> list[str]:
    """The kinds of source that are translated better with their own picture than with another.

    Any one of them is enough for a model to look, so they share the level (Bonferroni).
    """
    level = LEVEL / len(found["sources"])
    return [name for name, row in found["sources"].items() if gain(row) > 0 and row["p_swapped"] < level]


def gain(row: Mapping[str, float]) -> float:
    return row["own"] - row["swapped"]


def probe_verdict(found: Probe, name: str) -> str:
    def gains(kinds: list[str]) -> str:
        rows = ((kind, found["sources"][kind]) for kind in kinds)
        return ", ".join(f"{gain(row):+.2f} BLEU {_where(kind)} ({p_text(row['p_swapped'])})" for kind, row in rows)

    shown = looks_on(found)
    others = [kind for kind in found["sources"] if kind not in shown]
    if not shown:
        return f"{name} shows no sign of looking: against another picture, its own gives {gains(others)}."
    rest = f" Not a significant gain: {gains(others)}." if others else ""
    return f"{name} looks: against another picture, its own gives {gains(shown)}.{rest}"


def swap_table(found: Probe) -> list[list[str]]:
    curve = found["swap_curve"]
    return [
        ["pictures swapped", *(f"{percent}%" for percent in curve["percent"])],
        ["BLEU", *(f"{bleu:.2f}" for bleu in curve["bleu"])],
    ]


def source_table(found: Probe) -> list[list[str]]:
    header = ["source", "lines masked", "BLEU, own picture", "swapped", "no picture", "p, own against swapped"]
    return [header, *(_source_row(name, row) for name, row in found["sources"].items())]


def inner_tables(found: Probe) -> list[list[list[str]]]:
    """The gate and the VQA branch, where the model has them."""
    tables = []
    if gate := found["gate"]:
        header = ["fusion", "mean size of gate", "size of change / size of text state"]
        tables.append([header, ["over source tokens", f"{gate['mean']:.4f}", f"{gate['change']:.4f}"]])
    if answers := found["answers"]:
        header = ["VQA", "questions", "right, own picture", "swapped"]
        rows = [
            [language, str(row["questions"]), f"{row['own']:.1%}", f"{row['swapped']:.1%}"]
            for language, row in answers.items()
        ]
        tables.append([header, *rows])
    return tables


def _where(kind: str) -> str:
    return "on whole lines" if kind == "whole" else f"with {kind}"


def _source_row(name: str, row: Mapping[str, float]) -> list[str]:
    scores = (f"{row[view]:.2f}" for view in ("own", "swapped", "none"))
    return [name, str(row["lines_masked"]), *scores, f"{row['p_swapped']:.4f}"]
