"""Checking a batch whole, before any of it is translated."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PIL import Image

from sightword.data.pictures import Picture
from sightword.errors import UserError
from sightword.results import ItemError
from sightword.vision.recent import CheckedPicture

Pictures = Sequence[Picture | None] | None


def check_items(
    check: Callable[[str, Picture | None], CheckedPicture | None], texts: Sequence[str], images: Pictures = None
) -> list[CheckedPicture | None]:
    if isinstance(texts, str) or isinstance(images, str | bytes | Path | Image.Image):
        raise UserError("A batch is a list of texts and a list of pictures. For one text, call translate.")
    if images is not None and len(images) != len(texts):
        raise UserError(f"There are {len(texts):,} texts and {len(images):,} pictures. Use None for no picture.")
    pictures, images = [], [None] * len(texts) if images is None else images
    for index, (text, image) in enumerate(zip(texts, images, strict=True)):
        try:
            pictures.append(check(text, image))
        except UserError as error:
            raise ItemError(index, str(error)) from error
    return pictures
