"""Where a job writes: a stream as it goes, or a file that takes its name only when complete."""

import gzip
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

from filelock import FileLock, Timeout

from sightword.data.lines import STANDARD_STREAM, name_of
from sightword.data.tables import refuse_workbook
from sightword.errors import UserError
from sightword.jobs.journal import Journal
from sightword.runtime.progress import log

STANDARD_OUTPUTS = (STANDARD_STREAM, Path("/dev/stdout"))


def refuse_overwriting(output: Path, inputs: Iterable[Path | None]) -> None:
    """Sees through links and the shell's redirections."""
    written = _identity(output, descriptor=1)
    for path in inputs if written else ():
        if path and _identity(path, descriptor=0) == written:
            raise UserError(f"The output would overwrite {name_of(path)}, which is an input. Give it another name.")


@contextmanager
def open_destination(output: Path, settings: str) -> Iterator[tuple[BinaryIO, Journal | None]]:
    """Only a file has a journal: what went to a stream cannot be taken up again."""
    refuse_workbook(output)
    if output in STANDARD_OUTPUTS:
        yield sys.stdout.buffer, None
    elif output.exists() and not output.is_file():
        with output.open("wb") as stream:
            yield stream, None
    else:
        with _unfinished_folder(output.resolve()) as folder:
            partial, saved = folder / "partial", folder / "journal"
            opener = gzip.open if output.suffix.lower() == ".gz" else open
            with opener(partial, "wb") as written, saved.open("a+b") as journal:
                yield cast(BinaryIO, written), Journal(journal, settings)
            _publish(partial, output.resolve())
            saved.unlink()


@contextmanager
def _unfinished_folder(output: Path) -> Iterator[Path]:
    """A folder beside the output, held by one job at a time and kept only while it has work to resume."""
    if not output.parent.is_dir():
        raise UserError(f"Cannot write {output}: there is no folder {output.parent}.")
    folder = output.with_name(f".{output.name}.unfinished")
    folder.mkdir(exist_ok=True)
    lock, journal = FileLock(folder / "lock"), folder / "journal"
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise UserError(f"Another job is writing {output}. Wait for it, or choose another output.") from None
    try:
        yield folder
    finally:
        lock.release()
        if journal.exists() and journal.stat().st_size:
            log.info("Finished work is kept in %s, and the next run carries on from it.", folder)
        else:
            with suppress(OSError):
                for name in ("partial", "journal", "lock"):
                    (folder / name).unlink(missing_ok=True)
                folder.rmdir()


def _publish(partial: Path, output: Path) -> None:
    with partial.open("ab") as stream:
        os.fsync(stream.fileno())
    if output.exists():
        shutil.copymode(output, partial)
    partial.replace(output)


def _identity(path: Path, descriptor: int) -> tuple[int, int] | None:
    """Tells regular files apart. `-` stands for the given standard descriptor."""
    target = descriptor if path == STANDARD_STREAM else path
    if not os.path.isfile(target):  # noqa: PTH113 (it may be a descriptor)
        return None
    status = os.stat(target)  # noqa: PTH116
    return status.st_dev, status.st_ino
