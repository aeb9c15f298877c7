"""`sightword ask-llm`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from sightword.cli import llm_options, options


def ask_llm(
    input_file: Annotated[Path, Option("--input", metavar="FILE", help="Plain lines or a table; - is stdin.")],
    target: options.Target,
    endpoint: Annotated[str, llm_options.ENDPOINT],
    llm: Annotated[str, llm_options.LLM],
    output: Annotated[Path, Option(metavar="FILE", help="Where to write; - is standard output.")] = Path("-"),
    source: options.Source = "en",
    images: options.Images = None,
    image_dir: options.ImageDir = None,
    parameters: llm_options.Parameters = llm_options.DEFAULT_PARAMETERS,
    concurrency: llm_options.Concurrency = 8,
    encoding: options.Encoding = "utf-8",
    as_json: options.Json = False,
) -> None:
    """Translate with a multimodal LLM, as a system to compare with.

    The text and the pictures are sent to the endpoint. A refusal leaves its line blank and is counted.
    """
    from sightword.engines.llm_endpoint import Endpoint
    from sightword.jobs.records import Job
    from sightword.research.llm_system import translate_with_llm

    job = Job(input_file, [target], output, images, image_dir, encoding=encoding, as_json=as_json, source=source)
    translate_with_llm(job, source, Endpoint(endpoint, llm, parameters, concurrency))
