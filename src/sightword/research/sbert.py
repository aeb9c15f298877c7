"""SemD over Sentence-BERT vectors, where each sentence of the corpus is one context."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice

import numpy as np
import regex

from sightword.errors import UserError
from sightword.research.corpus import Document, words_of
from sightword.research.sentence_vectors import SentenceVectors, sentence_key
from sightword.runtime.progress import log, progress
from sightword.terms.semd import semantic_diversity
from sightword.text.sentences import split_sentences

# Outside this range a "sentence" is mostly a heading, a table or a list of references.
SENTENCE_WORDS = range(3, 81)
SENTENCES_PER_WRITE = 256

_LINE_AFTER_SENTENCE = regex.compile(r"(?<=[.!?])\n")

Context = tuple[int, str, set[str]]  # a sentence's key, its text and its words


def sbert_semd(
    read_corpus: Callable[[], Iterable[Document]],
    vectors: SentenceVectors,
    language: str = "en",
    wanted: Collection[str] | None = None,
    min_contexts: int | None = None,
    max_contexts: int | None = None,
) -> dict[str, float]:
    """The corpus is read twice: to choose each word's sentences, then to add up their vectors."""
    counts, last_keys, sentences = _survey(_contexts(read_corpus(), language, wanted), max_contexts)
    least = min_contexts or min(10, max(2, sentences // 25_000))
    row_of = {word: row for row, word in enumerate(word for word, count in counts.items() if count >= least)}
    if not row_of:
        raise UserError(f"No word to score occurs in {least} different sentences of the corpus.")
    log.info("%s words occur in at least %d sentences", f"{len(row_of):,}", least)

    sizes = np.array([min(counts[word], max_contexts or counts[word]) for word in row_of])
    sums = np.zeros((len(row_of), vectors.width), np.float32)
    chosen = _chosen(_contexts(read_corpus(), language, row_of), row_of, last_keys)
    with progress("Contexts", int(sizes.sum())) as advance:
        while batch := list(islice(chosen, SENTENCES_PER_WRITE)):
            for (_, rows), vector in zip(batch, vectors.of([text for text, _ in batch]), strict=True):
                sums[rows] += vector
                advance(len(rows))
    return dict(zip(row_of, semantic_diversity(sums, sizes).tolist(), strict=True))


def _survey(contexts: Iterable[Context], limit: int | None) -> tuple[Counter[str], dict[str, int], int]:
    """Each word's number of sentences and the greatest key that it keeps, and the number of sentences.

    Keys are hashes, so a word's `limit` smallest are a uniform sample of its sentences. Different words
    then tend to keep the same sentences, and a larger limit keeps all that a smaller one encoded.
    """
    counts: Counter[str] = Counter()
    smallest: defaultdict[str, list[int]] = defaultdict(list)
    sentences = 0
    with progress("Sentences read") as advance:
        for key, _, words in contexts:
            counts.update(words)
            sentences += 1
            for word in words if limit else ():
                push = heapq.heappush if len(smallest[word]) != limit else heapq.heappushpop
                push(smallest[word], -key)
            advance(1)
    return counts, {word: -heap[0] for word, heap in smallest.items()}, sentences


def _chosen(
    contexts: Iterable[Context], row_of: dict[str, int], last_keys: dict[str, int]
) -> Iterator[tuple[str, list[int]]]:
    for key, text, words in contexts:
        if rows := [row_of[word] for word in words if key <= last_keys.get(word, key)]:
            yield text, rows


def _contexts(documents: Iterable[Document], language: str, wanted: Collection[str] | None) -> Iterator[Context]:
    """A repeated sentence counts once: boilerplate would make its words look narrow."""
    seen: set[int] = set()
    for document in documents:
        for paragraph in document:
            for sentence in _sentences(paragraph, language):
                words = words_of(sentence)
                if len(words) in SENTENCE_WORDS and (key := sentence_key(sentence)) not in seen:
                    seen.add(key)
                    yield key, sentence, {word for word in words if wanted is None or word in wanted}


def _sentences(paragraph: str, language: str) -> Iterator[str]:
    for passage in _LINE_AFTER_SENTENCE.split(paragraph):
        sentences = [piece.text for piece in split_sentences(" ".join(passage.split()), language)]
        # Many lines with no sentence end among them are not wrapped prose: each line is a sentence.
        unpunctuated = len(sentences) == 1 and not passage.endswith((".", "!", "?"))
        for sentence in passage.split("\n") if unpunctuated else sentences:
            yield " ".join(sentence.split())
