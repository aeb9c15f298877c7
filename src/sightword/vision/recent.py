"""What this process remembers of the last few pictures, so that several translators share the work."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import torch
from torch import Tensor

from sightword.data.pictures import Picture, open_picture, picture_digest
from sightword.vision.encoders import load_encoder

REMEMBERED_PICTURES = 512


class _Recent:
    """A mapping that forgets its least recently used entry. Threads may share it."""

    def __init__(self) -> None:
        self._entries: OrderedDict[Hashable, Any] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
            return self._entries.get(key)

    def put(self, key: Hashable, value: Any) -> None:
        with self._lock:
            self._entries[key] = value
            if len(self._entries) > REMEMBERED_PICTURES:
                self._entries.popitem(last=False)


@dataclass(frozen=True)
class CheckedPicture:
    """A picture that is known to open. Two are equal when their content is."""

    digest: str
    picture: Picture = field(compare=False)


_opened = _Recent()


def check_picture(picture: Picture) -> CheckedPicture:
    """Raise `PictureError` unless the picture decodes to its end."""
    digest = picture_digest(picture)
    if not _opened.get(digest):
        open_picture(picture, size=1)
        _opened.put(digest, True)
    return CheckedPicture(digest, picture)


def encode_pictures(name: str, pictures: Sequence[Picture], grid: int = 2, device: str = "cpu") -> Tensor:
    """-> float32 [pictures, vectors, width]. The encoder is loaded when a picture first needs it."""
    recent = _encodings(name, grid, str(device))
    digests = [picture_digest(picture) for picture in pictures]
    features = {digest: recent.get(digest) for digest in digests}
    new = {digest: picture for digest, picture in zip(digests, pictures, strict=True) if features[digest] is None}
    if new:
        for digest, row in zip(new, _encoder(name, grid, str(device)).encode(list(new.values())), strict=True):
            features[digest] = row.clone()  # a view would keep its whole batch alive
            recent.put(digest, features[digest])
    return torch.stack([features[digest] for digest in digests])


_encoder = cache(load_encoder)


@cache
def _encodings(name: str, grid: int, device: str) -> _Recent:
    return _Recent()
