"""The recall step: what the memory has word for word is set aside, and put back after the rest is translated."""

import html
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import regex

from sightword.engines.protocol import Pair
from sightword.pipeline.memory import Memory
from sightword.text.markup import BLOCK_ELEMENTS, TAG
from sightword.text.protection import Terms
from sightword.text.sentences import Piece, split_sentences, tidy, trim
from sightword.text.spans import Span

# To `Layout` a control character ends a sentence, and a number alone is nothing to translate.
MARK = "\x1a"
STAND_IN = regex.compile(f"{MARK}([0-9]+){MARK}")
IN_TAGS = regex.compile(r"(?s)((?:\s*+<[^<>/][^<>]*+>)++\s*+)([^<>]*[^<>\s])((?:\s*+</[^<>]++>)++\s*+)")


@dataclass(frozen=True)
class Memories:
    """`learnt` are an adapted model's pairs. They yield to the user's `own`, and to the glossary.

    They are in the model's variety of the language, and serve another variety only as near matches.
    """

    own: Memory = field(default_factory=Memory)
    learnt: Memory = field(default_factory=Memory)
    is_models_variety: bool = True

    def __bool__(self) -> bool:
        return bool(self.own or self.learnt)

    def exact(self, text: str, glossary: Terms) -> str | None:
        if known := self.own.exact(text):
            return known
        known = self.learnt.exact(text) if self.is_models_variety else None
        return known if known and _follows(glossary, text, known) else None

    def near(self, text: str) -> list[Pair]:
        return self.own.near(text) or self.learnt.near(text)


class Recalled:
    """`rest` is the text with a stand-in for each part that the memory has: all of it, a paragraph or a sentence.

    It serves as the glossary while `rest` is laid out, and so learns which parts are in code or marked as not
    to be translated: a glossary is not shown those.
    """

    def __init__(self, text: str, memories: Memories, glossary: Terms, source: str, is_html: bool) -> None:
        self._memories, self._glossary, self._is_html = memories, glossary, is_html
        self._pairs: list[Pair] = []
        self._shown: set[str] = set()
        cuts = (_blocks, _unwrapped if is_html else _lines, partial(split_sentences, language=source))
        self.rest = self._set_aside(text, cuts) if memories and MARK not in text else text

    def replace(self, text: str, mask: Callable[[Span], str]) -> str:
        self._shown.update(STAND_IN.findall(text))
        return self._glossary.replace(text, mask)

    def put_back(self, translation: str) -> str:
        def recalled(stand_in: regex.Match[str]) -> str:
            pair = self._pairs[int(stand_in[1])]
            return pair.target if stand_in[1] in self._shown else pair.source

        return STAND_IN.sub(recalled, translation) if self._pairs else translation

    def _set_aside(self, text: str, cuts: Sequence[Callable[[str], list[Piece]]]) -> str:
        for before, part, after in self._readings(text):
            if known := self._look_up(part):
                self._pairs.append(Pair(part, known))
                return f"{before}{MARK}{len(self._pairs) - 1}{MARK}{after}"
        found = len(self._pairs)
        rest = "".join(self._set_aside(piece.text, cuts[1:]) + piece.gap for piece in cuts[0](text)) if cuts else text
        return rest if len(self._pairs) > found else text

    def _readings(self, text: str) -> Iterator[tuple[str, str, str]]:
        """The text without the space around it, without its bullet, and without the tags that enclose it."""
        if part := text.strip():
            yield text.partition(part)
            yield trim(text)
            if enclosed := IN_TAGS.fullmatch(text):
                yield enclosed[1], enclosed[2], enclosed[3]

    def _look_up(self, text: str) -> str | None:
        known = self._memories.exact(text, self._glossary)
        if not self._is_html or TAG.search(text):
            return known
        # A pair without tags may have come from plain text or from HTML.
        known = known or self._memories.exact(html.unescape(tidy(text)), self._glossary)
        return known and html.escape(html.unescape(known), quote=False)


def _follows(glossary: Terms, text: str, translation: str) -> bool:
    def mark_if_missed(span: Span) -> str:
        is_there = span.term.noun.is_in(translation) if span.term else span.text in translation
        return "" if is_there else MARK

    return MARK not in glossary.replace(text, mark_if_missed)


def _blocks(text: str) -> list[Piece]:
    pieces, start = [], 0
    for tag in (tag for tag in TAG.finditer(text) if BLOCK_ELEMENTS.fullmatch(tag["name"].lower())):
        pieces.append(Piece(text[start : tag.start()], tag[0]))
        start = tag.end()
    return [*pieces, Piece(text[start:], "")]


def _lines(text: str) -> list[Piece]:
    return [Piece(line, "") for line in text.splitlines(keepends=True)]


def _unwrapped(text: str) -> list[Piece]:
    """In HTML a line break within text is a space."""
    return [Piece(regex.sub(r"(?<=\S)[ \t\r\n]++(?=\S)", " ", text), "")]
