"""Language codes such as `de`, `de-CH` and `zh-Hant`. Models get the language; the rest shapes the finished text."""

from functools import lru_cache
from typing import NamedTuple

from babel.core import get_global, parse_locale

from sightword.errors import UserError


class Locale(NamedTuple):
    language: str
    region: str | None = None
    script: str | None = None

    def __str__(self) -> str:
        return "-".join(filter(None, (self.language, self.script, self.region)))

    @property
    def likely_script(self) -> str | None:
        """The script that is named, or else the usual one: `zh-TW` is written in `Hant`."""
        likely = get_global("likely_subtags")
        full = likely.get(f"{self.language}_{self.region}") or likely.get(self.language)
        return self.script or (parse_locale(full)[2] if full else None)


@lru_cache(maxsize=256)
def parse_language(code: str) -> Locale:
    """In any case, and with `-` or `_`. The language need not be one that a model exists for."""
    try:
        language, region, script, variant = parse_locale(code.strip().replace("-", "_"))[:4]
    except ValueError:
        language, region, script, variant = "", None, None, None
    if not 2 <= len(language) <= 3 or not code.isascii() or variant:
        raise UserError(f"{code!r} is not a language code. Give one such as de, de-CH or zh-Hant.")
    return Locale(language, region, script)
