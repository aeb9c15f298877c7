"""A file as text. Formats write into the text that they read, so whatever they do not touch stays byte for byte."""

import codecs
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import regex

from sightword.data.lines import BYTE_ORDER_MARK, decode_lines
from sightword.errors import UserError
from sightword.formats.store import Options

MAX_DEPTH = 200
LINE_END = regex.compile(r"\r\n?|\n")
LETTER = regex.compile(r"\p{L}")
UNPRINTABLE = regex.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")

# Gives a stretch of the text, with the edits inside it made.
Copy = Callable[[int, int], str]


class Edit(NamedTuple):
    """What replaces a stretch of the text. A function may copy parts of that stretch, in any order."""

    start: int
    end: int
    new: str | Callable[[Copy], str]


@dataclass(frozen=True)
class Source:
    """`text` has no byte-order mark; `mark` is the one that the file had."""

    name: str
    text: str
    encoding: str = "utf-8"
    mark: str = ""

    @classmethod
    def decode(cls, data: bytes, name: str, encoding: str) -> "Source":
        text = "".join(decode_lines(data, name, encoding))
        codec = codecs.lookup(encoding).name.removesuffix("-sig")
        if codec == "utf-16":  # That codec drops the mark, and with it the byte order.
            return cls(name, text, "utf-16-be" if data[:2] == codecs.BOM_UTF16_BE else "utf-16-le", BYTE_ORDER_MARK)
        mark = BYTE_ORDER_MARK * text.startswith(BYTE_ORDER_MARK)
        return cls(name, text[len(mark) :], codec, mark)

    @property
    def unicode_encoding(self) -> str:
        """One that can hold any translation: the file's own if it can."""
        return self.encoding if self.encoding.startswith("utf") else "utf-8"

    @cached_property
    def newline(self) -> str:
        return found[0] if (found := LINE_END.search(self.text)) else "\n"

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(end.end() for end in LINE_END.finditer(self.text))]

    def line_start(self, offset: int) -> int:
        return self.line_starts[bisect_right(self.line_starts, offset) - 1]

    def place(self, offset: int) -> str:
        return f"{self.name}, line {bisect_right(self.line_starts, offset)}"

    def error(self, offset: int, problem: str) -> UserError:
        return UserError(f"{self.place(offset)}: {problem}.")

    def check_depth(self, depth: int, offset: int, limit: int = MAX_DEPTH) -> None:
        if depth > limit:
            raise self.error(offset, f"the file is nested more than {limit} levels deep")

    def write(self, edits: Iterable[Edit], encoding: str) -> bytes:
        return (self.mark + edited(self.text, edits)).encode(encoding, "xmlcharrefreplace")


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Edits may lie inside one another, but not overlap. Insertions at one place keep their order."""
    ordered = sorted(edits, key=lambda edit: (edit.start, edit.end > edit.start, -edit.end))
    starts = [edit.start for edit in ordered]

    def copy(start: int, end: int, first: int) -> str:
        parts = []
        while (first := bisect_left(starts, start, first)) < len(starts) and starts[first] < end:
            edit, first = ordered[first], first + 1
            new = edit.new if isinstance(edit.new, str) else edit.new(partial(copy, first=first))
            parts += [text[start : edit.start], new]
            start = edit.end
        return "".join([*parts, text[start:end]])

    return copy(0, len(text) + 1, 0)


def stripped(text: str, start: int, end: int) -> tuple[int, int]:
    """The bounds of `text[start:end]` without the space at its ends."""
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return start, start + len(part.strip())


def printable(text: str) -> str:
    """Without the control characters that most formats have no way to write."""
    return UNPRINTABLE.sub("", text)


def declared_encoding(declaration: regex.Match[bytes] | None, options: Options) -> str:
    """The encoding that the file names, unless the user has named another."""
    is_default = options.encoding.lower().replace("-", "") in ("utf8", "utf8sig")
    return declaration[1].decode() if declaration and is_default else options.encoding


def review_note(reason: str) -> str:
    return f"Review: {' '.join(printable(reason).split())}"


class Keys:
    """Makes keys unique by numbering their repeats."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def unique(self, key: str) -> str:
        self._seen[key] += 1
        return key if self._seen[key] == 1 else self.unique(f"{key}#{self._seen[key]}")
