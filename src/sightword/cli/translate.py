"""`sightword translate`: one sentence, a file or a folder."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sightword.cli import options
from sightword.cli.translator_options import TranslatorOptions, with_translator_options
from sightword.errors import UserError
from sightword.runtime.tuning import no_garbage_collection

Sentence = Annotated[str | None, Argument(metavar="[TEXT]", help="The text, unless --input names a file.")]
Targets = Annotated[
    list[str], Option("--to", metavar="LANGUAGE", help="Language to translate into, such as de. Repeatable.")
]
Image = Annotated[str | None, Option("--image", metavar="FILE", help="The picture that goes with TEXT.")]
Input = Annotated[
    Path | None,
    Option("--input", metavar="FILE|DIR", help="A file, whose format is known by its name and content; - is a pipe."),
]
Output = Annotated[Path, Option("--output", metavar="FILE|DIR", help="Where to write; - is standard output.")]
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
DownloadImages = Annotated[
    bool,
    Option(
        "--download-images", help="Fetch pictures given as web addresses; private hosts need SIGHTWORD_PRIVATE_HOSTS."
    ),
]
AltOnly = Annotated[bool, Option("--alt-only", help="Translate only the alt text of an HTML page.")]
ReviewFile = Annotated[
    Path | None, Option("--review", metavar="FILE", help="List the rows to review in this table, worst first.")
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the output, with any corrections made in it.")]
Html = Annotated[bool, Option("--html", help="Each text is an HTML fragment.")]
Explain = Annotated[bool, Option("--explain", help="Show each ambiguous word and its candidates.")]


@with_translator_options
def translate(
    shared: TranslatorOptions,
    target: Targets,
    text: Sentence = None,
    image: Image = None,
    input_file: Input = None,
    output: Output = Path("-"),
    review: ReviewFile = None,
    overwrite: Overwrite = False,
    images: options.Images = None,
    image_dir: options.ImageDir = None,
    download_images: DownloadImages = False,
    text_column: TextColumns = None,
    image_column: ImageColumn = None,
    skip_broken: SkipBroken = False,
    html: Html = False,
    alt_only: AltOnly = False,
    as_json: options.Json = False,
    explain: Explain = False,
) -> None:
    """Translate a sentence with its picture, or a whole file or folder."""
    from sightword.jobs.records import Job
    from sightword.jobs.running import translate_files, translate_sentence
    from sightword.runtime.processes import Processes

    if (text is None) == (input_file is None):
        raise UserError("Give either a text in quotes or --input FILE (--input - reads standard input).")
    if input_file and image:
        raise UserError("--image goes with a single text. For a file, use --images LIST or an image column.")
    if text is not None and (images or text_column or image_column or skip_broken or review):
        raise UserError("--images, --text-column, --image-column, --skip-broken and --review go with --input FILE.")
    targets = options.languages_of(target)
    pairs = [(shared.source, language) for language in targets]
    settings = shared.settings(pairs, device=Processes.current().own_device(shared.device))
    job = Job(
        input_file or Path(),
        targets,
        output,
        picture_list=images,
        image_dir=image_dir,
        text_columns=list(dict.fromkeys(text_column or [])),
        image_column=image_column,
        encoding=shared.encoding,
        html=html,
        as_json=as_json,
        explain=explain,
        use_pictures=shared.route != "never",
        skip_broken=skip_broken,
        source=shared.source,
        alt_only=alt_only,
        download_images=download_images,
        overwrite=overwrite,
        review=review,
    )
    if text is None:
        translate_files(job, settings, shared.glossary or [])
    else:
        with no_garbage_collection():
            translate_sentence(text, image or "", job, settings, shared.glossary or [])
