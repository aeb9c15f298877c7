"""Characters that a text spells for a program: `&amp;`, `\\"`, `%%`. The model reads the characters themselves."""

import html
from html.entities import codepoint2name, html5

import regex

from sightword.languages.codes import Locale
from sightword.languages.notation import word_for_and
from sightword.text.limits import NOT_A_CHARACTER
from sightword.text.spans import BREAK, Span, Spans, Spellings

ESCAPE = regex.compile(
    r"""(?x) (?P<entity> &(?:amp;)*? (?:(?!amp;)[A-Za-z][A-Za-z\d]{1,31}|\#\d{1,7}|\#[xX][\dA-Fa-f]{1,6}); | &amp; )
    | (?:\\u[\dA-Fa-f]{4})+ | \\[!-/:-@\[-`{-~] | %% | (?<!&)&&(?!&) | (?<=\p{L})''(?=\p{L})"""
)
CURLY_QUOTES = "„“”‚‘«»"


class Escapes:
    """What one text has escaped. Its translation escapes the same characters in the same way."""

    def __init__(self, spans: Spans, is_html: bool, languages: tuple[Locale, Locale]) -> None:
        self._spans, self._is_html, self._languages = spans, is_html, languages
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
                return self._spans.add(self._ampersand() if escape[0] == "&&" else Span(escape[0]))
            self._spellings.setdefault(character, escape[0])
            if escape["entity"] and character in CURLY_QUOTES:
                self._spellings = {mark: f"&{codepoint2name[ord(mark)]};" for mark in CURLY_QUOTES} | self._spellings
            return character

        text = ESCAPE.sub(decoded, text)
        # In HTML a line break is a space.
        return regex.sub(rf"(?<=[^\s{BREAK}])[ \t\r\n]++(?=[^\s{BREAK}])", " ", text) if self._is_html else text

    def _ampersand(self) -> Span:
        """That of a menu item with an access key. It takes the place of the model's word for it."""
        words = (rf"(?<!\S){regex.escape(word_for_and(language))}(?!\S)" for language in self._languages)
        return Span("&&", "&", spellings=Spellings("|".join(["&", *words]), stands=False))

    def write(self, text: str) -> str:
        return text.translate(str.maketrans(self._spellings))


def _character(escape: str) -> str:
    if escape.startswith("\\u"):
        return bytes.fromhex(escape.replace("\\u", "")).decode("utf-16-be", "surrogatepass")
    if escape.startswith("&#"):
        return html.unescape(escape)
    return html5.get(escape[1:], "") if escape.startswith("&") and escape != "&&" else escape[1]
