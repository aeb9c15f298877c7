"""Formats that are read and written a row at a time, and the store that holds such a file whole.

Their modules have `stream(raw_lines, options) -> Stream` and `read_back(raw_lines, options, segments) -> Found`,
where `segments` are those that the output was written for. A streamed segment may be blank, and its key may repeat.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from sightword.data.lines import decode_lines
from sightword.formats.store import Options, Segment, Translated

# Each translation in an output, with the segment that it stands for.
Found = Iterable[tuple[Segment, str]]


class Part(NamedTuple):
    """A line or a row, and how it is written with a translation for each of its segments."""

    segments: Sequence[Segment]
    render: Callable[[Sequence[Translated]], str]


class Stream(NamedTuple):
    """`without_pictures` says so if the file has no place that names pictures."""

    parts: Iterator[Part]
    head: str = ""
    without_pictures: str | None = None


class RowStore:
    """The store of a file whose rows have no names: it leaves out blank segments and makes the keys unique."""

    def __init__(
        self,
        segments: Sequence[Segment],
        write: Callable[[Sequence[Translated]], bytes],
        read_back: Callable[[bytes], Found],
        without_pictures: str | None = None,
    ) -> None:
        self._all, self._write, self._read_back = segments, write, read_back
        self.without_pictures = without_pictures
        self._filled = [segment for segment in segments if segment.text.strip()]
        seen: Counter[str] = Counter()
        self.segments = []
        for segment in self._filled:
            seen[segment.key] += 1
            self.segments.append(segment._replace(key=f"{segment.key}#{seen[segment.key]}"))

    def render(self, translations: Sequence[Translated]) -> bytes:
        given = iter(translations)
        return self._write([next(given) if segment.text.strip() else Translated("") for segment in self._all])

    def translations_in(self, output: bytes) -> dict[str, str]:
        """A row whose other cells were edited, and so its key, is still known by its text and picture."""
        found: dict[str, str] = {}
        unmatched = list(self._read_back(output))
        for likeness in (lambda s: (s.key, s.text), lambda s: (s.column, s.target, s.text, s.picture)):
            waiting: dict[object, deque[str]] = defaultdict(deque)
            for plain, numbered in zip(self._filled, self.segments, strict=True):
                if numbered.key not in found:
                    waiting[likeness(plain)].append(numbered.key)
            candidates, unmatched = unmatched, []
            for segment, text in candidates:
                if keys := waiting.get(likeness(segment)):
                    found[keys.popleft()] = text
                else:
                    unmatched.append((segment, text))
        return found


def hold_whole(
    data: bytes,
    options: Options,
    stream: Callable[[Iterator[str], Options], Stream],
    read_back: Callable[[Iterator[str], Options, Iterable[Segment]], Found],
) -> RowStore:
    opened = stream(decode_lines(data, options.name, options.encoding), options)
    parts = list(opened.parts)
    segments = [segment for part in parts for segment in part.segments]

    def write(translations: Sequence[Translated]) -> bytes:
        given = iter(translations)
        return encode(opened.head + "".join(part.render(list(islice(given, len(part.segments)))) for part in parts))

    def found_in(output: bytes) -> Found:
        return read_back(decode_lines(output, options.output_name or options.name), options, segments)

    return RowStore(segments, write, found_in, opened.without_pictures)


def encode(text: str) -> bytes:
    return text.encode(errors="backslashreplace")
