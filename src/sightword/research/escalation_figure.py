"""The sweep of two engines, drawn. It needs the `plots` extra."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from sightword.research.figures import Axes, Figure, Palette, curves, draw, random_routing


def escalation_figure(found: Mapping[str, Any]) -> Figure:
    return draw(partial(_escalation, found))


def _escalation(found: Mapping[str, Any], axes: Axes) -> None:
    shares, doubted = [100 * share for share in found["shares"]], found["doubted"]
    random_routing(shares, found["random"], axes)
    named = {"most doubted first": [(shares, found["curve"])]}
    curves(named, "Rows sent to the stronger engine, %", "chrF", Palette(), axes)
    axes.annotate(
        "all doubted rows",
        (100 * doubted["share"], doubted["chrf"]),
        (-20, 25),
        textcoords="offset points",
        arrowprops={"arrowstyle": "->"},
    )
