"""Checking a translator's settings, and a batch whole before any of it is translated."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

from PIL import Image

from sightword.data.pictures import Picture
from sightword.engines.native import NativeEngine
from sightword.errors import UserError
from sightword.pipeline.advising import Advising
from sightword.results import ItemError
from sightword.runtime.progress import log
from sightword.text.limits import check_text
from sightword.vision.recent import CheckedPicture, check_picture

Pictures = Sequence[Picture | None] | None


def check_choices(**settings: tuple[str, Any]) -> None:
    """Each setting comes with the `Literal` of its values."""
    for name, (value, allowed) in settings.items():
        if value not in get_args(allowed):
            raise UserError(f"There is no {name} {value!r}. Choose one of: {', '.join(get_args(allowed))}.")


class ItemChecker:
    def __init__(self, advising: Advising, engine: NativeEngine | None) -> None:
        self._consults, self._engine = advising.route != "never", engine
        self._warning = advising.why_pictures_are_unused

    def check(self, text: str, image: Picture | None) -> CheckedPicture | None:
        check_text(text)
        picture = None if image is None else check_picture(image)
        if picture and self._consults:
            if self._engine and self._engine.lacks_encoder:
                raise UserError(
                    f"{self._engine.model.name} was trained on a file of features, so it cannot encode a picture. "
                    "Translate without one, or give Translator features_of=."
                )
            if self._warning:
                log.warning(self._warning)
                self._warning = None
        return picture

    def check_all(self, texts: Sequence[str], images: Pictures) -> list[CheckedPicture | None]:
        if isinstance(texts, str) or isinstance(images, str | bytes | Path | Image.Image):
            raise UserError("A batch is a list of texts and a list of pictures. For one text, call translate.")
        if images is not None and len(images) != len(texts):
            raise UserError(f"There are {len(texts):,} texts and {len(images):,} pictures. Use None for no picture.")
        pictures, images = [], [None] * len(texts) if images is None else images
        for index, (text, image) in enumerate(zip(texts, images, strict=True)):
            try:
                pictures.append(self.check(text, image))
            except UserError as error:
                raise ItemError(index, str(error)) from error
        return pictures
