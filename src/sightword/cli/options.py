"""Options that several commands share. Each command gives its own default."""

import re
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

Target = Annotated[str, Option("--to", metavar="LANGUAGE", help="Language to translate into, such as de.")]
Source = Annotated[str, Option("--from", metavar="LANGUAGE", help="Language of the text.")]
Model = Annotated[
    str | None,
    Option(
        "--model",
        metavar="NAME|DIR|HUB_ID",
        help="A shipped model, a training run, or a T5 or Marian checkpoint. Default: the pair's own.",
    ),
]
TextModel = Annotated[
    str | None,
    Option("--text-model", metavar="NAME|DIR|HUB_ID", help="A model for sentences that use no picture."),
]
Device = Annotated[str, Option("--device", metavar="DEVICE", help="auto, cpu, cuda or cuda:N.")]
Beam = Annotated[int, Option("--beam", min=1, max=64, metavar="N", help="Width of the beam search.")]
Route = Annotated[
    str, Option("--route", metavar="auto|always|never|semd", help="Which sentences consult their picture.")
]
SemdTable = Annotated[
    Path | None, Option("--semd-table", metavar="FILE", help="For --route semd: your own table of word scores.")
]
SemdThreshold = Annotated[
    float | None,
    Option("--semd-threshold", metavar="X", help="For --route semd: sentences above it consult their picture."),
]
Glossaries = Annotated[
    list[Path] | None,
    Option("--glossary", metavar="FILE", help="A table of source and target terms to enforce; one for each --to."),
]
Memory = Annotated[
    Path | None,
    Option("--memory", metavar="FILE", help="Earlier translations: TMX, or a table of source and target."),
]
Endpoint = Annotated[
    str | None,
    Option(
        "--endpoint",
        metavar="URL",
        help="Translate with an LLM at this OpenAI-compatible API. Its key goes in SIGHTWORD_LLM_KEY.",
    ),
]
Llm = Annotated[str | None, Option("--llm", metavar="NAME", help="The model's name at the endpoint.")]
LlmFor = Annotated[
    Literal["all", "doubtful"],
    Option("--llm-for", help="Which sentences go to the LLM.", case_sensitive=False),
]
WordChoice = Annotated[
    bool | None,
    Option(
        "--word-choice/--no-word-choice",
        help="Let the picture choose among a noun's senses. Default: on, unless the model has fusion.",
    ),
]
Formality = Annotated[
    Literal["formal", "informal"], Option("--formality", help="Sie and vous, or du and tu.", case_sensitive=False)
]
Gender = Annotated[
    Literal["picture", "feminine", "masculine", "off"],
    Option("--gender", help="For a role noun whose gender the text leaves open.", case_sensitive=False),
]
Encoding = Annotated[
    str, Option("--encoding", metavar="NAME", help="Encoding of the files read, such as cp1252 or utf-16.")
]
Images = Annotated[
    Path | None, Option("--images", metavar="LIST", help="One picture name for each line; blank for none.")
]
ImageDir = Annotated[
    Path | None,
    Option("--image-dir", metavar="DIR", help="Where pictures are. Default: beside the list or table."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object for each result.")]


def languages_of(options: list[str]) -> list[str]:
    """`--to de --to fr` and `--to de,fr` alike, without repeats. `PT_br` becomes `pt-BR`."""

    def subtag(match: re.Match[str]) -> str:
        return "-" + (match[1].title() if len(match[1]) == 4 else match[1].upper())

    codes = (code.strip().lower() for option in options for code in option.split(","))
    return list(dict.fromkeys(re.sub(r"[-_]([a-z0-9]+)", subtag, code) for code in codes))
