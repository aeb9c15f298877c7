"""The sweep of two engines, drawn. It needs the `plots` extra."""

from collections.abc import Mapping
from typing import Any

from sightword.research.figures import Figure, curves


def escalation_figure(found: Mapping[str, Any]) -> Figure:
    shares, chance, doubted = [100 * share for share in found["shares"]], found["random"], found["doubted"]
    named = {"most doubted first": (shares, found["curve"]), "random (95% of orders)": (shares, chance["mean"])}
    figure = curves(named, "Rows sent to the stronger engine, %", "chrF")
    (axes,) = figure.axes
    axes.fill_between(shares, chance["low"], chance["high"], color="0.9")
    axes.annotate(
        "all doubted rows",
        (100 * doubted["share"], doubted["chrf"]),
        (-20, 25),
        textcoords="offset points",
        arrowprops={"arrowstyle": "->"},
    )
    return figure
