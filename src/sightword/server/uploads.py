"""Uploaded files, and which of the uploaded pictures a file's name or address means."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from unicodedata import normalize

from sightword.jobs.pictures import path_of

MOST_FOLDERS_COMPARED = 6


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes = field(repr=False)


class PictureNames:
    """Matches by file name, in any case. Folders only tell pictures of one name apart."""

    def __init__(self, names: Sequence[str]) -> None:
        self._by_ending: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for position, name in enumerate(names):
            for ending in _endings(name):
                self._by_ending[ending].append(position)

    def find(self, reference: str) -> int | None:
        """The position of the one picture that fits best."""
        if reference.startswith("data:"):
            return None
        for ending in (*_endings(reference), *_endings(path_of(reference))):
            if len(found := self._by_ending.get(ending, [])) == 1:
                return found[0]
        return None


def file_name(reference: str) -> str:
    return re.split(r"[/\\]", path_of(reference))[-1]


def _endings(path: str) -> list[tuple[str, ...]]:
    """The longest first. macOS writes an accent as a character of its own."""
    steps = re.split(r"[/\\]", normalize("NFC", path).casefold().strip(' "'))[-1 - MOST_FOLDERS_COMPARED :]
    return [tuple(steps[start:]) for start in range(len(steps))]
