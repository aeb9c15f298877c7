"""The report's sections on scores, training, SemD and the sweep."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from sightword.data.lines import read_lines
from sightword.errors import UserError
from sightword.metrics.comparison import Result, Runs, compare, signatures, star_note, table_notes
from sightword.metrics.scores import evaluate, line_bleu
from sightword.metrics.seeds import mean_and_spread
from sightword.metrics.significance import LEVEL, p_text, p_value_of_runs
from sightword.research import sweep_figures
from sightword.research.differences import largest_differences
from sightword.research.figures import Curve, Drawing, Palette, curves
from sightword.research.page import Block, Section, panels, reading, score_cells
from sightword.research.results import systems_by_name
from sightword.research.sweep_tables import share_verdict, sweep_rows, sweep_verdict
from sightword.terms.sentence_semd import SentenceScorer

BEST_NOTE = "The best of each column is in bold."
LOGGED = {"loss": "Training loss", "val_bleu": "Validation BLEU"}

Log = list[dict[str, float]]


def systems_section(
    outputs: Mapping[str, Sequence[Sequence[str]]],
    references: Sequence[Sequence[str]],
    sources: Sequence[str],
    pictures: Sequence[Path | None],
    language: str,
    protocol: str,
    examples: int,
) -> Section:
    """`outputs` has each system's lines, once for each of its seeds. Examples are from the first."""
    systems = {name: [evaluate(run, references, language, protocol) for run in runs] for name, runs in outputs.items()}
    results = compare(list(systems.items()))
    table = ("table", score_cells(results))
    notes = [*table_notes(results), *signatures(*(run for runs in systems.values() for run in runs))]
    if len(systems) == 1:
        return Section("Scores", [table, ("notes", notes)])
    first_runs = {name: runs[0] for name, runs in outputs.items()}
    by_line = {name: line_bleu(runs[0]["bleu"]).tolist() for name, runs in systems.items()}
    differences = largest_differences(first_runs, by_line, sources, references[0], pictures, examples)
    verdict = _best_system(results, systems)
    blocks = [("text", verdict), table, ("notes", [BEST_NOTE, *notes]), ("differences", differences)]
    return Section("Scores", blocks, [verdict])


def _best_system(results: Sequence[Result], systems: Mapping[str, Runs]) -> str:
    best, second, *_ = sorted(results, key=lambda result: -result.values["bleu"])
    score, lead = f"{best.values['bleu']:.2f}{best.spread('bleu')}", best.values["bleu"] - second.values["bleu"]
    if not lead:
        return f"{best.system} and {second.system} share the best BLEU, {score}."
    ours, theirs = ([run["bleu"] for run in systems[result.system]] for result in (best, second))
    p = p_value_of_runs(ours, theirs)
    return (
        f"{best.system} has the best BLEU, {score}. Its lead of {lead:.2f} over the next, {second.system}, is "
        f"{'significant' if p < LEVEL else 'within chance'} ({p_text(p)})."
    )


def training_section(runs: Sequence[Path], palette: Palette) -> Section:
    logs = {name: [_read_log(run / "metrics.jsonl") for run in seeds] for name, seeds in systems_by_name(runs).items()}
    drawings: dict[str, Drawing] = {}
    for key, label in LOGGED.items():
        every = {name: [_curve(log, key) for log in seeds] for name, seeds in logs.items()}
        if named := {name: seeds for name, seeds in every.items() if any(x for x, _ in seeds)}:
            drawings[f"{label} by step"] = partial(curves, named, "Step", label, palette)
    blocks = [panels(drawings) if drawings else ("text", "These runs have logged no step yet.")]
    saved = {name: [y[-1] for log in seeds if (y := _curve(log, "saved_bleu")[1])] for name, seeds in logs.items()}
    rows = [[name, f"{len(bleu)} of {len(logs[name])}", mean_and_spread(bleu)] for name, bleu in saved.items() if bleu]
    if rows:
        blocks.append(("table", [["system", "runs finished", "validation BLEU"], *rows]))
        blocks.append(("notes", ["Of the saved models; ± is the standard deviation over runs"]))
    return Section("Training", blocks)


def semd_section(scorers: Mapping[str, SentenceScorer], sentences: Sequence[str], palette: Palette) -> Section:
    blocks: list[Block] = []
    for name, scorer in scorers.items():
        colour, semd = palette.line(name)["color"], scorer.semd
        drawings: dict[str, Drawing] = {
            "Histogram of words' SemD": partial(sweep_figures.histogram, list(semd.values()), "SemD", "Words", colour),
            "Six bins of words' SemD": partial(sweep_figures.word_bins, semd, colour),
        }
        scores = [(scorer.score(text), scorer.score(text, "arithmetic")) for text in sentences]
        scored = [pair for pair in scores if any(pair)]
        for mean, values in zip(("geometric", "arithmetic"), zip(*scored, strict=True), strict=False):
            label = f"Sentence ambiguity, {mean} mean"
            drawings[label] = partial(sweep_figures.histogram, values, label, "Sentences", colour)
        blocks += [("heading", f"{name}: {len(semd):,} words"), panels(drawings)]
        if scored:
            blocks.append(("text", f"{len(scored):,} of {len(scores):,} sentences have a noun in this table."))
    return Section("Semantic diversity", blocks)


def sweep_section(name: str, path: Path, examples: int, palette: Palette) -> tuple[Section, list[str]]:
    """The section, and the source sentences that were swept."""
    with reading(path, "sweep") as found:
        drawings = {
            "BLEU of hybrids": partial(sweep_figures.hybrids, found, palette),
            "Sentence BLEU of both systems": partial(sweep_figures.line_scores, found),
        }
        blocks, findings = [panels(drawings)], []
        for table in found["tables"]:
            caption = f"Every step for {table}, {found['mean']} mean, {found['lines']} lines"
            findings.append(share_verdict(found, table))
            blocks += [
                ("text", f"{findings[-1]} {sweep_verdict(found, table)}"),
                ("folded", caption, score_cells(sweep_rows(found, table))),
            ]
        test = found.get("test", "bootstrap")  # the only one, when sweeps did not name theirs
        blocks.append(("notes", [BEST_NOTE, star_note("Multimodal", test), *found["signatures"]]))
        lines, systems = found["outputs"], {"Text-only": "text_only", "Multimodal": "multimodal"}
        outputs, by_line = (
            {title: part[key] for title, key in systems.items()} for part in (lines, found["line_bleu"])
        )
        differences = largest_differences(
            outputs, by_line, lines["sources"], lines["references"], lines["pictures"], examples
        )
        return Section(f"Sweep: {name}", [*blocks, ("differences", differences)], findings), lines["sources"]


def _curve(log: Log, key: str) -> Curve:
    return [row["step"] for row in log if key in row], [row[key] for row in log if key in row]


def _read_log(path: Path) -> Log:
    """A run that is still going may have written half of its last line."""
    rows = []
    lines = [line for line in read_lines(path) if line.strip()]
    for number, line in enumerate(lines, 1):
        try:
            row = json.loads(line)
            rows.append({key: float(row[key]) for key in row.keys() & {*LOGGED, "saved_bleu"} | {"step"}})
        except (ValueError, LookupError, TypeError, AttributeError):
            if number < len(lines):
                raise UserError(f"{path}, line {number} is not a line of a training log.") from None
    return rows
