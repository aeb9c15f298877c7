"""Semantic diversity (SemD) of words, and the tables that hold it."""

import math
import unicodedata
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from sightword.data.table_output import write_table
from sightword.data.tables import Row, read_table
from sightword.errors import UserError

SHIPPED_TABLE = Path(__file__).parent / "semd-oanc-lsa.tsv"
# Unrelated contexts have a mean cosine around zero, where the logarithm ends. They all get SemD 3.
LEAST_COSINE = 1e-3


def word_form(text: str) -> str:
    return unicodedata.normalize("NFC", text.lower())


def semantic_diversity(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """-log10 of the mean cosine over distinct pairs of a word's contexts.

    `sums` [words, width] adds up the unit vectors of each word's `counts` [words] contexts, two at least.
    """
    counts = counts.astype(float)
    mean_cosine = (np.einsum("wd,wd->w", sums, sums, dtype=float) - counts) / (counts * (counts - 1))
    return np.log10(1 / mean_cosine.clip(LEAST_COSINE, 1))


def write_semd_table(path: Path, semd: Mapping[str, float]) -> None:
    write_table(path, ["word", "semd"], [(word, round(semd[word], 4)) for word in sorted(semd)])


def read_semd_table(path: Path | None = None, encoding: str = "utf-8") -> dict[str, float]:
    """Any table with the columns `word` and `semd`, such as published norms. None is the shipped one."""
    rows = read_table(path, ["word", "semd"], encoding) if path else read_table(SHIPPED_TABLE, ["word", "semd"])
    semd: dict[str, float] = {}
    for row in rows:
        word = word_form(row["word"].strip())
        if word and row["semd"].strip() not in ("", "NA"):
            value = _value(row)
            if semd.setdefault(word, value) != value:
                raise UserError(f"{row.place}: {word!r} is listed again with another SemD. Keep one row.")
    if not semd:
        raise UserError(f"{path} has no words.")
    return semd


def _value(row: Row) -> float:
    try:
        # No SemD reaches a thousand, so a comma can only be a decimal mark.
        value = float(row["semd"].replace(",", "."))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise UserError(f"{row.place}: semd must be a number of zero or more, not {row['semd']!r}.")
    return value
