"""A translator's glossary, over which a call may lay its own."""

from collections.abc import Mapping
from pathlib import Path

from sightword.terms.glossary import Glossary, read_glossary
from sightword.terms.lexicon import find_lexicon

GlossarySetting = str | Path | Mapping[str, str] | None


class Glossaries:
    def __init__(self, setting: GlossarySetting, source: str, target: str) -> None:
        self._languages = (source, target)
        self._standing = self._glossary(_terms_of(setting))

    def under(self, setting: GlossarySetting) -> Glossary:
        terms = _terms_of(setting)
        return self._glossary(terms).over(self._standing) if terms else self._standing

    def _glossary(self, terms: dict[str, str]) -> Glossary:
        return Glossary(terms, *self._languages, find_lexicon(*self._languages) if terms else None)


def _terms_of(setting: GlossarySetting) -> dict[str, str]:
    return read_glossary(Path(setting)) if isinstance(setting, str | Path) else dict(setting or {})
