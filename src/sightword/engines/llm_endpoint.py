"""Where an LLM is, and how it is to be asked."""

import json
import os
import re
from dataclasses import dataclass
from typing import Any

from sightword.errors import UserError

KEY_VARIABLE = "SIGHTWORD_LLM_KEY"
DEFAULT_PARAMETERS = '{"temperature": 0, "max_tokens": 512}'


@dataclass(frozen=True)
class Endpoint:
    """`parameters` is a JSON object that is added to each request. The default ones are adapted to the model."""

    url: str
    model: str
    parameters: str = DEFAULT_PARAMETERS
    concurrency: int = 8

    def __post_init__(self) -> None:
        if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", self.url):
            raise UserError(
                f"The endpoint must be an address such as http://localhost:8000/v1. A key goes in {KEY_VARIABLE}."
            )

    def parsed_parameters(self) -> dict[str, Any]:
        try:
            return {**json.loads(self.parameters)}
        except (ValueError, TypeError) as error:
            raise UserError('The parameters must be a JSON object, such as {"temperature": 0}.') from error


def read_key() -> str:
    """OPENAI_API_KEY is meant for one company and SIGHTWORD_API_KEY guards our server, so neither is read."""
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise UserError(f"{KEY_VARIABLE} has a space or a character that no key has.")
    return key
