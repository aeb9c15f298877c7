"""More training pairs, made by translating the descriptions of Multi30k's task 2."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import regex

from benchmarks.reproduce.recombining import recombined
from sightword.data.corpora import read_split
from sightword.data.lines import read_lines
from sightword.model.saving import Model
from sightword.runtime.progress import progress
from sightword.search.beam import beam_search

SPLITS = ("train", "val", "test_2016_flickr", "test_2017_flickr", "test_2017_mscoco")
LINES_AT_ONCE = 5000
RECOMBINED_LINES = 120_000


def _words(sentence: str) -> tuple[str, ...]:
    return tuple(regex.findall(r"\w+", sentence.lower()))


def outside_task_1(lines: Iterable[str], data: Path) -> list[str]:
    """Those that are no sentence of task 1, so none of a test set."""

    def letters(sentence: str) -> str:
        return "".join(filter(str.isalnum, sentence.lower()))

    examples = [example for split in SPLITS for example in read_split(data, split, "en", "de")]
    known = {letters(sentence) for example in examples for sentence in (example.text, example.reference)}
    return [line for line in lines if letters(line) not in known]


def descriptions(data: Path, language: str) -> list[str]:
    files = sorted((data / "data/task2/raw").glob(f"train.?.{language}.gz"))
    lines = dict.fromkeys(" ".join(line.split()) for path in files for line in read_lines(path))
    return [as_sentence(line) for line in outside_task_1(lines, data) if 3 <= len(line.split()) <= 40]


def pictures_of_descriptions(data: Path) -> dict[str, str]:
    """For each English description whose photo is on disk, the photo's name."""
    names = [name.strip() for name in read_lines(data / "data/task2/image_splits/train_images.txt")]
    on_disk = {name for name in names if (data / "images" / name).is_file()}
    files = sorted((data / "data/task2/raw").glob("train.?.en.gz"))
    described = (pair for path in files for pair in zip(read_lines(path), names, strict=True))
    return {as_sentence(line): name for line, name in described if name in on_disk}


def rarest_first(sentences: Sequence[str], data: Path) -> list[str]:
    """By the share of their words that training hardly has. A word used only once is probably a typing error."""
    trained = Counter(word for example in read_split(data, "train", "en", "de") for word in _words(example.text))
    described = Counter(word for sentence in sentences for word in _words(sentence))

    def rarity(sentence: str) -> float:
        words = _words(sentence)
        return sum(1 / (1 + trained[word]) ** 0.5 for word in words if described[word] > 1) / (len(words) + 5)

    return sorted(sentences, key=rarity, reverse=True)


def translated(model: Model, sentences: Sequence[str], beam: int) -> list[str]:
    results = []
    with progress(f"Translating descriptions with {model.name}", len(sentences)) as advance:
        for start in range(0, len(sentences), LINES_AT_ONCE):
            sources = [model.vocabulary.encode_source(line) for line in sentences[start : start + LINES_AT_ONCE]]
            results += [model.vocabulary.decode(found[0].tokens) for found in beam_search(model, sources, beam=beam)]
            advance(len(sources))
    return results


def as_sentence(line: str) -> str:
    """Many descriptions lack the capital and the full stop that task 1's sentences have."""
    line = " ".join(line.split())
    return line[:1].upper() + line[1:] + ("." if line[-1:].isalnum() else "")


POOLS: dict[str, Callable[[Path], list[str]]] = {
    "english": lambda data: descriptions(data, "en"),
    "rarest": lambda data: rarest_first(descriptions(data, "en"), data),
    "recombined": lambda data: outside_task_1(recombined(descriptions(data, "en"), RECOMBINED_LINES), data),
    "german": lambda data: descriptions(data, "de"),
}
