"""Building a sense lexicon from labelled senses, WordNet and Wiktionary."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from sightword.errors import UserError
from sightword.languages.en.phrases import singulars
from sightword.research.labels import read_labels, shipped_labels
from sightword.research.sense_texts import encode_texts
from sightword.research.sentence_vectors import SentenceVectors
from sightword.research.wordnet_senses import WordNet
from sightword.runtime.devices import choose_device
from sightword.runtime.progress import log
from sightword.terms.gender import PORTRAITS
from sightword.terms.lexicon import Lexicon, Sense

# The labels cover the common nouns. One that they pass over is ambiguous only on paper, like "dog" or "door".
COMMON_USES = 5

# A word is a cue when it is this much nearer to one sense than to the rest, and counts fully from the second.
CUE_MARGINS = (0.07, 0.3)
CUE_NEARNESS = (0.36, 0.55)
MOST_CUES, LEAST_CUE = 50, 0.25
# Words as common as "old" or "stand" turn up beside any sense: their weight falls between these counts.
COMMON_CUE_USES, COMMON_CUE_WEIGHT = (60, 250), 0.4


def build_lexicon(
    nltk_data: Path, languages: Sequence[str], labels: Path | None, encoding: str, device: str
) -> Lexicon:
    """With `labels`, the labels that ship are left out: translation lays the result over the shipped term base.

    WordNet's senses serve the languages that have no shipped labels, for nouns that `labels` lacks.
    """
    wordnet, shipped = WordNet(nltk_data), shipped_labels(languages)
    senses = [sense for sense in (read_labels(labels, languages, encoding) if labels else shipped) if sense.words]
    if labels and not senses:
        raise UserError(f"{labels} has no translations in a column named {' or '.join(languages)}.")
    if unlabelled := [language for language in languages if not any(language in sense.words for sense in shipped)]:
        senses += _from_wordnet(wordnet, unlabelled, senses, shipped)
    if not senses:
        raise UserError(f"The sources have no noun with several translations into {', '.join(languages)}.")
    groups = _rivals(senses)
    log.info("Finding the context words of %d names", len(groups))
    counts = wordnet.common_words()
    senses = _with_cues(senses, groups, counts, SentenceVectors(device=device))
    if any(sense.kind == "role" for sense in senses):
        senses += [Sense([], text, {}, {}, f"portrait {kind}") for kind, texts in PORTRAITS.items() for text in texts]
    vectors = _picture_vectors(senses, {row for rows in groups for row in rows}, device)
    names = {name for sense in senses for name in sense.names}
    uses = {name: count for name in sorted(names) if (count := counts.get(name))}
    return Lexicon(senses, lambda: vectors, wordnet.compounds(names), uses)


def _from_wordnet(wordnet: WordNet, languages: Sequence[str], own: list[Sense], shipped: list[Sense]) -> list[Sense]:
    """The nouns with two translations in some language. A common one must be ambiguous in the shipped labels too."""
    taken = {name for sense in own if not set(languages).isdisjoint(sense.words) for name in sense.names}
    labelled = Counter(name for sense in shipped for name in sense.names)
    found = []
    for senses in filter(None, wordnet.senses(languages)):
        (noun,) = senses[0].names
        differ = any(len({s.words[code][0] for s in senses if code in s.words}) > 1 for code in languages)
        if differ and noun not in taken and (labelled[noun] > 1 or wordnet.uses(noun) < COMMON_USES):
            found += senses
    return found


def _rivals(senses: Sequence[Sense]) -> list[list[int]]:
    """For each name that has several senses, their rows. A plural's own senses add to its singular's."""
    rows: dict[str, list[int]] = defaultdict(list)
    for row, sense in enumerate(senses):
        for name in sense.names:
            rows[name].append(row)
    groups = ([row for form in (name, *singulars(name)) for row in rows.get(form, ())] for name in rows)
    return [list(group) for group in dict.fromkeys(tuple(dict.fromkeys(each)) for each in groups) if len(group) > 1]


def _with_cues(
    senses: list[Sense], groups: list[list[int]], uses: dict[str, int], encoder: SentenceVectors
) -> list[Sense]:
    """Add to each sense's labelled cues the words that are near it and far from its name's other senses."""
    rivals = [senses[row] for group in groups for row in group]
    words = sorted({*uses, *(word for sense in rivals for word in (sense.names[0], *sense.cues))})
    texts = list(dict.fromkeys([*words, *map(_meaning, rivals)]))
    vectors = encoder.of(texts)
    vector_of, word_vectors = dict(zip(texts, vectors, strict=True)), vectors[: len(words)]
    rarity = np.interp([uses.get(word, 0) for word in words], COMMON_CUE_USES, (1, COMMON_CUE_WEIGHT))
    result = [sense._replace(cues={}) for sense in senses]
    for group in groups:
        nearness = np.stack([_nearness(senses[row], vector_of, word_vectors) for row in group])
        for number, row in enumerate(group):
            margins = nearness[number] - np.delete(nearness, number, axis=0).max(axis=0)
            weights = np.interp(margins, CUE_MARGINS, (0, 1)) * np.interp(nearness[number], CUE_NEARNESS, (0, 1))
            weights[[bisect_left(words, cue) for cue in senses[row].cues]] = 1
            weights = (weights * rarity).round(1)
            best = np.argsort(-weights, kind="stable")[:MOST_CUES]
            cues = {words[at]: float(weights[at]) for at in best if weights[at] > LEAST_CUE}
            result[row] = senses[row]._replace(cues=result[row].cues or cues)
    return result


def _meaning(sense: Sense) -> str:
    return sense.description or f"{sense.names[0]}, {sense.kind}"


def _nearness(sense: Sense, vector_of: dict[str, np.ndarray], word_vectors: np.ndarray) -> np.ndarray:
    """Of each word to the sense's description or to one of its cues -> [words]"""
    seeds = np.stack([vector_of[seed] for seed in (_meaning(sense), *sense.cues)])
    return (word_vectors @ seeds.T).max(axis=1)


def _picture_vectors(senses: Sequence[Sense], ambiguous: set[int], device: str) -> np.ndarray:
    prompts = {row: _prompts(sense, row in ambiguous) for row, sense in enumerate(senses) if sense.description}
    texts = sorted({text for group in prompts.values() for text in group})
    encoded = encode_texts(texts, choose_device(device))
    vector_of, vectors = dict(zip(texts, encoded, strict=True)), np.zeros((len(senses), encoded.shape[1]), np.float32)
    for row, group in prompts.items():
        vector = sum(weight * vector_of[text] for text, weight in group.items())
        vectors[row] = vector / np.linalg.norm(vector)
    return vectors


def _prompts(sense: Sense, is_ambiguous: bool) -> dict[str, float]:
    """Texts and their weights. SigLIP 2 reads many languages, so translations tell it what the English leaves open."""
    prompts: dict[str, float] = {f"this is a photo of {sense.description}.": 2}
    if is_ambiguous:
        words = dict.fromkeys(sense.nouns(language)[0].text for language in sense.words)
        prompts[f"{sense.names[0]}, {', '.join(words)}"] = 1
    return prompts
