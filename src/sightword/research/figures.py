"""What all figures share: their panels, their colours and their files. They need the `plots` extra."""

import io
import textwrap
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from sightword.errors import UserError
from sightword.runtime.storage import replacing

try:
    import matplotlib
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
except ImportError:
    raise UserError("Drawing needs the plots extra. In Sightword's folder, run: pip install '.[plots]'") from None

LEAST_SPAN = 2
PANEL = (3.5, 2.7)  # inches; on a phone 360 pixels wide, its text is then 12 pixels high
LEGEND_ROW = 0.2  # inches
LEGEND_LETTERS = 44
# Names come from users: a dollar sign in one must not start a formula.
STYLE = {
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.titlesize": "medium",
    "axes.titleweight": "bold",
    "legend.frameon": False,
    "font.size": 9,
}

# Each colour has one meaning in every figure.
OWN_PICTURE, SWAPPED_PICTURE, NO_PICTURE, ORACLE = "#0072b2", "#d55e00", "#1c2126", "#009e73"
CHANCE, CHANCE_BAND = "#8c8c8c", "#e6e6e6"
NAMED_COLOURS = ("#7b3294", "#c79a00", "#e377c2", "#8c564b", "#17becf", "#a50f15")
NAMED_LINES = ("-", "--", "-.", ":")

Drawing = Callable[[Axes], None]
Curve = tuple[Sequence[float], Sequence[float]]  # x and y values


class Palette:
    """Gives each run and each SemD table on a page a look of its own."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def line(self, name: str) -> dict[str, Any]:
        lap, place = divmod(self._numbers.setdefault(name, len(self._numbers)), len(NAMED_COLOURS))
        return {"color": NAMED_COLOURS[place], "linestyle": NAMED_LINES[lap % len(NAMED_LINES)]}


@matplotlib.rc_context(STYLE)
def draw(*drawings: Drawing) -> Figure:
    """A panel for each drawing, side by side. Legends go below, where they hide nothing."""
    figure, rows = Figure(layout="constrained"), 0
    for drawing, panel in zip(drawings, figure.subfigures(1, len(drawings), squeeze=False)[0], strict=True):
        drawing(axes := panel.subplots())
        handles, names = axes.get_legend_handles_labels()
        labels = [textwrap.fill(name.strip(), LEGEND_LETTERS) for name in names]
        if labels:
            columns = 2 if max(map(len, labels)) < LEGEND_LETTERS / 2 - 2 else 1
            panel.legend(handles, labels, loc="outside lower center", ncols=columns, columnspacing=1)
            rows = max(rows, -(-sum(label.count("\n") + 1 for label in labels) // columns))
    figure.set_size_inches(PANEL[0] * len(drawings), PANEL[1] + LEGEND_ROW * rows)
    return figure


@matplotlib.rc_context(STYLE)
def render(figure: Figure, kind: str) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format=kind, dpi=200)
    return picture.getvalue()


def check_name(path: Path) -> None:
    if path.suffix.lower() not in (".svg", ".pdf", ".png"):
        raise UserError(f"Cannot draw into {path}: name an .svg, .pdf or .png file.")


def save(figure: Figure, path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(render(figure, path.suffix[1:].lower()))


def curves(named: Mapping[str, Sequence[Curve]], x_label: str, y_label: str, palette: Palette, axes: Axes) -> None:
    """A name's curves, one for each of its seeds, look alike."""
    for name, runs in named.items():
        for number, (x, y) in enumerate(runs):
            marker, width = "." * (len(x) < 40), 1.5 if len(runs) == 1 else 0.9
            label = None if number else f" {name}"  # A label that opens with an underscore would be hidden.
            axes.plot(x, y, marker=marker, linewidth=width, label=label, **palette.line(name))
    low, high = axes.get_ylim()
    # Left to fill the panel, a change of 0.03 BLEU would look like a steep slope.
    room = max(0, LEAST_SPAN - (high - low)) / 2
    axes.set(xlabel=x_label, ylabel=y_label, ylim=(low - room, high + room))


def random_routing(shares: Sequence[float], chance: Mapping[str, Sequence[float]], axes: Axes) -> None:
    axes.fill_between(shares, chance["low"], chance["high"], color=CHANCE_BAND)
    axes.plot(shares, chance["mean"], color=CHANCE, label="random, 95% band")
