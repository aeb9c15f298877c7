"""Masking what a reader expects to find unchanged: emoji, prices, measures, codes and names."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from string import ascii_lowercase
from typing import Protocol

import regex

from sightword.languages import rules
from sightword.languages.codes import Locale
from sightword.languages.punctuation import punctuation_of
from sightword.languages.scripts import UNSPACED
from sightword.text.alphabet import Alphabet
from sightword.text.quantities import Quantities
from sightword.text.sentences import listed, tidy
from sightword.text.spans import BREAK, MARKER, WORD, Role, Span, Spans, Spellings
from sightword.text.typography import HALF_WIDTH

LONGEST_WORD = 40

INVISIBLE = regex.compile(r"(?<=\w)[\u00ad\u200b\u2060\ufeff]+(?=\w)")
# What a model reads in place of a mark that it does not know.
PLAIN_PUNCTUATION = {
    **dict.fromkeys("‘’‚´‹›『』", "'"),
    **dict.fromkeys("“”„«»「」《》″", '"'),
    **dict.fromkeys("‐‑–—", "-"),
    **{wide: latin + " " * (latin != "(") for wide, latin in HALF_WIDTH.items()},
    **{"…": "...", "،": ",", "؛": ";", "؟": "?", "।": ".", "۔": "."},
}
PUNCTUATION = regex.compile(f"[{''.join(PLAIN_PUNCTUATION)}]")

BULLET = regex.compile(r"[|•‣⁃\ufeff]|\B·\B|(?!\s)\p{Cc}")
# Before or after a label, as in `< Back`, and before a quoted line.
POINTER = regex.compile(
    rf"(?<=^|[\n{BREAK}] ?)(?:<++(?= \p{{Lu}})|>++(?= \p{{L}}))|(?<=\w )-?>++(?= ?(?:$|[\n{BREAK}]))"
)
CHEVRON = regex.compile(r"(?<!\S)[«»‹›]+(?!\S)")
# Between the steps of a path, as in `Settings → Privacy`. Every model knows `>`.
STEP = regex.compile(r"(?<=\S\s)(?:(?P<arrow>[>→⇒➔➜]|[-=>]>)|/)(?=\s\S)")
TRADEMARK = regex.compile(r"\b\w++(?:-\w++)*+[®™℠]\ufe0f?")
DECORATION = regex.compile(
    r"""(?x) (?: (?= [\p{Extended_Pictographic}\p{So}←-⇿] | [\d#*]\ufe0f?\u20e3 ) (?![°℃℉№]) \X )+
    | (?<![\w&]) \#\p{L}\w* | (?<!\S) (?: [:;]-?[()DP] | <3 ) (?![^\s.!])"""
)
_LETTER = rf"[[\w\p{{N}}]--[{UNSPACED}]]"
TOKEN = regex.compile(
    r"(?V1)\b[A-Z]{1,3}(?:&[A-Z]{1,2}\b|\+\+|#)"
    rf"|⟦\w⟧|(?:#(?=\d))?{_LETTER}++(?:(?:-(?!\p{{Ll}}{{4,}}\b)|(?<=\d)[.,:/](?=\d)){_LETTER}++)*+|[^\s]\p{{M}}*"
)
CODE = regex.compile(
    r"\d.*\p{L}|\p{L}.*\d|\d[-:/.,]\d|\d\d|[#&+_]|\p{Ll}\p{Lu}|\p{Lu}{2}-\p{Lu}\b|\p{Lu}\p{Ll}-\p{Lu}\p{Ll}\b"
)
SYMBOL = regex.compile(r"\p{S}")
LATIN_WORD = regex.compile(r"(?V1)[[\p{Latin}&&\p{Ll}]-]+")
NEIGHBOURS = regex.compile(rf"[{WORD}](?:[^\S\r\n]?[{WORD}])+")


class Terms(Protocol):
    def replace(self, text: str, mask: Callable[[Span], str]) -> str:
        """The text with `mask(span)` for each term."""


@dataclass(frozen=True)
class Protector:
    """Finds the spans of one text, for the models that may translate it."""

    spans: Spans
    alphabets: Sequence[Alphabet]
    source: Locale
    target: Locale
    glossary: Terms

    def mask(self, text: str) -> str:
        text = self.glossary.replace(INVISIBLE.sub("", text), self._add)
        text = self._hide(POINTER, self._hide(BULLET, text, Role.BREAK), Role.BREAK)
        if (quotes := punctuation_of(self.source).quotes) and "«" not in quotes[0][0]:
            text = self._hide(CHEVRON, text, Role.BREAK)
        text = STEP.sub(self._mask_step, self._hide(TRADEMARK, text))
        if own := rules(self.source.language, "words"):
            for start, end in reversed(own.people_in(text)):
                text = text[:start] + self.keep(text[start:end]) + text[end:]
        quantities = Quantities(self.source, self.target, self._add)
        text = quantities.mask(self._hide(DECORATION, text, Role.DECORATION))
        text = TOKEN.sub(self._mask_token, text).translate(quantities.worded)
        return NEIGHBOURS.sub(self._join_hidden, unicodedata.normalize("NFC", text))

    def keep(self, text: str) -> str:
        return self._add(Span(text, tidy(text)))

    def readable(self, sentence: str) -> str:
        return PUNCTUATION.sub(lambda m: m[0] if self._is_readable(m[0]) else PLAIN_PUNCTUATION[m[0]], sentence).strip()

    def _add(self, span: Span, role: Role = Role.WORD) -> str:
        """The model reads the span itself if it can, since it then knows what the sentence is about."""
        shown = span.shown if span.shown and self._is_readable(span.shown) else None
        return self.spans.add(replace(span, shown=shown, is_markup=False), role)

    def _hide(self, pattern: regex.Pattern[str], text: str, role: Role = Role.WORD) -> str:
        return pattern.sub(lambda match: self._add(Span(match[0]), role), text)

    def _is_readable(self, text: str) -> bool:
        return all(_is_readable(each, text) for each in self.alphabets)  # type: ignore[arg-type]

    @cached_property
    def _reads_ascii(self) -> bool:
        return self._is_readable(ascii_lowercase)

    def _mask_step(self, match: regex.Match[str]) -> str:
        if match["arrow"]:
            return self._add(Span(match[0], ">"))
        return self._add(Span("/", "/", spellings=Spellings(r"(?<!\S)/(?!\S)", stands=False)))

    def _mask_token(self, match: regex.Match[str]) -> str:
        token = match[0]
        if len(token) <= LONGEST_WORD and self._reads_ascii and token.isascii() and token.isalpha() and token.islower():
            return token
        token = unicodedata.normalize("NFC", token)
        if MARKER.match(token) or token in PLAIN_PUNCTUATION:
            return match[0]
        if len(token) > LONGEST_WORD or not self._is_readable(token):
            return self._add(Span(match[0]))
        if (own := rules(self.source.language, "words")) and own.TRANSLATED_ACRONYM.fullmatch(token):
            return token
        if SYMBOL.match(token) or (len(token) > 1 and CODE.search(token)) or self._is_name(token, match):
            return self.keep(match[0])
        return token

    def _is_name(self, token: str, match: regex.Match[str]) -> bool:
        language = self.source.language
        if not (own := rules(language, "words")) or not token[0].isalpha():
            return False
        if not token.isascii():
            return not LATIN_WORD.fullmatch(token) and not own.is_loanword(token)
        title = listed("TITLE", language)
        if not token.istitle() or title.fullmatch(token) or listed("ABBREVIATION", language).fullmatch(token):
            return False
        is_rare = len(token) > 1 and any(each.is_rare(token) for each in self.alphabets)
        if not is_rare or not own.is_name(token) or own.is_adjective(match.string, match.end()):
            return False
        # Mark and Brown are names only where nothing else explains the capital.
        after_a_word = regex.compile(rf"(?<=(?:\b\p{{Ll}}+|\b(?:{title.pattern})\.?) )")
        return not own.is_ordinary(token) or bool(after_a_word.match(match.string, match.start()))

    def _join_hidden(self, neighbours: regex.Match[str]) -> str:
        """A row of placeholders is easily shuffled, so neighbours that the model cannot read share one."""
        parts = [self.spans[marker] for marker in MARKER.findall(neighbours[0])]
        if any(part.term or part.is_count for part in parts) or all(part.shown for part in parts):
            return neighbours[0]
        is_ordered = any(part.kind == "ordered" for part in parts)
        return self._add(Span(neighbours[0], kind="ordered" if is_ordered else "exact"))


@lru_cache(maxsize=65_536)
def _is_readable(alphabet: Alphabet, text: str) -> bool:
    """Whether a model can read the text, and would not take it for a placeholder."""
    return alphabet.can_spell(text) and not any(part in text for part in alphabet.placeholders)
