"""Translate a sentence together with its picture."""

from typing import TYPE_CHECKING, Any

from sightword.errors import UserError

if TYPE_CHECKING:
    from sightword.pipeline.translator import Translator

__all__ = ["Translator", "UserError"]


def __getattr__(name: str) -> Any:
    # Importing torch takes a second, which `sightword --help` should not pay.
    if name == "Translator":
        from sightword.pipeline.translator import Translator

        return Translator
    raise AttributeError(f"module 'sightword' has no attribute {name!r}")
