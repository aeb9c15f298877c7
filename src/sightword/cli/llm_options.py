"""The options that name an LLM."""

from typing import Annotated

from typer import Option

from sightword.engines import llm_endpoint

ENDPOINT = Option(
    "--endpoint",
    metavar="URL",
    help="An OpenAI-compatible API, such as http://localhost:8000/v1. Its key goes in SIGHTWORD_LLM_KEY.",
)
LLM = Option("--llm", metavar="NAME", help="The model's name at the endpoint.")
Parameters = Annotated[str, Option("--parameters", metavar="JSON", help="Added to each request.")]
Concurrency = Annotated[int, Option("--concurrency", min=1, max=256, metavar="N", help="Requests at a time.")]

DEFAULT_PARAMETERS = llm_endpoint.DEFAULT_PARAMETERS
