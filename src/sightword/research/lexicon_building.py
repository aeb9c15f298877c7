"""Building a sense lexicon from labelled senses, WordNet and Wiktionary."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

import numpy as np

from sightword.data.tables import read_table
from sightword.errors import UserError
from sightword.languages.nouns import Noun
from sightword.research.sentence_vectors import SentenceVectors
from sightword.research.wordnet_senses import WordNet
from sightword.runtime.devices import choose_device
from sightword.runtime.progress import log
from sightword.terms.lexicon import Lexicon, Sense
from sightword.vision.sense_texts import encode_texts

LABELS = Path(__file__).with_name("labelled-senses.tsv")
# The labels cover the common nouns. One that they pass over is ambiguous only on paper, like "dog" or "door".
COMMON_USES = 5

# A word is a cue when it is this much nearer to one sense than to the rest, and counts fully from the second.
CUE_MARGINS = (0.07, 0.3)
CUE_NEARNESS = (0.36, 0.55)
MOST_CUES = 100
# Words as common as "old" or "stand" turn up beside any sense: their weight falls between these counts.
COMMON_CUE_USES, COMMON_CUE_WEIGHT = (60, 250), 0.4


def build_lexicon(
    nltk_data: Path, languages: Sequence[str], labels: Path | None, encoding: str, device: str
) -> Lexicon:
    """A noun's entries in `labels` replace those that ship, and either replace WordNet's."""
    wordnet = WordNet(nltk_data)
    own = read_labels(labels, languages, encoding) if labels else {}
    if labels and not any(sense.words for senses in own.values() for sense in senses):
        raise UserError(f"{labels} has no translations in a column named {' or '.join(languages)}.")
    labelled = read_labels(LABELS, languages) | own
    groups = dict(labelled)
    for senses in filter(None, wordnet.senses(languages)):
        noun = senses[0].noun
        if noun in labelled or wordnet.uses(noun) < COMMON_USES:
            groups[noun] = _merged(labelled.get(noun, []), senses)
    groups = _ambiguous(groups, languages)
    if not groups:
        raise UserError(f"The sources have no noun with several translations into {', '.join(languages)}.")
    log.info("Finding the context words of %d nouns", len(groups))
    senses = _with_cues(list(groups.values()), wordnet.common_words(), SentenceVectors(device=device))
    uses = {noun: wordnet.uses(noun) for noun in groups}
    return Lexicon(senses, _picture_vectors(senses, device), wordnet.compounds(set(groups)), uses)


def read_labels(path: Path, languages: Sequence[str], encoding: str = "utf-8") -> dict[str, list[Sense]]:
    """A row is a sense: `word`, `picture`, optional `cues`, and a column of translations for each language."""
    groups = defaultdict(list)
    for row in read_table(path, ("word", "picture"), encoding):
        noun = row["word"].strip().lower()
        if not noun.isalpha() or not row["picture"].strip():
            raise UserError(f"{row.place} needs one English word and a few words on what its picture shows.")
        words = {
            language: labels
            for language in languages
            if (labels := [normalize("NFKC", label).strip() for label in row[language].split(",") if label.strip()])
        }
        cues = dict.fromkeys(row["cues"].lower().replace(",", " ").split(), 1.0)
        groups[noun].append(Sense(noun, row["picture"].strip(), words, cues, labelled=True))
    return groups


def _merged(labelled: list[Sense], found: list[Sense]) -> list[Sense]:
    """WordNet's senses serve only the languages in which the noun has no labels."""
    done = {language for sense in labelled for language in sense.words}
    rest = (replace(sense, words={code: w for code, w in sense.words.items() if code not in done}) for sense in found)
    return [*labelled, *rest]


def _ambiguous(groups: dict[str, list[Sense]], languages: Sequence[str]) -> dict[str, list[Sense]]:
    """The nouns with two translations in some language. A plural's own senses add to its singular's."""

    def differ(noun: str, language: str) -> bool:
        senses = [sense for form in Lexicon.entries_of(noun) for sense in groups.get(form, ())]
        return len({sense.nouns(language)[0].text for sense in senses if language in sense.words}) > 1

    kept = (noun for noun in sorted(groups) if any(differ(noun, language) for language in languages))
    return {noun: senses for noun in kept if (senses := [sense for sense in groups[noun] if sense.words])}


def _with_cues(groups: list[list[Sense]], uses: dict[str, int], encoder: SentenceVectors) -> list[Sense]:
    """Add to each sense's labelled cues the words that are near it and far from the noun's other senses."""
    senses = [sense for group in groups for sense in group]
    words = sorted({*uses, *(word for sense in senses for word in (sense.noun, *sense.cues))})
    texts = [*words, *(sense.description for sense in senses)]
    vectors = encoder.of(texts)
    vector_of, word_vectors = dict(zip(texts, vectors, strict=True)), vectors[: len(words)]
    rarity = np.interp([uses.get(word, 0) for word in words], COMMON_CUE_USES, (1, COMMON_CUE_WEIGHT))
    result = []
    for group in groups:
        nearness = np.stack([_nearness(sense, vector_of, word_vectors) for sense in group])
        for number, sense in enumerate(group):
            margins = nearness[number] - np.delete(nearness, number, axis=0).max(axis=0, initial=0)
            weights = np.interp(margins, CUE_MARGINS, (0, 1)) * np.interp(nearness[number], CUE_NEARNESS, (0, 1))
            weights[[bisect_left(words, cue) for cue in sense.cues]] = 1
            weights = (weights * rarity).round(1)
            best = np.argsort(-weights, kind="stable")[:MOST_CUES]
            result.append(replace(sense, cues={words[at]: float(weights[at]) for at in best if weights[at] > 0.15}))
    return result


def _nearness(sense: Sense, vector_of: dict[str, np.ndarray], word_vectors: np.ndarray) -> np.ndarray:
    """Of each word to the sense's description or to one of its cues -> [words]"""
    seeds = np.stack([vector_of[seed] for seed in (sense.description, *sense.cues)])
    return (word_vectors @ seeds.T).max(axis=1)


def _picture_vectors(senses: Sequence[Sense], device: str) -> np.ndarray:
    """SigLIP 2 reads many languages, and a sense's translations tell it what the English leaves open."""
    prompts = [_prompts(sense) for sense in senses]
    texts = sorted({text for group in prompts for text in group})
    vector_of = dict(zip(texts, encode_texts(texts, choose_device(device)), strict=True))
    vectors = np.stack([sum(weight * vector_of[text] for text, weight in group.items()) for group in prompts])
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _prompts(sense: Sense) -> dict[str, float]:
    """Texts and their weights."""
    words = dict.fromkeys(Noun.parse(labels[0], language).text for language, labels in sense.words.items())
    return {f"this is a photo of {sense.description}.": 2, f"{sense.noun}, {', '.join(words)}": 1}
