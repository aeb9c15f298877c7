"""Rebuild the checks' tables of stems: python -m benchmarks.reproduce.stem_tables OANC WORK"""

import argparse
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.reproduce.default_adapter import written_rows
from benchmarks.reproduce.replay import replayed_pairs
from sightword.model.pairs import PRODUCTS_TARGETS
from sightword.pipeline.checks.dictionary import (
    KNOWN,
    UNKNOWN,
    Dictionary,
    Table,
    content_words,
    folded,
    root_of,
    stem_of,
    table_path,
)
from sightword.pipeline.checks.linking import link
from sightword.pipeline.checks.patterns import meaning
from sightword.terms.lexicon import SHIPPED, Lexicon, lexicon_path, read_lexicon
from sightword.training.questions.alignment import Aligner

Pair = tuple[str, str]

FOLDS = 3
# The geometric mean of a pair's two probabilities. It is low, since a missing synonym raises a false doubt.
LIKELY = 0.03
SHORTEST_PART = 4  # letters of a compound
# A word's own count is believed as far as it outweighs this many uses of the average rare word.
PRIOR_WORDS = 3
RARE = range(2, 6)  # uses
MOST_WEIGHT = 4.0
BORROWED = 0.15  # uses in the other language, for each use in English


def term_pairs(lexicon: Lexicon, language: str) -> list[Pair]:
    senses = (sense for sense in lexicon.senses if sense.labelled and language in sense.words)
    return [(name, noun.text) for sense in senses for name in sense.names for noun in sense.nouns(language)]


def split_compounds(texts: Sequence[str], language: str) -> list[list[str]]:
    """The stems of each text. A compound is cut where its parts are commoner than itself (Koehn and Knight 2003)."""
    lines = [content_words(text, language) for text in texts]
    uses = Counter(root_of(word, language) for line in lines for word in line)

    @cache
    def parts(word: str) -> tuple[str, ...]:
        cuts = range(SHORTEST_PART, len(word) - SHORTEST_PART + 1) if meaning(language).COMPOUNDS else ()
        ways = [(word,), *((word[:cut], *parts(word[cut:])) for cut in cuts)]
        return max(ways, key=lambda way: math.prod(uses[root_of(part, language)] for part in way) ** (1 / len(way)))

    return [[stem_of(part, language) for word in line for part in parts(folded(word))] for line in lines]


def learn_translations(lines: Iterable[tuple[list[str], list[str]]]) -> dict[str, str]:
    aligner = Aligner(*zip(*(line for line in lines if all(line)), strict=True))
    is_likely = np.sqrt(aligner.forward * aligner.backward) > LIKELY
    translations = defaultdict(list)
    for source, target in zip(aligner.source_of[is_likely], aligner.target_of[is_likely], strict=True):
        translations[aligner.stems[source]].append(aligner.stems[target])
    return {stem: " ".join(sorted(stems)) for stem, stems in translations.items()}


def weights(outcomes: dict[str, list[bool]]) -> dict[str, float]:
    """From whether each use of a stem was found in the translation."""
    prior = 1 - np.mean([each for found in outcomes.values() if len(found) in RARE for each in found])

    def surprise(found: list[bool]) -> float:
        lost = (found.count(False) + PRIOR_WORDS * prior) / (len(found) + PRIOR_WORDS)
        return max(0.1, round(min(MOST_WEIGHT, -math.log(lost)), 1))

    return {stem: surprise(found) for stem, found in outcomes.items() if len(found) > 1} | {KNOWN: surprise([])}


def learn_table(pairs: Sequence[Pair], lexicon: Lexicon, language: str) -> Table:
    """Each sentence is weighed with translations that were learned without it, as new text will be."""
    every = [*pairs, *term_pairs(lexicon, language)]
    english = split_compounds([source for source, _ in every], "en")
    lines = list(zip(english, split_compounds([target for _, target in every], language), strict=True))
    ours, theirs = defaultdict(list), defaultdict(list)
    unweighed = {KNOWN: 1.0, UNKNOWN: 1.0}
    for fold in range(FOLDS):
        rest = [line for row, line in enumerate(lines) if row % FOLDS != fold or row >= len(pairs)]
        dictionary = Dictionary(Table(learn_translations(rest), unweighed, unweighed, []), lexicon, language)
        seen = {stem for _, stems in rest for stem in stems}
        for pair in pairs[fold::FOLDS]:
            source, target = link(*pair, (), dictionary)
            for word, is_found, *_ in (each for each in source if each.word):
                ours[stem_of(word, "en") if dictionary.translations(word.lower()) else UNKNOWN].append(is_found)
            for word, is_found, _, letters in target:
                if word and letters == len(word):
                    theirs[stem if (stem := stem_of(word, language)) in seen else UNKNOWN].append(is_found)
    uses = Counter(stem for line in english for stem in line)
    borrowings = Counter(stem_of(word, "en") for _, target in every for word in content_words(target, language))
    shared = sorted(stem for stem, count in uses.items() if borrowings[stem] >= BORROWED * count)
    return Table(learn_translations(lines), weights(ours), weights(theirs), shared)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("oanc", type=Path, help="a tar archive of the Open American National Corpus")
    parser.add_argument("work", type=Path, help="the default adapter's folder, whose translations of it are used")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    lexicon = read_lexicon(lexicon_path(PRODUCTS_TARGETS, SHIPPED))
    for language in PRODUCTS_TARGETS:
        rows = written_rows(held_out=False)
        pairs = [(row["en"], row.get(f"{language}_informal") or row[language]) for row in rows]
        pairs += replayed_pairs(options.oanc, language, options.work)
        learn_table(pairs, lexicon, language).save(path := table_path(language))
        print(f"{path}: {path.stat().st_size:,} bytes from {len(pairs):,} pairs")


if __name__ == "__main__":
    main()
