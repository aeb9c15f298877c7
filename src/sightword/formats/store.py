"""What every format offers. Its module has `read(data: bytes, options: Options) -> Store`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol


@dataclass(frozen=True)
class Options:
    """`name` is the file's, for messages."""

    name: str
    source: str
    target: str
    encoding: str = "utf-8"
    text_columns: Sequence[str] = ()
    image_column: str | None = None
    alt_only: bool = False


class Segment(NamedTuple):
    """A text to translate. `picture` is a name or an address, as the file has it.

    `key` is unique in its file, and where the format allows it stays the same when other segments are added or moved.
    `place` tells a person where the text is.
    """

    key: str
    text: str
    place: str
    picture: str | None = None
    html: bool = False


class Translated(NamedTuple):
    text: str
    review: Sequence[str] = ()


class Store(Protocol):
    @property
    def segments(self) -> Sequence[Segment]: ...

    def render(self, translations: Sequence[Translated]) -> bytes:
        """The file with a translation for each segment, and all else unchanged. It may be called again."""

    def translations_in(self, output: bytes) -> dict[str, str]:
        """By key, the translations in a file that `render` wrote and a person may have edited since."""
