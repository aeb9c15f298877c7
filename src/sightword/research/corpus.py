"""Streaming a corpus: text files, folders, tar archives and British National Corpus XML."""

import gzip
import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath

import regex
from lxml import etree

from sightword.data.lines import read_lines, suffix_of
from sightword.errors import UserError
from sightword.terms.semd import word_form

Document = Iterator[str]  # its paragraphs; to be read before the next document is asked for

ARCHIVES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
# What counts as a document inside a folder or an archive. A file that is named outright always does.
DOCUMENT_SUFFIXES = (".txt", ".xml", "")
PARAGRAPH_CHARACTERS = 100_000

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:-[\p{L}\p{M}]+)*")


def words_of(text: str) -> list[str]:
    """Word forms in lower case. Hyphenated words stay whole; numbers and punctuation are left out."""
    return _WORD.findall(word_form(text))


def corpus_files(paths: Sequence[Path]) -> list[Path]:
    """The files named, and the documents in the folders named."""
    files = []
    for path in paths:
        inside = (file for file in sorted(path.rglob("*")) if _is_document(file.relative_to(path)))
        found = [file for file in (inside if path.is_dir() else [path]) if file.is_file()]
        if not found:
            raise UserError(f"{path} is not a file, nor a folder with .txt or .xml files in it.")
        files += found
    return files


def read_documents(files: Sequence[Path], encoding: str = "utf-8") -> Iterator[Document]:
    for path in files:
        if path.name.lower().endswith(ARCHIVES):
            yield from _archived_documents(path, encoding)
        else:
            yield _paragraphs(path, encoding)


def _is_document(name: PurePath) -> bool:
    hidden = any(part.startswith(".") and part != ".." for part in name.parts)
    return not hidden and suffix_of(Path(name)) in DOCUMENT_SUFFIXES


def _archived_documents(path: Path, encoding: str) -> Iterator[Document]:
    """Each member in turn is copied to a scratch file of our own naming, and read like any other."""
    try:
        with tarfile.open(path, "r|*") as archive, tempfile.TemporaryDirectory() as folder:
            for member in archive:
                name = PurePath(member.name)
                if member.isfile() and _is_document(name) and (content := archive.extractfile(member)):
                    scratch = Path(folder, "member" + "".join(name.suffixes[-2:]))
                    with scratch.open("wb") as copy:
                        shutil.copyfileobj(content, copy)
                    yield _under_its_own_name(scratch, f"{member.name} in {path}", encoding)
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise UserError(f"{path} is not a complete tar archive ({error}).") from None


def _under_its_own_name(scratch: Path, name: str, encoding: str) -> Document:
    try:
        yield from _paragraphs(scratch, encoding)
    except UserError as error:
        raise UserError(str(error).replace(str(scratch), name)) from None


def _paragraphs(path: Path, encoding: str) -> Document:
    return _bnc_sentences(path) if suffix_of(path) == ".xml" else _text_paragraphs(path, encoding)


def _text_paragraphs(path: Path, encoding: str) -> Document:
    """Lines are joined up to the next blank one, because many corpora are wrapped in mid-sentence."""
    lines: list[str] = []
    size = 0
    for line in map(str.strip, read_lines(path, encoding)):
        if line:
            lines.append(line)
            size += len(line)
        if lines and (not line or size > PARAGRAPH_CHARACTERS):
            yield "\n".join(lines)
            lines, size = [], 0
    if lines:
        yield "\n".join(lines)


def _bnc_sentences(path: Path) -> Document:
    """The `<s>` elements under `<wtext>` or `<stext>`. Other XML, and the header, give nothing."""
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            for _, sentence in etree.iterparse(stream, tag="{*}s", resolve_entities=False):
                if next(sentence.iterancestors("{*}wtext", "{*}stext"), None) is not None:
                    yield " ".join(" ".join(sentence.itertext()).split())
                sentence.clear()
    except (etree.XMLSyntaxError, EOFError, zlib.error) as error:
        raise UserError(f"{path} is not well-formed XML ({error}).") from None
