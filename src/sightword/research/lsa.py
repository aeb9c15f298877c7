"""SemD by latent semantic analysis, after Hoffman, Lambon Ralph and Rogers 2013."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import count

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from sightword.errors import UserError
from sightword.research.corpus import Document, words_of
from sightword.runtime.progress import log, progress
from sightword.terms.semd import semantic_diversity

CONTEXT_WORDS = 1000
DIMENSIONS = 300
# With nearly as many dimensions as contexts, unscaled context vectors would all be orthogonal.
CONTEXTS_PER_DIMENSION = 4


def lsa_semd(
    documents: Iterable[Document],
    wanted: Collection[str] | None = None,
    min_contexts: int | None = None,
    context_words: int = CONTEXT_WORDS,
) -> dict[str, float]:
    """SemD of the words found in `min_contexts` contexts. `wanted` limits the result, not the space."""
    counts, words = _count(_contexts(documents, context_words))
    contexts = counts.shape[0]
    # The published norms ask for 40 contexts in 100M words; a smaller corpus cannot afford as many.
    least = min_contexts or min(40, max(2, contexts // 250))
    frequent = np.flatnonzero(np.bincount(counts.indices, minlength=len(words)) >= least)
    if len(frequent) < 2:
        raise UserError(
            f"The corpus is too small: it makes {contexts} contexts of about {context_words} words, and a "
            f"word must occur in {least}. Add text, or lower --context-words or --min-contexts."
        )
    counts = counts[:, frequent]
    log.info("%s contexts; %s words occur in at least %d", f"{contexts:,}", f"{len(frequent):,}", least)

    vectors = _context_vectors(counts)
    counts.data[:] = 1
    # A context with no weighted word has no direction, so it is in no pair.
    sizes = counts.T @ vectors.any(axis=1).astype(np.float32)
    values = semantic_diversity(counts.T @ vectors, sizes.clip(2))
    scored = zip((words[index] for index in frequent), values.tolist(), strict=True)
    return {word: value for word, value in scored if wanted is None or word in wanted}


def _contexts(documents: Iterable[Document], size: int) -> Iterator[list[str]]:
    """Runs of `size` words within a document. A tail of under half that joins the run before it."""
    for document in documents:
        words: list[str] = []
        for paragraph in document:
            words += words_of(paragraph)
            full = max(0, len(words) - size // 2) // size * size
            yield from (words[start : start + size] for start in range(0, full, size))
            del words[:full]
        if words:
            yield words


def _count(contexts: Iterable[list[str]]) -> tuple[csr_array, list[str]]:
    """Counts [contexts, words], and the words. Typed arrays hold a pair in 8 bytes."""
    index: defaultdict[str, int] = defaultdict(count().__next__)
    columns, counts, ends = array("i"), array("f"), array("i", [0])
    with progress("Words read") as advance:
        for context in contexts:
            counted = Counter(context)
            columns.extend(map(index.__getitem__, counted))
            counts.extend(counted.values())
            ends.append(len(columns))
            advance(len(context))
    parts = tuple(np.asarray(part) for part in (counts, columns, ends))
    return csr_array(parts, shape=(len(ends) - 1, len(index))), list(index)


def _context_vectors(counts: csr_array) -> np.ndarray:
    """Unit vectors [contexts, dimensions], not scaled by the singular values."""
    dimensions = min(DIMENSIONS, max(2, min(counts.shape) // CONTEXTS_PER_DIMENSION))
    if dimensions < DIMENSIONS:
        log.info("This corpus supports %d dimensions, not %d, so its scores are lower", dimensions, DIMENSIONS)
    vectors, strengths, _ = randomized_svd(_log_entropy(counts), dimensions, n_iter=4, random_state=0)
    return normalize(vectors[:, strengths >= 1e-4 * strengths[0]])


def _log_entropy(counts: csr_array) -> csr_array:
    """log(1 + count), times a weight that falls from 1 to 0 as a word spreads evenly over the contexts."""
    share = counts.data / counts.sum(axis=0)[counts.indices]
    entropy = -np.bincount(counts.indices, share * np.log(share))
    weights = (1 - entropy / np.log(counts.shape[0])).astype(np.float32)
    weighted = np.log1p(counts.data) * weights[counts.indices]
    return csr_array((weighted, counts.indices, counts.indptr), shape=counts.shape)
