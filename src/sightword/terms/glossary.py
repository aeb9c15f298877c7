"""A user's own terms: what each must become, and names that must stay as they are."""

import unicodedata
from collections.abc import Callable, Mapping
from copy import copy
from pathlib import Path

import regex

from sightword.data.tables import read_table
from sightword.errors import UserError
from sightword.languages.en.phrases import singulars
from sightword.languages.nouns import Noun
from sightword.languages.scripts import UNSPACED
from sightword.terms.lexicon import Lexicon
from sightword.terms.places import is_verb_at
from sightword.text.casing import capitalise
from sightword.text.limits import check_text
from sightword.text.sentences import tidy
from sightword.text.spans import Span, Term

TOKEN = regex.compile(rf"(?V1)[\w--[{UNSPACED}]]+(?:-\w+)*|\S")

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

    def __init__(self, terms: Mapping[str, str], language: str, target: str, lexicon: Lexicon | None = None) -> None:
        self._language, self._target, self._lexicon = language, target, lexicon
        self._entries: dict[Key, dict[str, str]] = {}
        for source, term in terms.items():
            check_text(source)
            check_text(term)
            if not source.strip() or not term.strip():
                raise UserError(f"The glossary entry {source!r}: {term!r} has an empty side.")
            self._entries.setdefault(_key(source), {})[tidy(source)] = tidy(term)
        # By a term's first word, the most words that such a term has.
        self._reach = {key[0]: len(key) for key in sorted(self._entries, key=len)}

    def over(self, base: "Glossary") -> "Glossary":
        """These terms, and those of `base` that they do not replace in any case."""
        both = copy(self)
        both._entries = base._entries | self._entries
        both._reach = base._reach | {word: max(most, base._reach.get(word, 0)) for word, most in self._reach.items()}
        return both

    def replace(self, text: str, mask: Callable[[Span], str]) -> str:
        """The text with `mask(span)` for each term."""
        tokens = list(TOKEN.finditer(text)) if self._entries else []
        words = [_fold(token[0]) for token in tokens]
        parts, position = [], 0
        for first, token in enumerate(tokens):
            if token.start() < position:
                continue
            for last in reversed(range(first, min(first + self._reach.get(words[first], 1), len(tokens)))):
                found = text[token.start() : tokens[last].end()]
                span = self._look_up(tuple(words[first : last + 1]), found)
                if span and not (first == last and self._is_noun_for_verb(span, text, token.start())):
                    parts += [text[position : token.start()], mask(span)]
                    position = tokens[last].end()
                    break
        return "".join([*parts, text[position:]])

    def _look_up(self, key: Key, found: str) -> Span | None:
        entries = self._entries.get(key) or self._entries_of_singular(key)
        if not entries or regex.search(r"[\r\n]", found):
            return None
        found = tidy(found)
        for source in sorted(entries, key=lambda source: not found.startswith(source)):
            is_name = source == entries[source] and not source.islower()
            # The brand Apple says nothing about an apple, nor IT about it.
            if found.islower() and len(key) == 1 and (is_name or source.isupper()):
                continue
            if is_name:
                return Span(found, source if found.isupper() else found)
            return self._term(found, source, entries[source], is_plural=key not in self._entries)
        return None

    def _term(self, found: str, source: str, target: str, is_plural: bool) -> Span:
        noun = self._lexicon.noun(target, self._target) if self._lexicon else Noun(target, self._target)
        written = noun.written(is_plural)
        if found.isupper() and not source.isupper():
            return Span(written.upper(), found.lower(), term=Term(found.lower(), noun, is_plural, is_shouted=True))
        begins_sentence = found[0].isupper() and target.islower()
        return Span(capitalise(written) if begins_sentence else written, found, term=Term(found, noun, is_plural))

    def _is_noun_for_verb(self, span: Span, text: str, start: int) -> bool:
        """A row for the noun `dress` does not hold in "They dress well"."""
        noun = span.term and span.term.noun
        is_noun = noun is not None and (bool(noun.gender) or noun.text[0].isupper())
        return is_noun and self._language == "en" and is_verb_at(text, start)

    def _entries_of_singular(self, key: Key) -> dict[str, str] | None:
        words = singulars(key[-1]) if self._language == "en" else ()
        return next(filter(None, (self._entries.get((*key[:-1], word)) for word in words)), None)


def _fold(word: str) -> str:
    return unicodedata.normalize("NFC", word).casefold().replace("’", "'")


def _key(term: str) -> Key:
    return tuple(map(_fold, TOKEN.findall(term)))
