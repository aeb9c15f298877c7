"""What a model needs of a vocabulary, and the joint subwords of models trained here."""

import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Protocol, Self

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from sightword.errors import UserError
from sightword.runtime.storage import replacing
from sightword.text.alphabet import Alphabet


class Vocabulary(Alphabet, Protocol):
    size: int
    pad: int
    start: int
    end: int
    banned: Sequence[int]  # never written

    def encode_source(self, text: str) -> list[int]:
        """The encoder's input, closed by the end token."""

    def encode_target(self, text: str) -> list[int]:
        """The decoder's output, closed by the end token."""

    def decode(self, tokens: Sequence[int]) -> str: ...

    def piece(self, token: int) -> str:
        """The token's spelling, in which `▁` opens a word."""

    def save(self, folder: Path) -> None: ...


class Subwords:
    """Byte-pair encoding of cased text as it stands. A character unseen in training becomes its bytes."""

    FILE = "subwords.model"
    pad, start, end, _unknown = range(4)
    banned: Sequence[int] = (pad, start, _unknown)
    placeholders: Sequence[str] = tuple(f"⟦{letter}⟧" for letter in "ABCDEFGH")
    knows_names = False

    def __init__(self, serialised: bytes) -> None:
        self._processor = SentencePieceProcessor(model_proto=serialised)
        self.size: int = self._processor.get_piece_size()

    @classmethod
    def learn(cls, lines: Iterable[str], size: int) -> Self:
        """At most `size` subwords; a small corpus gives fewer."""
        serialised = io.BytesIO()
        try:
            SentencePieceTrainer.train(
                sentence_iterator=iter(lines),
                model_writer=serialised,
                model_type="bpe",
                vocab_size=size,
                hard_vocab_limit=False,
                character_coverage=1.0,
                byte_fallback=True,
                normalization_rule_name="identity",
                user_defined_symbols=list(cls.placeholders),
                pad_id=cls.pad,
                bos_id=cls.start,
                eos_id=cls.end,
                unk_id=cls._unknown,
                minloglevel=2,
            )
        except RuntimeError as error:
            raise UserError(f"Could not learn {size} subwords; raise model.subwords. ({error})") from error
        return cls(serialised.getvalue())

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            return cls((folder / cls.FILE).read_bytes())
        except RuntimeError as error:
            raise UserError(f"{folder / cls.FILE} is damaged.") from error

    def save(self, folder: Path) -> None:
        with replacing(folder / self.FILE) as scratch:
            scratch.write_bytes(self._processor.serialized_model_proto())

    def encode_source(self, text: str) -> list[int]:
        return [*self._processor.encode(" ".join(text.split())), self.end]

    def encode_target(self, text: str) -> list[int]:
        return self.encode_source(text)

    def decode(self, tokens: Sequence[int]) -> str:
        return self._processor.decode(list(tokens))

    def piece(self, token: int) -> str:
        return self._processor.id_to_piece(token)

    def can_spell(self, text: str) -> bool:
        return not any(map(self._processor.is_byte, self.encode_source(text)))

    def is_rare(self, word: str) -> bool:
        return len(self.encode_source(word)) > 2
