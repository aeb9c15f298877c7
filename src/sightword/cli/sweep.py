"""`sightword semd sweep`."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from sightword.cli.experiment_options import (
    FeatureNames,
    Features,
    Protocol,
    ResultFile,
    SemdTables,
    Sources,
    Split,
    Tagger,
)
from sightword.cli.options import Beam, Device, Encoding, ImageDir, Json, Model, Source, Target, TextModel
from sightword.cli.printing import print_table
from sightword.errors import UserError


def sweep(
    target: Target,
    data: Annotated[Path | None, Option(metavar="DIR", help="Decode this corpus's lines that have pictures.")] = None,
    split: Split = "test",
    model: Model = None,
    text_model: TextModel = None,
    sources: Sources = None,
    references: Annotated[Path | None, Option("--ref", metavar="FILE", help="Their references.")] = None,
    text_only: Annotated[Path | None, Option("--text-hyp", metavar="FILE", help="Text-only output.")] = None,
    multimodal: Annotated[Path | None, Option("--multimodal-hyp", metavar="FILE", help="Multimodal output.")] = None,
    weak: Annotated[Path | None, Option(metavar="FILE", help="A weaker engine's `translate --json` output.")] = None,
    strong: Annotated[Path | None, Option(metavar="FILE", help="A stronger engine's output.")] = None,
    validation: Annotated[
        Path | None, Option(metavar="FILE.json", help="Take thresholds from this sweep of validation lines.")
    ] = None,
    tables: SemdTables = None,
    mean: Annotated[Literal["geometric", "arithmetic"], Option(help="A sentence's score.")] = "geometric",
    tagger: Tagger = "hanta",
    protocol: Protocol = "sacrebleu",
    output: ResultFile = None,
    plot: Annotated[Path | None, Option(metavar="FILE.svg", help="Draw the curves.")] = None,
    source: Source = "en",
    image_dir: ImageDir = None,
    features: Features = None,
    feature_names: FeatureNames = None,
    beam: Beam = 4,
    device: Device = "auto",
    encoding: Encoding = "utf-8",
    as_json: Json = False,
) -> None:
    """Score hybrids that give the most ambiguous 5%, 10% ... of lines to the multimodal system.

    Give --data and models, or --src, --ref, --text-hyp and --multimodal-hyp.
    With --weak, --strong and --ref, the rows that one engine doubts most go to another.
    """
    if weak or strong:
        if not (weak and strong and references) or any(
            (data, model, text_only, multimodal, tables, validation, output)
        ):
            raise UserError("--weak goes with --strong and --ref, and with no data, model, SemD table or --output.")
        _sweep_engines((weak, strong, references), target, protocol, plot, encoding, as_json)
        return

    from sightword.metrics.comparison import read_aligned
    from sightword.research import results
    from sightword.research import sweep as experiment

    files = [path for path in (sources, references, text_only, multimodal) if path]
    if len(files) != (0 if data else 4) or (files and (model or text_model or features or feature_names)):
        raise UserError("Give --data and models, or else all of --src, --ref, --text-hyp and --multimodal-hyp.")
    inputs = [*files, *(tables or []), validation]
    if output:
        results.check_result_output(output, "sweep", inputs)
    if plot:
        from sightword.research import figures, sweep_figures

        figures.check_name(plot)
        results.check_output(plot, inputs)
    scorers = experiment.scorers_by_name(tables or [], source, tagger, encoding)
    measures = {name: partial(scorer.score, mean=mean) for name, scorer in scorers.items()}
    settings = {"mean": mean, "tagger": tagger}
    thresholds = experiment.stored_thresholds(validation, list(measures), settings) if validation else {}

    if data:
        from sightword.research.systems import Corpus, System, feature_file

        corpus = Corpus(data, source, target, image_dir, encoding, feature_file(features, feature_names, model))
        examples = corpus.pictured(split)
        held_out = corpus.pictured("val") if split != "val" and not validation else []
        system = System(model, source, target, device, beam, text_model, corpus.features)
        outputs = system.outputs(examples)
        if held_out:
            thresholds = experiment.pick_thresholds(system.outputs(held_out), measures, target, protocol)
    else:
        lines = read_aligned(files, encoding)
        outputs = experiment.Outputs(*(lines[path] for path in files))

    found = settings | experiment.sweep(outputs, measures, thresholds, target, protocol)
    if output:
        results.write_result(output, "sweep", found)
    if plot:
        figures.save(sweep_figures.sweep_figure(found), plot)
    _print_sweep(found, as_json)


def _sweep_engines(
    files: tuple[Path, Path, Path], target: str, protocol: str, plot: Path | None, encoding: str, as_json: bool
) -> None:
    from sightword.metrics.comparison import read_aligned
    from sightword.research import escalation, results

    if plot:
        from sightword.research import escalation_figure, figures

        figures.check_name(plot)
        results.check_output(plot, files)
    weak, strong, references = map(read_aligned(files, encoding).__getitem__, files)
    found = escalation.escalate(*escalation.read_results(weak, files[0]), strong, references, target, protocol)
    if plot:
        figures.save(escalation_figure.escalation_figure(found), plot)
    if as_json:
        print(json.dumps(found))
    else:
        print_table(escalation.escalation_table(found))
        print("", escalation.escalation_verdict(found), found["signature"], sep="\n")


def _print_sweep(found: dict[str, Any], as_json: bool) -> None:
    from sightword.metrics.comparison import score_table, star_note
    from sightword.research.sweep_tables import share_verdict, sweep_rows, sweep_verdict

    if as_json:
        print(json.dumps({key: value for key, value in found.items() if key != "outputs"}))
        return
    for table in found["tables"]:
        print(f"{table}, {found['mean']} mean, {found['lines']} lines\n")
        print_table(score_table(sweep_rows(found, table)))
        print("", share_verdict(found, table), sweep_verdict(found, table), "", sep="\n")
    print(f"Oracle routing reaches BLEU {max(found['oracle']):.2f}.")
    print(star_note("Multimodal"), *found["signatures"], sep="\n")
