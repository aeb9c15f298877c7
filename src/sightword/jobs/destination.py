"""Where a job writes: a stream as it goes, or a file that takes its name only when complete."""

import gzip
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import BinaryIO, cast

from filelock import FileLock, Timeout

import sightword
from sightword.data.lines import STANDARD_STREAM, name_of, suffix_of
from sightword.data.tables import SPREADSHEET_SUFFIXES
from sightword.errors import UserError
from sightword.runtime.storage import MODEL_HEADER

STANDARD_OUTPUTS = (STANDARD_STREAM, Path("/dev/stdout"))
WORK_FOLDER = ".sightword"
WEIGHTS = (".safetensors", ".bin", ".pt", ".pth", ".ckpt")
BESIDE_WEIGHTS = (MODEL_HEADER, "*config.json", "tokenizer*", "*tokens*.json", "vocab.*", "*.model", "*.spm")


def refuse_overwriting(output: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse an output that is one of `inputs`, lies in a folder among them, or is part of any model.

    It sees through links and the shell's redirections. Models need not be listed, because one may name another as
    its base, or lie in a cache.
    """
    written = _identity(output, descriptor=1)
    if not written:
        return
    for path in filter(None, inputs):
        if _identity(path, descriptor=0) == written or (path.is_dir() and _is_in(output, path)):
            raise UserError(f"The output would overwrite {name_of(path)}, which is an input. Give it another name.")
    if output != STANDARD_STREAM and _is_part_of_a_model(output):
        raise UserError(f"The output would overwrite {output}, which is part of a model. Give it another name.")


def is_stream(output: Path) -> bool:
    return output in STANDARD_OUTPUTS or (output.exists() and not output.is_file())


@dataclass(frozen=True)
class Workplace:
    """The files that belong to `output` in the hidden folder beside it."""

    output: Path

    def file(self, kind: str) -> Path:
        return self.output.with_name(WORK_FOLDER) / f"{self.output.name}.{kind}"

    @contextmanager
    def writing(self) -> Iterator[BinaryIO]:
        opener = gzip.open if self.output.suffix.lower() == ".gz" else open
        with opener(self.file("partial"), "wb") as stream:
            yield cast(BinaryIO, stream)

    def publish(self) -> None:
        partial = self.file("partial")
        with partial.open("ab") as stream:
            os.fsync(stream.fileno())
        if self.output.exists():
            shutil.copymode(self.output, partial)
        partial.replace(self.output)

    def keep_copy(self) -> Path:
        copies = (self.file(f"before-{number}{self.output.suffix}") for number in count(1))
        return Path(shutil.copy2(self.output, next(copy for copy in copies if not copy.exists())))


@contextmanager
def workplace_of(output: Path) -> Iterator[Workplace]:
    """It is held by one job at a time."""
    place = Workplace(output.resolve())
    if not place.output.parent.is_dir():
        raise UserError(f"Cannot write {output}: there is no folder {place.output.parent}.")
    lock = place.file("lock")
    lock.parent.mkdir(exist_ok=True)
    try:
        held = FileLock(lock).acquire(blocking=False)
    except Timeout:
        raise UserError(f"Another job is writing {output}. Wait for it, or choose another output.") from None
    try:
        with held:
            try:
                yield place
            finally:
                place.file("partial").unlink(missing_ok=True)
    finally:
        with suppress(OSError):
            lock.unlink(missing_ok=True)
            lock.parent.rmdir()


@contextmanager
def open_destination(output: Path) -> Iterator[BinaryIO]:
    """For text of which no record is kept."""
    if suffix_of(output) in SPREADSHEET_SUFFIXES:
        raise UserError(f"Cannot write {output} as a workbook. Give it the extension .csv.")
    if output in STANDARD_OUTPUTS:
        yield sys.stdout.buffer
    elif is_stream(output):
        with output.open("wb") as stream:
            yield stream
    else:
        with workplace_of(output) as place:
            with place.writing() as stream:
                yield stream
            if place.file("record").exists() and place.output.exists():
                place.keep_copy()  # It is a job's output, and may hold corrections.
            place.publish()


def _identity(path: Path, descriptor: int) -> tuple[int, int] | None:
    """Tells regular files apart. `-` stands for the given standard descriptor."""
    target = descriptor if path == STANDARD_STREAM else path
    if not os.path.isfile(target):  # noqa: PTH113 (it may be a descriptor)
        return None
    status = os.stat(target)  # noqa: PTH116
    return status.st_dev, status.st_ino


def _is_in(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def _is_part_of_a_model(path: Path) -> bool:
    for each in (path.absolute(), path.resolve()):
        is_from_the_hub = any(folder.name.startswith("models--") for folder in each.parents)
        if each.suffix in WEIGHTS or is_from_the_hub or _is_in(each, Path(sightword.__file__).parent):
            return True
        if any(map(each.match, BESIDE_WEIGHTS)) and any(file.suffix in WEIGHTS for file in each.parent.iterdir()):
            return True
    return False
