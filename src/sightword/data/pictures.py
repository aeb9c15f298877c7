"""Finding pictures by name, and opening them as a person would see them."""

import base64
import hashlib
import io
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from unicodedata import normalize

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from sightword.data.lines import read_lines
from sightword.errors import UserError

Picture = str | os.PathLike[str] | bytes | Image.Image

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "TIFF", "BMP", "AVIF")
MAX_PICTURE_BYTES = 50_000_000
MAX_PICTURE_PIXELS = 64_000_000
MISSING_PICTURES_SHOWN = 20
WEB_ADDRESS = re.compile(r"(?:[a-z][a-z0-9+.-]+:)?//|www\.[^/]+/|data:", re.IGNORECASE)
# Multi30k's MSCOCO list follows each file name with the number of its caption.
CAPTION_NUMBER = re.compile(r"(?<=\.jpg)#\d+$")


class PictureError(UserError):
    """A picture that cannot be used. The message names it if it has a path."""

    def __init__(self, picture: Picture, problem: str) -> None:
        name = f" {os.fspath(picture)[:300]}" if isinstance(picture, str | os.PathLike) else ""
        super().__init__(f"The picture{name} {problem}.")


def open_picture(picture: Picture, size: int | None = None) -> Image.Image:
    """The upright RGB picture, on white where it is transparent.

    With `size`, a large JPEG is decoded at a fraction of its resolution, no side shorter than `size`.
    """
    try:
        if isinstance(picture, Image.Image):
            _check_pixels(picture, picture)
            return _as_rgb(ImageOps.exif_transpose(picture))
        image = Image.open(io.BytesIO(_read_bytes(picture)), formats=FORMATS)
        _check_pixels(image, picture)
        if size:
            image.draft("RGB", (size, size))
        ImageOps.exif_transpose(image, in_place=True)
        return _as_rgb(image)
    except PictureError:
        raise
    except UnidentifiedImageError as error:
        raise PictureError(picture, "is not a JPEG, PNG, WebP, GIF, TIFF, BMP or AVIF file") from error
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise PictureError(picture, f"has more than {MAX_PICTURE_PIXELS:,} pixels") from error
    except Exception as error:  # Pillow's decoders raise errors of many types on damaged files.
        raise PictureError(picture, f"is damaged ({error})") from error


def picture_digest(picture: Picture) -> str:
    """The same for the same content, whatever the file is called."""
    if isinstance(picture, Image.Image):
        image = open_picture(picture)
        return hashlib.sha256(str(image.size).encode() + image.tobytes()).hexdigest()
    return hashlib.sha256(_read_bytes(picture)).hexdigest()


def decode_picture(text: str) -> bytes:
    """The bytes of a picture sent as base64, bare or as a `data:` address."""
    encoded = "".join((text.partition(",")[2] if text.startswith("data:") else text).split())
    try:
        return base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError as error:
        raise PictureError(b"", "is not valid base64") from error


def locate_picture(name: str, folder: Path) -> Path | None:
    """The path that a cell or a line of a list means, whether or not it exists. A blank means no picture."""
    name = CAPTION_NUMBER.sub("", name.strip().strip('"'))
    if WEB_ADDRESS.match(name):
        raise PictureError(name, "is a web address. Download the pictures and give their file names")
    if not name:
        return None
    # macOS writes an accent as a character of its own, so a table and a disk may spell one name differently.
    spellings = dict.fromkeys([name, normalize("NFC", name), normalize("NFD", name)])
    paths = [folder / spelling.replace("\\", "/") for spelling in spellings]
    return next(filter(os.path.isfile, paths), paths[0])


def read_picture_list(path: Path, image_dir: Path | None, encoding: str = "utf-8") -> Iterator[Path | None]:
    """One picture for each line. Relative names are in `image_dir`, else beside the list."""
    for number, name in enumerate(read_lines(path, encoding), 1):
        try:
            yield locate_picture(name, image_dir or Path(path).parent)
        except PictureError as error:
            raise UserError(f"{path}, line {number}: {error}") from error


def missing_pictures_error(problems: Sequence[str], count: int, advice: str) -> UserError:
    """One message for `count` pictures that are not there, of which `problems` describes the first."""
    shown = list(problems[:MISSING_PICTURES_SHOWN])
    if count > len(shown):
        shown.append(f"and {count - len(shown):,} more")
    heading = "1 picture is missing:" if count == 1 else f"{count:,} pictures are missing:"
    return UserError("\n  ".join([heading, *shown]) + f"\n{advice}")


def _read_bytes(picture: str | os.PathLike[str] | bytes) -> bytes:
    if isinstance(picture, bytes):
        content = picture
    elif not isinstance(picture, str | os.PathLike):
        raise PictureError(picture, f"must be a path, bytes or a PIL image, not {type(picture).__name__}")
    elif isinstance(picture, str) and WEB_ADDRESS.match(picture):
        raise PictureError(picture, "is a web address. Download it and give its file name")
    else:
        try:
            with Path(picture).open("rb") as stream:
                content = stream.read(MAX_PICTURE_BYTES + 1)
        except OSError as error:
            raise PictureError(picture, f"cannot be read: {error.strerror}") from error
    if not content:
        raise PictureError(picture, "is empty")
    if len(content) > MAX_PICTURE_BYTES:
        raise PictureError(picture, f"has more than {MAX_PICTURE_BYTES:,} bytes")
    return content


def _check_pixels(image: Image.Image, picture: Picture) -> None:
    if not 0 < image.width * image.height <= MAX_PICTURE_PIXELS:
        problem = f"is {image.width}×{image.height}; a picture may have 1 to {MAX_PICTURE_PIXELS:,} pixels"
        raise PictureError(picture, problem)


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode == "F" or image.mode.startswith("I"):
        image = _as_eight_bit(image)
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    layer = image.convert("RGBA")
    canvas = Image.new("RGB", image.size, "white")
    canvas.paste(layer, mask=layer)
    return canvas


def _as_eight_bit(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips deep grey levels at 255, which turns most of a picture white."""
    levels = np.nan_to_num(np.array(image, dtype=np.float32), copy=False)
    peak = float(levels.max())
    white = 65535.0 if image.mode.startswith("I;16") else next((w for w in (1, 255, 65535) if peak <= w), peak)
    if "transparency" in image.info:
        levels[levels == image.info["transparency"]] = white
    return Image.fromarray((levels.clip(0) * (255 / white)).round().astype(np.uint8))
