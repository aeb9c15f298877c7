"""An engine that is loaded when a sentence first needs it, and is done without if it cannot be."""

from collections.abc import Callable, Sequence
from functools import cached_property

from sightword.engines.protocol import Draft, Effort, Engine, Request
from sightword.errors import UserError
from sightword.runtime.progress import log
from sightword.text.alphabet import Alphabet


class FallbackEngine:
    """It stands in for a pair's default model, and none of those sees."""

    sees = False

    def __init__(self, load: Callable[[], Engine], alphabet: Alphabet) -> None:
        self._load, self.alphabet = load, alphabet

    def translate(self, requests: Sequence[Request], effort: Effort, count: int) -> list[list[Draft]]:
        return self._engine.translate(requests, effort, count) if requests and self._engine else [[] for _ in requests]

    @cached_property
    def _engine(self) -> Engine | None:
        try:
            return self._load()
        except UserError as error:
            log.warning("What the LLM gets wrong is only flagged. %s", str(error).partition("\n")[0])
            return None
