"""The figures of both papers. They need matplotlib, from the `plots` extra."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sightword.errors import UserError
from sightword.runtime.storage import replacing

try:
    import matplotlib
    from matplotlib.figure import Figure
except ImportError:
    raise UserError("Drawing needs the plots extra. In Sightword's folder, run: pip install '.[plots]'") from None

LEAST_SPAN = 2
BINS = 6
WORDS_PER_BIN = 5
PANEL = (5.4, 3.6)  # inches
# Names come from users: a dollar sign in one must not start a formula.
STYLE = {
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "font.size": 9,
}

Curves = Mapping[str, tuple[Sequence[float], Sequence[float]]]  # a name -> its x and y values


def _panels(count: int) -> tuple[Figure, list[Any]]:
    figure = Figure(figsize=(PANEL[0] * count, PANEL[1]), layout="constrained")
    return figure, list(figure.subplots(1, count, squeeze=False)[0])


@matplotlib.rc_context(STYLE)
def render(figure: Figure, kind: str) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format=kind, dpi=150)
    return picture.getvalue()


def check_name(path: Path) -> None:
    if path.suffix.lower() not in (".svg", ".pdf", ".png"):
        raise UserError(f"Cannot draw into {path}: name an .svg, .pdf or .png file.")


def save(figure: Figure, path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(render(figure, path.suffix[1:].lower()))


@matplotlib.rc_context(STYLE)
def curves(named: Curves, x_label: str, y_label: str) -> Figure:
    figure, (axes,) = _panels(1)
    lines = [axes.plot(x, y, marker="." if len(x) < 40 else "")[0] for x, y in named.values()]
    axes.legend(lines, list(named))
    low, high = axes.get_ylim()
    # Left to fill the panel, a change of 0.03 BLEU would look like a steep slope.
    room = max(0, LEAST_SPAN - (high - low)) / 2
    axes.set(xlabel=x_label, ylabel=y_label, ylim=(low - room, high + room))
    return figure


@matplotlib.rc_context(STYLE)
def sweep_figure(sweep: Mapping[str, Any]) -> Figure:
    """Figures 4 and 5 of Hatami et al.: each line's BLEU under both systems, and the hybrids' BLEU."""
    figure, (lines, hybrids) = _panels(2)
    text_only, multimodal = (np.array(sweep["line_bleu"][name]) for name in ("text_only", "multimodal"))
    groups = {
        "multimodal better": (multimodal > text_only, "tab:blue"),
        "text-only better": (multimodal < text_only, "tab:orange"),
        "equal": (multimodal == text_only, "grey"),
    }
    for name, (group, colour) in groups.items():
        lines.scatter(text_only[group], multimodal[group], 9, colour, label=f"{name} ({group.sum()})")
    lines.set(xlabel="Sentence BLEU, text-only", ylabel="Sentence BLEU, multimodal")

    sizes, chance = sweep["sizes"], sweep["random"]
    hybrids.fill_between(sizes, chance["low"], chance["high"], color="0.9")
    hybrids.plot(sizes, chance["mean"], color="grey", label="random (95% of orders)")
    hybrids.plot(sizes, sweep["oracle"], color="black", linestyle=":", label="oracle")
    hybrids.axhline(sweep["multimodal"]["bleu"], color="tab:red", linestyle="--", label="multimodal")
    for name, table in sweep["tables"].items():
        hybrids.plot(sizes, table["curve"], marker=".", label=f"SemD: {name}")
    hybrids.set(xlabel="Lines sent to the multimodal system", ylabel="BLEU")
    for axes in (lines, hybrids):
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
    return figure


@matplotlib.rc_context(STYLE)
def word_figure(semd: Mapping[str, float]) -> Figure:
    """Figures 1 and 2 of Hatami et al.: a histogram, and the mean and top words of six equal-width bins."""
    figure, (histogram, bins) = _panels(2)
    words = sorted(semd, key=semd.__getitem__, reverse=True)
    values = np.array([semd[word] for word in words])
    histogram.hist(values, bins=40)
    histogram.set(xlabel="SemD", ylabel="Words")

    edges = np.histogram_bin_edges(values, BINS)
    bin_of = np.digitize(values, edges[1:-1])
    for index in np.unique(bin_of):
        members = np.flatnonzero(bin_of == index)
        bars = bins.bar(f"{edges[index]:.2f}–{edges[index + 1]:.2f}", values[members].mean(), color="tab:blue")
        bins.bar_label(bars, ["\n".join(words[member][:16] for member in members[:WORDS_PER_BIN])], size=8)
    bins.margins(y=0.45)
    bins.set(xlabel="Bin, with its five highest words", ylabel="Mean SemD")
    return figure


@matplotlib.rc_context(STYLE)
def sentence_figure(scores_by_mean: Mapping[str, Sequence[float]]) -> Figure:
    """Figure 3 of Hatami et al."""
    figure, panels = _panels(len(scores_by_mean))
    for axes, (mean, scores) in zip(panels, scores_by_mean.items(), strict=True):
        axes.hist(scores, bins=30)
        axes.set(xlabel=f"Sentence ambiguity, {mean} mean", ylabel="Sentences")
    return figure
