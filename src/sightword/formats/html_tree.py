"""HTML as a tree that knows where each part stands in the text, which the libraries' trees do not."""

import html
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from sightword.formats.source import LETTER, Source

# Stands for what is not HTML in a file that mixes languages. No text runs across it.
FOREIGN = "\0"

TOKEN = regex.compile(
    r"""(?sx) <(?P<end>/?)(?P<name>[A-Za-z][^\s/>\0]*+) (?: [^>=]++ | =\s*+(?:"[^"]*+"?|'[^']*+'?)? )*+ (?P<whole>>)?
    | <!--(?:-?>|.*?(?:--!?>|\Z)) | <\?(?:php|=).*?(?:\?>|\Z) | <%.*?(?:%>|\Z) | <[!?/][^>]*+>? | \0++"""
)
ATTRIBUTE = regex.compile(r"""(?P<name>[^\s/>=]+)(?:\s*=\s*(?P<value>"[^"]*"|'[^']*'|[^\s>]*))?""")
ENTITY = regex.compile(r"&(?:#?\w+;|#\w+)")

VOID = regex.compile("area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr")
RAW_TEXT = regex.compile("iframe|noembed|noframes|script|style|textarea|title|xmp")
FORMATTING = regex.compile("b|big|del|em|font|i|ins|mark|s|small|strike|strong|su[bp]|u")
PHRASING = regex.compile(
    rf"{FORMATTING.pattern}|a|abbr|acronym|bd[io]|br|cite|code|data|dfn|img|input|kbd|math|nobr|output|picture|q|"
    r"r[pt]|ruby|samp|source|span|svg|time|tt|var|wbr|\w+[-:].*"
)
FOREIGN_ELEMENTS = ("math", "svg")
# The open elements that a start tag ends. Any block also ends a paragraph.
ENDED_BY = {
    "a": {"a"},
    "body": {"head"},
    "li": {"li"},
    "option": {"option"},
    "optgroup": {"option", "optgroup"},
    **{name: {"dd", "dt"} for name in ("dd", "dt")},
    **{name: {"td", "th"} for name in ("td", "th")},
    "tr": {"td", "th", "tr"},
    **{name: {"td", "th", "tr", "tbody", "thead"} for name in ("tbody", "tfoot")},
}
INSIDE_PARAGRAPH = regex.compile("audio|button|canvas|iframe|label|noscript|object|script|select|textarea|video")


class Attribute(NamedTuple):
    """`start` and `end` include the quotes."""

    value: str
    start: int
    end: int


@dataclass(eq=False)
class Node:
    """An element, or `#text`, `#comment` or `#other`. `inside` is the stretch between an element's tags."""

    name: str
    start: int
    end: int
    inside: tuple[int, int] = (0, 0)
    attributes: dict[str, Attribute] = field(default_factory=dict)
    children: list["Node"] = field(default_factory=list)
    has_words: bool = False
    is_block: bool = False

    def __getitem__(self, attribute: str) -> str:
        return self.attributes[attribute].value.strip() if attribute in self.attributes else ""

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)


def parse(source: Source) -> Node:
    """As forgiving as a browser, though it does not move misplaced elements."""
    text, position = source.text, 0
    stack = [Node("#page", 0, 0)]

    def close(depth: int, start: int, end: int) -> None:
        while len(stack) > depth:
            _finish(stack.pop(), start, end if len(stack) == depth else start)

    def add_text(end: int) -> None:
        if end > position:
            has_words = bool(LETTER.search(html.unescape(text[position:end])))
            stack[-1].children.append(Node("#text", position, end, has_words=has_words))

    while token := TOKEN.search(text, position):
        add_text(token.start())
        name, position = (token["name"] or "").lower(), token.end()
        if token["whole"] and not token["end"]:
            close(_depth_for(name, stack), token.start(), token.start())
            stack[-1].children.append(node := read_tag(token))
            stack.append(node)
            source.check_depth(len(stack), token.start())
            if VOID.fullmatch(name) or token[0].endswith(('"/>', "'/>", " />", f"{name}/>")):
                close(len(stack) - 1, position, position)
            elif RAW_TEXT.fullmatch(name):
                end = regex.compile(rf"(?i)</{name}[\s/>]").search(text, position)
                add_text(end.start() if end else len(text))
                position = end.start() if end else len(text)
        elif token["whole"] and (depths := [depth for depth, node in enumerate(stack) if node.name == name]):
            close(depths[-1], token.start(), position)
        else:
            kind = "#comment" if token[0].startswith("<!--") else "#other"
            is_word = token[0].startswith(("<?", "<%")) and token[0].endswith(("%>", "?>")) and len(stack) > 1
            stack[-1].children.append(Node(kind, token.start(), token.end(), is_block=kind == "#other" and not is_word))
    add_text(len(text))
    page = stack[0]
    close(0, len(text), len(text))
    return page


def read_tag(token: regex.Match[str]) -> Node:
    node = Node(token["name"].lower(), token.start(), token.end(), (token.end(), token.end()))
    for match in ATTRIBUTE.finditer(token.string, token.end("name"), token.end()):
        if (raw := match["value"]) is not None:
            # Unlike text, an address such as `?a=1&copy=2` holds no entity.
            value = ENTITY.sub(lambda entity: html.unescape(entity[0]), raw[1:-1] if raw[:1] in "\"'" else raw)
            node.attributes.setdefault(match["name"].lower(), Attribute(value, *match.span("value")))
    return node


def _depth_for(name: str, stack: list[Node]) -> int:
    """How many elements stay open when this one starts."""
    if any(node.name in FOREIGN_ELEMENTS for node in stack):
        return len(stack)
    ends_paragraph = not PHRASING.fullmatch(name) and not INSIDE_PARAGRAPH.fullmatch(name)
    ended = ENDED_BY.get(name, set()) | ({"p"} if ends_paragraph else set())
    kept = len(stack)
    for depth in range(len(stack) - 1, 0, -1):
        if stack[depth].name in ended:
            kept = depth
        elif not PHRASING.fullmatch(stack[depth].name):
            break
    return kept


def _finish(node: Node, inside_end: int, end: int) -> None:
    node.inside, node.end = (node.inside[0], inside_end), end
    if node.name in FOREIGN_ELEMENTS:
        return
    node.has_words = any(child.has_words for child in node.children)
    holds_blocks = any(child.is_block for child in node.children) or is_list(node.children)
    node.is_block = holds_blocks or not PHRASING.fullmatch(node.name)


def is_list(nodes: list[Node]) -> bool:
    """Whether these are separate items with no words between them, as the links of a menu are."""
    worded = [node.name for node in nodes if node.has_words]
    return len(worded) > 1 and "#text" not in worded and not all(map(FORMATTING.fullmatch, worded))
