"""Markdown: CommonMark with tables, front matter and HTML. Code, addresses and the blocks' own marks stay."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import regex
from markdown_it.token import Token

from sightword.formats.dividing import Divided
from sightword.formats.front_matter import read_front_matter
from sightword.formats.html_page import Page
from sightword.formats.html_tree import FOREIGN
from sightword.formats.markdown_anchors import Anchors
from sightword.formats.markdown_inline import HARD_BREAK, PARSER, Context, Paragraph
from sightword.formats.slots import Slot, SlotStore
from sightword.formats.source import LINE_END, Copy, Edit, Keys, Source, edited, stripped
from sightword.formats.store import Options, Segment, Store, Translated

Span = tuple[int, int]

# Syntax of GitHub and of site generators that CommonMark takes for prose.
DIRECTIVE = regex.compile(
    r"(?::::|!!!|\?\?\?).*|\[!\w+\]|\[\[?_?TOC_?\]?\]|\{[:%].*\}|\{\{[<%][^{}]*\}\}|(?:import|export) .*['\"];?"
)
CODE_FENCE = regex.compile(r"\$\$|\{%-? *(?:end)?highlight\b.*|\{\{[<%] */?highlight\b.*")
LABEL = regex.compile(r"\[[ xX]\][ \t]+|\[\^[^\s\]]+\]:[ \t]*|:[ \t]+")
CONTAINER_MARKS = regex.compile(r"(?:[ \t>]|(?:[-+*]|\d+[.)])(?=[ \t]))*")
HEADING_ID = regex.compile(r"(?r)[ \t]*\{[#:][^{}]*\}")
BLOCK_MARK = regex.compile(
    r"(?m)^(?:\d{1,9}(?=[.)](?:\s|$))|(?=#+(?:\s|$)|[-+*](?:\s|$)|>|[-=*_:| ]+$|```|~~~|\[[^]]*\]:))"
)
ESCAPED_BLOCK_MARK = regex.compile(r'(?m)^(\d*)<span md="\\([-.)#+*=]|&gt;)"></span>')


class Prose(NamedTuple):
    """A heading, a table's cell or a paragraph, as the stretches that it takes of its lines."""

    kind: str
    lines: list[Span]


def read(data: bytes, options: Options) -> Store:
    source = Source.decode(data, options.name, options.encoding)
    document = Document(source, options)

    def read_back(output: Source) -> list[Slot]:
        return Document(output, options, document.stand_ins).slots

    return Divided(SlotStore(source, document.slots, document.edits, read_back, source.unicode_encoding))


class Document:
    """The slots of a file. `known` is as in `html_page.Page`."""

    def __init__(self, source: Source, options: Options, known: Container[str] | None = None) -> None:
        self._source, self._anchors = source, Anchors(source.text)
        body, self.slots, self.edits = read_front_matter(source, options)
        text = "\n" * len(LINE_END.findall(source.text, 0, body)) + LINE_END.sub("\n", source.text[body:])
        references: dict[str, Any] = {}
        tokens: list[Token] = []
        PARSER.block.parse(text, PARSER, references, tokens)
        for token in tokens:
            source.check_depth(token.level, source.line_starts[token.map[0]] if token.map else 0, limit=90)

        page = Page(self._html_alone(tokens), options, known)
        self.stand_ins = page.stand_ins
        self.edits += page.edits
        self.slots += [
            slot._replace(write=partial(self._in_html_block, slot)) if slot.segment.html else slot
            for slot in page.slots
        ]

        prose = list(self._prose(tokens))
        joins = [_join(source.text, one[1], other[0]) for each in prose for one, other in pairwise(each.lines)]
        context = Context(_view(source, edited(source.text, joins)), options, references, Keys(), known)
        counts: Counter[str] = Counter()
        for each in prose:
            counts = Counter(heading=counts["heading"]) if each.kind == "heading" else counts
            counts[each.kind] += 1
            kept = bisect_right(page.kept, (each.lines[0][0],))
            if not kept or page.kept[kept - 1][1] <= each.lines[0][0]:
                self._add(each, f"section {counts['heading']}/{each.kind} {counts[each.kind]}", context)
        keys = Keys()
        self.slots = [
            slot._replace(segment=slot.segment._replace(key=keys.unique(slot.segment.key)))
            for slot in sorted(self.slots, key=lambda slot: slot.start)
            if slot.segment.text.strip() or known is not None
        ]

    def _add(self, prose: Prose, key: str, context: Context) -> None:
        paragraph = Paragraph(context, prose.lines[0][0], prose.lines[-1][1])
        self.stand_ins |= paragraph.codes.keys()
        anchor = (
            self._anchors.tag_for(self._source.text[paragraph.start : paragraph.end]) if prose.kind == "heading" else ""
        )
        for slot in paragraph.slots:
            self.slots.append(slot._replace(write=partial(_in_cell, slot)) if prose.kind == "cell" else slot)
        if (paragraph.has_words or context.known is not None) and not context.options.alt_only:
            text = ESCAPED_BLOCK_MARK.sub(lambda mark: mark[1] + mark[2].replace("&gt;", ">"), paragraph.text)
            text = text.replace('<span md="\\|"></span>', "|") if prose.kind == "cell" else text
            segment = Segment(key, text, self._source.place(paragraph.start))

            def write(translation: Translated, copy: Copy) -> str:
                bare = translation._replace(text=translation.text.replace(anchor, ""))  # A correction has it already.
                return anchor + self._write(prose, paragraph, bare, copy)

            self.slots.append(Slot(segment, paragraph.start, paragraph.end, write))

    def _write(self, prose: Prose, paragraph: Paragraph, translation: Translated, copy: Copy) -> str:
        """No translation may end its block or begin another."""
        lines = [line.strip() for line in LINE_END.split(translation.text) if line.strip()]
        if not lines:
            return copy(paragraph.start, paragraph.end)
        if prose.kind == "cell":
            return _without_bars(paragraph.markdown(" ".join(lines), copy))
        if prose.kind == "heading" and "#" in self._before(paragraph.start):
            return regex.sub(r"(?<!\S)(?=#+$)", "\\\\", paragraph.markdown(" ".join(lines), copy))
        marked = paragraph.markdown(BLOCK_MARK.sub(r"\g<0>\\", "\n".join(lines)), lambda *span: _unbroken(copy(*span)))
        has_slash = any(self._source.text[end - 1] == "\\" for _, end in prose.lines[:-1])
        hard_break = ("\\" if has_slash else "  ") + self._line_break(prose.lines[-1][0])
        return marked.replace("\n", hard_break)

    def _before(self, offset: int) -> str:
        """The start of its line, as far as that can hold marks."""
        start = self._source.line_start(offset)
        return self._source.text[start : min(offset, start + 200)]

    def _line_break(self, offset: int) -> str:
        """With what continues the quotations and list items of the line at `offset`."""
        marks = CONTAINER_MARKS.match(self._before(offset))
        return self._source.newline + regex.sub(r"[^\t>]", " ", marks[0] if marks else "")

    def _in_html_block(self, slot: Slot, translation: Translated, copy: Copy) -> str:
        return regex.sub(
            r"(?<!\s)\s*?[\r\n]\s*+", lambda _: self._line_break(slot.start), slot.write(translation, copy)
        )

    def _line(self, number: int) -> Span:
        starts = self._source.line_starts
        return starts[number], starts[number + 1] if number + 1 < len(starts) else len(self._source.text)

    def _lines(self, token: Token) -> Iterator[Span]:
        """A block's content is what its containers leave of the end of each line."""
        for number, content in enumerate(token.content.removesuffix("\n").split("\n"), (token.map or [0])[0]):
            end = stripped(self._source.text, *self._line(number))[1]
            if content.strip():
                yield end - len(content.strip()), end

    def _html_alone(self, tokens: Sequence[Token]) -> Source:
        """The HTML blocks in their places, so that an element that one opens holds the Markdown after it."""
        text, parts, position = self._source.text, [], 0
        for token in (token for token in tokens if token.type == "html_block"):
            for number, (start, end) in enumerate(self._lines(token)):
                gap = text[position:start]
                parts += [gap.replace(">", " ") if number else FOREIGN * len(gap), text[start:end]]
                position = end
        return _view(self._source, "".join(parts).ljust(len(text), FOREIGN))

    def _prose(self, tokens: Sequence[Token]) -> Iterator[Prose]:
        text, position, in_code = self._source.text, 0, False
        for opening, token in pairwise(tokens):
            if token.type != "inline" or not token.content.strip() or not token.map:
                continue
            if opening.type == "paragraph_open" or (opening.type == "heading_open" and "#" not in opening.markup):
                kind, lines = opening.type.removesuffix("_open"), list[Span]()
                for start, end in self._lines(token):
                    is_fence, label = bool(CODE_FENCE.fullmatch(text, start, end)), LABEL.match(text, start, end)
                    is_kept = in_code or is_fence or DIRECTIVE.fullmatch(text, start, end)
                    in_code ^= is_fence
                    if lines and (is_kept or label):
                        yield Prose(kind, lines)
                        lines = []
                    start = label.end() if label else start
                    lines += [(start, end)] * (not is_kept and start < end)
                yield from [Prose(kind, lines)] * bool(lines)
                continue
            line_start, line_end = self._line(token.map[0])
            if opening.type == "heading_open":
                start = text.index(token.content, text.index(opening.markup, line_start) + len(opening.markup))
                name = HEADING_ID.match(token.content)
                yield Prose("heading", [(start, start + (name.start() if name else len(token.content)))])
            else:
                cell = token.content.replace("|", "\\|")
                start = text.index(cell, max(position, line_start), line_end)
                yield Prose("cell", [(start, position := start + len(cell))])


def _view(source: Source, text: str) -> Source:
    """Another text of the same length, whose places are named by the lines of the file."""
    view = replace(source, text=text)
    vars(view)["line_starts"] = source.line_starts
    return view


def _join(text: str, end: int, start: int) -> Edit:
    """Blanks in place of a line break and the marks that follow it."""
    slashes = regex.match(r"(?r)\\*", text, endpos=end)
    has_slash = len(slashes[0]) % 2 if slashes else 0
    line_break = HARD_BREAK if has_slash or text.startswith("  ", end) else "\n"
    return Edit(end - has_slash, start, line_break.ljust(start - end + has_slash))


def _unbroken(markup: str) -> str:
    return regex.sub(r"[\r\n][\s>]*+(?=\S)", " ", markup)


def _without_bars(text: str) -> str:
    return regex.sub(r"(?<!\\)\|", r"\\|", text)


def _in_cell(slot: Slot, translation: Translated, copy: Copy) -> str:
    return _without_bars(slot.write(translation, copy))
