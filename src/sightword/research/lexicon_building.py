"""Building a sense lexicon from labelled senses, WordNet, Wiktionary and Shopify's taxonomy."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from sightword.errors import UserError
from sightword.languages.codes import parse_language
from sightword.languages.en.phrases import singulars
from sightword.research.labels import read_labels, shipped_labels
from sightword.research.sense_texts import encode_texts
from sightword.research.sentence_vectors import SentenceVectors
from sightword.research.taxonomy import category_senses, read_categories
from sightword.research.wordnet_senses import WordNet
from sightword.runtime.devices import choose_device
from sightword.runtime.progress import log
from sightword.terms.gender import PORTRAITS
from sightword.terms.lexicon import SHIPPED, Lexicon, Sense, read_lexicon

# The labels cover the common nouns. One that they pass over is ambiguous only on paper, like "dog" or "door".
COMMON_USES = 5

# A word is a cue when it is this much nearer to one sense than to the rest, and counts fully from the second.
CUE_MARGINS = (0.07, 0.3)
CUE_NEARNESS = (0.36, 0.55)
MOST_CUES, LEAST_CUE = 50, 0.25
# Words as common as "old" or "stand" turn up beside any sense: their weight falls between these counts.
COMMON_CUE_USES, COMMON_CUE_WEIGHT = (60, 250), 0.4


def build_lexicon(
    nltk_data: Path, locales: Sequence[str], labels: Path | None, taxonomy: Path | None, encoding: str, device: str
) -> Lexicon:
    """With `labels`, the labels that ship are left out: translation lays the result over the shipped term base.

    WordNet's senses and then the taxonomy's serve the languages that have no shipped labels, for the other names.
    """
    languages = [parse_language(locale).language for locale in locales]
    wordnet, shipped = WordNet(nltk_data), shipped_labels(languages)
    unlabelled = [language for language in languages if not any(language in sense.words for sense in shipped)]
    if taxonomy and (covered := [language for language in languages if language not in unlabelled]):
        raise UserError(
            f"The term base that ships has better words for {' and '.join(covered)}, with their genders. "
            "Use --taxonomy for other languages."
        )
    senses = [sense for sense in (read_labels(labels, languages, encoding) if labels else shipped) if sense.words]
    if labels and not senses:
        raise UserError(f"{labels} has no translations in a column named {' or '.join(languages)}.")
    if unlabelled:
        senses += _from_wordnet(wordnet, unlabelled, senses, shipped)
    imported, stored = _from_taxonomy(taxonomy, locales, wordnet, senses) if taxonomy else ([], {})
    if not senses and not imported:
        raise UserError(f"The sources have no noun with several translations into {', '.join(languages)}.")
    groups = _rivals(senses)
    log.info("Finding the context words of %d names", len(groups))
    counts = wordnet.common_words()
    senses = _with_cues(senses, groups, counts, SentenceVectors(device=device)) + imported
    if any(sense.kind == "role" for sense in senses):
        senses += [Sense([], text, {}, {}, f"portrait {kind}") for kind, texts in PORTRAITS.items() for text in texts]
    vectors = _picture_vectors(senses, {row for rows in groups for row in rows}, stored, device)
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


def _from_taxonomy(
    checkout: Path, locales: Sequence[str], wordnet: WordNet, own: list[Sense]
) -> tuple[list[Sense], dict[str, np.ndarray]]:
    """The categories that `own` lacks, and the shipped term base's vectors by their description.

    Its other senses come along without names, so that a picture of one is not taken for the nearest category.
    """
    term_base = read_lexicon(min(SHIPPED.glob("*.npz")))
    senses = []
    for locale in locales:
        language, categories = parse_language(locale).language, read_categories(checkout, locale)
        taken = {name for sense in own if language in sense.words for name in sense.names}
        found = category_senses(categories, language, *wordnet.dictionary(language), term_base)
        new = [sense for sense in found if taken.isdisjoint([*sense.names, *singulars(sense.names[0])])]
        if not new:
            raise UserError(f"None of the {len(categories):,} categories for '{locale}' in {checkout} can be used.")
        log.info("Taking %d of the %d categories for %s", len(new), len(categories), locale)
        senses += new
    pictured = zip(term_base.senses, term_base.stored_vectors(), strict=True)
    stored = {sense.description: vector for sense, vector in pictured if sense.description and sense.names}
    used = {sense.description for sense in (*own, *senses)}
    return senses + [Sense([], text, {}, {}) for text in stored if text not in used], stored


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


def _picture_vectors(
    senses: Sequence[Sense], ambiguous: set[int], stored: Mapping[str, np.ndarray], device: str
) -> np.ndarray:
    """A description that is `stored` is not encoded again."""
    found = {row: stored[sense.description] for row, sense in enumerate(senses) if sense.description in stored}
    new = [row for row, sense in enumerate(senses) if sense.description and row not in found]
    prompts = {row: _prompts(senses[row], row in ambiguous) for row in new}
    texts = sorted({text for group in prompts.values() for text in group})
    vector_of = dict(zip(texts, encode_texts(texts, choose_device(device)) if texts else (), strict=True))
    for row, group in prompts.items():
        found[row] = np.sum([weight * vector_of[text] for text, weight in group.items()], axis=0)
    if not found:
        raise UserError("No sense has a picture. Describe at least one in the column named picture.")
    vectors: np.ndarray = np.zeros((len(senses), len(next(iter(found.values())))), np.float32)
    for row, vector in found.items():
        vectors[row] = vector / np.linalg.norm(vector)
    return vectors


def _prompts(sense: Sense, is_ambiguous: bool) -> dict[str, float]:
    """Texts and their weights. SigLIP 2 reads many languages, so translations tell it what the English leaves open."""
    prompts: dict[str, float] = {f"this is a photo of {sense.description}.": 2}
    if is_ambiguous:
        words = dict.fromkeys(sense.nouns(language)[0].text for language in sense.words)
        prompts[f"{sense.names[0]}, {', '.join(words)}"] = 1
    return prompts
