"""Text files, read a line at a time."""

import codecs
import gzip
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from sightword.errors import UserError

STANDARD_STREAM = Path("-")
BYTE_ORDER_MARK = "\ufeff"
MAX_LINE_CHARACTERS = 10_000_000


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Lines without their ends. Only LF, CRLF and CR end a line; `-` is standard input; `.gz` is unpacked."""
    return map(bare_line, read_raw_lines(path, encoding))


def bare_line(raw_line: str) -> str:
    return raw_line.removeprefix(BYTE_ORDER_MARK).rstrip("\r\n")


def read_raw_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Lines with their own ends, and the first with its byte-order mark."""
    name = name_of(path)
    try:
        with _open(Path(path), codecs.lookup(encoding).name.removesuffix("-sig")) as stream:
            for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_CHARACTERS + 1), ""), 1):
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
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"Cannot read {name}: {getattr(error, 'strerror', None) or error}.") from error


def name_of(path: Path) -> str:
    return "standard input" if Path(path) == STANDARD_STREAM else str(path)


def suffix_of(path: Path) -> str:
    """The extension that tells a file's kind: `.csv` for `Shop.CSV.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def _open(path: Path, encoding: str) -> IO[str]:
    if path == STANDARD_STREAM:
        return open(sys.stdin.fileno(), encoding=encoding, newline="", closefd=False)
    if path.suffix.lower() == ".gz":
        return gzip.open(path, "rt", encoding=encoding, newline="")
    return path.open(encoding=encoding, newline="")
