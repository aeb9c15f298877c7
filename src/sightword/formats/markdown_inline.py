"""A Markdown paragraph as a segment, and its translation as Markdown again.

The pipeline knows emphasis, code and most links. Other syntax is shown to it as a tag that spells the syntax
out: `[text][Our shop]` as `<a md="][Our shop]">text</a>`, and `$x$` as `<x md="$x$"/>`.
"""

import html
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import regex
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from sightword.formats import html_attributes as attributes
from sightword.formats.html_page import LONGEST_SHOWN, TAG_OR_SPECIAL, is_inline_tag
from sightword.formats.html_tree import TOKEN, read_tag
from sightword.formats.slots import Slot
from sightword.formats.source import LETTER, Copy, Edit, Keys, Source, edited, printable
from sightword.formats.store import Options, Segment, Translated
from sightword.text.markup import LINK

PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
# Any address is a link's, also one that a renderer would not follow.
PARSER.validateLink = lambda url: True  # type: ignore[method-assign]
HARD_BREAK = "\0"

PLAIN_CODE = regex.compile(r"`[^`]+`")
FOOTNOTE = regex.compile(r"\[\^[^\s\[\]]+\]")
FORMULA = regex.compile(r"\$\$?(?=[^\s$\d])[^$]{1,200}(?<=\S)\$\$?(?!\w)|\{\{[<%].{0,300}?[>%]\}\}")
SHOWN_TAG = regex.compile(r'<(?P<name>a|span|x) md="(?P<syntax>[^"]*)"(?:/>|></span>|>)|</a>')
CODE_OR_TAG = regex.compile(
    rf"(?P<kept>\\.|`[^`]+`|<!--(?:(?!<!--).)*?-->|&)|{SHOWN_TAG.pattern}|<(?=[A-Za-z/!?])[^<>]*>?"
)
ALT_SPECIAL = regex.compile(r"[\\`*\[\]<]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")


class Context(NamedTuple):
    """`source` has the file's paragraphs with blanks for the marks of their containers.

    `known` is as in `html_page.Page`, and `references` are the parser's.
    """

    source: Source
    options: Options
    references: dict[str, Any]
    keys: Keys
    known: Container[str] | None


@dataclass
class Paragraph:
    """`slots` are those of its pictures. `codes` has the place of what each stand-in stands for."""

    context: Context
    start: int
    end: int
    slots: list[Slot] = field(default_factory=list)
    codes: dict[str, tuple[int, int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._text = self.context.source.text[self.start : self.end]
        self._state = StateInline(self._text, PARSER, self.context.references, [])
        self._keys = Keys()
        syntax = list(self._syntax(0, len(self._text)))
        self.has_words = bool(LETTER.search(edited(self._text, (edit._replace(new="") for edit in syntax))))
        self.text = one_line(edited(self._text, syntax)).replace(HARD_BREAK, "\n")

    def markdown(self, translation: str, copy: Copy) -> str:
        """It may add no more than inline tags to the HTML of its source."""
        closings: list[str] = []  # what ends each open link

        def write(match: regex.Match[str]) -> str:
            if match[0] in self.codes:
                closings.extend(["</a>"] * match[0].startswith("<a "))
                return copy(*self.codes[match[0]])
            if match["name"]:
                syntax = html.unescape(match["syntax"])
                closings.extend([syntax] * (match["name"] == "a"))
                return "[" if match["name"] == "a" else syntax
            if closings and match[0] == "</a>":
                return closings.pop()
            tag = TAG_OR_SPECIAL.fullmatch(match[0])
            is_safe = match["kept"] or match[0] in self.text or (tag and is_inline_tag(tag))
            return match[0] if is_safe else match[0].replace("<", "&lt;")

        written = CODE_OR_TAG.sub(write, printable(translation))
        return written + "".join(reversed(closings))

    def _syntax(self, position: int, limit: int) -> Iterator[Edit]:
        """What is shown for each stretch that is not prose."""
        text, state = self._text, self._state
        while (start := position) < limit:
            state.pos, state.posMax = start, limit
            PARSER.inline.skipToken(state)
            position, first = min(state.pos, limit), text[start]
            if found := FOOTNOTE.match(text, start, limit):
                yield Edit(start, position := found.end(), _tag("span", found[0]))
            elif found := FORMULA.match(text, start, limit):
                yield Edit(start, position := found.end(), _tag("x", found[0]))
            elif position - start < 2:
                continue
            elif first in "[!":
                state.pos, state.posMax = start, limit
                closing = PARSER.helpers.parseLinkLabel(state, start + (first == "!"), False)
                if start < closing < position:
                    yield from (self._link if first == "[" else self._picture)(start, closing, position)
                else:  # The parser gave up on too many brackets.
                    position = start + 1
            elif first == "<" and (tag := TOKEN.fullmatch(text, start, position)):
                yield self._html(tag)
            elif first in "`\\<":
                raw = text[start:position]
                is_plain = PLAIN_CODE.fullmatch(raw)
                yield Edit(start, position, raw if is_plain else _tag("span" if first == "\\" else "x", raw))

    def _link(self, start: int, closing: int, end: int) -> Iterator[Edit]:
        label, tail = self._text[start + 1 : closing], self._tail(start + 1, closing, end)
        inside = list(self._syntax(start + 1, closing))
        is_plain = LINK.fullmatch(f"[text{tail}") and "<" not in tail and not regex.search(r"[][\0]", label)
        yield Edit(start, start + 1, "[" if is_plain else _tag("a", tail))
        yield from inside
        yield Edit(closing, end, tail if is_plain else "</a>")

    def _tail(self, opening: int, closing: int, end: int) -> str:
        """`[Home]` names its reference by its text, and so must name it apart once that is translated."""
        tail = self._text[closing:end]
        return one_line(f"][{self._text[opening:closing]}]" if tail in ("]", "][]") else tail)

    def _picture(self, start: int, closing: int, end: int) -> Iterator[Edit]:
        raw, tail = self._text[start:end], self._tail(start + 2, closing, end)
        (token,) = PARSER.inline.parse(raw, PARSER, self.context.references, [])
        address = str(token.attrs["src"])
        key = self.context.keys.unique(f"![{address if len(address) < 80 else attributes.digest(address)}]")
        place = self.context.source.place(self.start + start)
        segment = Segment(key, one_line(_plain_text(token)), place, attributes.as_picture(address))

        def write(translation: Translated, _: Copy) -> str:
            alt = " ".join(printable(translation.text).split())
            return "![" + ALT_SPECIAL.sub(r"\\\g<0>", alt) + tail

        self.slots.append(Slot(segment, self.start + start, self.start + end, write))
        yield self._stand_in(start, end, "img", attributes.digest(tail), "/>")

    def _html(self, tag: regex.Match[str]) -> Edit:
        if not tag["name"] or tag["end"]:
            return Edit(tag.start(), tag.end(), tag[0])
        if regex.fullmatch(r"<[^\s<>]*[:@][^\s<>]*>", tag[0]):
            return Edit(tag.start(), tag.end(), _tag("x", tag[0]))
        whole = TOKEN.match(self.context.source.text, self.start + tag.start())
        assert whole
        node = read_tag(whole)
        names = [] if attributes.is_kept(node) else attributes.text_attributes(node, self.context.options.alt_only)
        picture = attributes.picture_of(node)
        slots = [attributes.attribute_slot(self.context.source, node, n, picture, self.context.keys) for n in names]
        self.slots += slots
        if not slots and len(tag[0]) <= LONGEST_SHOWN:
            self.codes[tag[0]] = (node.start, node.end)
            return Edit(tag.start(), tag.end(), tag[0])
        code = attributes.code_of(tag[0], node.start, attributes.changing_parts(node, slots))
        return self._stand_in(tag.start(), tag.end(), node.name, code, ">")

    def _stand_in(self, start: int, end: int, name: str, code: str, ending: str) -> Edit:
        shown = f'<{name} data-code="{self._keys.unique(code)}"{ending}'
        if self.context.known is not None and shown not in self.context.known:
            return Edit(start, end, self._text[start:end])
        self.codes[shown] = (self.start + start, self.start + end)
        return Edit(start, end, shown)


def one_line(text: str) -> str:
    return regex.sub(r"(?<![ \t])[ \t]*+(?:\n|(\0))[ \t]*+", lambda match: match[1] or " ", text)


def _tag(name: str, syntax: str) -> str:
    ending = {"x": "/>", "span": "></span>"}.get(name, ">")
    escaped = html.escape(syntax.replace(HARD_BREAK, " "), quote=False).replace('"', "&quot;")
    return f'<{name} md="{escaped}"{ending}'


def _plain_text(token: Token) -> str:
    if token.type == "image":
        return "".join(map(_plain_text, token.children or ()))
    return " " if token.type.endswith("break") else token.content.replace(HARD_BREAK, " ")
