"""The term base: English names, their senses, and each sense's translations and SigLIP 2 vector."""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import regex

from sightword.errors import UserError
from sightword.languages import rules
from sightword.languages.en.phrases import singulars
from sightword.languages.nouns import Noun
from sightword.runtime.storage import cache_root, check_format, replacing

FORMAT = 2
SHIPPED = Path(__file__).with_name("lexicons")
# With five bits a value, a picture's likeness to a sense is off by less than a tenth of a deviation.
LARGEST_VALUE = 15
NOUN_KINDS = ("thing", "scene", "part", "material", "noun", "role")
KINDS = (*NOUN_KINDS, "colour", "quality", "phrase", "place")
PICTURED_KINDS = ("thing", "scene")
# A dot belongs to an abbreviation. Hyphens and spaces are alike.
WORD = regex.compile(r"[\p{L}\d]+(?:['’]\p{L}*)?(?:\.(?=\W*\w))?|&")


class Sense(NamedTuple):
    """`words` has labels for `Noun.parse` by language, the best first. `cues` weighs context lemmas, to 1.

    `description` says what a photo shows, and is empty for what none can show. A `role` has a masculine and a
    feminine label. A `portrait` has no name: it describes people, for telling a role's gender.
    """

    names: list[str]
    description: str
    words: dict[str, list[str]]
    cues: dict[str, float]
    kind: str = "thing"
    labelled: bool = True

    def nouns(self, language: str) -> tuple[Noun, ...]:
        read = Noun.parse if self.kind in (*NOUN_KINDS, "place") else Noun
        return tuple(read(label, language) for label in self.words[language])


def name_of(text: str) -> str:
    """The spelling by which a term is looked up."""
    words = WORD.findall(text.lower().replace("’", "'") + " end")[:-1]
    return " ".join("and" if word == "&" else word for word in words)


class Lexicon:
    """A name's senses are listed from the likeliest. `uses` counts words in running text.

    `vectors`, kept as `stored_vectors`, gives [senses, width] in SigLIP 2's space, with zeros for a sense that
    has no description.
    """

    def __init__(
        self,
        senses: Sequence[Sense],
        vectors: Callable[[], np.ndarray],
        compounds: Sequence[str],
        uses: dict[str, int],
    ) -> None:
        self.senses, self.compounds, self.uses = senses, frozenset(compounds), uses
        self.stored_vectors = vectors
        self._rows: dict[str, list[int]] = {}
        for row, sense in enumerate(senses):
            for name in sense.names:
                self._rows.setdefault(name, []).append(row)

    def rows_of(self, name: str, language: str) -> dict[int, bool]:
        """The senses of a name, each with whether the name is its plural."""
        return self._look_up(self._rows, name, language)

    def kinds_of(self, word: str, language: str) -> dict[int, bool]:
        """Like `rows_of`, for the longer names that end in the word: `wine rack` for `rack`."""
        return self._look_up(self._rows_by_head, word, language)

    def may_join(self, word: str, following: str) -> bool:
        """Whether these two words could stand side by side in a name, which few do."""
        return following[0] in self._initials_after.get(word, "")

    def _look_up(self, index: dict[str, list[int]], name: str, language: str) -> dict[int, bool]:
        rows: dict[int, bool] = {}
        for form in (name, *singulars(name)):
            for row in index.get(form, ()):
                if language in self.senses[row].words:
                    rows.setdefault(row, form != name)
        return rows

    def noun(self, term: str, language: str) -> Noun:
        """A user's term, with the gender and plural of the known noun that heads it."""
        given, grammar = Noun(term, language), rules(language, "nouns")
        if not grammar:
            return given
        known = self._nouns(language)
        return next((grammar.inherit(term, known[head]) for head in grammar.heads(term) if head in known), given)

    @cached_property
    def vectors(self) -> np.ndarray:
        vectors = np.array(self.stored_vectors(), np.float32)
        vectors[self._pictured] -= vectors[self._pictured].mean(axis=0)
        return vectors

    def likeness(self, picture: np.ndarray) -> np.ndarray:
        """How far each sense stands out from all others for a picture, in standard deviations -> [senses]"""
        similarities = self.vectors @ picture
        return similarities / (similarities[self._pictured].std() or 1)

    @cached_property
    def portraits(self) -> dict[str, list[int]]:
        """The rows of each kind of portrait."""
        groups: dict[str, list[int]] = {}
        for row, sense in enumerate(self.senses):
            if not sense.names and sense.kind.startswith("portrait"):
                groups.setdefault(sense.kind.removeprefix("portrait "), []).append(row)
        return groups

    def over(self, base: "Lexicon") -> "Lexicon":
        """This lexicon's names, and the other names of `base`."""
        rest = [sense._replace(names=[n for n in sense.names if n not in self._rows]) for sense in base.senses]
        return Lexicon(
            [*self.senses, *rest],
            lambda: np.concatenate([_about_mean(self.stored_vectors(), base.stored_vectors()), base.stored_vectors()]),
            [*self.compounds, *base.compounds],
            base.uses | self.uses,
        )

    def save(self, path: Path) -> None:
        facts = {"senses": self.senses, "compounds": sorted(self.compounds), "uses": self.uses}
        vectors = self.stored_vectors()[self._pictured]
        mean = vectors.mean(axis=0)
        steps = np.abs(vectors - mean).max(axis=0).clip(min=1e-9) / LARGEST_VALUE
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez_compressed(
                file,
                format=FORMAT,
                facts=np.frombuffer(json.dumps(facts, ensure_ascii=False, separators=(",", ":")).encode(), np.uint8),
                vectors=np.round((vectors - mean) / steps).astype(np.int8),
                steps=steps.astype(np.float32),
                mean=mean.astype(np.float32),
            )

    @cached_property
    def _pictured(self) -> np.ndarray:
        return np.array([bool(sense.description) for sense in self.senses])

    @cached_property
    def _initials_after(self) -> dict[str, str]:
        initials: dict[str, str] = {}
        for name in self._rows:
            for word, following in pairwise(name.split()):
                initials[word] = initials.get(word, "") + following[0]
        return initials

    @cached_property
    def _rows_by_head(self) -> dict[str, list[int]]:
        heads: dict[str, list[int]] = {}
        for name, rows in self._rows.items():
            if " " in name:
                heads.setdefault(name.rpartition(" ")[2], []).extend(r for r in rows if self.senses[r].kind == "thing")
        return heads

    @cache  # noqa: B019  A lexicon lives as long as the process.
    def _nouns(self, language: str) -> dict[str, Noun]:
        nouns = (noun for sense in reversed(self.senses) if language in sense.words for noun in sense.nouns(language))
        return {noun.text: noun for noun in nouns if noun.gender}


def _about_mean(vectors: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Format 1 stored vectors less their mean, which is then taken to be that of the others."""
    is_centred = np.linalg.norm(vectors.mean(axis=0)) < 0.05
    return vectors + others[others.any(axis=1)].mean(axis=0) * is_centred


def lexicon_path(languages: Sequence[str], folder: Path | None = None) -> Path:
    """A lexicon's name lists its languages. Without `folder`, the place where translation finds it."""
    return (folder or cache_root() / "lexicons") / f"{'+'.join(languages)}.npz"


def find_lexicon(source: str, target: str) -> Lexicon | None:
    """The newest that the user has built for the language, laid over the one that ships."""
    built = sorted((cache_root() / "lexicons").glob("*.npz"), key=lambda path: -path.stat().st_mtime)
    fitting = ([path for path in paths if target in path.stem.split("+")] for paths in (built, SHIPPED.glob("*.npz")))
    paths = [path for paths in fitting for path in paths[:1]]
    return _layered(*paths) if paths and source == "en" else None


@cache
def _layered(first: Path, *rest: Path) -> Lexicon:
    return read_lexicon(first).over(_layered(*rest)) if rest else read_lexicon(first)


def read_lexicon(path: Path) -> Lexicon:
    """The vectors are read when a picture first needs them."""
    with _opened(path) as stored:
        check_format(stored["format"], FORMAT, path, oldest=1)
        is_first_format = stored["format"] == 1
        facts = json.loads(stored["facts"].tobytes())
        senses = [_from_first_format(sense) if is_first_format else Sense(*sense) for sense in facts["senses"]]

    def vectors() -> np.ndarray:
        with _opened(path) as stored:
            pictured = stored["vectors"] * stored["steps"] + stored.get("mean", 0)
        every = np.zeros((len(senses), pictured.shape[1]), np.float32)
        every[[bool(sense.description) for sense in senses]] = pictured
        return every

    return Lexicon(senses, vectors, facts["compounds"], facts["uses"])


def _from_first_format(sense: dict[str, Any]) -> Sense:
    return Sense([sense["noun"]], sense["description"], sense["words"], sense["cues"], labelled=sense["labelled"])


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with np.load(path) as stored:
            yield stored
    except UserError:
        raise
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise UserError(f"{path} is not a whole sense lexicon. Delete it, or build it again.") from error
