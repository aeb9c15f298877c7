"""A user's own terms: what each must become, and names that must stay as they are."""

import unicodedata
from collections.abc import Callable, Mapping
from pathlib import Path

import regex

from sightword.data.tables import read_table
from sightword.errors import UserError
from sightword.text.limits import check_text
from sightword.text.sentences import tidy

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
TOKEN = regex.compile(rf"(?V1)[\w--[{_UNSPACED}]]+(?:-\w+)*|\S")

Key = tuple[str, ...]


def read_glossary(path: Path, encoding: str = "utf-8") -> dict[str, str]:
    """A table with the columns `source` and `target`."""
    terms: dict[str, str] = {}
    for row in read_table(path, ["source", "target"], encoding):
        source, target = (tidy(row[column]) for column in ("source", "target"))
        if not source or not target:
            raise UserError(f"{row.place} needs a source and a target. To keep a name, give it as both.")
        if terms.setdefault(source, target) != target:
            raise UserError(f"{row.place} translates {source!r} as {target!r}, and an earlier row otherwise.")
    return terms


class Glossary:
    """Terms match whole words in any case, the longest first. A name must have its own capitals."""

    def __init__(self, terms: Mapping[str, str], language: str) -> None:
        self._language = language
        self._entries: dict[Key, dict[str, str]] = {}
        for source, target in terms.items():
            check_text(source)
            check_text(target)
            if not source.strip() or not target.strip():
                raise UserError(f"The glossary entry {source!r}: {target!r} has an empty side.")
            self._entries.setdefault(_key(source), {})[tidy(source)] = tidy(target)
        self._most_tokens = max(map(len, self._entries), default=0)
        self.targets = frozenset(map(tidy, terms.values()))

    def replace(self, text: str, mask: Callable[[str, str, bool], str]) -> str:
        """Replace each term by `mask(the target cased as the text is, the target, whether it is a name)`."""
        tokens = list(TOKEN.finditer(text)) if self._entries else []
        words = [_fold(token[0]) for token in tokens]
        parts, position = [], 0
        for first, token in enumerate(tokens):
            if token.start() < position:
                continue
            for last in reversed(range(first, min(first + self._most_tokens, len(tokens)))):
                found = text[token.start() : tokens[last].end()]
                if entry := self._look_up(tuple(words[first : last + 1]), found):
                    parts += [text[position : token.start()], mask(*entry)]
                    position = tokens[last].end()
                    break
        return "".join([*parts, text[position:]])

    def _look_up(self, key: Key, found: str) -> tuple[str, str, bool] | None:
        entries = self._entries.get(key) or self._entries_of_singular(key)
        if not entries or regex.search(r"[\r\n]", found):
            return None
        found = tidy(found)
        for source in sorted(entries, key=lambda source: not found.startswith(source)):
            target = entries[source]
            if source == target and not source.islower():
                # The brand Apple says nothing about an apple.
                if len(key) > 1 or not found.islower():
                    return found, found if not found.isupper() else target, True
            elif found.isupper() and not source.isupper():
                return target.upper(), target, False
            elif not (source.isupper() and found.islower()):
                capital = found[0].isupper() and source[0].islower() and target.islower()
                return target[0].upper() + target[1:] if capital else target, target, False
        return None

    def _entries_of_singular(self, key: Key) -> dict[str, str] | None:
        if self._language != "en" or not key[-1].endswith("s"):
            return None
        singulars = (regex.sub(*rule, key[-1]) for rule in (("s$", ""), ("(?<=[sxzho])es$", ""), ("ies$", "y")))
        return next(filter(None, (self._entries.get((*key[:-1], word)) for word in singulars)), None)


def _fold(word: str) -> str:
    return unicodedata.normalize("NFC", word).casefold().replace("’", "'")


def _key(term: str) -> Key:
    return tuple(map(_fold, TOKEN.findall(term)))
