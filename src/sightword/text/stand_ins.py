"""One sentence as a model reads it, and the search for its protected spans in what the model writes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

import regex

from sightword.text.spans import KEPT, Kind, Role, number_of

KEPT_MARKER = regex.compile(f"[{KEPT}]")
UNKNOWN = regex.compile(r"\s*(?:<unk>|⁇|\ufffd|<extra_id_\d+>|</s>|<pad>|\p{Cc})")
TERM_ENDING = r"(?=(?:e[mnrs]?|[nsx]|nen|se[ns]?)?\b)"


class Kept(NamedTuple):
    shown: str | None
    kind: Kind


@dataclass(frozen=True)
class Sentence:
    """`masked` has marker `n` for `kept[n]`, which is read as `stand_ins[n]` unless it can be shown."""

    masked: str
    kept: tuple[Kept, ...]
    stand_ins: tuple[str, ...]

    @cached_property
    def text(self) -> str:
        """The model's input."""

        def spell(match: regex.Match[str]) -> str:
            number = number_of(match[0])
            if shown := self.kept[number].shown:
                return shown
            # A stand-in that touches a word would be cut into other subwords.
            before, after = self.masked[: match.start()][-1:], self.masked[match.end() :][:1]
            touches = (bool(regex.match(rf"[\w{KEPT}]", side)) for side in (before, after))
            return self.stand_ins[number].join(" " * side for side in touches)

        return " ".join(KEPT_MARKER.sub(spell, self.masked).split())

    @cached_property
    def numbers(self) -> list[int]:
        return [number_of(marker) for marker in KEPT_MARKER.findall(self.masked)]

    def spelling(self, number: int) -> str:
        return self.kept[number].shown or self.stand_ins[number]

    def hiding(self, numbers: list[int]) -> Self:
        """The same sentence with stand-ins for these spans."""
        kept = (span._replace(shown=None) if n in numbers else span for n, span in enumerate(self.kept))
        return replace(self, kept=tuple(kept))

    def reworded(self, text: str) -> Self:
        """The sentence whose input is `text`, which is this one's with other words between the spans."""
        return replace(self, masked=self._mask(text)[0])

    def damaged(self, translation: str) -> list[int]:
        """The spans that a translation has lost, altered, repeated or wrongly reordered."""
        damaged = [
            number
            for number in self.numbers
            if len(self._pattern(number).findall(translation)) != len(self._pattern(number).findall(self.text))
        ]
        ordered = list(self._ordered(self.masked))
        return damaged or (ordered if list(self._ordered(self._mask(translation)[0])) != ordered else [])

    def restore(self, translation: str) -> str:
        """The translation with exactly one marker for each span, whatever the model wrote."""
        masked, missing = self._mask(UNKNOWN.sub("", translation))
        for stand_in in self.stand_ins:
            masked = regex.sub(rf"\s*{_pattern(stand_in, 'exact').pattern}", "", masked)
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
        return _pattern(self.spelling(number), span.kind if span.shown else "exact")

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
            if self.kept[number].kind == "number" and self.kept[number].shown:
                written, original = (
                    regex.findall(r"\d[.,\s]?(?=\d)", form) for form in (match[0], self.spelling(number))
                )
                if written != original:
                    respelled[ord(marker)] = match[0]  # 2.5 kg is 2,5 kg in German
        return text.translate(respelled), sorted(missing)


@lru_cache(maxsize=4096)
def _pattern(spelling: str, kind: Kind) -> regex.Pattern[str]:
    """What counts as `spelling` in a translation."""
    body = regex.escape(spelling, literal_spaces=True)
    if kind == "number":
        body = regex.sub(r"(?:\\\.|[, '])(?=\d{3}\b)", lambda _: r"[.,'\s]?", body)
        body = regex.sub(r"(?:\\\.|,)(?=\d)", "[.,]", body)
        body = regex.sub(r" |(?<=\d)(?=[\p{L}°])|(?<=x)(?=\d)", lambda _: r"\s?", body)
        return regex.compile(rf"(?<!\d[.,]?){body}(?![.,]?\d)" + r"(?!\w)" * spelling[-1].isalpha())
    before = r"(?<![\p{Latin}\d])" * spelling[0].isalnum()
    after = TERM_ENDING if kind == "term" else r"(?![\p{Latin}\d])"
    flags = "i" if kind == "term" else ""
    return regex.compile(f"(?{flags}:{before}{body.replace(' ', '[ -]')}{after * spelling[-1].isalnum()})")
