"""The figures of Hatami et al. 2024. They need the `plots` extra."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from sightword.research.figures import (
    CHANCE,
    NO_PICTURE,
    ORACLE,
    OWN_PICTURE,
    Axes,
    Figure,
    Palette,
    draw,
    random_routing,
)
from sightword.research.sweep_tables import Sweep, best_step

BINS = 6
WORDS_PER_BIN = 5
LETTERS_PER_BIN = 46


def sweep_figure(sweep: Sweep) -> Figure:
    return draw(partial(line_scores, sweep), partial(hybrids, sweep, Palette()))


def line_scores(sweep: Sweep, axes: Axes) -> None:
    """Figure 4: each line's BLEU under both systems."""
    text_only, multimodal = (np.array(sweep["line_bleu"][name]) for name in ("text_only", "multimodal"))
    groups = {
        "equal": (multimodal == text_only, CHANCE, "."),
        "multimodal better": (multimodal > text_only, OWN_PICTURE, "^"),
        "text-only better": (multimodal < text_only, NO_PICTURE, "v"),
    }
    for name, (group, colour, marker) in groups.items():
        axes.scatter(text_only[group], multimodal[group], 9, colour, marker=marker, label=f"{name} ({group.sum()})")
    axes.set(xlabel="Sentence BLEU, text-only", ylabel="Sentence BLEU, multimodal")


def hybrids(sweep: Sweep, palette: Palette, axes: Axes) -> None:
    """Figure 5, with each table's best share starred."""
    shares = [100 * size / sweep["lines"] for size in sweep["sizes"]]
    axes.axhline(sweep["multimodal"]["bleu"], color=OWN_PICTURE, linewidth=1, label="multimodal")
    axes.axhline(sweep["text_only"]["bleu"], color=NO_PICTURE, linestyle="--", linewidth=1, label="text-only")
    random_routing(shares, sweep["random"], axes)
    axes.plot(shares, sweep["oracle"], color=ORACLE, linestyle=":", label="oracle")
    for name, table in sweep["tables"].items():
        best = best_step(sweep, name)
        star: dict[str, Any] = {"marker": "*", "markersize": 11, "markevery": [best]}
        axes.plot(shares, table["curve"], label=f" {name}, best at {shares[best]:.0f}%", **star, **palette.line(name))
    axes.set(xlabel="Lines given their picture, %", ylabel="BLEU")


def histogram(values: Sequence[float], x_label: str, y_label: str, colour: str, axes: Axes) -> None:
    """Figures 1 and 3."""
    axes.hist(values, bins=30, color=colour)
    axes.set(xlabel=x_label, ylabel=y_label)


def word_bins(semd: Mapping[str, float], colour: str, axes: Axes) -> None:
    """Figure 2: the mean and the top words of six bins of equal width."""
    words = sorted(semd, key=semd.__getitem__, reverse=True)
    values = np.array([semd[word] for word in words])
    bin_of = np.digitize(values, np.histogram_bin_edges(values, BINS)[1:-1])
    for index in np.unique(bin_of):
        members = np.flatnonzero(bin_of == index)
        axes.barh(index, values[members].mean(), height=0.3, color=colour)
        top = ", ".join(words[member] for member in members[:WORDS_PER_BIN])
        axes.text(0, index + 0.22, f" {top[:LETTERS_PER_BIN]}{'…' * (len(top) > LETTERS_PER_BIN)}")
    axes.set(xlabel="Mean SemD of a bin, under its highest words", yticks=[], ylim=(-0.4, BINS - 0.3))
