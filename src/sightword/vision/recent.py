"""Caches of the last few pictures, so that the translators of one process share the work."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import torch
from cachetools import LRUCache, cached
from torch import Tensor

from sightword.data.pictures import Picture, open_picture, picture_digest
from sightword.vision.encoders import load_encoder

CACHED_PICTURES = 512
CACHED_CHECKS = 65_536  # Only a digest is kept of each.

_lock = threading.Lock()


@dataclass(frozen=True)
class CheckedPicture:
    """A picture that is known to open. Two are equal when their content is."""

    digest: str
    picture: Picture = field(compare=False)


def check_picture(picture: Picture) -> CheckedPicture:
    """Raise `PictureError` unless the picture decodes to its end."""
    checked = CheckedPicture(picture_digest(picture), picture)
    _decode(checked)
    return checked


@cached(LRUCache(CACHED_CHECKS), key=lambda checked: checked.digest, lock=_lock)
def _decode(checked: CheckedPicture) -> None:
    open_picture(checked.picture, size=1)


def encode_pictures(name: str, pictures: Sequence[Picture], grid: int = 2, device: str = "cpu") -> Tensor:
    """-> float32 [pictures, vectors, width]. The encoder is loaded when a picture first needs it."""
    recent = _encodings(name, grid, str(device))
    digests = [picture_digest(picture) for picture in pictures]
    with _lock:
        features = {digest: recent[digest] for digest in digests if digest in recent}
    if new := {digest: picture for digest, picture in zip(digests, pictures, strict=True) if digest not in features}:
        rows = _encoder(name, grid, str(device)).encode(list(new.values()))
        # A view would keep its whole batch alive.
        encoded = {digest: row.clone() for digest, row in zip(new, rows, strict=True)}
        with _lock:
            recent.update(encoded)
        features |= encoded
    return torch.stack([features[digest] for digest in digests])


_encoder = cache(load_encoder)


@cache
def _encodings(name: str, grid: int, device: str) -> LRUCache[str, Tensor]:
    return LRUCache(CACHED_PICTURES)
