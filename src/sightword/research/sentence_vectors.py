"""Sentence-BERT vectors, kept on disk so that no sentence is encoded twice and a stopped build resumes."""

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import torch

from sightword.errors import UserError
from sightword.runtime.devices import choose_device
from sightword.runtime.hub import REVISIONS
from sightword.runtime.precision import trains_in_bf16
from sightword.runtime.storage import cache_folder

FORMAT = 1
DEFAULT_ENCODER = "sentence-transformers/all-mpnet-base-v2"


def sentence_key(sentence: str) -> int:
    return int.from_bytes(hashlib.blake2b(sentence.encode(), digest_size=8).digest(), signed=True)


class SentenceVectors:
    """`name` is a Sentence Transformers model on the hub or in a folder."""

    def __init__(self, name: str = DEFAULT_ENCODER, device: str = "cpu") -> None:
        chosen = choose_device(device)
        self.encoder = _load(name, str(chosen))
        self.width: int = self.encoder.encode(["width"], show_progress_bar=False).shape[1]
        self.path = cache_folder("sentence-vectors") / f"v{FORMAT}-{_fingerprint(self.encoder)}.sqlite"
        if trains_in_bf16(chosen):
            self.encoder.to(torch.bfloat16)

    def of(self, sentences: Sequence[str]) -> np.ndarray:
        """-> unit vectors [sentences, width]"""
        return stored_vectors(self.path, sentences, self._encode)

    def _encode(self, sentences: list[str]) -> np.ndarray:
        return self.encoder.encode(sentences, batch_size=16, normalize_embeddings=True, show_progress_bar=False)


def stored_vectors(path: Path, texts: Sequence[str], encode: Callable[[list[str]], np.ndarray]) -> np.ndarray:
    """Unit vectors [texts, width]. `encode` is given only the texts that the store at `path` lacks."""
    keys = [sentence_key(text) for text in texts]
    try:
        with closing(sqlite3.connect(path, timeout=600)) as store, store:
            store.execute("CREATE TABLE IF NOT EXISTS vectors (key INTEGER PRIMARY KEY, vector BLOB)")
            lookup = "SELECT key, vector FROM vectors WHERE key = ?"
            known = dict(row for key in keys for row in store.execute(lookup, [key]))
            missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
            encoded: Any = encode(list(missing.values())) if missing else []
            new = {key: vector.astype(np.float16).tobytes() for key, vector in zip(missing, encoded, strict=True)}
            store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", new.items())
    except sqlite3.Error as error:
        raise UserError(f"Cannot use {path} ({error}). Delete it to encode its sentences again.") from None
    known |= new
    vectors = np.array([np.frombuffer(known[key], np.float16) for key in keys], np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _load(name: str, device: str) -> Any:
    from sentence_transformers import SentenceTransformer
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    try:
        return SentenceTransformer(name, device=device, revision=REVISIONS.get(name))
    except Exception as error:  # The hub and the library raise many kinds, all about the name given.
        reason = str(error).partition("\n")[0]
        raise UserError(f"Cannot load the sentence encoder {name}: {reason}") from None


def _fingerprint(encoder: Any) -> str:
    """By weights and pooling, not by name: a folder may be trained further between two builds."""
    digest = hashlib.sha256(str([getattr(part, "pooling_mode", "") for part in encoder]).encode())
    for weight in encoder.parameters():
        digest.update(weight.detach().float().cpu().numpy().tobytes())
    return digest.hexdigest()[:16]
