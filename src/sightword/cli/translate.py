"""`sightword translate`: one sentence, or a file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sightword.cli import options
from sightword.errors import UserError

if TYPE_CHECKING:
    from sightword.jobs.records import Job
    from sightword.jobs.settings import Settings

Sentence = Annotated[str | None, Argument(metavar="[TEXT]", help="The text, unless --input names a file.")]
Targets = Annotated[
    list[str], Option("--to", metavar="LANGUAGE", help="Language to translate into, such as de. Repeatable.")
]
Image = Annotated[str | None, Option("--image", metavar="FILE", help="The picture that goes with TEXT.")]
Input = Annotated[
    Path | None,
    Option("--input", metavar="FILE", help="Plain lines, CSV, TSV, JSON Lines or an HTML page; - is a pipe."),
]
Output = Annotated[Path, Option("--output", metavar="FILE", help="Where to write; - is standard output.")]
TextColumns = Annotated[
    list[str] | None,
    Option("--text-column", metavar="NAME", help="A column to translate. Repeatable. Default: text."),
]
ImageColumn = Annotated[
    str | None, Option("--image-column", metavar="NAME", help="The column of picture names. Default: image.")
]
SkipBroken = Annotated[
    bool, Option("--skip-broken", help="Go on without a missing or broken picture, and mark it in the output.")
]
Html = Annotated[bool, Option("--html", help="Each text is an HTML fragment.")]
Explain = Annotated[bool, Option("--explain", help="Show each ambiguous word and its candidates.")]


def translate(
    target: Targets,
    text: Sentence = None,
    source: options.Source = "en",
    image: Image = None,
    input_file: Input = None,
    output: Output = Path("-"),
    images: options.Images = None,
    image_dir: options.ImageDir = None,
    text_column: TextColumns = None,
    image_column: ImageColumn = None,
    encoding: options.Encoding = "utf-8",
    skip_broken: SkipBroken = False,
    html: Html = False,
    glossary: options.Glossaries = None,
    memory: options.Memory = None,
    formality: options.Formality = "formal",
    gender: options.Gender = "picture",
    model: options.Model = None,
    text_model: options.TextModel = None,
    endpoint: options.Endpoint = None,
    llm: options.Llm = None,
    llm_for: options.LlmFor = "all",
    route: options.Route = "auto",
    semd_table: options.SemdTable = None,
    semd_threshold: options.SemdThreshold = None,
    word_choice: options.WordChoice = None,
    beam: options.Beam = 4,
    device: options.Device = "auto",
    as_json: options.Json = False,
    explain: Explain = False,
) -> None:
    """Translate a sentence with its picture, or a whole file."""
    from sightword.jobs.destination import refuse_overwriting
    from sightword.jobs.file_job import translate_file
    from sightword.jobs.records import Job
    from sightword.jobs.settings import Settings, read_glossaries
    from sightword.runtime.processes import Processes

    if (text is None) == (input_file is None):
        raise UserError("Give either a text in quotes or --input FILE (--input - reads standard input).")
    if input_file and image:
        raise UserError("--image goes with a single text. For a file, use --images LIST or an image column.")
    if text is not None and (images or text_column or image_column or skip_broken):
        raise UserError("--images, --text-column, --image-column and --skip-broken go with --input FILE.")
    refuse_overwriting(output, [*(glossary or []), semd_table, memory])
    targets = options.languages_of(target)
    glossaries = read_glossaries(glossary or [], [(source, language) for language in targets], encoding)
    device = Processes.current().own_device(device)
    settings = Settings(
        source,
        model,
        text_model,
        beam,
        route,
        semd_table,
        semd_threshold,
        word_choice,
        glossaries,
        formality,
        gender,
        device,
        memory,
        endpoint,
        llm,
        llm_for,
    )
    job = Job(
        input_file or Path(),
        targets,
        output,
        picture_list=images,
        image_dir=image_dir,
        text_columns=list(dict.fromkeys(text_column or [])),
        image_column=image_column,
        encoding=encoding,
        html=html,
        as_json=as_json,
        explain=explain,
        use_pictures=route != "never",
        skip_broken=skip_broken,
    )
    if text is None:
        translate_file(job, settings)
    else:
        _translate_sentence(text, image, job, settings)


def _translate_sentence(text: str, image: str | None, job: "Job", settings: "Settings") -> None:
    from sightword.data.pictures import locate_picture, open_picture
    from sightword.jobs.destination import open_destination, refuse_overwriting
    from sightword.jobs.documents import json_lines
    from sightword.jobs.explaining import explain
    from sightword.jobs.records import Outcome
    from sightword.text.limits import check_text

    # Mistakes are reported before a model is loaded, or downloaded.
    check_text(text)
    picture = locate_picture(image or "", job.picture_folder) if job.use_pictures else None
    if picture:
        open_picture(picture, size=1)
    refuse_overwriting(job.output, [picture])
    with open_destination(job.output, settings.fingerprint()) as (output, _):
        results = [settings.load(target).translate(text, picture, html=job.html).as_json() for target in job.targets]
        if job.as_json:
            printed = json_lines(Outcome(results), job.targets)
        else:
            printed = "".join(f"{r['translation']}\n" + f"{explain(r)}\n" * job.explain for r in results)
        output.write(printed.encode(errors="backslashreplace"))
