"""The vocabularies of T5 and Marian checkpoints."""

import json
import re
import shutil
import unicodedata
from collections.abc import Sequence
from copy import copy
from enum import StrEnum
from functools import cache
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from sightword.errors import UserError
from sightword.languages.codes import Locale
from sightword.languages.lost_letters import LOST, restore_letters

T5_LANGUAGES = {"de": "German", "fr": "French", "ro": "Romanian"}

# How Marian models with several target languages name those whose two-letter code they do not use.
MARIAN_LANGUAGES = {
    "ar": "ara", "be": "bel", "bg": "bul", "bs": "bos", "ca": "cat", "cs": "ces", "da": "dan",
    "de": "deu", "el": "ell", "en": "eng", "es": "spa", "et": "est", "fa": "pes", "fi": "fin", "fr": "fra",
    "he": "heb", "hi": "hin", "hr": "hrv", "hu": "hun", "id": "ind", "is": "isl", "it": "ita", "ja": "jpn",
    "ko": "kor", "lt": "lit", "lv": "lav", "nb": "nob", "nl": "nld", "nn": "nno", "no": "nob", "pl": "pol", "pt": "por",
    "ro": "ron", "ru": "rus", "sk": "slk", "sl": "slv", "sr": "srp", "sv": "swe", "tr": "tur",
    "uk": "ukr", "vi": "vie", "zh": "cmn",
}  # fmt: skip
MARIAN_VARIETIES = {"pt-BR": "pob"}


class Signal(StrEnum):
    """Marks in the source of a model that reads hints. No prepared text holds a control character."""

    TERM = "\x01"
    SUGGESTED = "\x02"
    FIRM = "\x03"
    END = "\x04"
    INFORMAL = "\x05"


# Which of T5's hundred sentinels stands for each. Neighbouring sentinels have nearly the same embedding.
T5_SENTINELS = {Signal.TERM: 99, Signal.SUGGESTED: 89, Signal.FIRM: 69, Signal.END: 39, Signal.INFORMAL: 9}
_SIGNAL = re.compile(f"([{''.join(Signal)}])")


class PretrainedVocabulary:
    """What T5's and Marian's share: pieces that cannot spell everything.

    A token from `size` up is none of the model's. It stands for one character of a word that the search was
    told to write and the pieces would have misspelt.
    """

    FILES: tuple[str, ...]
    pad: int
    end: int
    unknown: int
    banned: Sequence[int]
    placeholders: Sequence[str] = tuple(f"X{number}" for number in range(1, 10))
    knows_names = True

    def __init__(self, folder: Path, pieces: list[str], target: str) -> None:
        self._folder = folder
        self._pieces = pieces
        self._target = target
        self._pieces[self.unknown] = LOST
        self.size = len(pieces)
        self.start = self.pad

    def encode_source(self, text: str) -> list[int]:
        raise NotImplementedError

    def encode_target(self, text: str) -> list[int]:
        raise NotImplementedError

    def verbatim(self, text: str) -> list[int]:
        return [self.size + ord(character) for character in text]

    def piece(self, token: int) -> str:
        return self._pieces[token] if token < self.size else chr(token - self.size)

    def decode(self, tokens: Sequence[int]) -> str:
        spelt = "".join(self.piece(token) for token in tokens if token not in (self.pad, self.end))
        return " ".join(restore_letters(spelt.replace("▁", " "), self._target).split())

    def can_spell(self, text: str) -> bool:
        tokens = self.encode_target(text)
        plain = " ".join(unicodedata.normalize("NFC", text).split())
        return self.unknown not in tokens and self.decode(tokens) == plain

    def is_rare(self, word: str) -> bool:
        return False

    def save(self, folder: Path) -> None:
        if folder.resolve() != self._folder.resolve():
            for name in self.FILES:
                shutil.copyfile(self._folder / name, folder / name)


class T5Vocabulary(PretrainedVocabulary):
    """T5 learnt to write its unknown token where Ä, Ö or œ belongs, so that token is not banned."""

    FILES: tuple[str, ...] = ("spiece.model",)
    pad, end, unknown = range(3)

    def __init__(self, folder: Path, size: int, source: str, target: str) -> None:
        check_t5_pair(source, target)
        self._processor = _read_sentencepiece(folder / self.FILES[0])
        known = self._processor.get_piece_size()
        super().__init__(folder, self._processor.id_to_piece(list(range(known))) + [""] * (size - known), target)
        self.banned = (self.pad, *range(known, size))  # the sentinels of pre-training, and unused rows
        self._signals: dict[str, list[int]] = {s: [min(known + n, size - 1)] for s, n in T5_SENTINELS.items()}
        self._task = self._processor.encode(f"translate English to {T5_LANGUAGES[target]}:")

    def encode_source(self, text: str) -> list[int]:
        tokens = list(self._task)
        for part in _SIGNAL.split(text):
            tokens += self._signals.get(part) or self._processor.encode(part)
        return [*tokens, self.end]

    def into(self, target: str) -> "T5Vocabulary":
        return _t5_vocabulary(self._folder, self.size, "en", target)

    def encode_target(self, text: str) -> list[int]:
        return [*self._processor.encode(text), self.end]


class MarianVocabulary(PretrainedVocabulary):
    """SentencePiece cuts the text, and `vocab.json` numbers the pieces."""

    FILES = ("source.spm", "target.spm", "vocab.json")

    def __init__(self, folder: Path, size: int, target: str) -> None:
        self._source_cutter, self._target_cutter = (_read_sentencepiece(folder / n) for n in self.FILES[:2])
        try:
            self._ids: dict[str, int] = json.loads((folder / "vocab.json").read_bytes())
            self.pad, self.end, self.unknown = (self._ids[piece] for piece in ("<pad>", "</s>", "<unk>"))
        except (OSError, ValueError, KeyError) as error:
            raise UserError(f"{folder / 'vocab.json'} is missing or damaged: {error}") from error
        by_id = {token: piece for piece, token in self._ids.items()}
        super().__init__(folder, [by_id.get(token, "") for token in range(size)], target)
        self._languages = {piece[2:-2]: token for piece, token in self._ids.items() if re.fullmatch(">>.+<<", piece)}
        self.banned = (self.pad, *self._languages.values())
        self._language = _language_token(self._languages, Locale(target))

    def into(self, target: Locale) -> "MarianVocabulary":
        """For a variety of its language, such as Brazilian Portuguese."""
        vocabulary = copy(self)
        vocabulary._language = _language_token(self._languages, target)
        return vocabulary

    def encode_source(self, text: str) -> list[int]:
        return self._language + self._encode(self._source_cutter, text)

    def encode_target(self, text: str) -> list[int]:
        return self._encode(self._target_cutter, text)

    def _encode(self, cutter: SentencePieceProcessor, text: str) -> list[int]:
        return [*(self._ids.get(piece, self.unknown) for piece in cutter.encode(text, out_type=str)), self.end]


_t5_vocabulary = cache(T5Vocabulary)


def check_t5_pair(source: str, target: str) -> None:
    if source != "en" or target not in T5_LANGUAGES:
        raise UserError(
            f"T5 translates from en to {', '.join(T5_LANGUAGES)}, not from {source} to {target}. "
            "Leave out the model to use OPUS-MT for this pair."
        )


def read_pretrained_vocabulary(folder: Path, size: int, source: str, target: str) -> PretrainedVocabulary:
    """Whichever of the two the folder holds."""
    if (folder / MarianVocabulary.FILES[0]).exists():
        return MarianVocabulary(folder, size, target)
    return T5Vocabulary(folder, size, source, target)


def _language_token(languages: dict[str, int], target: Locale) -> list[int]:
    """A model without a token for the region writes the common language. No other script will do."""
    language, script = target.language, target.likely_script
    long_code = MARIAN_LANGUAGES.get(language, language)
    codes = [
        MARIAN_VARIETIES.get(f"{language}-{target.region}"),
        f"{language}_{target.region}",
        f"{long_code}_{script}",
    ]
    is_usual_script = script == Locale(language).likely_script
    for code in codes + [language, long_code] * is_usual_script:
        if code in languages:
            return [languages[code]]
    if len(languages) > 1:
        raise UserError(f"This model cannot write {target}. Its targets are {', '.join(sorted(languages))}.")
    return []


def _read_sentencepiece(path: Path) -> SentencePieceProcessor:
    try:
        return SentencePieceProcessor(model_proto=path.read_bytes())
    except (OSError, RuntimeError) as error:
        raise UserError(f"The model's vocabulary {path} is missing or damaged.") from error
