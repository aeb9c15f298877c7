"""The report's answer to whether a model looks."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from sightword.metrics.seeds import mean_and_spread
from sightword.metrics.significance import LEVEL, p_text
from sightword.research.figures import CHANCE_BAND, NO_PICTURE, OWN_PICTURE, SWAPPED_PICTURE, Axes
from sightword.research.page import Block, Cell, Section, panels, reading
from sightword.research.probe_tables import Probe, gain, inner_tables, looks_on, probe_verdict
from sightword.research.results import systems_by_name

LEAST_SPAN = 0.2  # BLEU; for a model whose output never changes


def probes_section(paths: Sequence[Path]) -> Section:
    findings, blocks = [], list[Block]()
    for name, runs in systems_by_name(paths).items():
        probes, details = [], list[Block]()
        for number, path in enumerate(runs, 1):
            with reading(path, "probe") as found:
                title = f"{name}, run {number}" if len(runs) > 1 else name
                verdict = probe_verdict(found, title)
                heading = ("heading", f"{title}: {found['model']}, {found['lines']} lines")
                details += [heading, ("text", verdict), *_details(found)]
                probes.append(found)
        findings.append(_seeds_verdict(name, probes) if len(runs) > 1 else verdict)
        blocks += [("heading", f"{name}: {len(runs)} runs"), ("text", findings[-1])] * (len(runs) > 1) + details
    note = (
        f"A model looks if it does better with its own picture than with another's, on any kind of source, at p < "
        f"{LEVEL} divided by the number of kinds. Each panel has its own axis, and its grey band holds the "
        "differences that chance explains when all pictures are swapped."
    )
    return Section("Does the model look?", [("text", note), *blocks], findings)


def _seeds_verdict(name: str, probes: Sequence[Probe]) -> str:
    kinds = [kind for kind in probes[0]["sources"] if all(kind in found["sources"] for found in probes)]
    gains = (f"{kind}, {mean_and_spread([gain(found['sources'][kind]) for found in probes], '+')}" for kind in kinds)
    looking = sum(bool(looks_on(found)) for found in probes)
    return (
        f"{name} looks in {looking} of {len(probes)} runs. The BLEU that its own picture gains over another, as mean "
        f"and standard deviation: {'; '.join(gains)}."
    )


def _details(found: Probe) -> list[Block]:
    swap = found["swap_curve"]
    curves = {"whole": swap["bleu"], **swap.get("masked", {})}
    drawings = {
        f"BLEU as pictures are swapped, source {kind}": partial(
            swap_plot, kind, swap["percent"], curve, found["sources"][kind]
        )
        for kind, curve in curves.items()
    }
    rows: list[list[str | Cell]] = [["BLEU by source", "own picture", "swapped", "no picture", "gain"]]
    for kind, row in found["sources"].items():
        source = Cell(kind, [f"{row['lines_masked']} lines"] * (kind != "whole"))
        lead = Cell(f"{gain(row):+.2f}", [p_text(row["p_swapped"])], best=kind in looks_on(found))
        rows.append([source, *(f"{row[view]:.2f}" for view in ("own", "swapped", "none")), lead])
    tables = [("table", table) for table in (rows, *inner_tables(found))]
    return [panels(drawings), *tables, ("notes", [found["signature"]])]


def swap_plot(kind: str, percent: Sequence[int], curve: Sequence[float], row: Mapping[str, float], axes: Axes) -> None:
    """Figure 4 of Gao et al. The axis is fitted to the effect, and the band keeps noise from passing for one."""
    axes.axhline(row["own"], color=OWN_PICTURE, linewidth=1, label="own picture")
    axes.axhline(row["none"], color=NO_PICTURE, linestyle="--", linewidth=1, label="no picture")
    axes.plot(percent, curve, color=SWAPPED_PICTURE, marker=".", label="swapped")
    gap = row.get("chance_gap", 0)
    band = (max(0, row["own"] - gap), min(100, row["own"] + gap))
    if gap:
        axes.axhspan(*band, color=CHANCE_BAND, zorder=0, label="within chance")
    shown = [*curve, row["none"], *band]
    room = max(LEAST_SPAN / 2, 0.08 * (max(shown) - min(shown)))
    axes.set(xlabel="Pictures swapped for another, %", ylabel="BLEU", ylim=(min(shown) - room, max(shown) + room))
    axes.set_title("Whole lines" if kind == "whole" else kind.capitalize())
