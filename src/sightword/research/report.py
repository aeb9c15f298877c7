"""One HTML page that needs no other file. Each function makes a section; `report.html` lays them out."""

import json
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sightword.data.lines import read_lines
from sightword.errors import UserError
from sightword.metrics.comparison import compare, score_table, signatures, star_note
from sightword.metrics.scores import evaluate, line_bleu
from sightword.research import figures
from sightword.research.differences import largest_differences
from sightword.research.probe_tables import probe_tables
from sightword.research.results import by_name, read_result
from sightword.research.sweep import sweep_rows, sweep_verdict
from sightword.runtime.storage import replacing
from sightword.terms.sentence_semd import SentenceScorer

TEMPLATE = Path(__file__).with_suffix(".html")

Block = tuple[Any, ...]  # the name of one of the template's macros, and its arguments


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]


def write_report(path: Path, title: str, sections: Sequence[Section]) -> None:
    from jinja2 import Environment, StrictUndefined

    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["base64"] = lambda content: b64encode(content).decode()
    page = environment.from_string(TEMPLATE.read_text("utf-8")).render(title=title, sections=sections)
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")


def systems_section(
    outputs: Mapping[str, Sequence[str]],
    references: Sequence[Sequence[str]],
    sources: Sequence[str],
    pictures: Sequence[Path | None],
    language: str,
    protocol: str,
    examples: int,
) -> Section:
    systems = [(name, evaluate(lines, references, language, protocol)) for name, lines in outputs.items()]
    blocks: list[Block] = [("table", score_table(compare(systems)))]
    notes = list(dict.fromkeys(line for _, scores in systems for line in signatures(scores)))
    if len(systems) == 1:
        return Section("Scores", [*blocks, ("notes", notes)])
    by_line = {name: line_bleu(scores["bleu"]).tolist() for name, scores in systems}
    differences = largest_differences(outputs, by_line, sources, references[0], pictures, examples)
    return Section("Scores", [*blocks, ("notes", [star_note(systems[0][0]), *notes]), ("differences", differences)])


def training_section(runs: Sequence[Path]) -> Section:
    logs = {name: _read_log(run / "metrics.jsonl") for name, run in by_name(runs).items()}
    drawn = []
    for key, label in (("loss", "Training loss"), ("val_bleu", "Validation BLEU")):
        points = {name: [(row["step"], row[key]) for row in rows if key in row] for name, rows in logs.items()}
        named = {name: ([x for x, _ in found], [y for _, y in found]) for name, found in points.items() if found}
        if named:
            drawn.append(_figure(figures.curves(named, "Step", label), f"{label} by step"))
    return Section("Training", drawn or [("text", "These runs have logged no step yet.")])


def probes_section(paths: Sequence[Path]) -> Section:
    curves, blocks = {}, list[Block]()
    for name, path in by_name(paths).items():
        with _reading(path, "probe") as found:
            curves[name] = (found["swap_curve"]["percent"], found["swap_curve"]["bleu"])
            blocks.append(("heading", f"{name}: {found['model']}, {found['lines']} lines"))
            blocks += [*(("table", table) for table in probe_tables(found)), ("notes", [found["signature"]])]
    swap = figures.curves(curves, "Pictures swapped for another (%)", "BLEU")
    return Section("Does the model look?", [_figure(swap, "BLEU as pictures are swapped"), *blocks])


def semd_section(scorers: Mapping[str, SentenceScorer], sentences: Sequence[str]) -> Section:
    blocks: list[Block] = []
    for name, scorer in scorers.items():
        blocks.append(("heading", f"{name}: {len(scorer.semd):,} words"))
        blocks.append(_figure(figures.word_figure(scorer.semd), "SemD of words: histogram and bins"))
        scores = [(scorer.score(text), scorer.score(text, "arithmetic")) for text in sentences]
        if scored := [pair for pair in scores if any(pair)]:
            by_mean = dict(zip(("geometric", "arithmetic"), zip(*scored, strict=True), strict=True))
            blocks.append(_figure(figures.sentence_figure(by_mean), "Histograms of sentence ambiguity"))
            blocks.append(("text", f"{len(scored):,} of {len(scores):,} sentences have a noun in this table."))
    return Section("Semantic diversity", blocks)


def sweep_section(name: str, path: Path, examples: int) -> tuple[Section, list[str]]:
    """The section, and the source sentences that were swept."""
    with _reading(path, "sweep") as found:
        blocks = [_figure(figures.sweep_figure(found), "Sentence BLEU of both systems, and BLEU of hybrids")]
        for table in found["tables"]:
            caption = f"Every step for {table}, {found['mean']} mean, {found['lines']} lines"
            blocks += [
                ("text", sweep_verdict(found, table)),
                ("folded", caption, score_table(sweep_rows(found, table))),
            ]
        blocks.append(("notes", [star_note("Multimodal"), *found["signatures"]]))
        lines, systems = found["outputs"], {"Text-only": "text_only", "Multimodal": "multimodal"}
        outputs, by_line = (
            {title: part[key] for title, key in systems.items()} for part in (lines, found["line_bleu"])
        )
        differences = largest_differences(
            outputs, by_line, lines["sources"], lines["references"], lines["pictures"], examples
        )
        return Section(f"Sweep: {name}", [*blocks, ("differences", differences)]), lines["sources"]


def _figure(figure: figures.Figure, description: str) -> Block:
    return ("figure", figures.render(figure, "svg"), description)


@contextmanager
def _reading(path: Path, kind: str) -> Iterator[dict[str, Any]]:
    try:
        yield read_result(path, kind)
    except (LookupError, TypeError) as error:
        raise UserError(f"{path} is not a whole {kind} result ({error}).") from None


def _read_log(path: Path) -> list[dict[str, float]]:
    """A run that is still going may have written half of its last line."""
    rows = []
    lines = [line for line in read_lines(path) if line.strip()]
    for number, line in enumerate(lines, 1):
        try:
            row = json.loads(line)
            rows.append({key: float(row[key]) for key in row.keys() & {"loss", "val_bleu"} | {"step"}})
        except (ValueError, LookupError, TypeError, AttributeError):
            if number < len(lines):
                raise UserError(f"{path}, line {number} is not a line of a training log.") from None
    return rows
