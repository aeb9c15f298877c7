"""One sentence as a model reads it, and the search for its protected spans in what the model writes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

import regex

from sightword.languages.nouns import Noun
from sightword.text.spans import KEPT, Kind, Role, Span, Spellings, Term, number_of

KEPT_MARKER = regex.compile(f"[{KEPT}]")
UNKNOWN = regex.compile(r"\s*(?:<unk>|⁇|\ufffd|<extra_id_\d+>|</s>|<pad>|\p{Cc})")
_LETTER = r"[\p{Latin}\p{Cyrillic}\p{Greek}\d]"


class Kept(NamedTuple):
    shown: str | None
    kind: Kind
    term: Term | None
    spellings: Spellings | None = None


@dataclass(frozen=True)
class Sentence:
    """`masked` has marker `n` for `kept[n]`, which is read as `placeholders[n]` unless it can be shown."""

    masked: str
    kept: tuple[Kept, ...]
    placeholders: tuple[str, ...]

    @cached_property
    def text(self) -> str:
        """The model's input."""

        def spell(match: regex.Match[str]) -> str:
            number = number_of(match[0])
            if shown := self.kept[number].shown:
                return shown
            # A placeholder that touches a word would be cut into other subwords.
            before, after = self.masked[: match.start()][-1:], self.masked[match.end() :][:1]
            touches = (bool(regex.match(rf"[\w{KEPT}]", side)) for side in (before, after))
            return self.placeholders[number].join(" " * side for side in touches)

        return " ".join(KEPT_MARKER.sub(spell, self.masked).split())

    @cached_property
    def numbers(self) -> list[int]:
        return [number_of(marker) for marker in KEPT_MARKER.findall(self.masked)]

    @cached_property
    def terms(self) -> list[tuple[tuple[int, int], Term]]:
        """The glossary terms that the model reads, each with its place in `text`."""
        terms, end = [], 0
        for number in self.numbers:
            start = self.text.find(self.spelling(number), end)
            end = start + len(self.spelling(number))
            if (span := self.kept[number]).term and span.shown:
                terms.append(((start, end), span.term))
        return terms

    @property
    def required(self) -> list[tuple[str]]:
        """What a search can require. A number has too many spellings, and a glossary term is a hint."""
        spans = ((number, self.kept[number]) for number in self.numbers)
        return [(self.spelling(n),) for n, span in spans if not (span.shown and (span.term or span.kind == "number"))]

    def spelling(self, number: int) -> str:
        return self.kept[number].shown or self.placeholders[number]

    def hiding(self, numbers: list[int]) -> Self:
        """The same sentence with placeholders for these spans."""
        kept = (span._replace(shown=None) if n in numbers else span for n, span in enumerate(self.kept))
        return replace(self, kept=tuple(kept))

    def damaged(self, translation: str) -> list[int]:
        """The spans that a translation has lost, altered, repeated or wrongly reordered."""
        damaged = [
            number
            for number in self.numbers
            if not (self.kept[number].shown and self.kept[number].term)
            and len(self._pattern(number).findall(translation)) != len(self._pattern(number).findall(self.text))
        ]
        ordered = list(self._ordered(self.masked))
        return damaged or (ordered if list(self._ordered(self._mask(translation)[0])) != ordered else [])

    def restore(self, translation: str) -> str:
        """The translation with each span exactly once, whatever the model wrote: as its marker, unless respelled."""
        masked, missing = self._mask(UNKNOWN.sub("", translation))
        for placeholder in [each for each in self.placeholders if each in masked]:
            masked = regex.sub(rf"\s*{_whole(placeholder)}", "", masked)
        if missing:
            end = len(masked.rstrip(".!? "))
            masked = " ".join([masked[:end], *map(Role.KEPT.marker, missing)]) + masked[end:]
        order = self._ordered(self.masked)
        masked = KEPT_MARKER.sub(
            lambda match: Role.KEPT.marker(next(order)) if any(True for _ in self._ordered(match[0])) else match[0],
            masked,
        )
        return masked.strip()

    def _ordered(self, masked: str) -> Iterator[int]:
        numbers = map(number_of, KEPT_MARKER.findall(masked))
        return (number for number in numbers if self.kept[number].kind == "ordered")

    def _pattern(self, number: int) -> regex.Pattern[str]:
        span = self.kept[number]
        if span.shown and span.term:
            return _term_pattern(span.term.noun)
        return _pattern(span.spellings.pattern if span.shown and span.spellings else _whole(self.spelling(number)))

    def _mask(self, text: str) -> tuple[str, list[int]]:
        """The text with markers for the spans that it has, and the numbers of those that it lacks."""
        missing, respelled = [], {}
        for number in sorted(self.numbers, key=lambda number: -len(self.spelling(number))):
            match = self._pattern(number).search(text)
            if not match:
                missing.append(number)
                continue
            marker = Role.KEPT.marker(number)
            text = text[: match.start()] + marker + text[match.end() :]
            if (span := self.kept[number]).shown and span.term:
                respelled[ord(marker)] = _cased(span.term, match[0])
            elif span.shown and span.spellings and (written := _respelled(span.spellings, match)):
                respelled[ord(marker)] = written
        return text.translate(respelled), sorted(missing)


def make_sentence(masked: str, spans: Sequence[Span], placeholders: tuple[str, ...]) -> Sentence:
    """A count is read as a number that the sentence does not have: `X1 dogs` would be dogs of type X1."""
    taken = " ".join([masked, *(span.shown or "" for span in spans)])
    numbers = (number for number in map(str, range(27, 100, 6)) if number not in taken)
    shown = (span.shown or (next(numbers, None) if span.is_count else None) for span in spans)
    kept = (Kept(text, span.kind, span.term, span.spellings) for text, span in zip(shown, spans, strict=True))
    return Sentence(masked, tuple(kept), placeholders)


@lru_cache(maxsize=4096)
def _pattern(source: str) -> regex.Pattern[str]:
    return regex.compile(source)


@lru_cache(maxsize=4096)
def _term_pattern(noun: Noun) -> regex.Pattern[str]:
    forms = sorted({*noun.forms(False), *noun.forms(True)}, key=lambda form: (-len(form), form))
    compounds = [rf"\b\p{{L}}+{regex.escape(form)}\b" for form in forms if noun.ends_compounds]
    return regex.compile("|".join([*map(_whole, forms), *compounds]), regex.I)


def _cased(term: Term, written: str) -> str:
    """The model's form of a term, with the glossary's capitals, or those that the text had."""
    forms = (form for plural in (False, True) for form in term.noun.forms(plural))
    form = next((form for form in forms if form.casefold() == written.casefold()), written)
    if term.is_shouted:
        return form.upper()
    return form[0].upper() + form[1:] if written[0].isupper() and form.islower() else form


@lru_cache(maxsize=4096)
def _whole(spelling: str) -> str:
    body = regex.escape(spelling, literal_spaces=True).replace(" ", "[ -]").replace("'", "['’]")
    # An acronym or a name may take a plural or a genitive.
    end = rf"(?={'s?' * spelling[-1].isalpha()}(?!{_LETTER}))"
    return rf"(?<!{_LETTER})" * spelling[0].isalnum() + body + end * spelling[-1].isalnum()


def _respelled(spellings: Spellings, match: regex.Match[str]) -> str | None:
    """The model's words around the right numbers: `2,5-kg`, `6 Fuß`. None if they are the span's own."""
    if not spellings.parts:
        return match[0] if spellings.stands else None
    written, position = "", match.start()
    for group in range(1, len(spellings.parts) // 2 + 1):
        between, own = match.string[position : match.start(group)], spellings.parts[2 * group - 2]
        is_times = {between.strip(), own.strip()} <= set("xX×")
        written += (own if is_times else between) + spellings.parts[2 * group - 1]
        position = match.end(group)
    unit = match.string[position : match.end()]
    written += spellings.parts[-1] if unit == spellings.parts[-1].strip() else unit
    return None if written == "".join(spellings.parts) else written
