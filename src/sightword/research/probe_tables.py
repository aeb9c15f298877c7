"""A probe's result as tables, each a header and its rows, for the terminal and the report."""

from collections.abc import Mapping
from typing import Any


def probe_tables(found: Mapping[str, Any]) -> list[list[list[str]]]:
    curve = found["swap_curve"]
    tables = [
        [
            ["pictures swapped", *(f"{percent}%" for percent in curve["percent"])],
            ["BLEU", *(f"{bleu:.2f}" for bleu in curve["bleu"])],
        ],
        [
            ["source", "lines masked", "BLEU, own picture", "swapped", "no picture", "p, own against swapped"],
            *(_source_row(name, row) for name, row in found["sources"].items()),
        ],
    ]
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


def _source_row(name: str, row: Mapping[str, float]) -> list[str]:
    scores = (f"{row[view]:.2f}" for view in ("own", "swapped", "none"))
    return [name, str(row["lines_masked"]), *scores, f"{row['p_swapped']:.3f}"]
