"""`sightword questions`"""

import glob
import json
from pathlib import Path
from typing import Annotated

from typer import Option

from sightword.cli import llm_options, options
from sightword.errors import UserError


def questions(
    data: Annotated[Path, Option(metavar="DIR", help="A corpus, as for train.")],
    target: options.Target,
    output: Annotated[Path, Option(metavar="FILE", help="The JSON Lines file to write.")],
    source: options.Source = "en",
    split: Annotated[str, Option(metavar="NAME", help="train, val or test.")] = "train",
    all_lines: Annotated[bool, Option("--all-lines", help="Also the lines with no picture on disk.")] = False,
    limit: Annotated[int | None, Option(min=1, metavar="N", help="Only the first N of the lines.")] = None,
    model: Annotated[
        str | None, Option(metavar="NAME|DIR|HUB_ID", help="Translates the English questions. Default: the pair's.")
    ] = None,
    cloze: Annotated[bool, Option("--cloze", help="Use clozes and no translator.")] = False,
    endpoint: Annotated[str | None, llm_options.ENDPOINT] = None,
    llm: Annotated[str | None, llm_options.LLM] = None,
    parameters: llm_options.Parameters = llm_options.DEFAULT_PARAMETERS,
    concurrency: llm_options.Concurrency = 8,
    image_dir: options.ImageDir = None,
    device: options.Device = "auto",
    encoding: options.Encoding = "utf-8",
    as_json: options.Json = False,
) -> None:
    """Make a question and answer, in both languages, for each line that has a picture.

    They come from the text alone: by rule, or from the LLM that --endpoint and --llm name.
    """
    from sightword.data.corpora import read_split
    from sightword.engines.llm_client import Endpoint
    from sightword.jobs.destination import refuse_overwriting
    from sightword.training.questions.offline import make_questions
    from sightword.training.questions.pairs import check_destination, write_pairs
    from sightword.training.questions.prompted import ask_for_questions

    if bool(endpoint) != bool(llm):
        raise UserError("To use an LLM, give both --endpoint and --llm.")
    if sum(map(bool, (endpoint, model, cloze))) > 1:
        raise UserError("Choose one of --endpoint, --model and --cloze.")
    check_destination(output)
    refuse_overwriting(output, data.glob(f"{glob.escape(split)}.*"))  # A file of questions is a valid corpus too.
    examples = read_split(data, split, source, target, image_dir, need_pictures=not all_lines, encoding=encoding)
    lines = set([line for line, example in enumerate(examples) if all_lines or example.image][:limit])
    if not lines:
        raise UserError(f"No {split} line of {data} has a picture on disk. Give --image-dir, or --all-lines.")
    wanted = [line in lines for line in range(len(examples))]
    if endpoint and llm:
        made = ask_for_questions(examples, source, target, wanted, Endpoint(endpoint, llm, parameters, concurrency))
    else:
        made = make_questions(examples, source, target, wanted, model=model, device=device, cloze=cloze)
    write_pairs(output, made.pairs, examples, source, target)
    _print_summary(made.summary(), as_json)


def _print_summary(summary: dict[str, object], as_json: bool) -> None:
    if as_json:
        print(json.dumps(summary))
        return
    for name, value in summary.items():
        if isinstance(value, dict):
            value = ", ".join(f"{key} {count:,}" for key, count in value.items()) or "none"
        print(f"{name.replace('_', ' ')}: {value}")
