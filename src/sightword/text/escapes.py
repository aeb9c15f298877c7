"""Characters that a text spells for a program: `&amp;`, `\\"`, `%%`. The model reads the characters themselves."""

import html
from html.entities import codepoint2name, html5

import regex

from sightword.text.limits import NOT_A_CHARACTER
from sightword.text.spans import BREAK, Span, Spans

ESCAPE = regex.compile(
    r"""(?x) (?P<entity> &(?:amp;)*? (?:(?!amp;)[A-Za-z][A-Za-z\d]{1,31}|\#\d{1,7}|\#[xX][\dA-Fa-f]{1,6}); | &amp; )
    | (?:\\u[\dA-Fa-f]{4})+ | \\[!-/:-@\[-`{-~] | %% | (?<!&)&&(?!&) | (?<=\p{L})''(?=\p{L})"""
)
CURLY_QUOTES = "„“”‚‘«»"


class Escapes:
    """What one text has escaped. Its translation escapes the same characters in the same way."""

    def __init__(self, spans: Spans, is_html: bool) -> None:
        self._spans, self._is_html = spans, is_html
        self._spellings = {character: html.escape(character) for character in "&<>" * is_html}

    def __contains__(self, character: str) -> bool:
        return character in self._spellings

    def read(self, text: str) -> str:
        """An escape that stands for no single character, or for one that the text also spells otherwise, is kept."""
        bare = set(ESCAPE.sub("", text))

        def decoded(escape: regex.Match[str]) -> str:
            character = _character(escape[0])
            if not escape["entity"] and self._is_html and character in "&<>":
                return escape[0]
            is_mixed = character in bare or self._spellings.get(character, escape[0]) != escape[0]
            if len(character) != 1 or NOT_A_CHARACTER.match(character) or (is_mixed and not escape["entity"]):
                return self._spans.add(Span(escape[0], "&" if escape[0] == "&&" else None))
            self._spellings.setdefault(character, escape[0])
            if escape["entity"] and character in CURLY_QUOTES:
                self._spellings = {mark: f"&{codepoint2name[ord(mark)]};" for mark in CURLY_QUOTES} | self._spellings
            return character

        text = ESCAPE.sub(decoded, text)
        # In HTML a line break is a space.
        return regex.sub(rf"(?<=[^\s{BREAK}])[ \t\r\n]++(?=[^\s{BREAK}])", " ", text) if self._is_html else text

    def write(self, text: str) -> str:
        return text.translate(str.maketrans(self._spellings))


def _character(escape: str) -> str:
    if escape.startswith("\\u"):
        return bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be", "surrogatepass")
    if escape.startswith("&#"):
        return html.unescape(escape)
    return html5.get(escape[1:], "") if escape.startswith("&") and escape != "&&" else escape[1]
