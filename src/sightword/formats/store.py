"""What every format offers. Its module has `read(data: bytes, options: Options) -> Store`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol


@dataclass(frozen=True)
class Options:
    """`name` is the file's, for messages. The fields from `more_targets` on matter to tables and lines alone."""

    name: str
    source: str
    target: str
    encoding: str = "utf-8"
    text_columns: Sequence[str] = ()
    image_column: str | None = None
    alt_only: bool = False
    more_targets: Sequence[str] = ()
    output_name: str = ""
    marks_picture_errors: bool = False
    writes_file: bool = True  # Otherwise only its segments are wanted.

    @property
    def targets(self) -> list[str]:
        return [self.target, *self.more_targets]


class Segment(NamedTuple):
    """A text to translate. `picture` is a name or an address, as the file has it.

    `key` is unique in its file, and where the format allows it stays the same when other segments are added or moved.
    `place` tells a person where the text is, with `column` in a table. `target` is set in a file that takes several
    languages.
    """

    key: str
    text: str
    place: str
    picture: str | None = None
    html: bool = False
    column: str | None = None
    target: str | None = None


class Translated(NamedTuple):
    """`picture_error` says why the picture was done without. `by_person` marks a correction, which needs no review.

    `approval` is what `approvals_in` found for it in an earlier output. It holds only with `by_person`.
    """

    text: str
    review: Sequence[str] = ()
    picture_error: str | None = None
    by_person: bool = False
    approval: str = ""


class Store(Protocol):
    @property
    def segments(self) -> Sequence[Segment]: ...

    def render(self, translations: Sequence[Translated]) -> bytes:
        """The file with a translation for each segment, and all else unchanged. It may be called again."""

    def translations_in(self, output: bytes) -> dict[str, str]:
        """By key, the translations in a file that `render` wrote and a person may have edited since."""


def approvals_in(store: Store, output: bytes) -> dict[str, str]:
    """By key, the state of each translation that is not marked for review, in the format's own words.

    A store whose files have such marks has a method of this name.
    """
    return store.approvals_in(output) if hasattr(store, "approvals_in") else {}
