"""Parallel text with pictures: Multi30k, AmbigCaps and folders of users' own tables."""

import os
from collections.abc import Sized
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from sightword.data.lines import read_lines, suffix_of
from sightword.data.pictures import PictureError, locate_picture, missing_pictures_error
from sightword.data.table_output import SEPARATOR_OF_SUFFIX
from sightword.data.tables import read_table
from sightword.errors import UserError

MULTI30K_TASK = "data/task1"
MULTI30K_TEST = "test_2016_flickr"
# Two lines of Multi30k's German training text hold this in place of a translation.
MULTI30K_NO_TRANSLATION = "@@"


@dataclass(frozen=True)
class Example:
    """`image` is None when no picture is on disk; `image_name` is the name that the corpus gives.

    `language` is the reference's, in a corpus that has several. An `informal` reference says du or tu.
    """

    text: str
    reference: str
    image: Path | None = None
    image_name: str | None = None
    language: str | None = None
    informal: bool = False


def read_split(
    folder: Path,
    split: str,
    source: str,
    target: str,
    image_dir: Path | None = None,
    need_pictures: bool = True,
    encoding: str = "utf-8",
) -> list[Example]:
    """One example for each line or row, in order. A line that has no translation has an empty reference.

    A table that names a missing picture is an error, unless `need_pictures` is false.
    """
    folder = Path(folder)
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder.")
    pictures = image_dir or picture_folder(folder, split)
    if _is_multi30k(folder):
        task, split = folder / MULTI30K_TASK, MULTI30K_TEST if split == "test" else split
        return _read_aligned(task / "raw", split, (source, target), task / "image_splits" / f"{split}.txt", pictures)
    if _is_ambigcaps(folder, split):
        return _read_aligned(folder / "raw", split, (source, target), folder / split / "index.txt", pictures)
    return read_examples(_find_table(folder, split), pictures, need_pictures, encoding)


def picture_folder(folder: Path, split: str) -> Path:
    """What the corpus's names of pictures are relative to."""
    if _is_multi30k(folder):
        return folder / "images"
    return folder / split if _is_ambigcaps(folder, split) else folder


def _is_multi30k(folder: Path) -> bool:
    return (folder / MULTI30K_TASK).is_dir()


def _is_ambigcaps(folder: Path, split: str) -> bool:
    return (folder / "raw").is_dir() and not _tables_named(folder, split)


def check_aligned(files: dict[Path, Sized]) -> None:
    """Refuse files that should match line for line and do not."""
    if len({len(lines) for lines in files.values()}) > 1:
        counts = ", ".join(f"{path} has {len(lines)}" for path, lines in files.items())
        raise UserError(f"These files must have the same number of lines: {counts}.")


def _read_aligned(raw: Path, split: str, pair: tuple[str, str], name_list: Path, pictures: Path) -> list[Example]:
    source_file, target_file = (_find_text(raw, f"{split}.{language}") for language in pair)
    texts, references = _read_sentences(source_file), _read_sentences(target_file)
    names = [name.strip() for name in read_lines(name_list)]
    check_aligned({source_file: texts, target_file: references, name_list: names})
    paths = (locate_picture(name, pictures) for name in names)
    return [
        Example(text, reference, path if path and path.is_file() else None, name or None)
        for text, reference, path, name in zip(texts, references, paths, names, strict=True)
    ]


def _find_text(raw: Path, name: str) -> Path:
    for path in (raw / name, raw / f"{name}.gz"):
        if path.is_file():
            return path
    present = ", ".join(sorted(path.name.removesuffix(".gz") for path in raw.glob("*")))
    raise UserError(f"{raw} has no {name}. It has: {present or 'nothing'}.")


def _read_sentences(path: Path) -> list[str]:
    sentences = map(_plain, read_lines(path))
    return ["" if sentence == MULTI30K_NO_TRANSLATION else sentence for sentence in sentences]


def _plain(sentence: str) -> str:
    """One spelling of spaces and accents, or a vocabulary would learn several."""
    return " ".join(normalize("NFC", sentence).split())


def _tables_named(folder: Path, split: str) -> list[Path]:
    named = (path for path in folder.iterdir() if path.name.lower().startswith(f"{split.lower()}."))
    return sorted(path for path in named if suffix_of(path) in SEPARATOR_OF_SUFFIX)


def _find_table(folder: Path, split: str) -> Path:
    tables = _tables_named(folder, split)
    if len(tables) > 1:
        raise UserError(f"{folder} has both {tables[0].name} and {tables[1].name}. Keep one of them.")
    if not tables:
        raise UserError(
            f"{folder} has no {split}.csv, {split}.tsv or {split}.jsonl (columns text, image and reference), "
            "and it is not a Multi30k checkout or an AmbigCaps folder."
        )
    return tables[0]


def read_examples(path: Path, pictures: Path, need_pictures: bool, encoding: str) -> list[Example]:
    """A table with the columns text, reference and perhaps image, whose names are of files in `pictures`."""
    examples, missing = [], []
    for row in read_table(path, ["text", "reference"], encoding):
        try:
            image = locate_picture(row["image"], pictures)
            if image and not os.path.isfile(image):  # noqa: PTH113 (Path.is_file raises on overlong names)
                raise PictureError(image, "does not exist")
        except PictureError as error:
            image = None
            missing.append(f"{row.place}: {error}")
        examples.append(Example(_plain(row["text"]), _plain(row["reference"]), image, row["image"].strip() or None))
    if missing and need_pictures:
        raise missing_pictures_error(missing, len(missing), "Correct these cells, or leave them blank.")
    return examples
