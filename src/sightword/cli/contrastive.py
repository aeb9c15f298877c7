"""`sightword contrastive`"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument

from sightword.cli import options

Folder = Annotated[
    Path, Argument(metavar="DIR", help="Holds src.LANGUAGE, correct.LANGUAGE, incorrect.LANGUAGE and img.order.")
]


def contrastive(
    folder: Folder,
    target: options.Target,
    source: options.Source = "en",
    image_dir: options.ImageDir = None,
    model: options.Model = None,
    encoding: options.Encoding = "utf-8",
    device: options.Device = "auto",
    as_json: options.Json = False,
) -> None:
    """Count how often a model, shown the picture, gives the correct translation the lower perplexity."""
    from sightword.pipeline.translator import Translator
    from sightword.research.contrastive import read_contrasts, run_contrastive

    contrasts = read_contrasts(folder, source, target, image_dir, encoding)
    result = run_contrastive(Translator(target, source, model, device), contrasts)
    summary = f"Accuracy {result.accuracy:.1%}: {result.right} of {result.rows} right, {result.ties} tied"
    print(json.dumps(asdict(result)) if as_json else summary)
