"""A translator's glossary, over which a call may lay its own."""

from collections.abc import Mapping
from pathlib import Path

from sightword.terms.glossary import Glossary, read_glossary
from sightword.terms.lexicon import find_lexicon
from sightword.text.sentences import tidy

GlossarySetting = str | Path | Mapping[str, str] | None


class Glossaries:
    def __init__(self, setting: GlossarySetting, source: str, target: str) -> None:
        self._terms, self._languages = _terms_of(setting), (source, target)
        self._standing = self._glossary(self._terms)

    def under(self, setting: GlossarySetting) -> Glossary:
        if not (terms := _terms_of(setting)):
            return self._standing
        replaced = {tidy(str(source)).casefold() for source in terms}
        kept = {source: term for source, term in self._terms.items() if tidy(source).casefold() not in replaced}
        return self._glossary(kept | terms)

    def _glossary(self, terms: dict[str, str]) -> Glossary:
        return Glossary(terms, *self._languages, find_lexicon(*self._languages) if terms else None)


def _terms_of(setting: GlossarySetting) -> dict[str, str]:
    return read_glossary(Path(setting)) if isinstance(setting, str | Path) else dict(setting or {})
