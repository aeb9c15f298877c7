"""The ids that a checkpoint gives its special tokens, where they are not those of t5-base or OPUS-MT."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from sentencepiece import SentencePieceProcessor

from sightword.errors import UserError
from sightword.model.pretrained_vocabularies import PretrainedVocabulary, T5Vocabulary, read_pretrained_vocabulary
from sightword.runtime.storage import replacing

# Beside the vocabulary of a model that was fine-tuned from such a checkpoint, with the keys of a config.json.
FILE = "token_ids.json"
KEYS = ("pad_token_id", "decoder_start_token_id", "eos_token_id")


class TokenIds(NamedTuple):
    pad: int
    start: int
    end: int

    @classmethod
    def from_config(cls, settings: dict[str, Any], usual_end: int) -> "TokenIds":
        pad, start, end = map(settings.get, KEYS)
        pad = pad or 0
        end = end[0] if isinstance(end, list) and len(end) == 1 else end
        ids = cls(pad, pad if start is None else start, usual_end if end is None else end)
        if not all(isinstance(token, int) for token in ids):
            raise TypeError(f"each of {', '.join(KEYS)} must be one whole number")
        return ids


class RenumberedT5Vocabulary(T5Vocabulary):
    def __init__(self, folder: Path, size: int, source: str, target: str, ids: TokenIds, unknown: int) -> None:
        self.pad, self.end, self.unknown = ids.pad, ids.end, unknown
        super().__init__(folder, size, source, target)
        self.start, self._ids = ids.start, ids
        self.banned = tuple(token for token in self.banned if token != self.end)
        self._languages = {target: self}

    def into(self, target: str) -> T5Vocabulary:
        if target not in self._languages:
            self._languages[target] = type(self)(self._folder, self.size, "en", target, self._ids, self.unknown)
        return self._languages[target]

    def save(self, folder: Path) -> None:
        super().save(folder)
        with replacing(folder / FILE) as scratch:
            scratch.write_text(json.dumps(dict(zip(KEYS, self._ids, strict=True))), "utf-8")


def saved_token_ids(folder: Path) -> TokenIds | None:
    if not (folder / FILE).exists():
        return None
    try:
        return TokenIds.from_config(json.loads((folder / FILE).read_bytes()), T5Vocabulary.end)
    except (ValueError, TypeError, AttributeError) as error:
        raise UserError(f"{folder / FILE} is damaged: {error}") from error


def read_vocabulary(folder: Path, size: int, source: str, target: str, ids: TokenIds | None) -> PretrainedVocabulary:
    """The folder's vocabulary with these ids. Ids that contradict it are refused."""
    vocabulary = read_pretrained_vocabulary(folder, size, source, target)
    own = TokenIds(vocabulary.pad, vocabulary.start, vocabulary.end)
    ids = ids or own
    if isinstance(vocabulary, T5Vocabulary):
        pieces = SentencePieceProcessor(model_proto=(folder / vocabulary.FILES[0]).read_bytes())
        if (ids, pieces.unk_id()) != (own, vocabulary.unknown) and _fit(ids, pieces, size):
            return RenumberedT5Vocabulary(folder, size, source, target, ids, pieces.unk_id())
        fits = _fit(ids, pieces, size)
    else:
        fits = ids == own
    if not fits:
        named = ", ".join(f"{key} {token}" for key, token in zip(KEYS, ids, strict=True))
        raise UserError(f"The configuration in {folder} ({named}) does not fit the vocabulary beside it.")
    return vocabulary


def _fit(ids: TokenIds, pieces: SentencePieceProcessor, size: int) -> bool:
    """Padding and the end must be two tokens, and none that a text can hold."""

    def is_special(token: int) -> bool:
        return token >= len(pieces) or pieces.is_control(token) or pieces.id_to_piece(token) in ("<pad>", "</s>")

    if not all(0 <= token < size for token in ids) or ids.pad == ids.end:
        return False
    return is_special(ids.pad) and is_special(ids.end) and pieces.eos_id() in (ids.end, -1)
