"""Masking what a reader expects to find unchanged: emoji, prices, measures, codes and names."""

import html
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Protocol

import regex

from sightword.languages.tagging import usual_tag
from sightword.text.alphabet import Alphabet
from sightword.text.casing import is_name, is_ordinary
from sightword.text.sentences import ABBREVIATION, TITLE, tidy
from sightword.text.spans import MARKER, WORD, Kind, Role, Span, Spans

LONGEST_WORD = 40

INVISIBLE = regex.compile(r"(?<=\w)[\u00ad\u200b\u2060\ufeff]+(?=\w)")
PLAIN_PUNCTUATION = {**dict.fromkeys("‘’‚´", "'"), **dict.fromkeys("“”„«»", '"'), **dict.fromkeys("‐‑–—", "-")}
PLAIN_PUNCTUATION["…"] = "..."

BULLET = regex.compile(r"[|•‣⁃\ufeff]|\B·\B|(?!\s)\p{Cc}")
TRADEMARK = regex.compile(r"\b\w++(?:-\w++)*+[®™℠]\ufe0f?")
DECORATION = regex.compile(
    r"""(?x) (?: (?= [\p{Extended_Pictographic}\p{So}←-⇿] | [\d#*]\ufe0f?\u20e3 ) (?![°℃℉№]) \X )+
    | (?<![\w&]) \#\p{L}\w* | (?<!\S) (?: [:;]-?[()DP] | <3 ) (?![^\s.!])"""
)
_NUMBER = r"\d++(?:[.,]\d++|[ \u00a0\u202f']\d{3}\b)*+"
_CURRENCY = r"(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|CNY|INR|SEK|NOK|DKK|PLN|CZK)"
_UNIT = (
    r"(?:[kcmµμn]?m[²³23]?|[kmµμ]?g|[mcd]?[lL]|[mkMG]?(?:Wh?|V|Ah?|Hz|Pa|Ω)|[kKMGT](?:B|bps|b)|dB|dpi|fps|px|MP|"
    r"rpm|lm|Nm|psi|kcal|kJ|km/h|mph|ms|fl\.? oz|oz|lbs?|ft[²³]?|°[CF]?|℃|℉|K[GM]|[CM]M|ML)"
)
PRICE = regex.compile(
    rf"(?<!\w)(?:(?:[A-Z]{{0,2}}\p{{Sc}}|{_CURRENCY})\s?{_NUMBER}(?:[kKM]\b)?"
    rf"|(?<![.,]){_NUMBER}\s?(?:\p{{Sc}}(?!\d)|{_CURRENCY}\b))"
)
STREET_OR_PHONE = regex.compile(
    r"""(?x) \b\d+[A-Za-z]?,?\ (?:(?:[A-Z][\w']*\.?|\d+(?:st|nd|rd|th))\ ){1,3}
        (?: (?:Street|Road|Avenue|Boulevard|Lane|Parkway|Square|Terrace|Drive|Way|Place|Court)\b
          | (?:St|Rd|Ave|Blvd|Ln)\b (?:\.(?=,|\ [a-z\d]))? )
    | (?<![\w)]) (?: \+\d{1,3}[\ .-]?(?:\(\d+\)\ ?)? | \(\d{2,5}\)\ ? | 0(?=\d+\ \d{3}) ) \d++(?:[\ .-]\d{2,}+)++"""
)
MEASURE = regex.compile(
    rf"(?<![\w.,/]|\w-){_NUMBER}(?:(?:(?:\s?{_UNIT})?\s?[xX×–/-]\s?{_NUMBER})*\s?{_UNIT}|(?:\s?[xX×]\s?{_NUMBER})+)"
    r"(?![\w²³]|-\d)"
)
# Other languages spell these their own way: 3rd, 1990s, 10 pm, 12-year-old.
WORDED_NUMBER = regex.compile(
    r"(?i)(?:\d+(?:st|nd|rd|th|s)|\d\d?(?:[:.]\d\d)?\s?[ap]\.?m|\d+(?:-\p{L}{3,})+)(?!\w|-\d)"
)
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\w\p{{N}}]--[{_UNSPACED}]]"
TOKEN = regex.compile(
    rf"(?V1){WORDED_NUMBER.pattern.replace('(?i)', '(?i:')})|\b[A-Z]{{1,3}}(?:&[A-Z]{{1,2}}\b|\+\+|#)"
    rf"|⟦\w⟧|(?:#(?=\d))?{_LETTER}++(?:(?:-(?!\p{{Ll}}{{4,}}\b)|(?<=\d)[.,:/](?=\d)){_LETTER}++)*+|[^\s]\p{{M}}*"
)
CODE = regex.compile(
    r"\d.*\p{L}|\p{L}.*\d|\d[-:/]\d|[#&+_]|\p{Ll}\p{Lu}|\p{Lu}{2}-\p{Lu}\b|\p{Lu}\p{Ll}-\p{Lu}\p{Ll}\b"
)
AFTER_A_WORD = regex.compile(rf"(?<=(?:\b\p{{Ll}}+|\b(?:{TITLE.pattern})\.?) )")
AFTER_AN_ADJECTIVE = regex.compile(r"(?<=an|ese|ish|ern|ic|al) ([a-z]+)")
NUMBER = regex.compile(r"\d[\d.,]+")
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
    source: str
    glossary: Terms
    is_html: bool

    def mask(self, text: str) -> str:
        text = self.glossary.replace(INVISIBLE.sub("", text), self._show)
        text = self.spans.hide(BULLET, text, Role.BREAK)
        text = TRADEMARK.sub(lambda match: self._hide(match[0]), text)
        text = DECORATION.sub(lambda match: self._hide(match[0], Role.DECORATION), text)
        text = PRICE.sub(lambda match: self._hide(match[0]), text)
        text = STREET_OR_PHONE.sub(lambda match: self.keep(match[0]), text)
        text = MEASURE.sub(lambda match: self.keep(match[0], "number"), text)
        text = TOKEN.sub(self._mask_token, text)
        return NEIGHBOURS.sub(self._join_hidden, unicodedata.normalize("NFC", text))

    def keep(self, text: str, kind: Kind = "exact") -> str:
        return self._show(Span(text, tidy(text), kind))

    def _show(self, span: Span) -> str:
        """The model reads the span itself if it can, since it then knows what the sentence is about."""
        shown = span.shown if span.shown and self._is_readable(span.shown) else None
        return self.spans.add(replace(span, text=self._escape(span.text), shown=shown))

    def _hide(self, text: str, role: Role = Role.WORD) -> str:
        return self.spans.add(Span(self._escape(text)), role)

    def _escape(self, text: str) -> str:
        return html.escape(text, quote=False) if self.is_html else text

    def _is_readable(self, text: str) -> bool:
        return all(_is_readable(each, text) for each in self.alphabets)  # type: ignore[arg-type]

    def _mask_token(self, match: regex.Match[str]) -> str:
        token = unicodedata.normalize("NFC", match[0])
        if MARKER.match(token):
            return match[0]
        if token in PLAIN_PUNCTUATION:
            return token if self._is_readable(token) else PLAIN_PUNCTUATION[token]
        if len(token) > LONGEST_WORD or not self._is_readable(token):
            return self._hide(match[0])
        if (token.isalpha() and token.islower() and token.isascii()) or WORDED_NUMBER.fullmatch(token):
            return token
        if NUMBER.fullmatch(token):
            return self.keep(token, "number")
        if SYMBOL.match(token) or (len(token) > 1 and CODE.search(token)) or self._is_name(token, match):
            return self.keep(match[0])
        return token

    def _is_name(self, token: str, match: regex.Match[str]) -> bool:
        if self.source != "en" or not token[0].isalpha():
            return False
        if not token.isascii():
            return not LATIN_WORD.fullmatch(token)
        if not token.istitle() or TITLE.fullmatch(token) or ABBREVIATION.fullmatch(token):
            return False
        is_rare = any(each.is_rare(token) for each in self.alphabets)
        if not is_rare or not is_name(token) or _is_adjective(match):
            return False
        # Mark and Brown are names only where nothing else explains the capital.
        return not is_ordinary(token) or bool(AFTER_A_WORD.match(match.string, match.start()))

    def _join_hidden(self, neighbours: regex.Match[str]) -> str:
        """A row of placeholders is easily shuffled, so neighbours that the model cannot read share one."""
        parts = [self.spans[marker] for marker in MARKER.findall(neighbours[0])]
        if any(part.term or part.is_count for part in parts) or all(part.shown for part in parts):
            return neighbours[0]
        is_ordered = any(part.kind == "ordered" for part in parts)
        return self.spans.add(Span(neighbours[0], kind="ordered" if is_ordered else "exact"))


def _is_adjective(word: regex.Match[str]) -> bool:
    """`Cuban` in `a Cuban flag`, which the tagger takes for a name, but not `Brian` in `Brian walks`."""
    following = AFTER_AN_ADJECTIVE.match(word.string, word.end())
    return following is not None and usual_tag(following[1], "en") in ("NOUN", "ADJ")


@lru_cache(maxsize=65_536)
def _is_readable(alphabet: Alphabet, text: str) -> bool:
    """Whether a model can read the text, and would not take it for a placeholder."""
    return alphabet.can_spell(text) and not any(part in text for part in alphabet.placeholders)
