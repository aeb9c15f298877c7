"""XML as a tree that knows where each part stands in the text. It takes no entities but XML's own five."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

import regex

from sightword.formats.source import Edit, Source, printable

TAG = regex.compile(r"""<[^\s/>]++(?:\s++(?P<name>[^\s=/>]++)\s*+=\s*+(?P<value>"[^"]*+"|'[^']*+'))*+\s*+/?>""")


@dataclass(eq=False)
class Element:
    """`inside` is the stretch between the element's tags. In `<empty/>` it lies at the end."""

    qualified_name: str
    attributes: dict[str, str]
    start: int
    inside: tuple[int, int]
    end: int
    content: list["Element | str"] = field(default_factory=list)

    def __getitem__(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    @property
    def name(self) -> str:
        return self.qualified_name.rpartition(":")[2]

    @property
    def prefix(self) -> str:
        return self.qualified_name.removesuffix(self.name)

    def children(self, *names: str) -> Iterator["Element"]:
        """Those with one of these names, and no other prefix than this element's."""
        wanted = [self.prefix + name for name in names]
        return (each for each in self.content if isinstance(each, Element) and each.qualified_name in wanted)

    def child(self, *names: str) -> "Element | None":
        return next(self.children(*names), None)


def parse(source: Source) -> Element:
    data, parser = source.text.encode(), expat.ParserCreate("utf-8")
    stack = [Element("", {}, 0, (0, 0), 0)]
    byte = character = 0

    def here() -> int:
        nonlocal byte, character
        character += len(data[byte : parser.CurrentByteIndex].decode(errors="ignore"))
        byte = parser.CurrentByteIndex
        return character

    def start(name: str, attributes: dict[str, str]) -> None:
        tag = TAG.match(source.text, here())
        assert tag
        stack[-1].content.append(element := Element(name, attributes, tag.start(), (tag.end(), tag.end()), tag.end()))
        stack.append(element)
        source.check_depth(len(stack), element.start)

    def end(_: str) -> None:
        element = stack.pop()
        if not source.text.endswith("/>", 0, element.end):
            element.inside = (element.inside[0], here())
            element.end = source.text.index(">", element.inside[1]) + 1

    def refuse_entity(*_: object) -> None:
        raise source.error(here(), "the file declares or uses XML entities of its own, which are not read for safety")

    def check_doctype(_name: str, _system: str | None, _public: str | None, has_declarations: bool) -> None:
        if has_declarations:
            refuse_entity()

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: stack[-1].content.append(text)
    parser.StartDoctypeDeclHandler, parser.SkippedEntityHandler = check_doctype, refuse_entity
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        offset = len(data[: max(0, parser.ErrorByteIndex)].decode(errors="ignore"))
        raise source.error(offset, f"this is not well-formed XML ({expat.ErrorString(error.code)})") from error
    return next(each for each in stack[0].content if isinstance(each, Element))


def attribute_edits(source: Source, element: Element, values: dict[str, str]) -> Iterator[Edit]:
    tag = TAG.match(source.text, element.start)
    assert tag
    spans = dict(zip(tag.captures("name"), tag.spans("value"), strict=True))
    last = max((end for _, end in spans.values()), default=element.start + 1 + len(element.qualified_name))
    for name, value in values.items():
        if name not in spans:
            yield Edit(last, last, f" {name}={quoteattr(value)}")
        elif element[name] != value:
            yield Edit(spans[name][0], spans[name][1], quoteattr(value))


def escaped(text: str) -> str:
    return escape(printable(text), {"\r": "&#13;"})
