"""One HTML page that needs no other file, and the blocks that `report.html` lays out on it."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sightword.errors import UserError
from sightword.metrics.comparison import TITLES, Result, best_value
from sightword.metrics.significance import p_text
from sightword.research import figures
from sightword.research.results import read_result
from sightword.runtime.storage import replacing

TEMPLATE = Path(__file__).with_name("report.html")

Block = tuple[Any, ...]  # the name of one of the template's macros, and its arguments


@dataclass(frozen=True)
class Cell:
    """A table's cell, where a string will not do. `notes` go below its text, so that the table stays narrow."""

    text: str
    notes: Sequence[str] = ()
    best: bool = False


@dataclass(frozen=True)
class Section:
    """`findings` are its answers in sentences, which open the page."""

    title: str
    blocks: list[Block]
    findings: Sequence[str] = ()


def write_report(path: Path, title: str, sections: Sequence[Section]) -> None:
    from jinja2 import Environment, StrictUndefined

    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["base64"] = lambda content: b64encode(content).decode()
    page = environment.from_string(TEMPLATE.read_text("utf-8")).render(title=title, sections=sections)
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")


def panels(drawings: Mapping[str, figures.Drawing]) -> Block:
    """By their descriptions. Each is a picture of its own, so that a narrow screen stacks them and shrinks none."""
    return ("panels", [(figures.render(figures.draw(drawing), "svg"), text) for text, drawing in drawings.items()])


def score_cells(results: Sequence[Result]) -> list[list[str | Cell]]:
    """With spreads and p-values, and the best of each metric marked."""
    metrics = list(results[0].values)

    def cell(result: Result, metric: str) -> Cell:
        p = [p_text(result.p_values[metric])] if result.p_values else []
        notes = [note for note in (result.spread(metric).strip(), *p) if note]
        is_best = len(results) > 1 and result.values[metric] == best_value(results, metric)
        return Cell(f"{result.values[metric]:.2f}{result.star(metric)}", notes, is_best)

    rows: list[list[str | Cell]] = [["system", *(TITLES[metric] for metric in metrics)]]
    for result in results:
        cells = [cell(result, metric) for metric in metrics]
        rows.append([Cell(result.system, [f"{result.runs} runs"] * (result.runs > 1), cells[0].best), *cells])
    return rows


@contextmanager
def reading(path: Path, kind: str) -> Iterator[dict[str, Any]]:
    try:
        yield read_result(path, kind)
    except UserError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError, ZeroDivisionError) as error:
        raise UserError(f"{path} is not a whole {kind} result ({error}).") from None
