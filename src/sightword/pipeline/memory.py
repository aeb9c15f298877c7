"""A translation memory: earlier translations, found by their exact source or by one that is nearly the same."""

import json
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from weakref import WeakValueDictionary
from zlib import crc32

import numpy as np

from sightword.data.lines import is_tmx
from sightword.data.tables import read_table
from sightword.engines.protocol import Pair
from sightword.errors import UserError
from sightword.languages.codes import parse_language
from sightword.pipeline.tmx import read_tmx
from sightword.runtime.storage import check_format, file_stamp, replacing
from sightword.terms.glossary import TOKEN
from sightword.text.sentences import tidy

FORMAT = 1
MODEL_PAIRS = "pairs.json"

LEAST_LIKENESS = 0.5  # of the words, in order
MOST_NEAR = 8
LONGEST_NEAR = 600  # characters; only a sentence is looked for, and none is as long
# These bound the cost of a lookup, whatever the size of the memory.
MOST_PER_BIGRAM = 1000
MOST_COMPARED = 24


class Memory:
    """Spaces and the composition of accents do not count in a match. Case and line breaks do."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self._targets: dict[str, str] = {}
        for source, target in pairs:
            if not isinstance(source, str) or not isinstance(target, str):
                raise UserError(f"A memory's pairs must be strings, and one is {source!r}: {target!r}.")
            if source.strip() and target.strip():
                self._targets[_key(source)] = target.strip()

    def __len__(self) -> int:
        return len(self._targets)

    def exact(self, text: str) -> str | None:
        return self._targets.get(_key(text))

    def prepare(self) -> None:
        """Index it now. Otherwise the first lookup of a near match does."""
        self.near("word")

    def near(self, text: str) -> list[Pair]:
        """The likest first, and of equals the latest."""
        words = _words(text)
        if not self or not words:
            return []
        sources, index = self._index
        keys = np.fromiter(_bigrams(words), np.uint64)
        starts, ends = index.searchsorted(keys), index.searchsorted(keys | np.uint64(0xFFFFFFFF), "right")
        found = [index[max(start, end - MOST_PER_BIGRAM) : end] for start, end in zip(starts, ends, strict=True)]
        rows, places = np.unique(np.concatenate(found).astype(np.uint32), return_inverse=True)
        rarity = np.repeat(np.log1p(len(sources) / np.maximum(1, ends - starts)), list(map(len, found)))
        likely = rows[np.argsort(np.bincount(places, rarity), kind="stable")[-MOST_COMPARED:]].tolist()
        ranked = sorted(((SequenceMatcher(None, words, _words(sources[r])).ratio(), r) for r in likely), reverse=True)
        near = (sources[row] for likeness, row in ranked[:MOST_NEAR] if likeness >= LEAST_LIKENESS)
        return [Pair(source, self._targets[source]) for source in near]

    @cached_property
    def _index(self) -> tuple[list[str], np.ndarray]:
        """The sources, and a sorted array with a bigram's hash in each upper half and a source's row in the lower."""
        sources = [source for source in self._targets if len(source) <= LONGEST_NEAR]
        entries = (key | row for row, source in enumerate(sources) for key in _bigrams(_words(source)))
        return sources, np.sort(np.fromiter(entries, np.uint64))


MemorySetting = str | Path | Mapping[str, str] | Memory | None

_in_use: WeakValueDictionary[object, Memory] = WeakValueDictionary()


def open_memory(path: Path, source: str, target: str, encoding: str = "utf-8") -> Memory:
    """Translators that would read the same pairs, as a server's for each formality do, share them and their index."""
    key = (path.absolute(), file_stamp(path), (source, target) if is_tmx(path) else encoding)
    if (memory := _in_use.get(key)) is None:
        memory = _in_use[key] = Memory(read_memory(path, source, target, encoding).items())
    return memory


def read_memory(path: Path, source: str, target: str, encoding: str = "utf-8") -> dict[str, str]:
    """TMX, or a table with the columns `source` and `target`. A later row corrects an earlier one."""
    if is_tmx(path):
        return read_tmx(path, parse_language(source), parse_language(target))
    rows = read_table(path, ["source", "target"], encoding)
    return {row["source"]: row["target"] for row in rows if row["target"].strip()}


def memory_of(setting: MemorySetting, source: str, target: str) -> Memory:
    if isinstance(setting, str | Path):
        return Memory(read_memory(Path(setting), source, target).items())
    return setting if isinstance(setting, Memory) else Memory((setting or {}).items())


def save_model_pairs(folder: Path, pairs: Iterable[tuple[str, str]], start: str) -> None:
    """Over those of the model that training started from. A text with two translations is left to the model."""
    targets: dict[str, set[str]] = {}
    for source, target in pairs:
        if source and target:
            targets.setdefault(source, set()).add(target)
    inherited = {source: target for source, target in read_model_pairs(start).items() if source not in targets}
    settled = inherited | {source: found.pop() for source, found in targets.items() if len(found) == 1}
    with replacing(folder / MODEL_PAIRS) as scratch:
        scratch.write_text(json.dumps({"format": FORMAT, "pairs": settled}, ensure_ascii=False, indent=0), "utf-8")


def read_model_pairs(name: str) -> dict[str, str]:
    """What the model of this name was adapted on, if it is a run that has kept that."""
    path = Path(name) / MODEL_PAIRS
    if not name or not path.exists():
        return {}
    try:
        stored = json.loads(path.read_bytes())
        check_format(stored["format"], FORMAT, path)
        return {**stored["pairs"]}
    except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError) as error:
        raise UserError(f"{path} is damaged. Delete it, or run the training command again to restore it.") from error


def _key(text: str) -> str:
    return "\n".join(map(tidy, text.strip().splitlines()))


def _words(text: str) -> list[str]:
    return [word for word in TOKEN.findall(text.casefold()) if word[0].isalnum()]


def _bigrams(words: list[str]) -> Iterator[int]:
    for first, second in pairwise(["", *words, ""]):
        yield crc32(f"{first} {second}".encode(errors="replace")) << 32
