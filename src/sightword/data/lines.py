"""Text files, read a line at a time."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from sightword.errors import UserError

STANDARD_STREAM = Path("-")
BYTE_ORDER_MARK = "\ufeff"
MAX_LINE_CHARACTERS = 10_000_000
MAX_WHOLE_FILE_BYTES = 50_000_000


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Lines without their ends. Only LF, CRLF and CR end a line; `-` is standard input; `.gz` is unpacked."""
    return map(bare_line, read_raw_lines(path, encoding))


def bare_line(raw_line: str) -> str:
    return raw_line.removeprefix(BYTE_ORDER_MARK).rstrip("\r\n")


def read_raw_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Lines with their own ends, and the first with its byte-order mark."""
    with _opened(Path(path)) as stream:
        yield from decode_lines(stream, name_of(path), encoding)


def decode_lines(content: IO[bytes] | bytes, name: str, encoding: str = "utf-8") -> Iterator[str]:
    """As `read_raw_lines`, for a file that is open or in memory."""
    stream = io.BytesIO(content) if isinstance(content, bytes) else content
    try:
        with io.TextIOWrapper(stream, codecs.lookup(encoding).name.removesuffix("-sig"), newline="") as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), ""), 1):
                if len(line) > MAX_LINE_CHARACTERS:
                    raise UserError(f"{name}, line {number} has over {MAX_LINE_CHARACTERS:,} characters.")
                if "\0" in line:
                    raise UnicodeError(f"line {number} has a zero byte")
                yield line
    except UnicodeError as error:
        raise UserError(
            f"{name} is not {encoding} text ({error}). Save it as UTF-8, or name its encoding with "
            "--encoding (on Windows usually cp1252 or utf-16)."
        ) from error
    except LookupError as error:
        raise UserError(f"--encoding {encoding} is not a known text encoding.") from error


def read_whole(path: Path) -> bytes:
    with _opened(path) as stream:
        content = stream.read(MAX_WHOLE_FILE_BYTES + 1)
    check_whole_size(len(content), name_of(path))
    return content


def check_whole_size(size: int, name: str) -> None:
    if size > MAX_WHOLE_FILE_BYTES:
        raise UserError(f"{name} has over {MAX_WHOLE_FILE_BYTES:,} bytes, the limit for its kind of file. Split it.")


def name_of(path: Path) -> str:
    return "standard input" if Path(path) == STANDARD_STREAM else str(path)


def suffix_of(path: Path) -> str:
    """The extension that tells a file's kind: `.csv` for `Shop.CSV.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def is_tmx(path: Path) -> bool:
    return suffix_of(path) in (".tmx", ".xml")


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with open(sys.stdin.fileno(), "rb", closefd=False) if path == STANDARD_STREAM else opener(path, "rb") as stream:
            yield cast(IO[bytes], stream)
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"Cannot read {name_of(path)}: {getattr(error, 'strerror', None) or error}.") from error
