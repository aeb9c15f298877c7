"""Question-answer pairs: what makes one valid, and the files they are kept in."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

from sightword.data.corpora import Example
from sightword.data.lines import read_lines
from sightword.errors import UserError
from sightword.languages.tagging import word_spans
from sightword.runtime.progress import log
from sightword.runtime.storage import check_format, replacing

FORMAT = 1
GAP = "___"


@dataclass(frozen=True)
class QuestionPair:
    """One question about a line, in both languages. Multi30K-VQA has no target side.

    A form says where a question came from: "rules", "translated", "cloze", "llm" or "multi30k-vqa".
    """

    kind: str
    source_question: str
    source_answer: str
    source_form: str
    target_question: str | None = None
    target_answer: str | None = None
    target_form: str | None = None


@dataclass(frozen=True)
class Questions:
    """A pair or None for each example, and why the lines that should have had a pair have none."""

    pairs: list[QuestionPair | None]
    dropped: Counter[str]

    def summary(self) -> dict[str, object]:
        kept = [pair for pair in self.pairs if pair]
        return {
            "pairs": len(kept),
            "kinds": dict(Counter(pair.kind for pair in kept).most_common()),
            "source_forms": dict(Counter(pair.source_form for pair in kept)),
            "target_forms": dict(Counter(pair.target_form for pair in kept if pair.target_form)),
            "dropped": dict(self.dropped.most_common()),
        }


def _words(text: str) -> list[tuple[str, int, int]]:
    spans = word_spans(text)
    return [(text[start:end].casefold(), start, end) for start, end in spans if text[start].isalnum()]


def find_span(answer: str, sentence: str) -> str | None:
    """The answer as the sentence spells it. Case and punctuation may differ; words must be whole."""
    wanted, words = [word for word, _, _ in _words(answer)], _words(sentence)
    for first in range(len(words) - len(wanted) + 1 if wanted else 0):
        window = words[first : first + len(wanted)]
        if [word for word, _, _ in window] == wanted:
            return sentence[window[0][1] : window[-1][2]]
    return None


def gives_away(question: str, answer: str) -> bool:
    """Whether the question holds the answer's last word and all its words of more than three letters."""
    asked = {word for word, _, _ in _words(question)}
    words = [word for word, _, _ in _words(answer)]
    return asked.issuperset(words[-1:] + [word for word in words if len(word) > 3])


def checked(pair: QuestionPair, example: Example) -> QuestionPair | str:
    """The pair with its answers spelled as in the sentences, or the reason to drop it."""
    sides = [(pair.source_question, pair.source_answer, example.text)]
    if pair.target_question is not None or pair.target_answer is not None:
        sides.append((pair.target_question or "", pair.target_answer or "", example.reference))
    spans = []
    for question, answer, sentence in sides:
        if not (span := find_span(answer, sentence)):
            return "the answer is not a span of its sentence"
        if not _words(question):
            return "the question is empty"
        if gives_away(question, span):
            return "the question gives the answer away"
        spans.append(span)
    return replace(pair, source_answer=spans[0], target_answer=spans[1] if spans[1:] else None)


def keep_valid(outcomes: Sequence[QuestionPair | str | None], examples: Sequence[Example]) -> Questions:
    """Each outcome is a pair to check, the reason why there is none, or None for a line not asked about."""
    results = [
        checked(outcome, example) if isinstance(outcome, QuestionPair) else outcome
        for outcome, example in zip(outcomes, examples, strict=True)
    ]
    dropped = Counter(result for result in results if isinstance(result, str))
    for reason, count in dropped.most_common():
        log.info("No question for %s of the lines: %s.", f"{count:,}", reason)
    return Questions([result if isinstance(result, QuestionPair) else None for result in results], dropped)


def check_destination(path: Path) -> None:
    """Earlier pairs may be replaced, and nothing else: a corpus's own tables can be JSON Lines too."""
    if path.is_dir() or not path.parent.is_dir() or path.suffix == ".gz":
        raise UserError(f"Cannot write {path}: name a .jsonl file in a folder that exists.")
    if path.exists():
        with path.open("rb") as file:
            if (start := file.read(100)) and not re.match(rb'{"format": \d+, "languages": ', start):
                raise UserError(f"{path} exists and is not a file of questions. Give the output another name.")


def write_pairs(
    path: Path, pairs: Sequence[QuestionPair | None], examples: Sequence[Example], source: str, target: str
) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        for pair, example in zip(pairs, examples, strict=True):
            if pair:
                line = {"format": FORMAT, "languages": f"{source}-{target}"}
                line |= {"text": example.text, "reference": example.reference, **asdict(pair)}
                print(json.dumps(line, ensure_ascii=False), file=file)


def read_pairs(path: Path, examples: Sequence[Example], source: str, target: str) -> list[QuestionPair | None]:
    """A pair or None for each example, from `sightword questions` output or a Multi30K-VQA folder."""
    if path.is_dir():
        return read_multi30k_vqa(path, examples, source).pairs
    by_line = dict(
        _read_pair(line, f"{source}-{target}", path, number)
        for number, line in enumerate(read_lines(path), 1)
        if line.strip()
    )
    found = [by_line.get((example.text, example.reference)) for example in examples]
    if not any(found):
        raise UserError(f"{path} has no question about any sentence of this corpus.")
    if strays := by_line.keys() - {(example.text, example.reference) for example in examples}:
        log.info("%s of the pairs in %s are about sentences that this corpus lacks.", f"{len(strays):,}", path)
    return keep_valid(found, examples).pairs


def _read_pair(line: str, languages: str, path: Path, number: int) -> tuple[tuple[str, str], QuestionPair]:
    problem = UserError(f"{path}, line {number}: this is not a pair as `sightword questions` writes them.")
    try:
        row = json.loads(line)
        version, row_languages, sentences = row["format"], row["languages"], (row["text"], row["reference"])
    except (ValueError, KeyError, TypeError) as error:
        raise problem from error
    check_format(version, FORMAT, path)
    if row_languages != languages:
        raise UserError(f"{path} holds questions for {row_languages}, and these are needed for {languages}.")
    values = {field.name: row.get(field.name) for field in fields(QuestionPair)}
    given = [value for name, value in values.items() if value is not None or not name.startswith("target")]
    if not all(isinstance(value, str) for value in [*given, *sentences]):
        raise problem
    return sentences, QuestionPair(**values)


def read_multi30k_vqa(folder: Path, examples: Sequence[Example], source: str) -> Questions:
    """Its files follow Multi30k's training set line by line, so `examples` must be all of that set."""
    if source != "en":
        raise UserError(f"Multi30K-VQA asks about English sentences, and the source here is '{source}'.")
    columns = []
    for name in ("train.type", "train.query", "train.ans"):
        columns.append([line.strip() for line in read_lines(folder / name)])
        if len(columns[-1]) != len(examples):
            counts = f"{len(columns[-1]):,} lines, but the training set has {len(examples):,}"
            raise UserError(f"{folder / name} has {counts}.")
    pairs = [
        QuestionPair(kind.lower(), question, answer, "multi30k-vqa")
        for kind, question, answer in zip(*columns, strict=True)
    ]
    return keep_valid(pairs, examples)
