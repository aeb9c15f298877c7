"""The options that shape a translation, which `translate` and `serve` share."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any

from sightword.cli import options
from sightword.data.lines import is_tmx
from sightword.errors import UserError

if TYPE_CHECKING:
    from sightword.jobs.settings import Pair, Settings


@dataclass(frozen=True)
class TranslatorOptions:
    source: options.Source = "en"
    glossary: options.Glossaries = None
    memory: options.Memory = None
    encoding: options.Encoding = "utf-8"
    formality: options.Formality = "formal"
    gender: options.Gender = "picture"
    model: options.Model = None
    text_model: options.TextModel = None
    endpoint: options.Endpoint = None
    llm: options.Llm = None
    llm_for: options.LlmFor = "all"
    route: options.Route = "auto"
    semd_table: options.SemdTable = None
    semd_threshold: options.SemdThreshold = None
    word_choice: options.WordChoice = None
    beam: options.Beam = 4
    device: options.Device = "auto"

    def settings(self, pairs: Sequence["Pair"], **changes: Any) -> "Settings":
        from sightword.jobs.settings import Settings, read_glossaries

        # A table does not say what language its translations are in, as TMX does.
        if self.memory and not is_tmx(self.memory) and len(pairs) != 1:
            raise UserError(
                f"{self.memory} is a table, and so for one pair of languages. Give one --to, or a TMX file."
            )
        values = asdict(self) | changes
        return Settings(glossaries=read_glossaries(values.pop("glossary") or [], pairs, self.encoding), **values)


def with_translator_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command's first parameter, a `TranslatorOptions`, becomes an option for each of its fields."""
    _, *own = inspect.signature(command).parameters.values()
    shared = inspect.signature(TranslatorOptions).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        command(TranslatorOptions(**{name: given.pop(name) for name in shared}), **given)

    run.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    return run
