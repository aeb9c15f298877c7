"""`sightword report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from sightword.cli.experiment_options import Protocol, SemdTables, Sources, Tagger
from sightword.cli.options import Encoding, ImageDir, Images, Source
from sightword.errors import UserError

Files = list[Path] | None


def report(
    output: Annotated[Path, Option(metavar="FILE.html", help="The page to write.")],
    hypotheses: Annotated[Files, Option("--hyp", metavar="FILE", help="A system's output; repeatable.")] = None,
    references: Annotated[Files, Option("--ref", metavar="FILE", help="References; repeatable.")] = None,
    sources: Sources = None,
    images: Images = None,
    image_dir: ImageDir = None,
    target: Annotated[str | None, Option("--to", metavar="LANGUAGE", help="Language of --hyp.")] = None,
    protocol: Protocol = "sacrebleu",
    runs: Annotated[Files, Option("--run", metavar="DIR", help="A run, or its seeds' folder; repeatable.")] = None,
    probes: Annotated[Files, Option("--probe", metavar="FILE.json", help="A probe; repeatable.")] = None,
    sweeps: Annotated[Files, Option("--sweep", metavar="FILE.json", help="A sweep; repeatable.")] = None,
    tables: SemdTables = None,
    tagger: Tagger = "hanta",
    examples: Annotated[int, Option(min=1, metavar="N", help="Differing lines to show.")] = 12,
    title: Annotated[str, Option(metavar="TEXT", help="The page's heading.")] = "Sightword report",
    source: Source = "en",
    encoding: Encoding = "utf-8",
) -> None:
    """Write one self-contained HTML page of scores, curves and examples. Each part is optional."""
    from sightword.data.pictures import read_picture_list
    from sightword.metrics.comparison import read_aligned
    from sightword.metrics.seeds import ANY_SEED, with_seeds
    from sightword.research import report as page
    from sightword.research.figures import Palette
    from sightword.research.page import write_report
    from sightword.research.probe_section import probes_section
    from sightword.research.results import by_name, check_output, systems_by_name
    from sightword.research.sweep import scorers_by_name
    from sightword.runtime.progress import log

    if not (hypotheses or runs or probes or sweeps or tables):
        raise UserError("There is nothing to report. Give --hyp, --run, --probe, --sweep or --semd-table.")
    if (hypotheses or references or images) and not (hypotheses and references and target):
        raise UserError("Scores and examples need --hyp, --ref and --to.")
    if output.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"The report is a web page, so {output} must end in .html.")
    hypotheses, probes = with_seeds(hypotheses or []), with_seeds(probes or [])
    runs = with_seeds(run / ANY_SEED if _holds_seeds(run) else run for run in runs or [])
    aligned = [*hypotheses, *(references or []), sources, images]
    run_files = [path for run in runs for path in run.glob("*.json*")]
    check_output(output, [*aligned, *run_files, *probes, *(sweeps or []), *(tables or [])])
    lines = read_aligned(aligned, encoding)
    sentences = lines[sources] if sources else []

    sections, palette = [], Palette()
    if hypotheses and references and target:
        outputs = {name: [lines[path] for path in paths] for name, paths in systems_by_name(hypotheses).items()}
        pictures = list(read_picture_list(images, image_dir, encoding)) if images else []
        check_output(output, pictures)
        expected = [lines[path] for path in references]
        sections.append(page.systems_section(outputs, expected, sentences, pictures, target, protocol, examples))
    if probes:
        sections.append(probes_section(probes))
    swept = [page.sweep_section(name, path, examples, palette) for name, path in by_name(sweeps or []).items()]
    sections += [section for section, _ in swept]
    if runs:
        sections.append(page.training_section(runs, palette))
    sentences = sentences or (swept[0][1] if swept else [])
    if tables or (sentences and source == "en"):
        sections.append(page.semd_section(scorers_by_name(tables or [], source, tagger, encoding), sentences, palette))
    write_report(output, title, sections)
    log.info("Wrote %s", output)


def _holds_seeds(run: Path) -> bool:
    return not (run / "metrics.jsonl").exists() and any(run.glob("seed-[0-9]*"))
