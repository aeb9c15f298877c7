"""The saved work of an unfinished job, from which the same command carries on."""

import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from sightword.jobs.records import Outcome, Record

FORMAT = 1


class Journal:
    """A line for each finished record, under a key made of all that its translation depends on.

    A new run reads the lines back in step with its input and drops them from the first key that differs,
    so a correction to row 9,000 keeps the rows above it, and a change of settings keeps none.
    """

    def __init__(self, stream: BinaryIO, settings: str) -> None:
        self.stream = stream
        self.settings = hashlib.sha256(f"{FORMAT} {settings}".encode(errors="backslashreplace")).hexdigest()
        self.in_step = True
        self.recalled = 0
        stream.seek(0)

    def recall(self, records: Iterable[Record], skip_broken: bool) -> list[Outcome]:
        """The saved outcomes of the leading records."""
        outcomes = []
        for record in records if self.in_step else ():
            line = self.stream.readline()
            outcome = self._parse(line, record)
            if outcome is None or (outcome.picture_error and not skip_broken):
                self.in_step = False
                self.stream.seek(-len(line), os.SEEK_CUR)
                self.stream.truncate()
                break
            outcomes.append(outcome)
        self.recalled += len(outcomes)
        return outcomes

    def save(self, records: Sequence[Record], outcomes: Sequence[Outcome]) -> None:
        for record, outcome in zip(records, outcomes, strict=False):
            self.stream.write(json.dumps([self._key(record), vars(outcome)]).encode() + b"\n")
        self.stream.flush()

    def _parse(self, line: bytes, record: Record) -> Outcome | None:
        with suppress(ValueError):  # A kill can leave half a line.
            key, fields = json.loads(line)
            if line.endswith(b"\n") and key == self._key(record):
                return Outcome(**fields)
        return None

    def _key(self, record: Record) -> str:
        picture = file_stamp(record.picture) if isinstance(record.picture, Path) else record.picture
        content = ascii((self.settings, record.texts, picture, record.picture_error))
        return hashlib.sha256(content.encode()).hexdigest()[:24]


def file_stamp(path: Path) -> str:
    """Changes when the file does, or any file directly inside a folder."""
    try:
        files = sorted(path.iterdir()) if path.is_dir() else [path]
        return str([(str(file.absolute()), (stat := file.stat()).st_size, stat.st_mtime_ns) for file in files])
    except OSError:
        return str(path)
