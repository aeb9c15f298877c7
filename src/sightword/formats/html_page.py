"""HTML pages: each run of text with its inline tags, the attributes that people read, and the page's language."""

import html
from collections import Counter
from collections.abc import Container
from functools import partial
from itertools import groupby

import regex

from sightword.formats import html_attributes as attributes
from sightword.formats.dividing import Divided
from sightword.formats.html_tree import FOREIGN_ELEMENTS, PHRASING, RAW_TEXT, Node, is_list, parse
from sightword.formats.language_tags import language_of
from sightword.formats.slots import Slot, SlotStore
from sightword.formats.source import Copy, Edit, Keys, Source, printable, stripped
from sightword.formats.store import Options, Segment, Store, Translated
from sightword.languages.codes import parse_language

LONGEST_SHOWN = 200
CODE_ELEMENTS = ("code", "kbd", "pre", "samp", "tt", "var", *FOREIGN_ELEMENTS)
OTHER_CHARSET = regex.compile(r"""(?i)<meta\s[^<>]{0,200}charset\s*=\s*["']?(?!utf)\w""")
TAG_OR_SPECIAL = regex.compile(
    r"""</?(?P<name>[A-Za-z][\w:-]*+)(?:\s++[\w:-]++(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]++))?)*+\s*/?>"""
    r"|<|&(?!#?\w+;)"
)


def read(data: bytes, options: Options) -> Store:
    source = Source.decode(data, options.name, options.encoding)
    page = Page(source, options)
    # A page that declares a legacy charset may be pure ASCII, and so have been read as UTF-8.
    is_legacy = source.encoding == "utf-8" and data.isascii() and OTHER_CHARSET.search(source.text)

    def read_back(output: Source) -> list[Slot]:
        return Page(output, options, page.stand_ins).slots

    store = SlotStore(source, page.slots, page.edits, read_back, source.encoding, bool(is_legacy))
    return Divided(store)


class Page:
    """The slots of a page, or with `known` those of the translation of a page that has these stand-ins.

    In a segment, markup that is long or holds text of its own has a short stand-in, named after what no
    translation changes in it. So it has the same name in the translated page, wherever it has moved.
    """

    def __init__(self, source: Source, options: Options, known: Container[str] | None = None) -> None:
        self.slots: list[Slot] = []
        self.edits: list[Edit] = []
        self.stand_ins: set[str] = set()
        self.kept: list[tuple[int, int]] = []  # the elements that are not to be translated
        self._source, self._options, self._known = source, options, known
        self._language = parse_language(options.source if known is None else options.target).language
        self._keys = Keys()
        self._counts: Counter[tuple[str, str]] = Counter()
        self._changing: dict[Node, list[tuple[int, int]]] = {}
        self._translated: set[Node] = set()
        self._shared_picture: str | None = None
        root = parse(source)
        self._read_attributes(root, True, False)
        if not options.alt_only:
            self._read_block(root, "page", "", None)
        self.slots = [slot for slot in self.slots if slot.segment.text.strip() or known is not None]
        self.slots.sort(key=lambda slot: slot.start)

    def _read_attributes(self, node: Node, is_translated: bool, is_code: bool) -> None:
        was_translated, is_translated = is_translated, self._is_translated(node, is_translated)
        if was_translated and not is_translated:
            self.kept.append((node.start, node.end))
        if attributes.meta_name(node) in ("og:image", "twitter:image"):
            self._shared_picture = attributes.as_picture(node["content"])
        if is_translated:
            slots = [
                attributes.attribute_slot(self._source, node, name, self._picture(node, name), self._keys)
                for name in attributes.text_attributes(node, self._options.alt_only)
            ]
            edits = (
                [] if self._options.alt_only else attributes.language_edits(self._source, node, self._options.target)
            )
            self.slots += slots
            self.edits += edits
            self._changing[node] = attributes.changing_parts(node, [*slots, *edits])
        is_code = is_code or node.name in CODE_ELEMENTS or bool(node.name != "title" and RAW_TEXT.fullmatch(node.name))
        if is_translated and not is_code:
            self._translated.add(node)
        for child in node.children:
            if not child.name.startswith("#"):
                self._read_attributes(child, is_translated, is_code)

    def _is_translated(self, node: Node, inherited: bool) -> bool:
        is_foreign = language_of(node["lang"]) not in ("", self._language) and node.name not in ("html", "body")
        return not is_foreign and not attributes.is_kept(node) and (inherited or node["translate"].lower() == "yes")

    def _picture(self, node: Node, attribute: str) -> str | None:
        if attributes.meta_name(node).endswith("image:alt"):
            return self._shared_picture
        return attributes.picture_of(node) if node.name in ("img", "input") and attribute in ("alt", "title") else None

    def _read_block(self, block: Node, key: str, scope: str, picture: str | None) -> None:
        """Keys count elements from the nearest `id`, so that a change in one part of a page leaves the others'."""
        if block.name == "title" and block in self._translated:
            start, end = stripped(self._source.text, *block.inside)
            segment = Segment(key, html.unescape(self._source.text[start:end]), self._source.place(start))
            self.slots.append(Slot(segment, start, end, lambda new, _: html.escape(printable(new.text), quote=False)))
            return
        if block.name == "figure":
            pictures = [attributes.picture_of(node) for node in block.walk() if node.name == "img"]
            picture = pictures[0] if len(pictures) == 1 else None
        position = 0
        for is_block, group in groupby(block.children, lambda child: child.is_block):
            nodes = list(group)
            if not is_block and block in self._translated and not is_list(nodes):
                self._read_run(nodes, f"{key}+{position}" if position else key, picture)
                continue
            for node in (node for node in nodes if node.children or is_block):
                position += 1
                inner = f"#{node['id']}" if node["id"] else scope
                self._counts[inner, node.name] += 1
                self._read_block(node, f"{inner}/{node.name}[{self._counts[inner, node.name]}]", inner, picture)

    def _read_run(self, nodes: list[Node], key: str, picture: str | None) -> None:
        start, end = stripped(self._source.text, nodes[0].start, nodes[-1].end)
        if start == end or not (self._known is not None or self._has_words(nodes)):
            return
        codes: dict[str, tuple[int, int]] = {}
        keys = Keys()
        text = "".join(self._show(node, codes, keys) for node in nodes).strip()
        segment = Segment(self._keys.unique(key), text, self._source.place(start), picture, html=True)
        self.slots.append(Slot(segment, start, end, partial(_write, codes)))

    def _has_words(self, nodes: list[Node]) -> bool:
        return any(
            node.has_words and (not node.children or (node in self._translated and self._has_words(node.children)))
            for node in nodes
        )

    def _show(self, node: Node, codes: dict[str, tuple[int, int]], keys: Keys) -> str:
        text = self._source.text
        if node.name == "#text":
            return text[node.start : node.end]
        is_open = node in self._translated and node.has_words
        start, end = node.start, node.inside[0] if is_open else node.end
        changing = [span for each in ([node] if is_open else node.walk()) for span in self._changing.get(each, ())]
        shown = text[start:end]
        is_unprotected = node.has_words and not is_open and node.name != "code" and not attributes.is_kept(node)
        if changing or len(shown) > LONGEST_SHOWN or is_unprotected or node.name in ("#other", *FOREIGN_ELEMENTS):
            code = keys.unique(attributes.code_of(shown, start, changing))
            stand_in = _stand_in(node, is_open, f'data-code="{code}"')
            if self._known is None or stand_in in self._known:
                self.stand_ins.add(shown := stand_in)
        codes[shown] = (start, end)
        if not is_open:
            return shown
        inside = "".join(self._show(child, codes, keys) for child in node.children)
        return shown + inside + text[node.inside[1] : node.end]


def _stand_in(node: Node, is_open: bool, label: str) -> str:
    """The pipeline reads a lone unknown tag as a word of its sentence, and an empty element as an ornament."""
    if is_open:
        return f"<{node.name} {label}>"
    if node.has_words or node.name in ("#other", "input", "math"):
        return f"<x {label}/>"
    return f"<img {label}/>" if node.name in ("img", "picture") else f"<span {label}></span>"


def _write(codes: dict[str, tuple[int, int]], translation: Translated, copy: Copy) -> str:
    """A translation is HTML, but it may add no more than inline tags to those of its source."""
    text, parts, position = translation.text, [], 0
    lengths = sorted({len(code) for code in codes}, reverse=True)
    while match := TAG_OR_SPECIAL.search(text, position):
        start = match.start()
        parts.append(printable(text[position:start]))
        if code := next((text[start : start + n] for n in lengths if text[start : start + n] in codes), None):
            parts.append(copy(*codes[code]))
        else:
            parts.append(match[0] if is_inline_tag(match) else html.escape(match[0], quote=False))
        position = start + len(code or match[0])
    return "".join([*parts, printable(text[position:])])


def is_inline_tag(match: regex.Match[str]) -> bool:
    """Whether a match of `TAG_OR_SPECIAL` is a tag that formats text and runs no script."""
    is_inline = match["name"] and PHRASING.fullmatch(match["name"].lower())
    return bool(is_inline) and not regex.search(r"(?i)\son\w+\s*=|javascript:", html.unescape(match[0]))
