"""The feature store: each picture is encoded once, and found again by its content."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock
from torch import Tensor

from sightword.data.pictures import Picture, picture_digest
from sightword.errors import UserError
from sightword.runtime.progress import progress
from sightword.runtime.storage import cache_folder, check_format, replacing
from sightword.vision.encoders import ENCODERS, feature_grid, load_encoder
from sightword.vision.features import Features, quantize

FORMAT = 1
PICTURES_PER_WRITE = 64


class FeatureStore:
    """One file of fixed-size records for each encoder and grid, which only ever grows.

    A record holds its own key, so there is no index to fall out of step, and the most that a kill
    can leave behind is part of a record at the end, which the next writer replaces.
    """

    def __init__(self, folder: Path | None, encoder_name: str, grid: int = 2) -> None:
        self.encoder_name = encoder_name
        self.grid = feature_grid(encoder_name, grid)
        self.folder = (folder or cache_folder("features")) / f"{encoder_name}-{self.grid}x{self.grid}"
        self.path = self.folder / "records.bin"
        vectors, width = self.grid**2, ENCODERS[encoder_name].width
        self.record = np.dtype([("key", "S64"), ("scales", "<f4", (vectors,)), ("values", "i1", (vectors, width))])
        self.row_of: dict[str, int] = {}
        self._check_description()
        self._refresh()

    def __len__(self) -> int:
        return len(self.row_of)

    def features_of(self, pictures: Sequence[Picture], device: str | torch.device = "cpu") -> Features:
        """The pictures' features, in order. The encoder is loaded only if some are missing."""
        keys = [picture_digest(picture) for picture in pictures]
        self._refresh()
        missing = {key: picture for key, picture in zip(keys, pictures, strict=True) if key not in self.row_of}
        if missing:
            self._encode(missing, device)
        records = self._records()
        return Features(records["values"], records["scales"], np.array([self.row_of[key] for key in keys], int))

    def _encode(self, pictures: dict[str, Picture], device: str | torch.device) -> None:
        encoder = load_encoder(self.encoder_name, self.grid, device)
        keys = list(pictures)
        with progress(f"Encoding pictures with {self.encoder_name}", len(keys)) as advance:
            for first in range(0, len(keys), PICTURES_PER_WRITE):
                batch = keys[first : first + PICTURES_PER_WRITE]
                with FileLock(self.folder / "lock"):
                    self._refresh()
                    if new := [key for key in batch if key not in self.row_of]:
                        self._append(new, encoder.encode([pictures[key] for key in new]))
                advance(len(batch))

    def _append(self, keys: list[str], features: Tensor) -> None:
        """The caller holds the lock."""
        values, scales = quantize(features)
        records = np.zeros(len(keys), self.record)
        records["key"], records["values"], records["scales"] = keys, values.numpy(), scales.numpy()
        self.path.touch()
        with self.path.open("r+b") as file:
            file.seek(self._count() * self.record.itemsize)
            file.write(records.tobytes())
            file.flush()
            os.fsync(file.fileno())
        self._refresh()

    def _count(self) -> int:
        return self.path.stat().st_size // self.record.itemsize if self.path.exists() else 0

    def _records(self) -> np.ndarray:
        count = self._count()
        return np.memmap(self.path, self.record, "r", shape=count) if count else np.zeros(0, self.record)

    def _refresh(self) -> None:
        """Learn of the records written since the last look, by this process or another."""
        known = len(self.row_of)
        for row, key in enumerate(self._records()["key"][known:], known):
            self.row_of[key.decode()] = row

    def _check_description(self) -> None:
        path = self.folder / "store.json"
        expected = {"format": FORMAT, "encoder": ENCODERS[self.encoder_name].repository, "grid": self.grid}
        if not path.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            with replacing(path) as scratch:
                scratch.write_text(json.dumps(expected), encoding="utf-8")
        try:
            found = dict(json.loads(path.read_bytes()))
        except (ValueError, TypeError) as error:
            raise UserError(f"{path} is damaged. Delete {self.folder} to encode its pictures again.") from error
        check_format(found.get("format"), FORMAT, path)
        if found != expected:
            raise UserError(f"{self.folder} holds features of {found.get('encoder')}, not {expected['encoder']}.")
