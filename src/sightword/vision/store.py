"""The feature store: each picture is encoded once, and found again by its content."""

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock
from PIL.Image import Resampling
from torch import Tensor
from xxhash import xxh3_64

from sightword.data.pictures import Picture, picture_digest
from sightword.errors import UserError
from sightword.runtime.progress import log, progress
from sightword.runtime.storage import cache_folder, check_format, replacing
from sightword.vision.encoders import ENCODERS, encoder_spec, feature_grid, load_encoder
from sightword.vision.features import Features, quantize

FORMAT = 2  # adds a checksum to each record
PICTURES_PER_WRITE = 64
# How the pictures were resized in a store that does not say, where that is not how the encoder resizes them now.
FORMER_RESAMPLING = {"mae": Resampling.BICUBIC}


class FeatureStore:
    """One file of fixed-size records for each encoder and grid, which only ever grows.

    A record holds its own key, so there is no index to fall out of step, and the most that a kill
    can leave behind is part of a record at the end, which the next writer replaces. A damaged record
    counts as missing, and the last record with a key is the one that holds.
    """

    def __init__(self, folder: Path | None, encoder_name: str, grid: int = 2) -> None:
        self.encoder_name = encoder_name
        self.grid = feature_grid(encoder_name, grid)
        self.spec = encoder_spec(encoder_name)
        name = encoder_name if encoder_name in ENCODERS else self.spec.repository
        self.folder = (folder or cache_folder("features")) / f"{name}-{self.grid}x{self.grid}"
        self.path = self.folder / "records.bin"
        vectors, width = self.grid**2, self.spec.width
        fields = [("key", "S64"), ("scales", "<f4", (vectors,)), ("values", "i1", (vectors, width))]
        version, self.resampling = self._description()
        self.has_checksums = version > 1
        # So that records of the two kinds fail each other's checksums, whatever becomes of the description.
        self._checksum_seed = int(self.resampling != FORMER_RESAMPLING.get(encoder_name, self.resampling))
        if self.resampling != self.spec.resampling:
            log.warning(
                "%s holds pictures resized by %s resampling, and will add more in the same way. Translation uses %s: "
                "delete the folder before starting a new run.",
                *(self.folder, self.resampling.name.lower(), self.spec.resampling.name.lower()),
            )
        self.record = np.dtype([*fields, ("checksum", "<u8")] if self.has_checksums else fields)
        self.row_of: dict[str, int] = {}
        self._rows_seen = 0
        self._refresh()

    def __len__(self) -> int:
        return len(self.row_of)

    def features_of(self, pictures: Sequence[Picture], device: str | torch.device = "cpu") -> Features:
        """The pictures' features, in order. The encoder is loaded only if some are missing."""
        keys = [picture_digest(picture) for picture in pictures]
        self._refresh()
        self._forget_damaged(keys)
        missing = {key: picture for key, picture in zip(keys, pictures, strict=True) if key not in self.row_of}
        if missing:
            self._encode(missing, device)
        records = self._records()
        return Features(records["values"], records["scales"], np.array([self.row_of[key] for key in keys], int))

    def _encode(self, pictures: dict[str, Picture], device: str | torch.device) -> None:
        encoder = load_encoder(self.encoder_name, self.grid, device)
        encoder.spec = replace(encoder.spec, resampling=self.resampling)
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
        if self.has_checksums:
            records["checksum"] = [self._checksum(record) for record in records]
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
        for key in self._records()["key"][self._rows_seen :]:
            self.row_of[key.decode("latin-1")] = self._rows_seen
            self._rows_seen += 1

    def _forget_damaged(self, keys: Sequence[str]) -> None:
        records = self._records()
        for key in self.row_of.keys() & keys if self.has_checksums else ():
            record = records[self.row_of[key]]
            if record["checksum"] != self._checksum(record):
                del self.row_of[key]

    def _description(self) -> tuple[int, Resampling]:
        """The store's format, and how its pictures are resized."""
        path, spec = self.folder / "store.json", self.spec
        try:
            stored = json.loads(path.read_bytes())
            version, encoder = stored["format"], stored["encoder"]
            former = FORMER_RESAMPLING.get(self.encoder_name, spec.resampling)
            resampling = Resampling[stored.get("resampling", former.name)]
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            # Records of another layout will fail their checksums.
            self.folder.mkdir(parents=True, exist_ok=True)
            new = {"format": FORMAT, "encoder": spec.repository, "grid": self.grid, "resampling": spec.resampling.name}
            with replacing(path) as scratch:
                scratch.write_text(json.dumps(new), encoding="utf-8")
            return FORMAT, spec.resampling
        check_format(version, FORMAT, path, oldest=1)
        if encoder != spec.repository:
            raise UserError(f"{self.folder} holds features of {encoder}, not {spec.repository}. Delete it.")
        return int(version), resampling

    def _checksum(self, record: np.void) -> int:
        return xxh3_64(record.tobytes()[: -record["checksum"].nbytes], self._checksum_seed).intdigest()
