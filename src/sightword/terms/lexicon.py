"""The sense lexicon: English nouns, their picturable senses, and each sense's words and SigLIP 2 vector."""

import json
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np

from sightword.errors import UserError
from sightword.languages.nouns import Noun
from sightword.runtime.storage import cache_folder, check_format, replacing

FORMAT = 1
SHIPPED = Path(__file__).with_name("lexicons")
# Six bits a value change no choice that eight make, and the file compresses better.
LARGEST_VALUE = 31
PLURAL_ENDINGS = (
    *(("s", ""), ("sses", "ss"), ("xes", "x"), ("ches", "ch"), ("shes", "sh"), ("oes", "o"), ("ises", "is")),
    *(("ies", "y"), ("lves", "lf"), ("aves", "af"), ("feet", "foot"), ("dice", "die"), ("mice", "mouse")),
)


@dataclass(frozen=True)
class Sense:
    """`words` has labels for `Noun.parse` by language, the best first. `cues` weighs context lemmas, to 1."""

    noun: str
    description: str
    words: dict[str, list[str]]
    cues: dict[str, float]
    labelled: bool

    def nouns(self, language: str) -> list[Noun]:
        return [Noun.parse(label, language) for label in self.words[language]]


class Lexicon:
    """`vectors` [senses, width] are in SigLIP 2's space. `uses` counts each noun in running text."""

    def __init__(
        self, senses: Sequence[Sense], vectors: np.ndarray, compounds: Sequence[str], uses: dict[str, int]
    ) -> None:
        self.senses, self.compounds, self.uses = senses, frozenset(compounds), uses
        self.vectors = vectors - vectors.mean(axis=0)
        self._rows: dict[str, list[int]] = {}
        for row, sense in enumerate(senses):
            self._rows.setdefault(sense.noun, []).append(row)

    @staticmethod
    def entries_of(word: str) -> list[str]:
        """The nouns that a lower-case word may be: itself and, if it looks like a plural, its singular."""
        singulars = [word[: -len(ending)] + stem for ending, stem in PLURAL_ENDINGS if word.endswith(ending)]
        return [word, *([] if word.endswith("ss") else singulars)]

    def rows_of(self, word: str, language: str) -> list[int]:
        rows = (row for noun in self.entries_of(word) for row in self._rows.get(noun, ()))
        return [row for row in rows if language in self.senses[row].words]

    def likeness(self, picture: np.ndarray) -> np.ndarray:
        """How far each sense stands out from all others for a picture, in standard deviations -> [senses]"""
        similarities = self.vectors @ picture
        return similarities / (similarities.std() or 1)

    def save(self, path: Path) -> None:
        facts = {
            "senses": [asdict(sense) for sense in self.senses],
            "compounds": sorted(self.compounds),
            "uses": self.uses,
        }
        steps = np.abs(self.vectors).max(axis=0).clip(min=1e-9) / LARGEST_VALUE
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez_compressed(
                file,
                format=FORMAT,
                facts=np.frombuffer(json.dumps(facts, ensure_ascii=False).encode(), np.uint8),
                vectors=np.round(self.vectors / steps).astype(np.int8),
                steps=steps.astype(np.float32),
            )


def lexicon_path(languages: Sequence[str], folder: Path | None = None) -> Path:
    """A lexicon's name lists its languages. Without `folder`, the place where translation finds it."""
    return (folder or cache_folder("lexicons")) / f"{'+'.join(languages)}.npz"


def find_lexicon(source: str, target: str) -> Path | None:
    """The newest that the user has built for the language, or else the one that ships."""
    built = sorted(cache_folder("lexicons").glob("*.npz"), key=lambda path: -path.stat().st_mtime)
    fitting = (path for path in (*built, *SHIPPED.glob("*.npz")) if target in path.stem.split("+"))
    return next(fitting, None) if source == "en" else None


@cache
def read_lexicon(path: Path) -> Lexicon:
    try:
        with np.load(path) as stored:
            check_format(stored["format"], FORMAT, path)
            facts = json.loads(stored["facts"].tobytes())
            vectors = stored["vectors"] * stored["steps"]
    except UserError:
        raise
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise UserError(f"{path} is not a whole sense lexicon. Delete it, or build it again.") from error
    return Lexicon([Sense(**sense) for sense in facts["senses"]], vectors, facts["compounds"], facts["uses"])
