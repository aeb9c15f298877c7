"""Cache entries that only save time. A damaged one counts as missing, and failing to write one is no error."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from xxhash import xxh3_64

from sightword.runtime.progress import log
from sightword.runtime.storage import cache_root, replacing

CHECKSUM_BYTES = xxh3_64().digest_size


def entry_path(kind: str, key: object, suffix: str = ".bin") -> Path:
    """The `repr` of `key` has to tell the entry from all others."""
    return cache_root() / kind / (xxh3_64(ascii(key).encode()).hexdigest() + suffix)


def read_entry(path: Path) -> bytes | None:
    with suppress(OSError):
        stored = path.read_bytes()
        checksum, content = stored[:CHECKSUM_BYTES], stored[CHECKSUM_BYTES:]
        if checksum == xxh3_64(content).digest():
            return content
    return None


def write_entry(path: Path, content: bytes) -> None:
    with if_writable(path), replacing(path) as scratch:
        scratch.write_bytes(xxh3_64(content).digest() + content)


@contextmanager
def if_writable(path: Path) -> Iterator[None]:
    """Around the writing of an entry. A full or read-only cache gets one warning."""
    with suppress(OSError):  # The write then fails too.
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except OSError as error:
        _warn_once(cache_root(), error.strerror)


@cache
def _warn_once(root: Path, reason: str) -> None:
    log.warning("Cannot write to the cache %s (%s), so each start is slower. SIGHTWORD_CACHE moves it.", root, reason)
