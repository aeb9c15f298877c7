"""Where Sightword keeps what it computes, and how files reach their final name."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sightword.errors import UserError

MODEL_HEADER = "sightword.json"  # marks a folder as a model's


def cache_root() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sightword"
    return Path(os.environ.get("SIGHTWORD_CACHE") or default)


def cache_folder(name: str) -> Path:
    """A folder for things that can be computed again. `SIGHTWORD_CACHE` moves them all."""
    folder = cache_root() / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only once the block has finished writing it."""
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        if error.errno and error.filename in (None, str(scratch)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        with suppress(OSError):  # On a read-only disk even a missing file cannot be removed.
            scratch.unlink()


def check_format(found: object, supported: int, path: Path, oldest: int | None = None) -> None:
    """Refuse a stored file whose format version this release does not know."""
    if str(found) not in map(str, range(oldest or supported, supported + 1)):
        raise UserError(
            f"{path} has format version {found}, and this Sightword reads version {supported}. "
            "Upgrade Sightword to open it."
        )


def file_stamp(path: Path) -> str:
    """Changes when the file does, but not when its folder is moved."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return str(path)
    return f"{path.name} {status.st_size} {status.st_mtime_ns}"
