"""From folders of pictures to an .npy array and a list of names, the form that other toolkits read."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sightword.errors import UserError
from sightword.runtime.storage import replacing
from sightword.vision.features import Features

SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif", ".tif", ".tiff", ".bmp", ".avif"}
ROWS_AT_ONCE = 256


def find_pictures(paths: Sequence[Path]) -> list[tuple[str, Path]]:
    """Each picture's name, relative to the folder it was found in, and its path. Hidden files are left out."""
    pictures = []
    for path in paths:
        if not path.is_dir():
            pictures.append((path.name, path))
            continue
        inside = (Path(folder, name) for folder, _, names in os.walk(path, followlinks=True) for name in names)
        named = [(one.relative_to(path).as_posix(), one) for one in inside if one.suffix.lower() in SUFFIXES]
        shown = sorted(one for one in named if not any(part.startswith(".") for part in one[0].split("/")))
        if not shown:
            raise UserError(f"There are no pictures in {path}.")
        pictures += shown
    return pictures


def name_list(array: Path) -> Path:
    return array.with_suffix(".names.txt")


def check_export(array: Path, pictures: Sequence[tuple[str, Path]]) -> None:
    """Refuse now what would otherwise fail after the encoding."""
    if array.suffix != ".npy" or not array.parent.is_dir():
        raise UserError(f"Cannot export to {array}: give a name that ends in .npy, in a folder that exists.")
    name, count = Counter(name for name, _ in pictures).most_common(1)[0]
    if count > 1:
        raise UserError(f"{count} pictures are called {name}. Give the folder that holds them all.")


def export_features(array: Path, features: Features, names: Sequence[str]) -> None:
    """float32 [pictures, vectors, width], written a few rows at a time"""
    header = {"descr": "<f4", "fortran_order": False, "shape": (len(features), features.vectors, features.width)}
    with replacing(name_list(array)) as listing, replacing(array) as scratch, scratch.open("wb") as file:
        listing.write_text("".join(f"{name}\n" for name in names), encoding="utf-8")
        np.lib.format.write_array_header_1_0(file, header)
        for first in range(0, len(features), ROWS_AT_ONCE):
            file.write(features[first : first + ROWS_AT_ONCE].numpy().tobytes())
