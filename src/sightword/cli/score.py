"""`sightword score`: how likely a model finds given translations."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from sightword.cli import options
from sightword.errors import UserError

if TYPE_CHECKING:
    from sightword.results import Score

Text = Annotated[str | None, Argument(metavar="[TEXT]", help="The text, unless --input names a file.")]
Candidates = Annotated[list[str] | None, Argument(metavar="[TRANSLATION]...", help="Translations of TEXT.")]
Image = Annotated[str | None, Option("--image", metavar="FILE", help="The picture that goes with TEXT.")]
Input = Annotated[
    Path | None,
    Option("--input", metavar="FILE", help="A table with text, translation and image; or lines, with --hyp."),
]
Hypotheses = Annotated[Path | None, Option("--hyp", metavar="FILE", help="A translation for each line.")]


def score(
    target: options.Target,
    text: Text = None,
    translations: Candidates = None,
    source: options.Source = "en",
    image: Image = None,
    input_file: Input = None,
    hypotheses: Hypotheses = None,
    images: options.Images = None,
    image_dir: options.ImageDir = None,
    encoding: options.Encoding = "utf-8",
    model: options.Model = None,
    device: options.Device = "auto",
    as_json: options.Json = False,
) -> None:
    """Score given translations. Each line has the total, the log-probability and the sense score."""
    from sightword.data.pictures import locate_picture
    from sightword.jobs.candidates import Candidate, read_candidate_lines, read_candidate_table, score_all

    if input_file and hypotheses and not (text or image):
        candidates = read_candidate_lines(input_file, hypotheses, images, image_dir, encoding)
    elif input_file and not (text or image or images):
        candidates = read_candidate_table(input_file, image_dir, encoding)
    elif text is not None and translations and not (input_file or hypotheses or images):
        picture = locate_picture(image or "", image_dir or Path())
        candidates = [Candidate(text, each, picture, f"Translation {n}") for n, each in enumerate(translations, 1)]
    else:
        raise UserError(
            "Give TEXT TRANSLATION... [--image FILE], or --input TABLE, or --input LINES --hyp LINES [--images LIST]."
        )

    from sightword.pipeline.translator import Translator

    for result in score_all(Translator(target, source, model, device), candidates):
        print(_format(result, as_json))


def _format(result: "Score", as_json: bool) -> str:
    parts = {"score": result.total, "log_probability": result.log_probability, "sense_score": result.sense_score}
    return json.dumps(parts) if as_json else "\t".join(f"{part:.4f}" for part in parts.values())
