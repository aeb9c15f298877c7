"""The inline codes of an XLIFF source, shown to the pipeline as `<g1>…</g1>` around words and `<x2/>` alone."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import regex

from sightword.formats.source import Source
from sightword.formats.xml_tree import Element, escaped

SHOWN = regex.compile(r"(</?g\d+>|<x\d+/>)")
INDENTATION = regex.compile(r"[ \t]*+\n[ \t]++(?:\n[ \t]*+)*+")
WRAPPERS = ("g", "mrk", "pc")


class Code(NamedTuple):
    """`identity` is the same in a source and its target. `opens` and `closes` name the pair that it belongs to."""

    markup: str
    identity: str
    opens: str = ""
    closes: str = ""


def text_of(element: Element) -> str:
    """The words in the element, without the content of its codes."""
    words = (each if isinstance(each, str) else text_of(each) for each in element.content if _is_words(each))
    return "".join(words)


class CodedText:
    """A source's text with its codes. Unless `keeps_space`, an indented line continues the one before."""

    def __init__(self, source: Source, element: Element, keeps_space: bool) -> None:
        self._source, self._keeps_space = source, keeps_space
        parts = list(_parts(source, element))
        codes = [part for part in parts if isinstance(part, Code)]
        taken = {regex.sub(r"\D", "", tag) for part in parts if isinstance(part, str) for tag in SHOWN.findall(part)}
        self._codes = dict(zip(_tags(codes, (n for n in count(1) if str(n) not in taken)), codes, strict=True))
        self.text = self.show(element)

    def show(self, element: Element) -> str:
        """The source or its target. Codes that the source lacks are left out."""
        tags: dict[str, list[str]] = {}
        for tag, code in reversed(self._codes.items()):
            tags.setdefault(code.identity, []).append(tag)
        text = "".join(
            part if isinstance(part, str) else (tags.get(part.identity) or [""]).pop()
            for part in _parts(self._source, element)
        )
        return text if self._keeps_space else INDENTATION.sub(" ", text)

    def is_intact(self, translation: str) -> bool:
        """Whether it has each code once, and the pairs are nested."""
        tags = [tag for tag in SHOWN.findall(translation) if tag in self._codes]
        unclosed: list[str] = []
        for tag in tags:
            if tag.startswith("<g"):
                unclosed.append(tag)
            elif tag.startswith("</") and (not unclosed or unclosed.pop()[1:] != tag[2:]):
                return False
        return Counter(tags) == Counter(list(self._codes))

    def markup(self, translation: str) -> str:
        """Codes that are not intact all go to the end, where the file stays valid and a person can find them."""
        parts = SHOWN.split(translation)
        if not self.is_intact(translation):
            parts = [*(part for part in parts if part not in self._codes), *self._codes]
        return "".join(self._codes[part].markup if part in self._codes else escaped(part) for part in parts)


def _is_words(part: Element | str) -> bool:
    return isinstance(part, str) or (
        part.name in WRAPPERS and part["translate"] != "no" and part["mtype"] != "protected"
    )


def _parts(source: Source, element: Element) -> Iterator[Code | str]:
    protected: Element | None = None
    ended = {end["startRef"] for end in element.children("em")}
    for part in element.content:
        if protected:
            if isinstance(part, Element) and part.name == "em" and part["startRef"] == protected["id"]:
                yield Code(source.text[protected.start : part.end], f"sm {protected['id']}")
                protected = None
        elif isinstance(part, str):
            yield part
        elif part.name == "sm" and part["translate"] == "no" and part["id"] in ended:
            protected = part
        else:
            identity = " ".join([part.name, *(part[name] for name in ("id", "mid", "startRef", "hex"))])
            if _is_words(part) and part.inside[1] < part.end:
                yield Code(source.text[part.start : part.inside[0]], identity, opens=identity)
                yield from _parts(source, part)
                yield Code(source.text[part.inside[1] : part.end], f"/{identity}", closes=identity)
            else:
                yield Code(source.text[part.start : part.end], identity, *_pair_of(part))
    if protected:
        raise source.error(protected.start, "the marker's end stands before its start")


def _pair_of(code: Element) -> tuple[str, str]:
    if code.name in ("bpt", "bx", "sc", "sm"):
        return code["rid"] or code["id"], ""
    if code.name in ("ept", "ex", "ec", "em"):
        return "", code["rid"] or code["startRef"] or code["id"]
    if angular := regex.fullmatch(r"(START|CLOSE)(_\w+?)(?:_\d+)?", code["id"]):
        return (angular[2], "") if angular[1] == "START" else ("", angular[2])
    return "", ""


def _tags(codes: list[Code], numbers: Iterator[int]) -> list[str]:
    """A code whose partner is elsewhere, or whose pair crosses another, stands alone."""
    tags: list[str] = []
    unclosed: dict[str, list[int]] = {}
    order: list[int] = []
    for position, code in enumerate(codes):
        starts = unclosed.get(code.closes, [])
        if starts:
            start = starts[-1]
            while order and order[-1] >= start:
                unclosed[codes[order.pop()].opens].pop()
            tags[start] = f"<g{tags[start][2:-2]}>"
            tags.append(f"</{tags[start][1:]}")
            continue
        tags.append(f"<x{next(numbers)}/>")
        if code.opens:
            unclosed.setdefault(code.opens, []).append(position)
            order.append(position)
    return tags
